"""A card's question and answer, by which it is recognised after its key has changed."""

from dataclasses import replace

from initquiz.cards.card import Card
from initquiz.cards.making import wording_of
from initquiz.deck.identity import visible_text
from initquiz.deck.model import Deck
from initquiz.store.cards import CardRow
from initquiz.store.orphans import Wording
from initquiz.study.decks.rows import card_of


def wording_of_row(row: CardRow, deck: Deck) -> Wording | None:
    card = card_of(row, deck)
    return card and replace(wording_of_card(card), key=row.key)


def wording_of_card(card: Card) -> Wording:
    question, answer = map(visible_text, wording_of(card))
    return Wording(card.key, card.deck.id, card.note.place.file, question, answer)
