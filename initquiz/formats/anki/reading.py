"""A package or a collection as a source of notes."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from itertools import takewhile
from pathlib import Path
from typing import IO

from initquiz.deck.identity import digest
from initquiz.deck.model import Note
from initquiz.errors import UserError
from initquiz.formats.anki import history, occlusion
from initquiz.formats.anki.collection import AnkiCard, AnkiNote, Collection, unpacked_log
from initquiz.formats.anki.links import relinked
from initquiz.formats.anki.masked_notes import MaskConverter
from initquiz.formats.anki.notes import Converter
from initquiz.formats.anki.opening import Container, opened
from initquiz.formats.anki.package import Package, refusing_damage
from initquiz.formats.anki.templates import is_filled
from initquiz.formats.format import Happening, Loss, Past, ReadOptions, Source, SourceEntry
from initquiz.formats.html.clozes import without_clozes
from initquiz.formats.html.latex import preamble_macros, with_latex_as_html
from initquiz.formats.html.markup import markdown_from_html, plain_text
from initquiz.formats.media import lift_images, linked_media
from initquiz.formats.media_names import portable_names
from initquiz.language import tr, tr_count

MAX_HTML_CHARACTERS = 5_000_000

_ID_LENGTH = 12
_QUARTER_HOUR_MS = 15 * 60 * 1000
_DEFAULT_DECK = 1


@contextmanager
def read(path: Path, options: ReadOptions) -> Iterator[Source]:
    with opened(path) as (container, collection):
        with refusing_damage(path):
            reader = _Reader(path, container, collection, _remembering(options.day_of))
        yield reader.source


def _remembering(day_of: Callable[[int], int]) -> Callable[[int], int]:
    """In every time zone, days begin on a quarter of an hour."""
    day_of_quarter = cache(lambda quarter: day_of(quarter * _QUARTER_HOUR_MS))
    return lambda at_ms: day_of_quarter(at_ms // _QUARTER_HOUR_MS)


class _Reader:
    def __init__(
        self, path: Path, container: Container, collection: Collection, day_of: Callable[[int], int]
    ) -> None:
        self._path, self._container, self._collection = path, container, collection
        self._calendar = history.Calendar(
            day_of,
            collection.first_day(day_of),
            collection.has_v1_scheduler,
            collection.saved_at_ms,
        )
        self._cards = collection.cards_by_note()
        self._logs = collection.logs_by_card()
        members = {
            unicodedata.normalize("NFC", name): member
            for name, member in container.media_members().items()
            if "/" not in name
        }
        self._names = portable_names(members)
        self._members = {self._names[name]: member for name, member in members.items()}
        self._converters = cache(self._new_converters)
        self._ids: set[str] = set()
        self._missing_media: set[str] = set()
        self._reported: set[tuple[int, str]] = set()
        title, self._topics = self._title_and_topics()
        self.source = Source(self._entries(), title, len(self._cards), has_guids=True)

    def _new_converters(self, key: int) -> tuple[Converter, MaskConverter]:
        note_type = self._collection.note_types[key]
        macros = preamble_macros(note_type.latex_preamble)

        @lru_cache(maxsize=8)  # The sides of one note's cards are much alike.
        def to_markdown(html: str) -> str:
            return markdown_from_html(relinked(with_latex_as_html(html, macros), self._names))

        return Converter(note_type, to_markdown), MaskConverter(note_type, to_markdown, self._read)

    def _read(self, name: str, most_bytes: int) -> bytes:
        """Nothing, if the file is missing."""
        if (opener := self._opener(name)) is None:
            return b""
        with opener() as stream:
            return stream.read(most_bytes)

    def _opener(self, name: str) -> Callable[[], IO[bytes]] | None:
        member = self._members.get(name)
        return None if member is None else self._container.media_opener(member)

    def _title_and_topics(self) -> tuple[str, dict[int, str]]:
        """The deck that holds all the cards is the title, and what lies below it are topics."""
        used = {card.deck for cards in self._cards.values() for card in cards}
        paths = {deck: self._collection.decks.get(deck, ()) for deck in used}
        levels = map(set, zip(*paths.values(), strict=False))
        root = [names.pop() for names in takewhile(lambda names: len(names) == 1, levels)]
        topics = {deck: " / ".join(path[len(root) :]) for deck, path in paths.items()}
        return "" if used == {_DEFAULT_DECK} else " / ".join(root), topics

    def _topic(self, note_id: int) -> str:
        cards = self._cards[note_id]
        return self._topics[cards[0].deck] if cards else ""

    def _entries(self) -> Iterator[SourceEntry]:
        def order(note_id: int) -> tuple[str, int, int]:
            # Anki brings new cards up by their position, and we by their place in the deck.
            positions = [card.due if card.is_new else 0 for card in self._cards[note_id]]
            return self._topic(note_id), min(positions, default=0), note_id

        with refusing_damage(self._path):
            notes = self._collection.notes(sorted(self._cards, key=order))
            yield from filter(None, map(self._entry, notes))
        self._report_leftovers()

    def _entry(self, note: AnkiNote) -> SourceEntry | None:
        cards = {card.ordinal: card for card in self._cards[note.id]}
        values = lift_images(note.fields, self.source.media).split("\x1f")
        first = next((value for value in values if occlusion.SIGN not in value), "")
        start = plain_text(without_clozes(first[:1000]))[:40]
        where = tr("note {id} ({start})", id=note.id, start=start or "…")
        if reason := self._obstacle(note, sum(map(len, values)), has_cards=bool(cards)):
            self.source.skipped.append(Loss(where, reason))
            return None
        converter, for_masks = self._converters(note.note_type)
        fields = dict(zip(converter.note_type.fields, values, strict=False))
        tags = tuple(note.tags.replace(",", "_").replace(";", "_").split())
        base = Note("", id=self._new_id(note.guid, note.id), topic=self._topic(note.id), tags=tags)
        convert = for_masks.convert if for_masks.takes(fields) else converter.convert
        try:
            notes, places = convert(fields, sorted(cards), base)
        except UserError as error:
            self.source.skipped.append(Loss(where, str(error)))
            return None
        if not notes:
            self.source.skipped.append(Loss(where, tr("its cards are empty")))
            return None
        for ordinal in cards.keys() - places.keys():
            reason = tr("card {number} is empty", number=ordinal + 1)
            self.source.losses.append(Loss(where, reason))
        self._report_unused(converter, fields)
        self._take_media(notes, where)
        pasts = [
            self._past(cards[ordinal], notes[index].id, index, part)
            for ordinal, (index, part) in places.items()
            if cards[ordinal].id in self._logs or not history.is_untouched(cards[ordinal])
        ]
        return SourceEntry(where, notes, pasts)

    def _obstacle(self, note: AnkiNote, length: int, *, has_cards: bool) -> str:
        if note.note_type not in self._collection.note_types:
            return tr("its note type is missing from the package")
        if length * self._converters(note.note_type)[0].most_uses > MAX_HTML_CHARACTERS:
            return tr("it is too long")
        return "" if has_cards else tr("it has no cards")

    def _new_id(self, guid: str, row: int) -> str:
        note_id = digest(guid)[:_ID_LENGTH]
        if note_id in self._ids:  # Anki's own guids are unique, but not those of other programs.
            note_id = digest(guid, str(row))[:_ID_LENGTH]
        self._ids.add(note_id)
        return note_id

    def _past(self, card: AnkiCard, note_id: str, index: int, part: str) -> Past:
        return Past(index, part, partial(self._happenings, card, f"{note_id}:{part}"))

    def _happenings(self, card: AnkiCard, name: str) -> list[Happening]:
        with refusing_damage(self._path):
            log = unpacked_log(self._logs.get(card.id, b"[]"))
            return history.happenings(card, log, name, self._calendar)

    def _take_media(self, notes: Sequence[Note], where: str) -> None:
        missing = set()
        texts = (text for note in notes for text in (note.question, note.quote, *note.hints))
        for name in linked_media(*texts):
            if name in self.source.media:
                continue
            if opener := self._opener(name):
                self.source.media[name] = opener
            else:
                missing.add(name)
        for name in sorted(missing - self._missing_media):
            self._missing_media.add(name)
            place = self._container.media_place
            reason = tr("{place} has no picture or sound {name}", place=place, name=name)
            self.source.losses.append(Loss(where, reason))

    def _report_unused(self, converter: Converter, fields: dict[str, str]) -> None:
        kind = converter.note_type
        for name in converter.unused:
            if (kind.id, name) not in self._reported and is_filled(fields.get(name, "")):
                self._reported.add((kind.id, name))
                where = tr("note type {name}", name=kind.name)
                reason = tr("no card shows the field {name}", name=name)
                self.source.losses.append(Loss(where, reason))

    def _report_leftovers(self) -> None:
        if self._missing_media and not self._members and isinstance(self._container, Package):
            remark = tr(
                "This package has no pictures or sounds. To add them, export it from Anki with "
                "'Include media', and import that. Your history stays."
            )
            self.source.remarks.append(remark)
        if unused := len(self._members.keys() - self.source.media.keys()):
            reason = tr_count(
                unused,
                "no card here uses {count} media file",
                "no card here uses {count} media files",
            )
            self.source.losses.append(Loss(self._path.name, reason))
