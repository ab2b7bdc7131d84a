"""Finds cards by their id or tag, in the current language."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.making import cards_of, translate_card
from initquiz.cards.pose import pose
from initquiz.cards.question import Question
from initquiz.deck.reader import Contents, read_deck
from initquiz.deck.translation import translate_deck
from initquiz.errors import ProblemError, UserError, did_you_mean, one_of
from initquiz.language import current_language, tr
from initquiz.schedule.memory import Memory
from initquiz.store import cards
from initquiz.store.cards import CardRow
from initquiz.study.decks.rows import CardRef, card_of
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library

_CARDS_TO_LOOK_AHEAD = 50


class Listed(NamedTuple):
    card: Card
    question: Question | None  # None if the card has no variant that works.
    tags: list[str]
    memory: Memory

    @property
    def prompt(self) -> str:
        return self.question.text if self.question else self.card.note.question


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


def listed_of(row: CardRow, shelved: Shelved, *, has_overlay: bool = True) -> Listed | None:
    """Without an overlay for its file, only the words in a fence can have translations."""
    card = card_of(row, shelved.deck)
    if card is None:
        return None
    if has_overlay or card.note.has_fence:
        card = translate_card(card, shelved.deck, current_language())
    try:
        question = pose(card, seed=0)
    except ProblemError:
        question = None
    return Listed(card, question, cards.tags_of(row.tags), row.memory)


def translated_card(row: CardRow, shelved: Shelved) -> Card | None:
    card = card_of(row, shelved.deck)
    return card and translate_card(card, shelved.deck, current_language())


def has_pictures(library: Library, refs: Sequence[CardRef]) -> bool:
    """Among the first of these cards. Reading all of a large deck would fill the memory."""
    with library.db.read() as tx:
        rows = (cards.find(tx, *ref) for ref in refs[:_CARDS_TO_LOOK_AHEAD])
        return any(row and "![" in row.source for row in rows)


def require_tag(library: Library, shelf: Sequence[Shelved], tag: str) -> list[Shelved]:
    """The decks that have cards with this tag. Raises if there are none."""
    with library.db.read() as tx:
        tagged = [shelved for shelved in shelf if cards.any_tagged(tx, shelved.number, tag)]
        if tagged:
            return tagged
        tags = {tag for shelved in shelf for tag in cards.tags_in(tx, shelved.number)}
    some = one_of(sorted(tags)[:20])
    remedy = did_you_mean(tag, tags, otherwise=some)
    raise UserError(f"{tr('No card has the tag {tag!r}.', tag=tag)} {remedy}".strip())
