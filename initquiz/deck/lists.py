"""The lists and tables that hold a note's options, pairs, steps, hints and traps."""

import re
from collections.abc import Collection, Iterator
from textwrap import dedent
from typing import NamedTuple

from initquiz.deck.inline import split_at_bars
from initquiz.deck.lines import Line, heading_and_lines, joined
from initquiz.deck.model import Option, Pair, Trap
from initquiz.errors import Place, Problem
from initquiz.language import tr

TASK = re.compile(r"( {0,3})(?:[-*+]|[0-9]+[.)])\s+\[([ xX]?)\](?:\s+|$)")
BULLET = re.compile(r"( {0,3})[-*+]\s+")
NUMBERED = re.compile(r"( {0,3})[0-9]+[.)]\s+")
NAMED = re.compile(r"([\w-]+)\s*[:：]\s*(.*)", re.DOTALL)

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
    entries: list[tuple[re.Match[str], int, list[str]]] = []
    end = start
    while end < len(lines):
        line = lines[end]
        match = marker.match(line.text) if line.kind == "item" else None
        if match and (not entries or len(match[1]) < len(entries[0][0][1]) + 2):
            entries.append((match, line.number, []))
        elif not line.text.strip() or line.text[0] in " \t" or _runs_on(lines[end - 1], line):
            entries[-1][2].append(line.text)
        else:
            break
        end += 1
    items = [
        Item(match, f"{match.string[match.end() :]}\n{dedent(chr(10).join(rest))}".strip(), number)
        for match, number, rest in entries
    ]
    return items, end


def _runs_on(previous: Line, line: Line) -> bool:
    return line.kind == "text" and previous.kind in ("item", "text")


def option_of(item: Item) -> Option:
    """An option, and the bullets under it as its feedback."""
    first, _, rest = item.text.partition("\n")
    _, lines = heading_and_lines(f"\n{rest}", 0)
    before, bullets, after = last_list(lines, BULLET)
    text = f"{first}\n{joined(before + after)}".strip()
    return Option(text, item.marker[2] in ("x", "X"), "\n\n".join(b.text for b in bullets))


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
        cells = split_at_bars(row.text.strip())
        cells = cells[(not cells[0]) : len(cells) - (not cells[-1])]
        if len(cells) != 2 or (cells[0] and not cells[1]):
            remedy = tr("Give it two cells, and write a '|' inside one as '\\|'.")
            problems.append(Problem(Place(file, row.number), tr("This row is not a pair."), remedy))
        elif any(cells):
            pairs.append(Pair(*cells))
    return lines[: rules[-1] - 1], tuple(pairs), lines[end:]


def trap_of(name: str, text: str) -> Trap:
    titled = _TITLE.fullmatch(text)
    return Trap(name, titled[1], titled[2]) if titled else Trap(name, "", text)


def split_quote(
    quote: str, trap_names: Collection[str]
) -> tuple[str, tuple[str, ...], tuple[Trap, ...]]:
    """Take the hints and the trap feedback off the end of a closing quote."""
    _, lines = heading_and_lines(f"\n{quote}", 0)
    before, items, after = last_list(lines, BULLET)
    if joined(after):
        return quote, (), ()
    hints, traps = [], []
    kept = list(before)
    ends = [*(item.line for item in items[1:]), len(lines) + 1]
    for item, end in zip(items, ends, strict=False):
        named = NAMED.fullmatch(item.text)
        if named and named[1].lower() == "hint":
            hints.append(named[2])
        elif named and named[1] in trap_names:
            traps.append(trap_of(named[1], named[2]))
        else:
            kept += lines[item.line - 1 : end - 1]
    return joined(kept), tuple(hints), tuple(traps)
