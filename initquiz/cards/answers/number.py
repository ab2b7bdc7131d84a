"""A number to type, or any expression with its value."""

from dataclasses import replace

from initquiz.cards.any_unit import in_its_unit
from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import ANSWER, AnswerLine, trap_values
from initquiz.cards.number_forms import FORMS
from initquiz.cards.number_rules import as_number, number_like, require_forms, whole_answer
from initquiz.cards.tolerance import EXACT, split_tolerance
from initquiz.cards.typed import Typed
from initquiz.cards.variant import Variant
from initquiz.deck.model import FenceLine
from initquiz.errors import ProblemError
from initquiz.expr.parser import parse
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr


def _read_line(line: FenceLine) -> AnswerLine:
    expression, tolerance = split_tolerance(line.value)
    if line.keyword == "integer" and tolerance:
        raise ExpressionError(tr("An integer is exact. For a tolerance, use 'number:'."))
    return AnswerLine(
        parse(expression), tolerance=EXACT if line.keyword == "integer" else tolerance
    )


def _ask(variant: Variant) -> Typed | None:
    logic, value = variant.card.logic, variant.values[ANSWER]
    if isinstance(value, tuple):
        return None
    like, value = number_like(variant), as_number(logic.answer_line.place, value)
    if like.tolerance is EXACT:
        value = whole_answer(logic.answer_line, value)
    traps = []
    for rule, wrong in trap_values(logic, variant.values):
        if isinstance(wrong, tuple):
            raise ProblemError(rule.place, tr("This trap is an array, and the answer is not."))
        traps.append((rule.name, as_number(rule.place, wrong)))
    number = replace(like, value=value, traps=tuple(traps))
    require_forms([number], logic.answer_line.place)
    return in_its_unit(number)


ANSWER_TYPE = AnswerType(
    ("number", "integer"),
    _read_line,
    _ask,
    read_trap=lambda line: AnswerLine(parse(line.value)),
    forms=FORMS,
    usual_seconds=30,
)
