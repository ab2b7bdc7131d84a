"""The embedded answers that we exported, back as the parts that they were."""

import re
from collections.abc import Callable, Sequence
from typing import assert_never

from initquiz.deck.model import FenceLine, Note
from initquiz.deck.notes import MAX_PARTS
from initquiz.expr.spelling import exact, rounded
from initquiz.formats.bank import numbers, options, words
from initquiz.formats.bank.gap_syntax import read_gap
from initquiz.formats.bank.layout import LaidOutPart, first_cell, read_layout
from initquiz.formats.bank.note_builder import NoteBuilder
from initquiz.formats.bank.question import (
    MAX_ANSWERS,
    BankAnswer,
    BankQuestion,
    Prose,
    Subquestion,
    Unit,
    UnsupportedError,
    read_number,
)
from initquiz.formats.html.markup import plain_text
from initquiz.formats.stand_ins import Held

GRADED: dict[str, Callable[[NoteBuilder], list[Note]]] = {
    "numerical": numbers.numerical,
    "shortanswer": words.short_answer,
    "multichoice": options.multiple_choice,
    "matching": options.matching,
    "ordering": options.ordering,
}

_MOST_ENTRIES = 100
_WIDENED = 1.04  # At most this much, a margin has grown with the rounding of its key.

_Gaps = Held[re.Match[str]]


class _EditedError(UnsupportedError):
    """It was changed in Moodle, and is to be read like anyone else's."""


def as_it_went(builder: NoteBuilder, text: str, held: _Gaps) -> Note | None:
    """`text` has stand-ins for its gaps. None if that is no longer laid out as we do it."""
    whole = builder.question.text
    laid_out = read_layout(text)
    if laid_out is None or len(laid_out.parts) > MAX_PARTS:
        return None
    stem, parts, weight_per_point = laid_out
    if any(map(held.pattern.search, [stem, *(part.prompt for part in parts)])):
        return None
    known_losses = len(builder.losses)
    try:
        read = [_read(part, held, whole, weight_per_point) for part in parts]
        builder.is_fenced = any(q.type in ("numerical", "shortanswer") for q, _ in read)
        builder_for = builder.part if stem else builder.alone
        notes = [_note(builder_for(question), key) for question, key in read]
    except UnsupportedError:
        del builder.losses[known_losses:]
        return None
    if not stem:
        return notes[0]
    return builder.problem(builder.markdown(whole._replace(text=stem)), tuple(notes))


def _note(builder: NoteBuilder, array: FenceLine | None) -> Note:
    if array:
        units = (FenceLine("unit", "", unit.name) for unit in builder.question.units)
        return builder.note(array.keyword)._replace(fence=(array, *units))
    (note,) = GRADED[builder.question.type](builder)
    _require(note.kind != "basic")
    return note


def _read(
    part: LaidOutPart, held: _Gaps, whole: Prose, weight_per_point: float
) -> tuple[BankQuestion, FenceLine | None]:
    """Its gaps as one question, and the answer's line if that is an array."""
    matches = [[p for p in held.split(row) if not isinstance(p, str)] for row in part.rows]
    _require(all(matches) and sum(map(len, matches)) <= MAX_ANSWERS)
    rows = [[read_gap(match, whole) for match in row] for row in matches]
    gaps = [gap for row in rows for gap in row]
    cells = [first_cell(row) if part.form == "match" else "" for row in part.rows]
    rest = "".join(row.removeprefix(cell) for row, cell in zip(part.rows, cells, strict=True))
    _require(not plain_text(held.pattern.sub("", rest)).strip(",. 0123456789"))
    _require(not any(map(held.pattern.search, cells)))
    question = gaps[0]._replace(
        text=whole._replace(text=part.prompt),
        points=float(rounded(sum(gap.points for gap in gaps) / weight_per_point, 6)),
        units=(Unit(part.unit),) if part.unit else (),
    )
    match part.form:
        case "gap":
            _require(len(gaps) == 1)
            return question, None
        case "array":
            return question, _array_line(rows)
        case "match" | "order":
            _require(len(gaps) == len(rows))
            prompts = [whole._replace(text=cell) for cell in cells] if part.form == "match" else []
            return _from_menus(question, gaps, prompts), None
        case _:
            assert_never(part.form)


def _from_menus(
    question: BankQuestion, menus: Sequence[BankQuestion], prompts: Sequence[Prose]
) -> BankQuestion:
    """With no prompts, the menus are the places of an order."""
    offered = [answer.text for answer in menus[0].answers]
    for menu in menus:
        _require(menu.type == "multichoice" and [a.text for a in menu.answers] == offered)
    keys = [_only_key(menu).text for menu in menus]
    spare = [item for item in offered if item not in keys]
    question = question._replace(answers=(), shuffle=True)
    if not prompts:
        _require(not spare and len(keys) == len(offered))
        return question._replace(type="ordering", answers=tuple(map(BankAnswer, keys)))
    pairs = [*map(Subquestion, prompts, keys), *(Subquestion(Prose(), item) for item in spare)]
    return question._replace(type="matching", subquestions=tuple(pairs))


def _array_line(rows: Sequence[Sequence[BankQuestion]]) -> FenceLine:
    gaps = [gap for row in rows for gap in row]
    _require(len(gaps) <= _MOST_ENTRIES and len(set(map(len, rows))) == 1)
    _require(all(gap.type == "numerical" and len(gap.answers) == 1 for gap in gaps))

    def value(gap: BankQuestion) -> float:
        return float(read_number(_only_key(gap).text.text))

    lists = [f"[{', '.join(exact(value(gap)) for gap in row)}]" for row in rows]
    array = lists[0] if len(lists) == 1 else f"[{', '.join(lists)}]"
    values = list(map(value, gaps))
    margins = [abs(float(read_number(_only_key(gap).tolerance or "0"))) for gap in gaps]
    if not any(margins) and all(each.is_integer() for each in values):
        return FenceLine("integer", "", array)
    return FenceLine("number", "", f"{array} +- {_tolerance(values, margins)}")


def _tolerance(values: Sequence[float], margins: Sequence[float]) -> str:
    """The one that gives each entry its margin. With a share, a 0 has that of the largest."""
    if max(margins) == min(margins):
        return exact(margins[0])
    largest = max(map(abs, values)) or 1.0
    shares = [100 * m / (abs(value) or largest) for value, m in zip(values, margins, strict=True)]
    if max(shares) <= _WIDENED * min(shares) < 100:
        return f"{rounded(min(shares), 3)}%"
    _require(max(margins) <= _WIDENED * min(margins))
    return rounded(min(margins), 3)


def _only_key(gap: BankQuestion) -> BankAnswer:
    keys = [answer for answer in gap.answers if answer.fraction > 0]
    _require(len(keys) == 1 and keys[0].is_right)
    _require(not any(answer.feedback.text for answer in gap.answers))
    return keys[0]


def _require(is_as_we_wrote_it: bool) -> None:
    if not is_as_we_wrote_it:
        raise _EditedError("")
