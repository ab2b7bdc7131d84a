"""Numerical and calculated questions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from initquiz.cards.fence import MAX_TRAPS
from initquiz.cards.filling import fill
from initquiz.cards.logic import ANSWER
from initquiz.cards.tolerance import Tolerance
from initquiz.cards.units import converted, is_known
from initquiz.deck.lists import trap_of
from initquiz.deck.model import FenceLine, Note, Trap
from initquiz.expr.evaluate import evaluate, value_at
from initquiz.expr.spelling import exact, rounded, spell
from initquiz.expr.tree import Node, Number
from initquiz.formats.bank.ids import slug
from initquiz.formats.bank.note_builder import NoteBuilder
from initquiz.formats.bank.question import (
    ANYTHING,
    BankAnswer,
    Unit,
    UnsupportedError,
    read_number,
)
from initquiz.formats.bank.texts import is_blank, one_line
from initquiz.formats.bank.variables import Row
from initquiz.language import tr


class Target(NamedTuple):
    """An answer, with the numbers that match it."""

    answer: BankAnswer
    node: Node
    tolerance: Tolerance

    def span(self, row: Row) -> tuple[float, float]:
        value = evaluate(self.node, row)
        return value - self.tolerance.margin(value), value + self.tolerance.margin(value)

    def covers(self, other: "Target", rows: Sequence[Row]) -> bool:
        spans = ((evaluate(self.node, row), other.span(row)) for row in rows)
        return all(self.tolerance.accepts(end, value) for value, ends in spans for end in ends)

    def overlaps(self, other: "Target", rows: Sequence[Row]) -> bool:
        spans = ((self.span(row), other.span(row)) for row in rows)
        return any(
            low <= other_high and other_low <= high
            for (low, high), (other_low, other_high) in spans
        )

    @property
    def shown(self) -> str:
        value = (
            rounded(self.node.value, 6)
            if isinstance(self.node, Number)
            else f"@{{{spell(self.node)}:.4g}}"
        )
        return f"{value} ± {self.margin}" if self.tolerance.amount else value

    @property
    def margin(self) -> str:
        if self.tolerance.relative:
            return f"{exact(float(read_number(exact(self.tolerance.amount)) * 100))}%"
        return exact(self.tolerance.amount)


def numerical(builder: NoteBuilder) -> list[Note]:
    answers = [answer for answer in builder.question.answers if answer.text.text.strip()]
    targets = _targets(builder, answers)
    key = _key(builder, targets)
    key = _with_a_tolerance_that_works_at_zero(builder, key)
    rows = builder.variables.rows
    others = [
        t for t in targets if t.answer.is_right and t.node != key.node and not key.covers(t, rows)
    ]
    trapped = _trapped(builder, [key, *others], targets)
    for target in targets:
        if target.answer is key.answer:
            builder.remark(tr("If right"), target.answer.feedback)
        elif target not in trapped:
            builder.remark(target.shown, target.answer.feedback)
    for answer in answers:
        if answer.text.text.strip() == ANYTHING:
            builder.remark(tr("Any other answer"), answer.feedback)
    traps = _traps(builder, trapped)
    lines = [*_answer_lines([key, *others]), *_unit_lines(builder)]
    lines += [
        FenceLine("trap", t.name, spell(at.node)) for t, at in zip(traps, trapped, strict=True)
    ]
    if key.tolerance.relative and not builder.variables.are_stored:
        lines.append(FenceLine("require", "", f"{ANSWER} != 0"))
    note = builder.note(lines[0].keyword)
    _refuse_hidden_values(note.question, key, builder.variables.rows)
    return [note._replace(fence=(*note.fence, *lines), traps=traps)]


def _targets(builder: NoteBuilder, answers: Sequence[BankAnswer]) -> list[Target]:
    """The answers that can match. The first to match wins, so none does after a `*`."""
    targets = []
    for answer in answers:
        if answer.text.text.strip() == ANYTHING:
            if answer.fraction > 0:
                builder.lose(tr("Moodle gives marks for any other number. Here it is wrong."))
            break
        if builder.question.type.startswith("calculated"):
            node = builder.variables.formula(answer.text.text)
        else:
            node = Number(float(read_number(answer.text.text)))
        amount = abs(float(read_number(answer.tolerance or "0")))
        is_relative = answer.tolerance_type != "nominal" and amount > 0
        targets.append(Target(answer, node, Tolerance(amount, is_relative)))
    return targets


def _key(builder: NoteBuilder, targets: Sequence[Target]) -> Target:
    """The right answer that takes in the others, if one does, else the first."""
    rows = builder.variables.rows
    right = [target for target in targets if target.answer.is_right]
    if not right:
        raise UnsupportedError(tr("No answer is marked as right."))
    key = right[0]
    for target in right[1:]:
        key = target if target.covers(key, rows) else key
    for target in targets[: targets.index(key)]:
        if not target.answer.is_right and target.overlaps(key, rows):
            builder.lose(
                tr(
                    "{value} is wrong in {program}, but can be right here.",
                    value=spell(target.node),
                    program=builder.question.program.name,
                )
            )
    if any(target.answer.fraction > 0 and not target.answer.is_right for target in targets):
        builder.lose(tr("An answer that earns part of the marks counts as wrong."))
    if key.answer.tolerance_type == "geometric" and key.tolerance.amount:
        builder.lose(tr("Its geometric tolerance is now relative, and takes slightly more."))
    return key


def _with_a_tolerance_that_works_at_zero(builder: NoteBuilder, key: Target) -> Target:
    """A relative tolerance takes nothing but zero itself for zero."""
    if not key.tolerance.relative:
        return key
    rows = [row for row in builder.variables.rows if value_at(key.node, row)]
    if not rows:
        return key._replace(tolerance=Tolerance(0.0, relative=False))
    builder.variables.keep(rows, tr("The variants whose answer is zero are left out."))
    return key


def _refuse_hidden_values(question: str, key: Target, rows: Sequence[Row]) -> None:
    first_with: dict[str, float] = {}
    for row in rows if len(rows) > 1 else ():
        value = evaluate(key.node, row)
        if not key.tolerance.accepts(value, first_with.setdefault(fill(question, row, row), value)):
            raise UnsupportedError(tr("Its answer depends on a value that its text does not show."))


def _trapped(
    builder: NoteBuilder, right: Sequence[Target], targets: Sequence[Target]
) -> list[Target]:
    """The wrong answers that make traps: those that leave at least half of the variants fair."""
    trapped: list[Target] = []
    fair = builder.variables.rows
    for target in targets:
        if target.answer.is_right or is_blank(target.answer.feedback):
            continue
        rows = [row for row in fair if _stands_apart(target, [*right, *trapped], row)]
        if 2 * len(rows) >= len(builder.variables.rows) and len(trapped) < MAX_TRAPS:
            trapped.append(target)
            fair = rows
    return trapped


def _stands_apart(target: Target, others: Sequence[Target], row: Row) -> bool:
    value, tolerance = evaluate(target.node, row), others[0].tolerance
    return all(tolerance.tells_apart(value, evaluate(other.node, row)) for other in others)


def _traps(builder: NoteBuilder, targets: Sequence[Target]) -> tuple[Trap, ...]:
    traps: dict[str, Trap] = {}
    for target in targets:
        title, feedback = _titled(target, builder.markdown(target.answer.feedback))
        name = slug(title if isinstance(target.node, Number) else f"not {spell(target.node)}")
        if not name or name == "hint" or name in traps:
            name = f"{name or 'mistake'}_{len(traps) + 1}"
        traps[name] = Trap(name, title, feedback)
    return tuple(traps.values())


def _titled(target: Target, feedback: str) -> tuple[str, str]:
    """Feedback that starts in bold has its title already."""
    own = trap_of("", feedback)
    if own.title and "\n" not in own.title:
        return own.title, own.feedback
    if isinstance(target.node, Number):
        return tr("Not {value}.", value=spell(target.node)), feedback
    return tr("A common mistake."), feedback


def _is_exact_and_whole(target: Target) -> bool:
    is_whole = isinstance(target.node, Number) and target.node.value.is_integer()
    return is_whole and not target.tolerance.amount


def _answer_lines(right: Sequence[Target]) -> list[FenceLine]:
    """The first is the one that is shown first."""
    if are_whole := all(map(_is_exact_and_whole, right)):
        first, *others = (spell(target.node) for target in right)
    else:
        first, *others = (f"{spell(target.node)} +- {target.margin}" for target in right)
    also = (FenceLine("also", "", text) for text in dict.fromkeys(others))
    return [FenceLine("integer" if are_whole else "number", "", first), *also]


def _unit_lines(builder: NoteBuilder) -> list[FenceLine]:
    """The unit in which the answer is given. Moodle divides a typed value by its multiplier."""
    units = [unit for unit in builder.question.units if unit.name.strip()]
    own = next((unit for unit in units if unit.multiplier == 1), None)
    lines = [FenceLine("unit", "", one_line(own.name))] if own else []
    if own and builder.question.unit_is_graded and all(_converts(unit, own) for unit in units):
        return [*lines, FenceLine("form", "", "any-unit")]
    if others := ", ".join(one_line(unit.name) for unit in units if unit is not own):
        builder.lose(tr("Answers in other units are not accepted: {names}.", names=others))
    if own and builder.question.unit_is_graded:
        builder.lose(tr("Moodle asks for the unit. Here it is shown, and optional."))
    return lines


def _converts(unit: Unit, own: Unit) -> bool:
    """Whether it is a known unit, and its multiplier the usual one."""
    names = [one_line(each.name) for each in (own, unit)]
    factor = converted(1, *names) if all(map(is_known, names)) else None
    return factor is not None and math.isclose(factor, unit.multiplier, rel_tol=0.01)
