"""Degrees that are taken for radians, and the reverse. Either gives a wrong key that looks fine."""

import re
from collections.abc import Iterator

from initquiz.cards.card import Question
from initquiz.cards.logic import Logic, Rule
from initquiz.cards.pose import derive
from initquiz.errors import Problem, ProblemError
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import OF_AN_ANGLE
from initquiz.expr.spelling import spell
from initquiz.expr.tree import Call, ExpressionError, Node, Number, walk
from initquiz.language import tr

_DEGREES = r"(?:[°º]|\^\{?\\circ|\\degree|deg(?:rees?)?\b|도|度)"
_SHOWN_IN_DEGREES = re.compile(rf"@\{{(\w+)(?::[^{{}}]*)?\}}[\s$-]*{_DEGREES}")
_GIVES_AN_ANGLE = ("asin", "acos", "atan", "atan2")
_NUDGE = 1e-3
# A converted angle moves by 0.017 for each degree, and one that is not by 1.
_MOST_PER_DEGREE = 0.2
_SMALLEST_ROUND_ANGLE = 15


def angle_problems(question: Question) -> Iterator[Problem]:
    logic = question.card.logic
    for rule in filter(None, [*logic.lets, logic.number, logic.formula]):
        calls = (node for node in walk(rule.node) if isinstance(node, Call))
        for call in calls:
            if call.function in OF_AN_ANGLE and _is_in_degrees(call.arguments[0], question):
                angle = spell(call.arguments[0])
                message = tr("{angle} is in degrees, but is taken as radians.", angle=angle)
                remedy = tr("Write {usage}.", usage=f"{call.function}(radians({angle}))")
                yield Problem(rule.place, message, remedy, "warning")
                break
    if logic.number and re.fullmatch(_DEGREES, logic.unit) and _is_in_radians(logic.number, logic):
        message = tr("This answer is in radians, but its unit is degrees.")
        remedy = tr("Write {usage}.", usage=f"degrees({spell(logic.number.node)})")
        yield Problem(logic.number.place, message, remedy, "warning")


def _is_in_degrees(angle: Node, question: Question) -> bool:
    if isinstance(angle, Number):
        return angle.value >= _SMALLEST_ROUND_ANGLE and angle.value % 5 == 0
    shown = set(_SHOWN_IN_DEGREES.findall(question.card.note.question))
    names = shown & question.card.logic.inputs_of(angle) & question.values.keys()
    return any(_change_per_unit(angle, name, question) > _MOST_PER_DEGREE for name in names)


def _change_per_unit(angle: Node, name: str, question: Question) -> float:
    """Measured, since a conversion can be spelled in many ways."""
    try:
        nudged = question.drawn | {name: question.values[name] + _NUDGE}
        after = evaluate(angle, derive(question.card.logic, nudged))
        return abs(after - evaluate(angle, question.values)) / _NUDGE
    except (ExpressionError, ProblemError):
        return 0


def _is_in_radians(rule: Rule, logic: Logic) -> bool:
    node = rule.node
    for let in reversed(logic.lets):
        node = let.node if spell(node) == let.name else node
    return isinstance(node, Call) and node.function in _GIVES_AN_ANGLE
