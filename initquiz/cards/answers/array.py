"""A vector, a matrix or a tensor's shape to type. Each entry is graded as a number."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TypeVar

from initquiz.cards.answers import number
from initquiz.cards.any_unit import in_its_unit, mark_entry
from initquiz.cards.logic import ANSWER, trap_values
from initquiz.cards.number_rules import as_number, number_like, require_forms, whole_answer
from initquiz.cards.tolerance import EXACT
from initquiz.cards.typed import Blanks, Clash, Typed, as_markdown, first_clash
from initquiz.cards.typed_number import TypedNumber
from initquiz.cards.units import with_a_unit
from initquiz.cards.variant import Variant
from initquiz.cards.verdict import Mark, UnreadableError
from initquiz.errors import ProblemError
from initquiz.expr.parser import parse
from initquiz.expr.tex import as_tex, digits_as_tex
from initquiz.expr.tree import ExpressionError
from initquiz.expr.typed_lists import Rows, other_readings, read_rows
from initquiz.expr.values import (
    Value,
    as_matrix,
    as_prose,
    entries_of,
    shape_of,
    spell_shape,
    with_each,
    words_in,
)
from initquiz.language import tr

MAX_ENTRIES = 100

_AFTER_THE_BRACKETS = re.compile(r"([(\[].*[)\]]) *([^,;]+)")

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class TypedArray(Typed):
    value: Value
    like: TypedNumber  # What each entry is, but for its value.
    traps: tuple[tuple[str, Value], ...] = ()

    @property
    def unit(self) -> str:  # type: ignore[override]
        return self._any_entry.unit

    def grade(self, response: str, *, exam: bool) -> Mark:
        rows = self._rows(response)
        read = self._read(rows)
        read_as = _joined([[mark.read_as for mark in row] for row in read])
        value = self._value_of(read)
        marks = self._marks(rows, self.value, exam=exam)
        results = {mark.result for row in marks for mark in row}
        if results == {"right"}:
            return Mark("right", read_as, value=value)
        if results and "wrong" not in results:
            raise UnreadableError(next(m.feedback for m in _flat(marks) if m.result == "again"))
        if not exam and any(
            self._is_near(other, self.value) for other in other_readings(response, read_rows)
        ):
            raise UnreadableError(
                tr("Commas part the values here. Write 1000 and 0.5 without any.")
            )
        trap = next((name for name, wrong in self.traps if self._is_near(rows, wrong)), "")
        feedback = _wrong_entries(marks) if marks else self._wrong_size(rows)
        return Mark("wrong", read_as, trap, "" if trap else feedback, value=value)

    def echo(self, response: str) -> str:
        read = self._read(self._rows(response))
        # With any unit, the value would be in the answer's own, which is not shown.
        has_units = self.like.unit != self.unit
        rows = [[m.read_as if has_units else as_prose(m.value or 0.0) for m in row] for row in read]
        return f"= [{_joined(rows)}]" if len(rows) == 1 else _drawn(rows)

    @property
    def answer(self) -> str:
        rows = self._spelled(self.value)
        unit = as_markdown(self.like.unit)
        if len(rows) == 1:
            return f"{_joined(rows)} {unit}".strip()
        matrix = as_matrix(tuple(tuple(map(_entry_as_tex, row)) for row in rows), str)
        return f"${matrix}$ {unit}" if unit else f"$${matrix}$$"

    @property
    def right_response(self) -> str:
        return self._as_typed(self.value)

    @property
    def trap_responses(self) -> dict[str, str]:
        return {name: self._as_typed(wrong) for name, wrong in self.traps}

    @property
    def exact_answers(self) -> tuple[Value, Mapping[str, Value]]:
        return self.value, dict(self.traps)

    @property
    def guidance(self) -> str:
        return f"{self._what_is_wanted}, {self._any_entry.guidance}"

    @property
    def exam_guidance(self) -> str:
        return f"{self._what_is_wanted}, {self._any_entry.exam_guidance}"

    @property
    def marking_advice(self) -> str:
        return tr("each entry {how_near}", how_near=self._any_entry.guidance)

    @property
    def blanks(self) -> Blanks | None:
        rows = [[in_its_unit(entry).blanks for entry in row] for row in self._entries(self.value)]
        grid = tuple(tuple(each.rows[0][0] for each in row if each) for row in rows)
        return rows[0][0] and rows[0][0]._replace(rows=grid)

    @property
    def clash(self) -> Clash | None:
        return first_clash(self.value, self.traps, self._are_apart)

    @property
    def lacks_margin(self) -> bool:
        return self.like.lacks_margin and not any(entries_of(self.value))

    def tolerances_from(self, value: Value) -> float:
        pairs = zip(_flat(self._entries(self.value)), entries_of(value), strict=False)
        return max(entry.tolerances_from(other) for entry, other in pairs)

    @property
    def _any_entry(self) -> Typed:
        return in_its_unit(self.like)

    @property
    def _what_is_wanted(self) -> str:
        rows = _rows_of(self.value)
        if len(rows) == 1:
            return tr("a list")
        return tr("{rows} by {columns}, with ; between rows", rows=len(rows), columns=len(rows[0]))

    def _entries(self, array: Value) -> list[list[TypedNumber]]:
        return [self.like.for_each(row, among=entries_of(array)) for row in _rows_of(array)]

    def _spelled(self, array: Value) -> Rows:
        return [[entry.right_response for entry in row] for row in self._entries(array)]

    def _as_typed(self, array: Value) -> str:
        rows = self._entries(array)
        return _joined([[in_its_unit(entry).right_response for entry in row] for row in rows])

    def _rows(self, response: str) -> Rows:
        """The unit may follow the brackets, as well as any entry."""
        after = _AFTER_THE_BRACKETS.fullmatch(response.strip()) if self.like.unit else None
        if after and (after[2] == self.like.unit or any(with_a_unit(f"1 {after[2]}"))):
            return [[f"{entry} {after[2]}" for entry in row] for row in read_rows(after[1])]
        return read_rows(response)

    def _read(self, rows: Rows) -> list[list[Mark]]:
        """Marks that tell only how each entry is read. Raises if one cannot be."""
        return [[self._any_entry.grade(text, exam=True) for text in row] for row in rows]

    def _marks(self, rows: Rows, array: Value, *, exam: bool) -> list[list[Mark]]:
        """Empty if the sizes differ."""
        entries = self._entries(array)
        if list(map(len, rows)) != list(map(len, entries)):
            return []
        return [
            [mark_entry(entry, text, exam=exam) for entry, text in zip(*pair, strict=True)]
            for pair in zip(entries, rows, strict=True)
        ]

    def _is_near(self, rows: Rows, array: Value) -> bool:
        """Even if it is rounded too coarsely."""
        try:
            marks = self._marks(rows, array, exam=False)
        except ExpressionError:
            return False
        return bool(marks) and all(mark.result != "wrong" for mark in _flat(marks))

    def _are_apart(self, one: Value, other: Value) -> bool:
        entries = self._entries(other)
        if list(map(len, _rows_of(one))) != list(map(len, entries)):
            return True
        pairs = zip(_flat(entries), entries_of(one), strict=True)
        return any(entry.tells_apart(entry.value, value) for entry, value in pairs)

    def _value_of(self, read: list[list[Mark]]) -> Value:
        """In the answer's shape, if it is a column or a row."""
        rows = tuple(tuple(mark.value or 0.0 for mark in row) for row in read)
        if len(rows) > 1 or shape_of(self.value)[:-1] == (1,):
            return rows
        return tuple((entry,) for entry in rows[0]) if shape_of(self.value)[1:] == (1,) else rows[0]

    def _wrong_size(self, rows: Rows) -> str:
        given, wanted = (_size_of(each) for each in (rows, _rows_of(self.value)))
        return tr("Its size is {given}, and the answer's is {wanted}.", given=given, wanted=wanted)


