"""Obsidian's own Markdown as a deck's."""

import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from initquiz.deck.inline import masked
from initquiz.formats.markdown_files import as_gap
from initquiz.formats.obsidian.vault import PluginSettings, gap_patterns
from initquiz.language import tr

_WIKILINK = re.compile(r"(!?)\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\]")
_SIZE = re.compile(r"[0-9]+(?:x[0-9]+)?")
_HIGHLIGHT = re.compile(r"==(?!\s)([^=\n]+)(?<!\s)==")
_STARTS_A_BLOCK = re.compile(r"\s*(?:$|[>|]|[-*+] |[0-9]+[.)] |```|~~~|\$\$|[-=*_]{3})")
_ENDS_A_BLOCK = re.compile(r"\s*(?:$|\||```|~~~|[-=*_]{3,}$)|.*(?:\$\$|\\|<br>)$")


def without_wikilinks(text: str, lose: Callable[[str], None]) -> str:
    """A link to a note leaves its words, and an embedded file becomes an ordinary image."""

    def plain(link: re.Match[str]) -> str:
        target = text[link.start(2) : link.end(2)].strip()
        words = text[link.start(3) : link.end(3)].strip()
        if link[1] and Path(file := target.partition("#")[0]).suffix not in ("", ".md"):
            return f"![{'' if _SIZE.fullmatch(words) else words}]({quote(file)})"
        if link[1]:
            lose(tr("The embedded note '{name}' is not included.", name=target))
        return words or target.strip("#").replace("#", " › ")

    return _replaced(_WIKILINK, plain, text)


def with_gaps(
    text: str, settings: PluginSettings, lose: Callable[[str], None]
) -> tuple[str, list[int]]:
    """The text, and its gaps' numbers. Where some have a number of their own, no other is a gap."""
    visible = masked(text)
    found = [gap for pattern in gap_patterns(settings) for gap in pattern.finditer(visible)]
    labels = {gap: gap.groupdict().get("number") or "" for gap in sorted(found, key=re.Match.span)}
    if any(label.isalpha() for label in labels.values()):
        lose(tr("Its overlapping gaps are asked one at a time."))
    numbered = {gap: int(label) for gap, label in labels.items() if label.isdigit()}
    numbers: list[int] = []
    pieces, position = [], 0
    for gap in numbered or labels:
        if gap.start() >= position:
            numbers.append(numbered.get(gap, len(numbers) + 1))
            answer = text[gap.start("answer") : gap.end("answer")]
            hint = text[gap.start("hint") : gap.end("hint")] if "hint" in gap.re.groupindex else ""
            pieces += [text[position : gap.start()], as_gap(answer.strip(), numbers[-1], hint)]
            position = gap.end()
    return "".join([*pieces, text[position:]]), sorted(set(numbers))


def as_shown(text: str) -> str:
    """With its highlights, and a break at each line end, as Obsidian shows it."""
    marked = _replaced(_HIGHLIGHT, lambda m: f"<mark>{text[m.start(1) : m.end(1)]}</mark>", text)
    visible, lines = masked(marked), marked.split("\n")
    shown, end = [], -1
    for line, following in pairwise([*lines, ""]):
        end += len(line) + 1
        goes_on = not (_ENDS_A_BLOCK.match(line) or _STARTS_A_BLOCK.match(following))
        shown.append(f"{line}\\" if goes_on and visible[end] == "\n" else line)
    return "\n".join(shown)


def _replaced(pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str], text: str) -> str:
    """Outside code and math."""
    pieces, position = [], 0
    for match in pattern.finditer(masked(text)):
        pieces += [text[position : match.start()], replace(match)]
        position = match.end()
    return "".join([*pieces, text[position:]])
