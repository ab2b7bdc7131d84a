"""Runs the lines of a `code:` answer: each must work, and each trap must be told from the rest."""

from collections.abc import Iterator, Sequence

from initquiz.cards.logic import AnswerLine
from initquiz.cards.question import Field
from initquiz.cards.verdict import Mark
from initquiz.errors import Problem
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.study import experiments
from initquiz.study.authoring.check.agreement import spread_over
from initquiz.study.authoring.check.variants import thinned, with_values

_MOST_GRADED = 3


def failing_lines(fields: Sequence[Field]) -> list[Problem]:
    logic = fields[0].card.logic
    tried = [*fields[:2], *spread_over(fields)]
    lines = (*logic.right_lines, *logic.traps)
    failures = (next(filter(None, (_failure(line, f) for f in tried)), None) for line in lines)
    return list(filter(None, failures))


def misgraded_lines(fields: Sequence[Field]) -> Iterator[Problem]:
    """Only asked if no line fails."""
    logic = fields[0].card.logic
    # Where two values are equal, a mix-up of the two cannot show.
    most_alike = min(fields, key=lambda field: len(set(field.drawn.values())))
    spread = thinned(spread_over(fields), _MOST_GRADED)
    graded = list({field.seed: field for field in (*spread, most_alike)}.values())
    for line in logic.right_lines:
        yield from _rejected(line, graded)
    for trap in logic.traps:
        yield from _mistaken(trap, graded)


def _failure(line: AnswerLine, field: Field) -> Problem | None:
    try:
        experiments.code_result(field, _text(line))
    except ExpressionError as error:
        return with_values(Problem(line.place, str(error)), field.drawn)
    return None


def _rejected(line: AnswerLine, fields: Sequence[Field]) -> Iterator[Problem]:
    for field in fields:
        if not (mark := field.grade(_text(line))).right:
            message = tr("This line is not marked right. {remark}", remark=_plain(mark))
            remedy = tr("It must give finite values of one shape, whose spread can be measured.")
            yield with_values(Problem(line.place, message, remedy), field.drawn)
            return


def _mistaken(trap: AnswerLine, fields: Sequence[Field]) -> Iterator[Problem]:
    marks = [(field, field.grade(_text(trap))) for field in fields]
    if not (missed := [(field, mark) for field, mark in marks if mark.trap != trap.name]):
        return
    field, mark = missed[0]
    if mark.right:
        message = tr("The trap '{trap}' cannot be told from the answer.", trap=trap.name)
    elif mark.trap:
        message = tr("'{trap}' is too close to '{other}'.", trap=trap.name, other=mark.trap)
    else:
        message = tr(
            "The trap '{trap}' is not recognised. {remark}", trap=trap.name, remark=_plain(mark)
        )
    if len(missed) == len(fields):
        problem = Problem(trap.place, message, tr("Change it, or the values drawn."))
    else:
        remedy = tr("Change the expression, or rule these values out with 'require:'.")
        problem = Problem(trap.place, message, remedy, "warning")
    yield with_values(problem, field.drawn)


def _text(line: AnswerLine) -> str:
    assert line.code is not None
    return line.code.text


def _plain(mark: Mark) -> str:
    return mark.feedback if mark.result == "again" else plain(mark.feedback)
