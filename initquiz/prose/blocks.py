"""Paragraphs, lists, quotes and code as rows. A width of None asks for plain, unwrapped text."""

from collections.abc import Iterator
from itertools import groupby

from markdown_it.token import Token

from initquiz.prose import math
from initquiz.prose.illustrated import illustrated
from initquiz.prose.inline import Formula, Piece, flat, pieces_of
from initquiz.prose.markdown import parse
from initquiz.prose.media_links import without_file_names
from initquiz.prose.spans import Line, Span, as_text, cells, merged
from initquiz.prose.tables import table
from initquiz.prose.wrapping import split_lines, wrap

_INDENT = Span("  ")
_QUOTE_BAR = Span("│ ", "muted")
# Nested blocks stop indenting when no more than this would be left for their text.
_NARROWEST = 8

_Block = list[Token]


def lay_out(markdown: str, width: int | None, *, names_files: bool = False) -> list[Line]:
    tokens = parse(markdown) if names_files else without_file_names(parse(markdown))
    return _stack([_block(block, width) for block in _blocks(tokens)])


def _blocks(tokens: list[Token]) -> Iterator[_Block]:
    """Each outermost block, from its opening token to its closing one."""
    start = depth = 0
    for end, token in enumerate(tokens, start=1):
        depth += token.nesting
        if depth == 0:
            yield tokens[start:end]
            start = end


def _stack(blocks: list[list[Line]], *, tight: bool = False) -> list[Line]:
    rows: list[Line] = []
    for block in filter(None, map(_without_blank_ends, blocks)):
        if rows and not tight:
            rows.append([])
        rows += block
    return rows


def _without_blank_ends(rows: list[Line]) -> list[Line]:
    filled = [index for index, row in enumerate(rows) if as_text(row).strip(" ")]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def _block(block: _Block, width: int | None) -> list[Line]:
    opener, inside = block[0], block[1:-1]
    match opener.type:
        case "paragraph_open":
            return _paragraph(pieces_of(inside[0]), width)
        case "heading_open":
            return _paragraph(pieces_of(inside[0], "heading"), width)
        case "blockquote_open":
            return _quote(inside, width)
        case "bullet_list_open" | "ordered_list_open":
            return _list(opener, inside, width)
        case "table_open":
            return table(inside, width)
        case "hr":
            return [[Span("─" * width if width else "---", "muted")]]
        case _:
            return _code(opener.content, width)


def _rows(line: Line, width: int | None) -> list[Line]:
    return wrap(line, width) if width else split_lines(line)


def _paragraph(pieces: list[Piece], width: int | None) -> list[Line]:
    if width is None:
        return split_lines(flat(pieces))
    return _stack(illustrated(pieces, width, _words_and_math))


def _words_and_math(pieces: list[Piece], width: int) -> list[Line]:
    if not any(isinstance(piece, Formula) for piece in pieces):
        return wrap(flat(pieces), width)
    parts: list[list[Line]] = []
    for _, group in groupby(pieces, type):
        run = list(group)
        parts += [_display(piece, width) for piece in run if isinstance(piece, Formula)]
        words = merged(piece for piece in run if isinstance(piece, Span))
        parts.append(wrap(_stripped(words), width))
    return _stack(parts)


def _stripped(line: Line) -> Line:
    return merged([Span(line[0].text.lstrip(" "), line[0].style), *line[1:]]) if line else []


def _display(formula: Formula, width: int) -> list[Line]:
    room = _room(width, _INDENT) or width
    stacked = math.stacked(formula.source, room)
    if stacked is None:
        rows = wrap(formula.on_one_line(), room)
    else:
        rows = [math.styled(row, formula.style) for row in stacked]
    return _indented(rows, _INDENT, _INDENT) if room != width else rows


def _code(source: str, width: int | None) -> list[Line]:
    room = _room(width, _INDENT)
    rows = _rows([Span(source, "code")], room)
    return _indented(rows, _INDENT, _INDENT) if room != width else rows


def _quote(inside: list[Token], width: int | None) -> list[Line]:
    room = _room(width, _QUOTE_BAR)
    rows = _stack([_block(block, room) for block in _blocks(inside)])
    if width is None:
        return [[Span("> " if row else ">"), *row] for row in rows]
    return [[_QUOTE_BAR, *row] for row in rows] if room != width else rows


def _list(opener: Token, inside: list[Token], width: int | None) -> list[Line]:
    items = list(_blocks(inside))
    if opener.type == "ordered_list_open":
        first = int(opener.attrs.get("start", 1))
        digits = len(str(first + len(items) - 1))
        markers = [f"{first + index:>{digits}}. " for index in range(len(items))]
    else:
        markers = ["- " if width is None else "◦ " if opener.level else "• "] * len(items)
    # markdown-it hides the paragraph tokens of a list that has no blank lines.
    tight = any(token.hidden and token.level == opener.level + 2 for token in inside)
    entries = [
        _item(item[1:-1], Span(marker, "muted"), width, tight=tight)
        for item, marker in zip(items, markers, strict=True)
    ]
    return _stack(entries, tight=tight)


def _item(inside: list[Token], marker: Span, width: int | None, *, tight: bool) -> list[Line]:
    room = _room(width, marker)
    rows = _stack([_block(block, room) for block in _blocks(inside)], tight=tight)
    if width and room == width:
        return rows
    return _indented(rows, marker, Span(" " * cells(marker.text))) or [[marker]]


def _room(width: int | None, prefix: Span) -> int | None:
    """The width beside a prefix; the whole width if the prefix has to go."""
    if width is None or width - cells(prefix.text) < _NARROWEST:
        return width
    return width - cells(prefix.text)


def _indented(rows: list[Line], first: Span, others: Span) -> list[Line]:
    return [[others if index else first, *row] if row else [] for index, row in enumerate(rows)]
