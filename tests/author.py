"""Notes, cards and questions straight from a deck's text."""

from pathlib import Path

from initquiz.cards.making import make_cards
from initquiz.cards.pose import pose
from initquiz.deck.files import split_front_matter
from initquiz.deck.notes import parse_note
from initquiz.deck.reader import describe_deck, note_blocks, traps_of


def parsed(text):
    """The deck, its usable notes and its problems."""
    source, topics, problems = split_front_matter(text), [], []
    blocks = list(note_blocks(source, "deck.md", topics, problems))
    notes = [parse_note(block, "deck.md", problems, topic) for block, topic in blocks]
    deck = describe_deck(Path("deck.md"), source.front_matter)._replace(traps=traps_of(topics))
    return deck, list(filter(None, notes)), problems


def only_note(text):
    _, (note,), problems = parsed(text)
    assert problems == []
    return note


def made(text):
    """The cards and the problems."""
    deck, notes, problems = parsed(text)
    return [card for note in notes for card in make_cards(deck, note, problems)], problems


def cards(text):
    found, problems = made(text)
    assert problems == []
    return found


def quiz(*lines, question="Q", quote=""):
    """A note whose fence starts with `lines[0]` on line 4."""
    return "\n".join([f"## {question}", "<!-- id: q -->", "```quiz", *lines, "```", quote])


def only_field(card, seed=0, fixed=None):
    (field,) = pose(card, seed, fixed).fields
    return field


def ask(text, seed=0, **fixed):
    """The one field of an ordinary note."""
    return only_field(cards(text)[0], seed, fixed)
