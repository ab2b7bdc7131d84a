"""Numerical and calculated questions."""

from collections.abc import Sequence
from typing import NamedTuple

from initquiz.cards.logic import ANSWER
from initquiz.cards.placeholders import fill
from initquiz.cards.tolerance import Tolerance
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
    Prose,
    UnsupportedError,
    read_number,
)
from initquiz.formats.bank.texts import is_blank, one_line
from initquiz.formats.bank.variables import Row
from initquiz.language import tr
from initquiz.prose.escaping import escape

_MAX_TRAPS = 20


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
    if len(roots := _exact_whole_keys(targets)) > 1:
        return _any_of(builder, roots, targets)
    key = _key(builder, targets)
    key = _with_a_tolerance_that_works_at_zero(builder, key)
    trapped = _trapped(builder, key, targets)
    for target in targets:
        if target.answer is key.answer:
            builder.remark(tr("If right"), target.answer.feedback)
        elif target not in trapped:
            builder.remark(target.shown, target.answer.feedback)
    for answer in answers:
        if answer.text.text.strip() == ANYTHING:
            builder.remark(tr("Any other answer"), answer.feedback)
    traps = _traps(builder, trapped)
    lines = [_key_line(key), *_unit_lines(builder)]
    lines += [
        FenceLine("trap", t.name, spell(at.node)) for t, at in zip(traps, trapped, strict=True)
    ]
    if key.tolerance.relative and not builder.variables.are_stored:
        lines.append(FenceLine("require", "", f"{ANSWER} != 0"))
    note = builder.note(lines[0].keyword)
    _refuse_hidden_values(note.question, key, builder.variables.rows)
    return [note._replace(fence=(*note.fence, *lines), traps=traps)]


def _exact_whole_keys(targets: Sequence[Target]) -> list[str]:
    """The right answers, if all of them are whole numbers with no tolerance."""
    right = [target for target in targets if target.answer.is_right]
    if not all(_is_exact_and_whole(target) for target in right):
        return []
    return list(dict.fromkeys(spell(target.node) for target in right))


def _any_of(builder: NoteBuilder, keys: Sequence[str], targets: Sequence[Target]) -> list[Note]:
    """A number has one key, but a text may have several."""
    builder.lose(tr("It has several right numbers, so what you type is compared as text."))
    for target in targets:
        builder.remark(target.shown, target.answer.feedback)
    units = [unit.value for unit in _unit_lines(builder)]
    note = builder.note("text")
    asked = [note.question, *(tr("Answer in {unit}.", unit=escape(unit)) for unit in units)]
    accepted = [f"{key}{decimals}" for decimals in ("", ".0") for key in keys]
    said = tr("Any of these is right: {values}.", values=", ".join(keys))
    return [
        note._replace(
            question="\n\n".join(asked),
            quote=f"{said}\n\n{note.quote}".strip(),
            fence=(*note.fence, FenceLine("text", "", " | ".join(accepted))),
        )
    ]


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
    for target in right:
        if target is not key and not key.covers(target, rows):
            builder.lose(
                tr("{value} is right in Moodle, but wrong here.", value=spell(target.node))
            )
            builder.remark(target.shown, Prose(tr("This is right too."), "plain"))
    for target in targets[: targets.index(key)]:
        if not target.answer.is_right and target.overlaps(key, rows):
            builder.lose(
                tr("{value} is wrong in Moodle, but can be right here.", value=spell(target.node))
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


def _trapped(builder: NoteBuilder, key: Target, targets: Sequence[Target]) -> list[Target]:
    """The wrong answers that make traps: those that leave at least half of the variants fair."""
    trapped: list[Target] = []
    fair = builder.variables.rows
    for target in targets:
        if target.answer.is_right or is_blank(target.answer.feedback):
            continue
        rows = [row for row in fair if _stands_apart(target, [key, *trapped], row)]
        if 2 * len(rows) >= len(builder.variables.rows) and len(trapped) < _MAX_TRAPS:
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


def _key_line(key: Target) -> FenceLine:
    if _is_exact_and_whole(key):
        return FenceLine("integer", "", spell(key.node))
    return FenceLine("number", "", f"{spell(key.node)} +- {key.margin}")


def _unit_lines(builder: NoteBuilder) -> list[FenceLine]:
    """The unit in which the answer is given. Moodle divides a typed value by its multiplier."""
    units = [unit for unit in builder.question.units if unit.name.strip()]
    own = next((unit for unit in units if unit.multiplier == 1), None)
    if others := ", ".join(one_line(unit.name) for unit in units if unit is not own):
        builder.lose(tr("Answers in other units are not accepted: {names}.", names=others))
    if own and builder.question.unit_is_graded:
        builder.lose(tr("Moodle asks for the unit. Here it is shown, and optional."))
    return [FenceLine("unit", "", one_line(own.name))] if own else []
