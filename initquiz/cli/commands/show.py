from collections.abc import Sequence

import click

from initquiz.cards.grading import grade
from initquiz.cards.pose import pose
from initquiz.cards.question import Question
from initquiz.cards.seeds import fresh_seed
from initquiz.cli import options
from initquiz.cli.output import print_json, say
from initquiz.cli.plain.questions import print_field, print_solution, print_solved
from initquiz.cli.question_json import described
from initquiz.cli.session import deck_path
from initquiz.expr.evaluate import evaluate
from initquiz.expr.tree import ExpressionError
from initquiz.expr.typed import read_typed
from initquiz.language import tr
from initquiz.study.decks.lookup import find_card


def _assignments(
    _ctx: click.Context, _: click.Parameter, entries: Sequence[str]
) -> dict[str, float]:
    fixed = {}
    for entry in entries:
        name, _sign, value = entry.partition("=")
        try:
            fixed[name.strip()] = evaluate(read_typed(value).node, {})
        except ExpressionError as error:
            raise click.BadParameter(f"'{entry}' is not NAME=NUMBER. {error}") from None
    return fixed


@click.command(
    "show", epilog="Example: initquiz show weight-init he-std --set n_in=512 --answer 2/512"
)
@options.deck_argument
@click.argument("card")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same question.")
@click.option(
    "--set",
    "fixed",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_assignments,
    help="Fix a parameter at any number.",
)
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="TEXT",
    help="Grade this answer. Give one for each part, in order.",
)
@options.json_option
@options.lang_option
def command(
    deck: str,
    card: str,
    seed: int | None,
    fixed: dict[str, float],
    answers: Sequence[str],
    as_json: bool,
) -> None:
    """Show one question with its solution. Nothing is recorded."""
    question = pose(find_card(deck_path(deck), card), fresh_seed() if seed is None else seed, fixed)
    # With one answer, only the question itself is answered, and not its steps.
    asked = question.with_steps() if len(answers) > 1 else question
    verdict = grade(asked, _one_for_each_field(answers, asked)) if answers else None
    if as_json:
        print_json(described(question, verdict))
        return
    print_solved(asked, verdict and verdict.marks)
    if asked.steps:
        say(f"\n{tr('Step by step')}")
    for step in asked.steps:
        print_field(step)
        print_solution(step)


def _one_for_each_field(answers: Sequence[str], question: Question) -> Sequence[str | None]:
    count = len(question.fields)
    if count == 1:
        return answers[-1:]  # As with any option that is given twice.
    if len(answers) > count:
        message = tr(
            "This card takes {count} answers, and got {given}.", count=count, given=len(answers)
        )
        raise click.BadParameter(message, param_hint="--answer")
    return [*(answer if answer.strip() else None for answer in answers), *[None] * count][:count]
