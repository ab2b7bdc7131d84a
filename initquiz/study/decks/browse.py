"""Searching the library."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property

from initquiz.deck.identity import named_key
from initquiz.deck.translation import overlay_of
from initquiz.language import current_language
from initquiz.schedule.events import Event
from initquiz.store import cards, decks, log, search
from initquiz.store.cards import CardRow
from initquiz.store.search import Filter, State
from initquiz.study.decks.lookup import Listed, listed_of
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library
from initquiz.study.progress_bar import Progress

_PAGE = 2000
_TERM = re.compile(r'"([^"]+)"|(\S+)')


def catch_up(library: Library, progress: Progress | None = None) -> None:
    """Make the cards that came since the last search findable."""
    with library.db.read() as tx:
        left = total = search.backlog(tx)
    while left > 0:
        with library.db.write() as tx:
            search.index_some(tx)
            left = search.backlog(tx)
        if progress:
            progress(total - left, total)


def filter_of(query: str, tag: str | None = None, state: State = "all") -> Filter:
    """Words, "phrases in quotes" and tag:NAME."""
    terms = [phrase or word for phrase, word in _TERM.findall(unicodedata.normalize("NFC", query))]
    tags = [term[4:] for term in terms if term.lower().startswith("tag:")]
    words = [term.strip('"') for term in terms if not term.lower().startswith("tag:")]
    return Filter([word for word in words if word.strip()], tags[-1] if tags else tag, state)


class Browser:
    """Finds the cards of some decks. Call `catch_up` before a search for words."""

    def __init__(self, library: Library, shelf: Sequence[Shelved]) -> None:
        self._library = library
        self._shelf = {shelved.number: shelved for shelved in shelf if not shelved.missing}

    def find(self, wanted: Filter, deck: Shelved | None = None) -> list[int]:
        """The numbers of the cards: the best match first, or with no words in deck order."""
        numbers = [deck.number] if deck else list(self._shelf)
        with self._library.db.read() as tx:
            return search.ranked(tx, numbers, wanted, self._library.today, self._translated(wanted))

    def cards(self, numbers: Sequence[int]) -> dict[int, Listed]:
        with self._library.db.read() as tx:
            rows = {row.number: row for row in cards.numbered(tx, numbers)}
        # Asking the disk for each card would take longer than making it.
        files, language = {(row.deck, row.file) for row in rows.values()}, current_language()
        overlaid = {(n, f) for n, f in files if overlay_of(self._shelf[n].deck, f, language)}

        def listed(row: CardRow) -> Listed | None:
            has_overlay = (row.deck, row.file) in overlaid
            return listed_of(row, self._shelf[row.deck], has_overlay=has_overlay)

        found = ((number, listed(rows[number])) for number in numbers if number in rows)
        return {number: each for number, each in found if each}

    def listing(self, wanted: Filter, progress: Progress | None = None) -> Iterator[Listed]:
        """Every card that matches, in deck order. Identical notes in a deck are one card."""
        today, translated = self._library.today, self._translated(wanted)
        with self._library.db.read() as tx:
            numbers = search.matching(tx, list(self._shelf), wanted, today, translated)
        seen: set[tuple[str, str]] = set()
        for start in range(0, len(numbers), _PAGE):
            for listed in self.cards(numbers[start : start + _PAGE]).values():
                if (name := (listed.card.deck.id, listed.card.key)) not in seen:
                    seen.add(name)
                    yield self._as_studied(listed)
            if progress:
                progress(start, len(numbers))

    def history(self, key: str) -> list[Event]:
        with self._library.db.read() as tx:
            return log.history_of(tx, key)

    def _as_studied(self, listed: Listed) -> Listed:
        """Of two notes with one id, the one that counts."""
        for shelved in self._shelf.values():
            if shelved.repeated_ids and shelved.id == listed.card.deck.id:
                with self._library.db.read() as tx:
                    row = cards.find(tx, shelved.number, listed.card.key)
                return (row and listed_of(row, shelved)) or listed
        return listed

    def _translated(self, wanted: Filter) -> list[str]:
        """The keys of the notes whose translation has the terms, the best match first."""
        terms = [_folded(term) for term in wanted.terms]
        translations = self._translations if terms else ()
        found = [(key, text) for key, text in translations if all(term in text for term in terms)]

        def rank(text: str) -> tuple[bool, int]:
            question = search.question_in(text)
            return any(term not in question for term in terms), len(question)

        return [key for key, text in sorted(found, key=lambda each: rank(each[1]))]

    @cached_property
    def _translations(self) -> list[tuple[str, str]]:
        """Each translated note's key and text. The index has only the source's words."""
        with self._library.db.read() as tx:
            files = [
                (s, name) for s in self._shelf.values() for name in decks.files_of(tx, s.number)
            ]
        overlays = ((s.id, overlay_of(s.deck, name, current_language())) for s, name in files)
        return [
            (named_key(deck_id, note_id), _folded(block.source))
            for deck_id, overlay in overlays
            if overlay
            for note_id, block in overlay.by_id.items()
        ]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
