"""A card: one thing to remember, with one history."""

from collections.abc import Mapping
from typing import NamedTuple

from initquiz.cards.logic import Logic
from initquiz.deck.model import Deck, Note, Trap


class Card(NamedTuple):
    deck: Deck
    note: Note
    logic: Logic
    label: str  # Which gap or direction of the note this is.
    id: str  # Unique in its deck.
    key: str  # What its history is kept under.
    family: str  # Siblings share it.
    words: Mapping[str, str] = {}  # The translations of its words and its samples' names.
    untranslated: Note | None = None  # Its note as the source has it, if that is another.

    @property
    def written(self) -> Note:
        return self.untranslated or self.note

    @property
    def parts(self) -> list["Card"]:
        """Each of its parts or steps, which is asked as a card of its own would be."""
        each = zip(self.note.parts, self.logic.parts, self.written.parts, strict=True)
        return [
            self._replace(
                note=self._with_traps(note),
                logic=logic,
                id=f"{self.id}/{number}",
                untranslated=self.untranslated and written,
            )
            for number, (note, logic, written) in enumerate(each, 1)
        ]

    def trap(self, name: str) -> Trap | None:
        """The deck's trap, with whatever this note says in its place."""
        shared = self.deck.traps.get(name)
        written = (trap for note in (self.note, *self.note.parts) for trap in note.traps)
        own = next((trap for trap in written if trap.name == name), None)
        return shared.reworded(own) if shared else own

    def _with_traps(self, part: Note) -> Note:
        return part._replace(traps=part.traps + self.note.traps)
