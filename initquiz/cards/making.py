"""A note to its cards."""

import re
from collections.abc import Iterable

from initquiz.cards.answers import find_answer_type, translated_keywords
from initquiz.cards.card import Card
from initquiz.cards.fence import compile_logic
from initquiz.cards.kinds import kind_named
from initquiz.cards.placeholders import all_texts
from initquiz.cards.validation import checked_logic, placeholder_problems
from initquiz.deck.blocks import Block
from initquiz.deck.identity import card_key, digest, named_key, precedence
from initquiz.deck.model import Deck, Note
from initquiz.deck.reader import Contents
from initquiz.deck.translation import translate_note, translated_words
from initquiz.errors import Place, Problem
from initquiz.language import tr

SHORT_ID = 12  # A note with no id of its own is known by this much of its key.
_PLAIN_LABEL = re.compile(r"\w{1,24}")


def make_cards(
    deck: Deck, note: Note, problems: list[Problem], block: Block | None = None
) -> list[Card]:
    """The note's cards, or none if it is broken. What is wrong is added to `problems`.

    Given the note's `block`, a fault in the prose is placed at its own line.
    """
    known = len(problems)
    logic = checked_logic(note, problems, block)
    if len(problems) > known:
        return []
    if note.has_fence:
        note = _with_usual_kind_name(note)
    kind = kind_named(note.kind)
    labels = kind.labels(note)
    if note.id:
        note_id, note_key = note.id, named_key(deck.id, note.id)
    else:
        note_key = digest(*kind.wording(note, logic, ""))
        note_id = note_key[:SHORT_ID]
    family = f"{deck.id}//{note.family}" if note.family else note_key
    cards = []
    for label in labels:
        card_id = note_id
        if label and (len(labels) > 1 or not note.id):
            card_id += f":{label if _PLAIN_LABEL.fullmatch(label) else digest(label)[:6]}"
        cards.append(Card(deck, note, logic, label, card_id, card_key(note_key, label), family))
    return cards


def _with_usual_kind_name(note: Note) -> Note:
    """An `integer` is a `number`."""
    answer_type = find_answer_type(note.kind)
    kind = answer_type.keywords[0] if answer_type else note.kind
    return note._replace(kind=kind, parts=tuple(map(_with_usual_kind_name, note.parts)))


def cards_of(contents: Contents) -> list[Card]:
    """All of a deck's cards, each once. What is wrong is added to `contents.problems`."""
    cards: dict[str, Card] = {}
    owners = owners_of_ids(contents.notes)
    for note in contents.notes:
        first = owners.get(note.id, note)
        if first is not note:
            contents.problems.append(duplicate_id(note.id, note.place, first.place))
            continue
        for card in make_cards(contents.deck, note, contents.problems):
            cards.setdefault(card.key, card)
    return list(cards.values())


def owners_of_ids(notes: Iterable[Note]) -> dict[str, Note]:
    named = (note for note in notes if note.id)
    return {n.id: n for n in sorted(named, key=lambda n: precedence(*n.place), reverse=True)}


def duplicate_id(note_id: str, place: Place, first: Place) -> Problem:
    message = tr("The id '{id}' is also used at {place}.", id=note_id, place=first)
    return Problem(place, message, tr("Give each note its own."))


def wording_of(card: Card) -> tuple[str, str]:
    """The card's question and answer as they are written."""
    return kind_named(card.note.kind).wording(card.note, card.logic, card.label)


def translate_card(card: Card, deck: Deck, language: str) -> Card:
    """The same card in other words. `deck` is its deck, already translated."""
    if card.note.has_fence:
        card = card._replace(words=translated_words(deck, card.note.place.file, language))
    note = translate_note(
        deck, card.note, language, translated_keywords() if card.note.has_fence else ()
    )
    if note is card.note:
        return card._replace(deck=deck)
    if card.logic.occlusion:
        from initquiz.cards.occlusion import with_picture_of

        note = with_picture_of(card.note, note)
    problems: list[Problem] = []
    logic = compile_logic(note, problems)
    pairs = zip((note, *note.parts), (logic, *logic.parts), strict=True)
    if problems or any(placeholder_problems(all_texts(n), n, its) for n, its in pairs):
        return card._replace(deck=deck)
    return card._replace(deck=deck, note=note, logic=logic, untranslated=card.written)
