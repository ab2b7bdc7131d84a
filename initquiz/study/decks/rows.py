"""The cards that the rows of the index stand for."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from initquiz.cards.card import Card
from initquiz.cards.making import make_cards
from initquiz.deck.blocks import Block
from initquiz.deck.identity import card_key
from initquiz.deck.model import Deck
from initquiz.deck.notes import parse_note
from initquiz.store.cards import CardRow


class CardRef(NamedTuple):
    deck: int  # Its number in the index.
    key: str


class StoredCard(Protocol):
    """What it takes to make a card again without its file. A row has it, and an exam's slot."""

    @property
    def file(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def key(self) -> str: ...
    @property
    def topic(self) -> str: ...
    @property
    def source(self) -> str: ...


def card_of(stored: StoredCard, deck: Deck) -> Card | None:
    """The card, parsed from the source that was stored."""
    made = _cards_in(stored.source, stored.file, stored.line, stored.topic, deck.id)
    # The deck may have had another id when the card was stored, so only the key's end counts.
    fitting = [
        card for card in made if not card.label or stored.key.endswith(card_key("", card.label))
    ]
    return max(fitting, key=lambda card: len(card.label))._replace(deck=deck) if fitting else None


@lru_cache(maxsize=512)  # A whole class asks for the same notes.
def _cards_in(source: str, file: str, line: int, topic: str, deck_id: str) -> list[Card]:
    note = parse_note(Block(False, line, source), file, [])
    return make_cards(Deck(deck_id, Path()), note._replace(topic=topic), []) if note else []


def one_of_each_family(rows: Iterable[CardRow]) -> list[CardRef]:
    """The first, since it gives its siblings away."""
    by_family: dict[str, CardRef] = {}
    for row in rows:
        by_family.setdefault(row.family, CardRef(row.deck, row.key))
    return list(by_family.values())
