"""Sorts the lines under a heading by what they are."""

import re
from typing import NamedTuple

from initquiz.deck.blocks import regions

_KINDS = re.compile(
    r"""(?P<quote> [ ]{0,3} > )
      | (?P<blank> \s*$ )
      | (?P<rule> [ ]{0,3} (?P<mark>[-*_]) (?:[ ]*(?P=mark)){2,} [ ]*$ )
      | (?P<item> [ ]{0,3} (?:[-*+]|[0-9]+[.)]) \s )
      | (?P<heading> \# )""",
    re.VERBOSE,
)
_OPENS_REGION = re.compile(r"```|~~~|\$\$|<!--")
_OPENS_A_BLOCK = re.compile(r"\s|[>|#]|```|~~~|\$\$|<!--|[-*+] |[0-9]+[.)] ")
_PART_HEADING = re.compile(r"###(?:\s|$)")
_MORE_ON_THE_LINE = re.compile(r"[^\S\n]*+\S")


class Line(NamedTuple):
    kind: str  # text, one of _KINDS, or the kind of the region that it lies in.
    text: str
    number: int


def heading_and_lines(source: str, first_line: int) -> tuple[str, list[Line]]:
    heading, _, body = source.partition("\n")
    return heading_text(heading), lines_of(body, first_line + 1)


def lines_of(body: str, first_line: int = 0) -> list[Line]:
    lines: list[Line] = []
    in_region = _region_kinds(body) if _OPENS_REGION.search(body) else {}
    previous = "blank"
    for index, text in enumerate(body.split("\n")):
        match = _KINDS.match(text)
        kind = in_region.get(index) or (match and match.lastgroup) or "text"
        if kind == "text" and previous == "quote" and lines[-1].text.strip("> "):
            kind = "quote"  # Markdown lets a quote's paragraph run on without the mark.
        lines.append(Line(kind, text, first_line + index))
        previous = kind
    return lines


def is_part_heading(line: Line) -> bool:
    return line.kind == "heading" and bool(_PART_HEADING.match(line.text))


def opens_a_block(markdown: str) -> bool:
    """Whether it means what it does only at the start of a line."""
    return bool(_OPENS_A_BLOCK.match(markdown))


def joined(lines: list[Line]) -> str:
    return "\n".join([line.text for line in lines]).strip("\n").rstrip()


def heading_text(heading: str) -> str:
    text = heading.lstrip("#").strip()
    # "## Title ##" closes its heading, while "## What is C#" does not.
    unclosed = text.rstrip("#")
    return unclosed.rstrip() if unclosed.endswith(" ") and len(text) - len(unclosed) > 1 else text


def _region_kinds(body: str) -> dict[int, str]:
    kinds = {}
    first, counted_to = 0, 0
    for kind, start, end in regions(body):
        first += body.count("\n", counted_to, start)
        counted_to = start
        if kind == "comment" and _MORE_ON_THE_LINE.match(body, end):
            kind = "text"
        kinds.update(dict.fromkeys(range(first, first + body.count("\n", start, end) + 1), kind))
    return kinds
