"""Cuts a file at its `#` and `##` headings, far faster than a Markdown parser could."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# It starts at the line end before, since a search skips to a character far faster than to a "^".
_LANDMARK = re.compile(
    r"""\n[ ]{0,3}(?![>\n])(?:  # Most lines are a quote or empty, and are passed at once.
        (?P<heading>\#\#?)(?=[ \t\n\u3000\xa0]|\Z)
      | (?P<comment><!--)
      | (?P<bullet>(?:[-*+]|[0-9]{1,9}[.)])[ ]+(?:\[[ xX]?\][ ]+)?)?
        (?: (?P<fence>```++|~~~++)(?P<info>[^`\n]*)$ | (?P<math>\$\$) )
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MATH_END = re.compile(r"(?P<closed>\$\$)|\n[ \t]*\n")
_COMMENT_END = re.compile(r"(?P<closed>-->)|\n *<!--")
# Each length of fence may cost one search through the whole file.
_LONGEST_FENCE = 12


class Block(NamedTuple):
    """A heading and all that follows it, up to the next one."""

    is_topic: bool
    line: int
    source: str

    def line_of(self, text: str, *, last: bool = False) -> int:
        """The first or last line on which `text` stands, else the heading's."""
        offset = self.source.rfind(text) if last else self.source.find(text)
        return self.line + self.source.count("\n", 0, max(offset, 0))

    def from_line(self, line: int) -> "Block":
        """The rest of it, in which to look for the text of a part."""
        return self._replace(line=line, source=self.source.split("\n", line - self.line)[-1])


class Region(NamedTuple):
    """A heading's mark, or a stretch in which no heading or quote counts."""

    kind: str  # heading, code, quiz, math, comment, or unclosed for a fence with no end.
    start: int
    end: int


def split_blocks(text: str, first_line: int = 1) -> list[Block]:
    headings = [region for region in regions(text) if region.kind == "heading"]
    blocks = []
    line, counted_to = first_line, 0
    ends = [*(heading.start for heading in headings[1:]), len(text)]
    for (_, start, mark_end), end in zip(headings, ends, strict=False):
        line += text.count("\n", counted_to, start)
        counted_to = start
        is_topic = not text.endswith("##", start, mark_end)
        blocks.append(Block(is_topic, line, text[start:end].strip()))
    return blocks


def regions(text: str) -> Iterator[Region]:
    position = 0
    # An opening that found no end is remembered, so that many of them take no quadratic time.
    endless: set[str] = set()
    after_a_line_end = f"\n{text}"
    while landmark := _LANDMARK.search(after_a_line_end, position):
        position = landmark.end() - 1
        if landmark.lastgroup == "heading":
            yield Region("heading", landmark.start(), position)
            continue
        kind, end_pattern = _kind_and_end(landmark)
        end = None if end_pattern.pattern in endless else end_pattern.search(text, position)
        if end is None:
            endless.add(end_pattern.pattern)
        if end and end["closed"]:
            position = end.end()
            if not landmark["bullet"]:
                yield Region(kind, landmark.start(), position)
            # The bullet's own line stays an item of its list.
            elif second_line := text.find("\n", landmark.start(), position) + 1:
                yield Region(kind, second_line, position)
        elif landmark["fence"] and not landmark["bullet"]:
            yield Region("unclosed", landmark.start(), position)


def _kind_and_end(opening: re.Match[str]) -> tuple[str, re.Pattern[str]]:
    """The pattern finds the end as its group "closed", or else a sign that there is none."""
    if opening["bullet"]:
        return _kind_and_end_in_an_item(opening)
    if opening["math"]:
        return "math", _MATH_END
    if opening["comment"]:
        return "comment", _COMMENT_END
    marks = rf"^ {{0,3}}{_closing_marks(opening['fence'])}"
    closing = rf"(?P<closed>{marks}[ \t]*$)"
    if opening["info"].strip().lower() == "quiz":
        # No line of a quiz fence looks like these, so its end was forgotten.
        return "quiz", re.compile(rf"{closing}|^(?:## |```)", re.MULTILINE)
    # Another fence that opens in this one would close it, and swallow the notes between them.
    return "code", re.compile(rf"{closing}|{marks}\w+[ \t]*$", re.MULTILINE)


def _kind_and_end_in_an_item(opening: re.Match[str]) -> tuple[str, re.Pattern[str]]:
    indent = opening.start("bullet") - 1 - opening.start()
    end_of_item = rf"^ {{0,{indent}}}\S"
    if opening["math"]:
        return "math", re.compile(rf"{end_of_item}|{_MATH_END.pattern}", re.MULTILINE)
    closing = rf"(?P<closed>^[ \t]++{_closing_marks(opening['fence'])}[ \t]*$)"
    return "code", re.compile(rf"{end_of_item}|{closing}", re.MULTILINE)


def _closing_marks(fence: str) -> str:
    return rf"{fence[0]}{{{min(len(fence), _LONGEST_FENCE)},}}+"
