"""Finds the cards among the other text of an Obsidian note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from initquiz.deck.inline import masked
from initquiz.formats.obsidian.vault import PluginSettings, gap_patterns

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)")
_LISTED_TAGS = re.compile(r"^tags?:(.*(?:\n[ \t]*- .*)*)", re.MULTILINE | re.IGNORECASE)
_TAG = re.compile(r"(?<!\S)#[\w/-]*[^\W\d][\w/-]*")
_SCHEDULE = re.compile(r"<!--SR:([^<>\n]*)-->")
_SCHEDULE_CALLOUT = re.compile(r"> *\[!sr\|card-metadata\].*")
_COMMENT = re.compile(r"<!--(?!SR:)(?:(?!<!--).)*?-->|%%.*?%%", re.DOTALL)
_BLOCK_ID = re.compile(r"(?:^| )\^[A-Za-z0-9-]+$")
_HEADING = re.compile(r"(#{1,6})[ \t]+")


class FoundCard(NamedTuple):
    line: int
    kind: str  # basic, reversed or cloze.
    front: str
    back: str = ""
    is_multiline: bool = False
    headings: tuple[str, ...] = ()  # Those that it stands under.
    deck: str | None = None  # What follows #flashcards/ in its tag. None if it has no tag.
    schedule: str = ""


class ScannedNote(NamedTuple):
    cards: list[FoundCard]
    tags: list[str]


class _Line(NamedTuple):
    number: int
    text: str
    visible: str  # With its code and math blanked out.
    schedule: str = ""
    deck: str | None = None  # As named by a tag on this line.

    def without(self, pattern: re.Pattern[str]) -> "_Line":
        return self.cut(*found.span()) if (found := pattern.search(self.visible)) else self

    def cut(self, start: int, end: int) -> "_Line":
        text, visible = (each[:start] + each[end:] for each in (self.text, self.visible))
        return self._replace(text=text, visible=visible)

    def trimmed(self) -> "_Line":
        return self.cut(len(self.text.rstrip()), len(self.text))


def read_page(text: str, settings: PluginSettings) -> ScannedNote:
    tags: list[str] = []
    if matter := _FRONT_MATTER.match(text):
        listed = " ".join(_LISTED_TAGS.findall(matter[1]))
        tags = [f"#{name}" for name in re.findall(r"\w[\w/-]*", listed)]
        text = "\n" * matter[0].count("\n") + text[matter.end() :]
    lines = list(_lines(text))
    tags += [tag for line in lines for tag in _TAG.findall(line.visible)]
    decks = (deck for tag in tags if (deck := _deck_named(tag, settings)) is not None)
    scanner = _Scanner(settings, next(decks, None))
    for line in lines:
        scanner.take(line)
    scanner.finish()
    return ScannedNote(scanner.cards, tags)


def is_under(tag: str, parent: str) -> bool:
    return f"{tag}/".casefold().startswith(f"{parent}/".casefold())


def _deck_named(tag: str, settings: PluginSettings) -> str | None:
    """Its name below the tag that marks cards or, where several do, with that tag."""
    parent = next((each for each in settings.flashcard_tags if is_under(tag, each)), None)
    if parent is None:
        return None
    name = tag[len(parent) :] if len(settings.flashcard_tags) == 1 else tag[1:]
    return name.strip("/").replace("/", " / ")


def _lines(text: str) -> Iterator[_Line]:
    """Without comments, and without the ids by which Obsidian links to a line."""
    visible = masked(text)
    hidden = bytearray(len(text))
    for comment in _COMMENT.finditer(visible):
        hidden[comment.start() : comment.end()] = b"\1" * len(comment[0])
    end = -1
    for number, written in enumerate(text.split("\n"), 1):
        start, end = end + 1, end + 1 + len(written)
        line = _Line(number, written, visible[start:end])
        if 1 in hidden[max(start - 1, 0) : end]:
            kept = [index for index in range(start, end) if not hidden[index]]
            line = _Line(number, *("".join(each[i] for i in kept) for each in (text, visible)))
            if not line.text.strip():
                continue
        if not written.strip() and visible[end : end + 1] == "\0":
            yield line._replace(visible="\0")  # A blank line in code ends no card.
        elif not _SCHEDULE_CALLOUT.match(line.visible):
            schedule = _SCHEDULE.search(line.visible)
            line = line.without(_SCHEDULE).trimmed().without(_BLOCK_ID)
            yield line._replace(schedule=schedule[1] if schedule else "")


class _Scanner:
    def __init__(self, settings: PluginSettings, deck: str | None) -> None:
        self.cards: list[FoundCard] = []
        self._settings = settings
        self._deck = deck
        self._headings: dict[int, str] = {}
        self._lines: list[_Line] = []  # Of what may turn out to be a card.
        self._kind = ""
        self._divider: int | None = None  # How many of the lines are its front.
        self._dividers = {
            settings.multiline_card_separator.strip(): "basic",
            settings.multiline_reversed_card_separator.strip(): "reversed",
        }
        separators = {
            settings.single_line_card_separator: "basic",
            settings.single_line_reversed_card_separator: "reversed",
        }
        self._separators = sorted(separators.items(), key=lambda pair: -len(pair[0]))

    def take(self, line: _Line) -> None:
        words, end_marker = line.visible.strip(), self._settings.multiline_card_end_marker
        if line.schedule and words in ("", ">"):
            self.finish()
            if self.cards and not self.cards[-1].schedule:
                self.cards[-1] = self.cards[-1]._replace(schedule=line.schedule)
        elif words == end_marker or not (words or self._kind):
            self.finish()
        elif words and words in self._dividers and self._lines and self._divider is None:
            self._kind, self._divider = self._dividers[words], len(self._lines)
        elif words and not _TAG.sub("", words).strip():
            self._deck = next(filter(_is_named, self._decks_in(line)), self._deck)
        else:
            self._add(self._without_deck_tags(line))

    def finish(self) -> None:
        lines, divider = self._lines, self._divider
        if self._kind:
            front = _text_of(lines[:divider])
            back = "" if divider is None else _text_of(lines[divider:])
            self._found(lines, self._kind, front, back, is_multiline=divider is not None)
        self._pass(lines)
        self._lines, self._kind, self._divider = [], "", None

    def _add(self, line: _Line) -> None:
        if not self._kind and _HEADING.match(line.visible):
            self.finish()
        if not self._kind and self._take_one_liner(line):
            return
        self._lines.append(line)
        if not self._kind and any(p.search(line.visible) for p in gap_patterns(self._settings)):
            self._kind = "cloze"

    def _take_one_liner(self, line: _Line) -> bool:
        for separator, kind in self._separators:
            if separator and (start := line.visible.find(separator)) >= 0:
                self.finish()
                front = re.sub(r"^\s*(?:#{1,6}|[-*+]|[0-9]+[.)])\s+", "", line.text[:start])
                self._found([line], kind, front, line.text[start + len(separator) :])
                return True
        return False

    def _found(
        self, lines: list[_Line], kind: str, front: str, back: str, *, is_multiline: bool = False
    ) -> None:
        card = FoundCard(lines[0].number, kind, front.strip(), back.strip(), is_multiline)
        level = len(own[1]) if (own := _HEADING.match(lines[0].visible)) else 7
        self.cards.append(
            card._replace(
                headings=tuple(words for each, words in self._headings.items() if each < level),
                deck=next(filter(_is_named, (line.deck for line in lines)), self._deck),
                schedule=next((line.schedule for line in lines if line.schedule), ""),
            )
        )

    def _pass(self, lines: list[_Line]) -> None:
        """Take in the headings and, outside a card, the tags that hold for what follows."""
        for line in lines:
            if line.deck is not None and not self._kind:
                self._deck = line.deck
            if mark := _HEADING.match(line.visible):
                level = len(mark[1])
                above = {each: words for each, words in self._headings.items() if each < level}
                self._headings = above | {level: line.text[mark.end() :]}

    def _decks_in(self, line: _Line) -> Iterator[str | None]:
        return (_deck_named(tag, self._settings) for tag in _TAG.findall(line.visible))

    def _without_deck_tags(self, line: _Line) -> _Line:
        for tag in reversed(list(_TAG.finditer(line.visible))):
            if (deck := _deck_named(tag[0], self._settings)) is not None:
                line = line.cut(tag.start(), tag.end() + 1)._replace(deck=deck)
        return line


def _is_named(deck: str | None) -> bool:
    return deck is not None


def _text_of(lines: list[_Line]) -> str:
    """A heading would start a note of its own here, so it becomes a paragraph."""
    marks = (_HEADING.match(line.visible) for line in lines)
    pairs = zip(lines, marks, strict=True)
    return "\n".join(f"{line.text[mark.end() :]}\n" if mark else line.text for line, mark in pairs)
