"""The HTML around the embedded answers that we export. Its classes bring them back whole."""

import re
from collections.abc import Sequence
from html import escape
from typing import Literal, NamedTuple, cast

from initquiz.expr.spelling import exact
from initquiz.formats.bank.filters import unfiltered
from initquiz.formats.bank.gap_syntax import without_false_gaps
from initquiz.formats.html.markup import plain_text

Form = Literal["gap", "array", "match", "order"]

CLOZE_START = '<div class="initquiz-cloze">'
PART_START = '<div class="initquiz-part">'
END = "</div>"
ROW_START = '<tr class="initquiz-row"><td>'
MENUS_END = "</table></div>"

_WHOLE = re.compile(
    r'<div class="initquiz-parts" data-weight-per-point='
    r'"([0-9]{1,9}(?:\.[0-9]{1,30})?(?:e-[0-9])?)">(.*)</div>',
    re.DOTALL,
)
_ANSWER_START = re.compile(r'<div class="initquiz-(gap|array|match|order)">')
_PART_END = re.compile(r"</div>\s*+</div>\s*+\Z")
_LABEL = re.compile(r"\A(\s*+(?:<p>)?)\([a-z]{1,2}\) ?")
_UNIT = re.compile(r'<span class="initquiz-unit">((?>[^<]|<span></span>)*+)</span>')


class LaidOutPart(NamedTuple):
    prompt: str
    form: Form
    rows: list[str]  # Of its answer, without the unit.
    unit: str


class Layout(NamedTuple):
    stem: str  # Empty if its one part is all of the question.
    parts: list[LaidOutPart]
    weight_per_point: float


def whole_start(weight_per_point: float) -> str:
    return f'<div class="initquiz-parts" data-weight-per-point="{exact(weight_per_point)}">'


def answer_block(rows: Sequence[Sequence[str]], unit: str) -> str:
    """One gap, a row of them or a table."""
    form = "gap" if sum(map(len, rows)) == 1 else "array"
    shown = ", ".join(rows[0])
    if len(rows) > 1:
        cells = "".join(f"{ROW_START}{'</td><td>'.join(row)}</td></tr>" for row in rows)
        shown = f"<table>{cells}</table>"
    if unit:
        words = without_false_gaps(unfiltered(escape(unit, quote=False)))
        shown += f' <span class="initquiz-unit">{words}</span>'
    return f'<div class="initquiz-{form}">{shown}</div>'


def menus_start(form: Form) -> str:
    return f'<div class="initquiz-{form}"><table>'


def row_end(menu: str) -> str:
    return f"</td><td>{menu}</td></tr>"


def read_layout(html: str) -> Layout | None:
    """None if it is not ours, or no longer as we wrote it."""
    whole = _WHOLE.fullmatch(html)
    if whole is None or not float(whole[1]):
        return None
    stem, *written = whole[2].split(PART_START)
    parts = [part for text in written if (part := _read_part(text, is_labelled=bool(stem.strip())))]
    if not parts or len(parts) < len(written) or (len(parts) > 1 and not stem.strip()):
        return None
    return Layout(stem.strip(), parts, float(whole[1]))


def first_cell(row: str) -> str:
    return row.rpartition("</td>")[0].rpartition("</td>")[0]


def _read_part(html: str, *, is_labelled: bool) -> LaidOutPart | None:
    pieces = _ANSWER_START.split(html)
    if len(pieces) != 3 or not _PART_END.search(html):
        return None
    prompt, form, answer = pieces
    unit = _UNIT.search(answer)
    before, *rows = _UNIT.sub("", answer).split(ROW_START)
    if rows and plain_text(before):
        return None
    return LaidOutPart(
        _LABEL.sub(r"\1", prompt) if is_labelled else prompt,
        cast(Form, form),
        rows or [before],
        plain_text(unit[1]) if unit else "",
    )
