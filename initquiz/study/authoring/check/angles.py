"""Degrees that are taken for radians, and the reverse. Either gives a wrong key that looks fine."""

import re
from collections.abc import Iterator

from initquiz.cards.evaluation import value_for
from initquiz.cards.logic import Logic, Rule
from initquiz.cards.pose import derive
from initquiz.cards.question import Field
from initquiz.errors import Problem, ProblemError
from initquiz.expr.functions import OF_AN_ANGLE
from initquiz.expr.spelling import spell
from initquiz.expr.tree import Call, ExpressionError, Node, Number, walk
from initquiz.expr.values import entries_of, with_each
from initquiz.language import tr
from initquiz.study.authoring.check.variants import FieldVariants

_DEGREES = r"(?:[°º]|\^\{?\\circ|\\degree|deg(?:rees?)?\b|도|度)"
_SHOWN_IN_DEGREES = re.compile(rf"@\{{(\w+)(?::[^{{}}]*)?\}}[\s$-]*{_DEGREES}")
_GIVES_AN_ANGLE = ("asin", "acos", "atan", "atan2")
_NUDGE = 1e-3
# A converted angle moves by 0.017 for each degree, and one that is not by 1.
_MOST_PER_DEGREE = 0.2
_SMALLEST_ROUND_ANGLE = 15


def angle_problems(variants: FieldVariants) -> Iterator[Problem]:
    field = variants.fields[0]
    asked = f"{variants.whole.note.question}\n{field.card.note.question}"
    in_degrees = set(_SHOWN_IN_DEGREES.findall(asked))
    logic = field.card.logic
    for rule in filter(None, [*logic.lets, logic.value_rule, logic.formula_rule]):
        calls = (node for node in walk(rule.node) if isinstance(node, Call))
        for call in calls:
            if call.function in OF_AN_ANGLE and _is_in_degrees(
                call.arguments[0], field, in_degrees
            ):
                angle = spell(call.arguments[0])
                message = tr("{angle} is in degrees, but is taken as radians.", angle=angle)
                remedy = tr("Write {usage}.", usage=f"{call.function}(radians({angle}))")
                yield Problem(rule.place, message, remedy, "warning")
                break
    if (
        logic.value_rule
        and re.fullmatch(_DEGREES, logic.unit)
        and _is_in_radians(logic.value_rule, logic)
    ):
        message = tr("This answer is in radians, but its unit is degrees.")
        remedy = tr("Write {usage}.", usage=f"degrees({spell(logic.value_rule.node)})")
        yield Problem(logic.value_rule.place, message, remedy, "warning")


def _is_in_degrees(angle: Node, field: Field, shown: set[str]) -> bool:
    if isinstance(angle, Number):
        return angle.value >= _SMALLEST_ROUND_ANGLE and angle.value % 5 == 0
    names = shown & field.card.logic.inputs_of(angle) & field.values.keys()
    return any(_change_per_unit(angle, name, field) > _MOST_PER_DEGREE for name in names)


def _change_per_unit(angle: Node, name: str, field: Field) -> float:
    """Measured, since a conversion can be spelled in many ways."""
    try:
        nudged = {**field.drawn, name: with_each(lambda x: x + _NUDGE, field.values[name])}
        after = entries_of(value_for(angle, derive(field.card.logic, nudged)))
        return abs(next(after) - next(entries_of(value_for(angle, field.values)))) / _NUDGE
    except (ExpressionError, ProblemError):
        return 0


def _is_in_radians(rule: Rule, logic: Logic) -> bool:
    node = rule.node
    for let in reversed(logic.lets):
        node = let.node if spell(node) == let.name else node
    return isinstance(node, Call) and node.function in _GIVES_AN_ANGLE
