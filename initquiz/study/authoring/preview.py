"""Follows a deck while it is being written."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from initquiz.cards.making import translate_card
from initquiz.deck.blocks import Block
from initquiz.deck.model import Topic
from initquiz.deck.translation import id_of, overlay_of, translate_deck
from initquiz.language import current_language
from initquiz.study.authoring.check.deck import read_outline
from initquiz.study.authoring.check.note import CheckedNote, check_note


class WatchedNote(NamedTuple):
    file: str
    block: Block
    topic: Topic


class WatchedDeck:
    """A deck's notes, and the one that was edited last."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[WatchedNote] = []
        self.position = 0
        self._translations: dict[str, str] = {}
        self.reload()
        self.position = self._in_newest_file()

    @property
    def note(self) -> WatchedNote | None:
        return self.notes[self.position] if self.notes else None

    def reload(self) -> None:
        """Read the files again, and go to the first note that is not as it was."""
        known = {note.block.source for note in self.notes}
        self.deck, files, self.problems = read_outline(self.path)
        self.notes = [WatchedNote(file.name, *note) for file in files for note in file.notes]
        before, self._translations = self._translations, self._read_translations()
        reworded = {key for key, text in self._translations.items() if before.get(key) != text}
        edited = (
            index
            for index, note in enumerate(self.notes)
            if note.block.source not in known or (reworded and id_of(note.block) in reworded)
        )
        self.position = next(edited, max(min(self.position, len(self.notes) - 1), 0))
        trap_files = [file.name for file in files if any(topic.traps for _, topic in file.topics)]
        self._translated = translate_deck(self.deck, trap_files, current_language())

    def move(self, step: int) -> None:
        self.position = (self.position + step) % max(len(self.notes), 1)

    def check(self, note: WatchedNote) -> CheckedNote:
        """The note's cards in the current language, and its problems with those of the deck."""
        checked = check_note(self.deck, note.block, note.file, note.topic)
        cards = [
            translate_card(card, self._translated, current_language()) for card in checked.cards
        ]
        return checked._replace(cards=cards, problems=checked.problems + self.problems)

    def _in_newest_file(self) -> int:
        """Before any edit is seen, the best guess is the end of the file that was saved last."""
        saved = {note.file: 0 for note in self.notes}
        for name in saved:
            with suppress(OSError):
                saved[name] = (self.deck.folder / name).stat().st_mtime_ns
        return max(range(len(self.notes)), key=lambda i: (saved[self.notes[i].file], i), default=0)

    def _read_translations(self) -> dict[str, str]:
        files = dict.fromkeys(note.file for note in self.notes)
        overlays = filter(None, (overlay_of(self.deck, file, current_language()) for file in files))
        return {key: block.source for overlay in overlays for key, block in overlay.by_id.items()}
