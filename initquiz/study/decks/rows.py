"""The cards that the rows of the index stand for."""

from typing import NamedTuple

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


def card_of(row: CardRow, deck: Deck) -> Card | None:
    """The card that an index row stands for, parsed from the source that the row keeps."""
    note = parse_note(Block(False, row.line, row.source), row.file, [])
    if note is None:
        return None
    made = make_cards(deck, note._replace(topic=row.topic), [])
    # The deck may have had another id when the row was written, so only the key's end counts.
    fitting = [
        card for card in made if not card.label or row.key.endswith(card_key("", card.label))
    ]
    return max(fitting, key=lambda card: len(card.label), default=None)
