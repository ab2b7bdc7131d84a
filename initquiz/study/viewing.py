"""Looking at cards without studying them: `show` and `list`."""

from pathlib import Path
from typing import NamedTuple

from initquiz.cards.card import Card, Question
from initquiz.cards.making import cards_of, translate_card
from initquiz.cards.pose import pose
from initquiz.deck.reader import Contents, read_deck
from initquiz.deck.translation import translate_deck
from initquiz.errors import ProblemError, UserError, did_you_mean
from initquiz.language import current_language, tr
from initquiz.schedule.memory import Memory
from initquiz.store import cards
from initquiz.store.cards import CardRow
from initquiz.study.shelf import Shelved
from initquiz.study.turns import translated_card


class Listed(NamedTuple):
    card: Card
    question: Question | None  # None if the card has no variant that works.
    tags: list[str]
    memory: Memory

    @property
    def prompt(self) -> str:
        return self.question.prompt if self.question else self.card.note.question


def translated_cards(contents: Contents) -> list[Card]:
    """A deck's cards, straight from its files, in the current language."""
    language = current_language()
    trap_files = [topic.place.file for topic in contents.topics if topic.traps]
    deck = translate_deck(contents.deck, trap_files, language)
    return [translate_card(card, deck, language) for card in cards_of(contents)]


def find_card(path: Path, card_id: str) -> Card:
    """The card with this id. A note's id stands for its first card."""
    contents = read_deck(path)
    found = translated_cards(contents)
    for matches in (lambda card: card.id == card_id, lambda card: card.note.id == card_id):
        if card := next(filter(matches, found), None):
            return card
    # If the note is there but broken, its own problem is the helpful answer.
    for note in contents.notes:
        after = [p for p in contents.problems if p.place.file == note.place.file]
        after = [p for p in after if p.place.line >= note.place.line]
        if note.id == card_id and after:
            raise UserError(str(min(after)))
    remedy = did_you_mean(
        card_id,
        [card.id for card in found if card.note.id],
        otherwise=tr("'initquiz list' gives the ids."),
    )
    message = tr("The deck '{deck}' has no card '{card}'.", deck=contents.deck.id, card=card_id)
    raise UserError(f"{message} {remedy}")


def listed_of(row: CardRow, shelved: Shelved) -> Listed | None:
    card = translated_card(row, shelved)
    if card is None:
        return None
    try:
        question = pose(card, seed=0)
    except ProblemError:
        question = None
    return Listed(card, question, cards.tags_of(row.tags), row.memory)
