from collections.abc import Sequence

import click

from initquiz.cards.card import Question
from initquiz.cards.kinds.number import TypedNumber
from initquiz.cards.pose import pose
from initquiz.cards.seeds import fresh_seed
from initquiz.cards.shapes import Arrange, Reveal, Typed, Verdict
from initquiz.cli import options
from initquiz.cli.output import json_number, print_json, say
from initquiz.cli.plain.questions import (
    measured_or_told,
    options_of,
    print_question,
    print_solution,
    print_verdict,
)
from initquiz.cli.session import deck_path
from initquiz.expr.evaluate import evaluate
from initquiz.expr.tree import ExpressionError
from initquiz.expr.typed import read_typed
from initquiz.prose.terminal import plain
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
@click.option("--answer", metavar="TEXT", help="Grade this answer.")
@options.json_option
@options.lang_option
def command(
    deck: str,
    card: str,
    seed: int | None,
    fixed: dict[str, float],
    answer: str | None,
    as_json: bool,
) -> None:
    """Show one question with its solution. Nothing is recorded."""
    question = pose(find_card(deck_path(deck), card), fresh_seed() if seed is None else seed, fixed)
    verdict = None if answer is None else question.grade(answer)
    if as_json:
        print_json(_described(question, verdict))
        return
    print_question(question)
    say()
    if verdict:
        print_verdict(question, verdict)
    print_solution(question, measured_or_told(question))


def _described(question: Question, verdict: Verdict | None) -> dict[str, object]:
    shape = question.shape
    answer: object = plain(shape.answer)
    traps: dict[str, object] = {name: plain(trap.title) for name, trap in question.traps.items()}
    if isinstance(shape, TypedNumber):
        answer = json_number(shape.value)
        traps = {name: json_number(value) for name, value in shape.traps}
    elif isinstance(shape, Typed):
        answer, traps = shape.right_response, dict(shape.trap_responses)
    return {
        "id": question.card.id,
        "kind": question.card.note.kind,
        "seed": question.seed,
        "values": {name: json_number(value) for name, value in question.drawn.items()},
        "question": plain(question.prompt),
        "options": options_of(question),
        "prompts": list(map(plain, shape.prompts)) if isinstance(shape, Arrange) else [],
        "answer": answer,
        "key": None if isinstance(shape, Reveal) else shape.right_response,
        "unit": shape.unit if isinstance(shape, Typed) else "",
        "traps": traps,
        "hints": list(map(plain, question.hints)),
        "measured": measured_or_told(question),
        "explanation": plain(question.explanation),
        "verdict": verdict and _described_verdict(question, verdict),
    }


def _described_verdict(question: Question, verdict: Verdict) -> dict[str, object]:
    return {
        "result": verdict.result,
        "read_as": verdict.read_as,
        "value": verdict.value,
        "trap": verdict.trap or None,
        "feedback": verdict.feedback
        if verdict.result == "again"
        else plain(question.remark(verdict)),
    }
