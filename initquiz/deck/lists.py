"""The lists and tables that hold a note's options, pairs, steps, hints and traps."""

import re
from collections.abc import Collection, Iterator
from textwrap import dedent
from typing import NamedTuple

from initquiz.deck.inline import replaced_in_code, split_at_bars
from initquiz.deck.lines import Line, joined, lines_of
from initquiz.deck.model import FenceLine, Option, Pair, Trap
from initquiz.errors import Place, Problem
from initquiz.language import tr

TASK = re.compile(r"(?P<indent> {0,3})(?:[-*+]|[0-9]+[.)])\s+\[(?P<tick>[ xX]?)\](?:\s+|$)")
# "[if p < 0.05]". The condition may hold words and lists, and the brackets in those.
_CONDITION = r'if (?P<condition>(?>"[^"\n]*"|\[[^\[\]\n]*\]|[^\[\]"\n]){1,500}+)'
TASK_OR_CONDITION = re.compile(
    TASK.pattern.replace("(?P<tick>[ xX]?)", f"(?:(?P<tick>[ xX]?)|{_CONDITION})")
)
BULLET = re.compile(r"(?P<indent> {0,3})[-*+]\s+")
NUMBERED = re.compile(r"(?P<indent> {0,3})[0-9]+[.)]\s+")
TRAP_NAME = re.compile(r"[\w-]+")
NAMED = re.compile(rf"({TRAP_NAME.pattern})\s*[:：]\s*(.*)", re.DOTALL)

_TABLE_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_TITLE = re.compile(r"\*\*(.+?)\*\*\s*(.*)", re.DOTALL)


class Item(NamedTuple):
    marker: re.Match[str]
    text: str
    line: int


class Found(NamedTuple):
    """The last list of some sort, and the lines around it."""

    before: list[Line]
    items: list[Item]
    after: list[Line]


def last_list(lines: list[Line], marker: re.Pattern[str]) -> Found:
    found = list(all_lists(lines, marker))
    start, items, end = found[-1] if found else (len(lines), [], len(lines))
    return Found(lines[:start], items, lines[end:])


def all_lists(lines: list[Line], marker: re.Pattern[str]) -> Iterator[tuple[int, list[Item], int]]:
    """Each list's items, between the indexes at which its lines start and end."""
    start = 0
    while start < len(lines):
        end = start + 1
        if lines[start].kind == "item" and marker.match(lines[start].text):
            items, end = _read_list(lines, start, marker)
            yield start, items, end
        start = end


def _read_list(lines: list[Line], start: int, marker: re.Pattern[str]) -> tuple[list[Item], int]:
    first_lines: list[Item] = []
    more_lines: list[list[str]] = []
    end = start
    while end < len(lines):
        line = lines[end]
        match = marker.match(line.text) if line.kind == "item" else None
        if match and not (first_lines and _is_nested(match, first_lines[0].marker)):
            first_lines.append(Item(match, line.text[match.end() :], line.number))
            more_lines.append([])
        elif not line.text.strip() or line.text[0] in " \t" or _runs_on(lines[end - 1], line):
            more_lines[-1].append(line.text)
        else:
            break
        end += 1
    items = []
    for item, more in zip(first_lines, more_lines, strict=True):
        rest = dedent("\n".join(more))
        items.append(item._replace(text=f"{item.text}\n{rest}".strip()))
    return items, end


def _is_nested(marker: re.Match[str], outer: re.Match[str]) -> bool:
    return len(marker["indent"]) >= len(outer["indent"]) + 2


def _runs_on(previous: Line, line: Line) -> bool:
    return line.kind == "text" and previous.kind in ("item", "text")


def option_of(item: Item) -> Option:
    """An option, and the bullets under it as its feedback."""
    first, *rest = lines_of(item.text)
    before, bullets, after = last_list(rest, BULLET)
    text = f"{first.text}\n{joined(before + after)}".strip()
    feedback = "\n\n".join(bullet.text for bullet in bullets)
    condition = item.marker.groupdict().get("condition")
    line = FenceLine("if", "", condition.strip(), item.line) if condition else None
    return Option(text, item.marker["tick"] in ("x", "X"), feedback, line)


def last_table(
    lines: list[Line], file: str, problems: list[Problem]
) -> tuple[list[Line], tuple[Pair, ...], list[Line]]:
    """The rows of the last table as pairs, between the lines before and after it."""
    rules = [
        index
        for index, line in enumerate(lines[1:], 1)
        if line.kind in ("text", "item") and "|" in line.text and _TABLE_RULE.fullmatch(line.text)
    ]
    if not rules:
        return lines, (), []
    end = rules[-1] + 1
    while end < len(lines) and lines[end].kind == "text" and "|" in lines[end].text:
        end += 1
    pairs = []
    for row in lines[rules[-1] + 1 : end]:
        cells = _cells_of(row.text)
        if len(cells) != 2 or (cells[0] and not cells[1]):
            remedy = tr("Give it two cells, and write a '|' inside one as '\\|'.")
            problems.append(Problem(Place(file, row.number), tr("This row is not a pair."), remedy))
        elif any(cells):
            pairs.append(Pair(*cells))
    return lines[: rules[-1] - 1], tuple(pairs), lines[end:]


def _cells_of(row: str) -> list[str]:
    """The bars at the ends of a row are optional. As on GitHub, `\\|` is a bar even in code."""
    cells = split_at_bars(replaced_in_code(row.strip(), "\\|", "|"))
    start = 0 if cells[0] else 1
    return cells[start:] if cells[-1] else cells[start:-1]


def trap_of(name: str, text: str) -> Trap:
    titled = _TITLE.fullmatch(text)
    return Trap(name, titled[1], titled[2]) if titled else Trap(name, "", text)


def split_quote(
    quote: str, trap_names: Collection[str]
) -> tuple[str, tuple[str, ...], tuple[Trap, ...]]:
    """Take the hints and the trap feedback off the end of a closing quote."""
    lines = lines_of(quote)
    before, items, after = last_list(lines, BULLET)
    if joined(after):
        return quote, (), ()
    hints, traps = [], []
    kept = list(before)
    ends = [*(item.line for item in items[1:]), len(lines)]
    for item, end in zip(items, ends, strict=False):
        named = NAMED.fullmatch(item.text)
        if named and named[1].lower() == "hint":
            hints.append(named[2])
        elif named and named[1] in trap_names:
            traps.append(trap_of(named[1], named[2]))
        else:
            kept += lines[item.line : end]
    return joined(kept), tuple(hints), tuple(traps)
