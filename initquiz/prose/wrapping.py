"""Line breaking by terminal cells, for spaced scripts and for Japanese and Chinese."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from rich.cells import split_graphemes

from initquiz.prose.spans import Line, Span, as_text, cells, fit, merged, width_of
from initquiz.prose.syntax import is_unspaced

_NEVER_FIRST = frozenset(
    "、。，．・：；？！‼⁇⁈⁉）」』】〕〉》〙〗〟］｝｠’”ーゝゞヽヾ々〻〜～゠‐–…‥％℃°゛゜"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶㇰㇱㇲㇳㇴㇵㇶㇷㇸㇹㇺㇻㇼㇽㇾㇿ"
    "｡､･｣ｰｧｨｩｪｫｬｭｮｯﾞﾟ)]},.:;?!%"
)
_NEVER_LAST = frozenset("（「『【〔〈《〘〖〝［｛｟‘“｢￥＄([{$¥")
_NUMBER = re.compile(r"\d++(?>[.,．，]\d++)*+(?: × 10\S*| %)?")
_AFTER_SPACES = re.compile(r"(?<=[^ ]) +")

_Stretch = tuple[int, int]


def wrap(line: Line, width: int) -> list[Line]:
    """Break a line into rows of at most `width` cells. There is always at least one."""
    width = max(width, 1)
    rows: list[Line] = []
    for part in split_lines(line):
        rows += [part] if width_of(part) <= width else _fill(part, width)
    return rows


def split_lines(line: Line) -> list[Line]:
    rows: list[Line] = [[]]
    for text, style in line:
        for index, part in enumerate(text.split("\n")):
            if index:
                rows.append([])
            if part:
                rows[-1].append(Span(part, style))
    return rows


def _fill(line: Line, width: int) -> Iterator[Line]:
    text = as_text(line)
    offsets = [0, *accumulate(len(span.text) for span in line)]
    for start, end in _rows(text, _words(text, _breaks(line, text, width), width), width):
        row = _cut(line, offsets, start, start + len(text[start:end].rstrip(" ")))
        yield row if width_of(row) <= width else fit(row, width)


def _rows(text: str, words: Iterator[_Stretch], width: int) -> Iterator[_Stretch]:
    first = used = 0
    for start, end in words:
        word = text[start:end]
        needed = cells(word.rstrip(" "))
        if used and needed and used + needed > width:
            yield first, start
            first, used = start, 0
        used += cells(word)
    yield first, len(text)


def _breaks(line: Line, text: str, width: int) -> list[int]:
    """The places where a new row may start."""
    if text.isascii():
        places = {match.end() for match in _AFTER_SPACES.finditer(text)}
    else:
        pairs = enumerate(pairwise(text), start=1)
        places = {place for place, (before, after) in pairs if _may_break(before, after)}
    for match in _NUMBER.finditer(text):
        places.difference_update(range(match.start() + 1, match.end()))
    gaps = [(a, b) for a, b in _stretches_of("mark", line) if cells(text[a:b]) <= width]
    for start, end in [*_stretches_of("math", line), *gaps]:
        places.difference_update(range(start + 1, end))
    return sorted(places | {0, len(text)})


def _stretches_of(role: str, line: Line) -> Iterator[_Stretch]:
    start = 0
    for has_role, spans in groupby(line, lambda span: role in span.style):
        end = start + sum(len(span.text) for span in spans)
        if has_role:
            yield start, end
        start = end


def _may_break(before: str, after: str) -> bool:
    if after == " " or before in _NEVER_LAST:
        return False
    if before == " ":
        return not (after in _NEVER_FIRST and is_unspaced(after))
    if after in _NEVER_FIRST or not cells(after):
        return False
    return is_unspaced(before) or is_unspaced(after) or (before == "—" and after != "—")


def _words(text: str, breaks: list[int], width: int) -> Iterator[_Stretch]:
    """What stays together: a word or formula that fits, else its parts, else its characters."""
    for start, end in pairwise(breaks):
        if cells(text[start:end].rstrip(" ")) <= width:
            yield start, end
            continue
        spaces = [match.end() for match in _AFTER_SPACES.finditer(text, start, end)]
        for first, last in pairwise([start, *spaces, end]):
            if cells(text[first:last].rstrip(" ")) <= width:
                yield first, last
            else:
                graphemes, _ = split_graphemes(text[first:last])
                yield from ((first + left, first + right) for left, right, _ in graphemes)


def _cut(line: Line, offsets: list[int], start: int, end: int) -> Line:
    spans = []
    index = bisect_right(offsets, start) - 1
    while offsets[index] < end:
        text, style = line[index]
        spans.append(Span(text[max(start - offsets[index], 0) : end - offsets[index]], style))
        index += 1
    return merged(spans)
