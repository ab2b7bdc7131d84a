"""Deck Markdown as terminal text. Most cards have no markup, and those never load a parser."""

import re
from itertools import pairwise

from initquiz.deck.inline import INLINE_MATH
from initquiz.prose.spans import Line, Span, as_text, first_words, merged, printable
from initquiz.prose.syntax import has_markup, soft_break
from initquiz.prose.wrapping import wrap

_NOT_A_SENTENCE = re.compile(r"\n|[$\\]\$")
_BLANK_LINES = re.compile(r"\n\n+")


def render(markdown: str, width: int) -> list[Line]:
    """Styled rows of at most `width` cells, with display math stacked."""
    source = printable(markdown)
    line = _without_parser(source)
    if line is not None:
        return wrap(line, width) if line else []
    from initquiz.prose.blocks import lay_out

    return lay_out(source, max(width, 1))


def plain(markdown: str) -> str:
    """The text unwrapped and unstyled, with all math on one line, and each sound's path."""
    return _unstyled(markdown, names_files=True)


def glimpse(markdown: str, characters: int) -> str:
    """Its start on one line, to name a card in a list or a message."""
    return first_words(_unstyled(markdown, names_files=False), characters)


def _unstyled(markdown: str, *, names_files: bool) -> str:
    source = printable(markdown)
    if not has_markup(source):
        return _paragraphs(source)
    line = _without_parser(source)
    if line is not None:
        return as_text(line)
    from initquiz.prose.blocks import lay_out

    return "\n".join(map(as_text, lay_out(source, None, names_files=names_files)))


def _without_parser(source: str) -> Line | None:
    """The spans of bare paragraphs, or of one sentence whose only markup is inline math."""
    if not has_markup(source):
        text = _paragraphs(source)
        return [Span(text)] if text else []
    if _NOT_A_SENTENCE.search(source) or has_markup(INLINE_MATH.sub("…", source)):
        return None
    from initquiz.prose import math

    line: Line = []
    for index, part in enumerate(INLINE_MATH.split(source.strip(" "))):
        line += math.styled(math.one_line(part), "math") if index % 2 else [Span(part)]
    return merged(line)


def _paragraphs(source: str) -> str:
    source = source.strip(" \n")
    if "\n" not in source:
        return source
    return "\n\n".join(map(_unfolded, _BLANK_LINES.split(source)))


def _unfolded(paragraph: str) -> str:
    lines = paragraph.split("\n")
    return lines[0] + "".join(soft_break(above, line) + line for above, line in pairwise(lines))
