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


class Piece(NamedTuple):
    file: str
    block: Block
    topic: Topic


class Draft:
    """A deck's notes, and the one that was edited last."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.pieces: list[Piece] = []
        self.position = 0
        self._translations: dict[str, str] = {}
        self.reload()
        self.position = self._in_newest_file()

    @property
    def piece(self) -> Piece | None:
        return self.pieces[self.position] if self.pieces else None

    def reload(self) -> None:
        """Read the files again, and go to the first note that is not as it was."""
        known = {piece.block.source for piece in self.pieces}
        self.deck, files, self.problems = read_outline(self.path)
        self.pieces = [Piece(file.name, *note) for file in files for note in file.notes]
        before, self._translations = self._translations, self._read_translations()
        reworded = {key for key, text in self._translations.items() if before.get(key) != text}
        edited = (
            index
            for index, piece in enumerate(self.pieces)
            if piece.block.source not in known or (reworded and id_of(piece.block) in reworded)
        )
        self.position = next(edited, max(min(self.position, len(self.pieces) - 1), 0))
        trap_files = [file.name for file in files if any(topic.traps for _, topic in file.topics)]
        self._translated = translate_deck(self.deck, trap_files, current_language())

    def move(self, step: int) -> None:
        self.position = (self.position + step) % max(len(self.pieces), 1)

    def check(self, piece: Piece) -> CheckedNote:
        """The note's cards in the current language, and its problems with those of the deck."""
        checked = check_note(self.deck, piece.block, piece.file, piece.topic)
        cards = [
            translate_card(card, self._translated, current_language()) for card in checked.cards
        ]
        return checked._replace(cards=cards, problems=checked.problems + self.problems)

    def _in_newest_file(self) -> int:
        """Before any edit is seen, the best guess is the end of the file that was saved last."""
        saved = {piece.file: 0 for piece in self.pieces}
        for name in saved:
            with suppress(OSError):
                saved[name] = (self.deck.folder / name).stat().st_mtime_ns
        return max(
            range(len(self.pieces)), key=lambda i: (saved[self.pieces[i].file], i), default=0
        )

    def _read_translations(self) -> dict[str, str]:
        files = dict.fromkeys(piece.file for piece in self.pieces)
        overlays = filter(None, (overlay_of(self.deck, file, current_language()) for file in files))
        return {key: block.source for overlay in overlays for key, block in overlay.by_id.items()}
