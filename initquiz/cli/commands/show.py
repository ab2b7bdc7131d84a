from collections.abc import Mapping, Sequence

import click

from initquiz.cards.card import Card
from initquiz.cards.grading import grade
from initquiz.cards.parameters import read_fixed
from initquiz.cards.pose import pose
from initquiz.cards.question import Question
from initquiz.cards.seeds import fresh_seed
from initquiz.cli import options
from initquiz.cli.output import print_json, say
from initquiz.cli.plain.questions import print_field, print_solution, print_solved
from initquiz.cli.question_json import described
from initquiz.cli.session import deck_path
from initquiz.expr.tree import ExpressionError
from initquiz.expr.values import Value
from initquiz.language import tr
from initquiz.study.decks.lookup import find_card


def _assignments(_ctx: click.Context, _: click.Parameter, entries: Sequence[str]) -> dict[str, str]:
    if bad := [entry for entry in entries if "=" not in entry]:
        raise click.BadParameter(f"'{bad[0]}' is not NAME=VALUE.")
    return {name.strip(): text for name, _, text in (entry.partition("=") for entry in entries)}


def _values(card: Card, texts: Mapping[str, str]) -> dict[str, Value]:
    values = {}
    for name, text in texts.items():
        try:
            values[name] = read_fixed(card.logic.parameters, name, text)
        except ExpressionError as error:
            message = f"'{name}={text}' is not NAME=VALUE. {error}"
            raise click.BadParameter(message, param_hint="--set") from None
    return values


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
    help="Fix a parameter at a number, a word or an array.",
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
    fixed: dict[str, str],
    answers: Sequence[str],
    as_json: bool,
) -> None:
    """Show one question with its solution. Nothing is recorded."""
    found = find_card(deck_path(deck), card)
    question = pose(found, fresh_seed() if seed is None else seed, _values(found, fixed))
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
