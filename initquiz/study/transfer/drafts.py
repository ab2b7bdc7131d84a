"""A source's notes as Markdown that is known to read back as it was meant."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.making import make_cards
from initquiz.cards.pose import pose
from initquiz.deck.blocks import Block, split_blocks
from initquiz.deck.fingerprints import Fingerprint, fingerprint_of
from initquiz.deck.identity import card_key, named_key
from initquiz.deck.model import NOWHERE, Deck, Note, Topic
from initquiz.deck.notes import is_plain, parse_note
from initquiz.deck.writer import write_note
from initquiz.errors import Problem, ProblemError
from initquiz.formats.format import Happening, Loss, Source, SourceEntry
from initquiz.language import tr
from initquiz.study.progress_bar import Progress

_ANY_DECK = Deck("", Path())
_ENTRIES_BETWEEN_REPORTS = 500
# An unclosed comment would end in a later note, and swallow all that lies between.
_NEXT_NOTE = "\n\n## -->"
# What the writer may add or change to keep a text in its place.
_LAYOUT = re.compile(r"<br>|[\s#\\]")
_topic_titled = lru_cache(maxsize=256)(Topic)


class Draft(NamedTuple):
    where: str
    topic: str
    text: str  # Its `##` block.
    fingerprint: Fingerprint

    @property
    def note(self) -> Note:
        """An empty one if it is broken."""
        return parse_note(Block(False, 0, self.text), "", []) or Note("")


class ImportedPast(NamedTuple):
    note_id: str
    label: str
    unnamed_key: str  # The card's, if its note has no id.
    happenings: Callable[[], Iterable[Happening]]

    def key_in(self, deck_id: str) -> str:
        if not self.note_id:
            return self.unnamed_key
        return card_key(named_key(deck_id, self.note_id), self.label)


@dataclass
class Drafts:
    """All that a source gives. What it cannot give is added to its `skipped` and `losses`."""

    source: Source
    notes: list[Draft] = field(default_factory=list)
    histories: list[ImportedPast] = field(default_factory=list)
    entries: int = 0  # Those that came along.
    _first_places: dict[str, str] = field(default_factory=dict)  # By a note's text.
    _id_counts: dict[str, int] = field(default_factory=dict)

    def add(self, entry: SourceEntry) -> None:
        failures = []
        for index, note in enumerate(entry.notes):
            try:
                cards = self._add_note(note, entry)
            except ProblemError as error:
                failures.append(Loss(entry.where, error.problem.message))
                continue
            if entry.pasts:
                self.histories += self._histories(entry, index, cards)
        if len(failures) < len(entry.notes):
            self.entries += 1
            self.source.losses += failures
        else:
            nothing = Loss(entry.where, tr("This note has no question."))
            self.source.skipped.append(failures[0] if failures else nothing)

    def _add_note(self, note: Note, entry: SourceEntry) -> list[Card]:
        text, written = _written(note)
        is_basic = written.kind == "basic" and written.question and written.quote
        cards = [] if is_basic and not (written.fence or entry.pasts) else _cards(written)
        if first := self._first_places.get(text):
            reason = tr("It repeats {place}, and is kept once.", place=first)
            self.source.losses.append(Loss(entry.where, reason))
            return cards
        self._first_places[text] = entry.where
        if note.id:
            uses = self._id_counts[note.id] = self._id_counts.get(note.id, 0) + 1
            if uses > 1:
                return self._add_note(note._replace(id=f"{note.id}-{uses}"), entry)
        self.notes.append(Draft(entry.where, note.topic, text, fingerprint_of(written, text)))
        return cards

    def _histories(
        self, entry: SourceEntry, index: int, cards: list[Card]
    ) -> Iterator[ImportedPast]:
        by_label = {card.label: card for card in cards}
        for past in (past for past in entry.pasts if past.note == index):
            if card := by_label.get(past.label):
                yield ImportedPast(card.note.id, card.label, card.key, past.happenings)
            elif any(past.happenings()):
                reason = tr("The history of a card that the note no longer has was left out.")
                self.source.losses.append(Loss(entry.where, reason))


def draft(source: Source, progress: Progress | None = None) -> Drafts:
    drafts = Drafts(source)
    for done, entry in enumerate(source.entries):
        drafts.add(entry)
        if progress and done % _ENTRIES_BETWEEN_REPORTS == 0:
            progress(done, max(source.size, done + 1))
    return drafts


def first_card(drafts: Drafts) -> tuple[str, str]:
    """Its question and its answer, as Markdown."""
    question = pose(_cards(drafts.notes[0].note)[0], seed=0)
    return question.text, question.answer


def _written(note: Note) -> tuple[str, Note]:
    """The note's block, and the note that a reader will find in it."""
    text = unicodedata.normalize("NFC", write_note(note)).replace("\r", "\n").rstrip()
    problems: list[Problem] = []
    found = parse_note(Block(False, 0, text), "", problems, _topic_titled(note.topic))
    if found is None:
        raise ProblemError(NOWHERE, problems[0].message)
    stands_alone = (
        text.count("\n") < 2 or is_plain(text) or len(split_blocks(text + _NEXT_NOTE)) == 2
    )
    if not (stands_alone and _says_the_same(found, note)):
        raise ProblemError(NOWHERE, tr("It would not read back from Markdown as it was meant."))
    return text, found


def _says_the_same(found: Note, meant: Note) -> bool:
    return found == meant or _essence(found) == _essence(meant)


def _essence(note: Note) -> list[object]:
    texts = [note.question, note.quote, *note.sequence, *note.distractors, *note.hints]
    texts += [text for option in note.options for text in (option.text, option.feedback)]
    texts += [text for pair in note.pairs for text in pair]
    texts += [f"{line.keyword}{line.name}{line.value}" for line in note.fence]
    texts += [f"{trap.name}{trap.title}{trap.feedback}".replace("*", "") for trap in note.traps]
    bare = _LAYOUT.sub("", unicodedata.normalize("NFC", "\0".join(texts)))
    return [note.kind, bare, [option.right for option in note.options], *map(_essence, note.parts)]


def _cards(note: Note) -> list[Card]:
    problems: list[Problem] = []
    cards = make_cards(_ANY_DECK, note, problems)
    if not cards:
        raise ProblemError(NOWHERE, problems[0].message)
    if note.fence or note.options or note.pairs or note.sequence or note.parts:
        pose(cards[0], seed=0)
    return cards