def _entry_as_tex(entry: str) -> str:
    return as_tex(parse(entry)) if "/" in entry or "(" in entry else digits_as_tex(entry)


def _wrong_entries(marks: Sequence[Sequence[Mark]]) -> str:
    if all(mark.result == "wrong" for mark in _flat(marks)):
        return tr("No entry is right.")
    shown = [
        [
            f"**{as_markdown(m.read_as)} ✗**" if m.result == "wrong" else as_markdown(m.read_as)
            for m in row
        ]
        for row in marks
    ]
    return tr("The wrong entries: {entries}", entries=_joined(shown))


def _rows_of(array: Value) -> list[list[float]]:
    """A vector is one row, and so is a column."""
    if not isinstance(array, tuple) or len(shape := shape_of(array)) == 1 or shape[1] == 1:
        return [list(entries_of(array))]
    return [list(entries_of(row)) for row in array]


def _flat(rows: Sequence[Sequence[Entry]]) -> Iterator[Entry]:
    return chain.from_iterable(rows)


def _joined(rows: Rows) -> str:
    return "; ".join(", ".join(row) for row in rows)


def _drawn(rows: Rows) -> str:
    """In columns, between tall brackets."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.rjust, row, widths)) for row in rows)
    brackets = ["⎡⎤", *["⎢⎥"] * (len(rows) - 2), "⎣⎦"]
    return "\n".join(
        f"{ends[0]} {line} {ends[1]}" for ends, line in zip(brackets, lines, strict=True)
    )


def _size_of(rows: Sequence[Sized]) -> str:
    return str(len(rows[0])) if len(rows) == 1 else spell_shape([len(rows), len(rows[0])])


def _ask(variant: Variant) -> TypedArray | None:
    logic, value = variant.card.logic, variant.values[ANSWER]
    if not isinstance(value, tuple):
        return None
    traps = trap_values(logic, variant.values)
    for place, array in [(logic.answer_line.place, value), *((r.place, v) for r, v in traps)]:
        for word in words_in(array):
            as_number(place, word)
        if len(shape := shape_of(array)) > 2 or math.prod(shape) > MAX_ENTRIES:
            message = tr("Nobody can type an array of {shape}.", shape=spell_shape(shape))
            remedy = tr("Ask for a list or a matrix of at most {limit} entries.", limit=MAX_ENTRIES)
            raise ProblemError(place, message, remedy)
    if (like := number_like(variant)).tolerance is EXACT:
        value = with_each(partial(whole_answer, logic.answer_line), value)
    require_forms(like.for_each(entries_of(value), entries_of(value)), logic.answer_line.place)
    return TypedArray(value, like, tuple((rule.name, wrong) for rule, wrong in traps))


ANSWER_TYPE = number.ANSWER_TYPE._replace(ask=_ask)
