"""A deck's notes on their way out, as its files are now and in the current language."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.fence import compile_logic
from initquiz.cards.making import SHORT_ID, make_cards, translate_card
from initquiz.cards.pose import is_bare
from initquiz.deck.blocks import Block
from initquiz.deck.model import Deck, Topic
from initquiz.deck.notes import parse_note
from initquiz.deck.reader import describe_deck, read_deck
from initquiz.deck.topics import parse_topic
from initquiz.deck.translation import overlay_of
from initquiz.errors import Problem
from initquiz.language import current_language
from initquiz.store import cards, decks, whole_deck
from initquiz.store.database import Transaction
from initquiz.study.decks.indexing import row_at
from initquiz.study.decks.lookup import translated_cards
from initquiz.study.decks.shelf import Shelved, open_path
from initquiz.study.library import Library


class Outgoing(NamedTuple):
    deck: Deck
    topics: Sequence[Topic]
    problems: Sequence[Problem]
    size: int  # About how many cards there are.
    notes: Iterator[Sequence[Card]]  # The cards of each note, in deck order.
    keys: set[str]  # Those of all the cards, once `notes` is read.


@contextmanager
def outgoing(library: Library, path: Path) -> Iterator[Outgoing]:
    """The index gives one note at a time. Only the files tell what is wrong with a deck."""
    with library.db.read() as tx:
        is_indexed = row_at(library, tx, path) is not None
    shelved = open_path(library, path) if is_indexed else None
    with library.db.read() as tx:
        if shelved and _is_whole(library, tx, shelved):
            keys: set[str] = set()
            blocks = decks.all_topic_blocks(tx, shelved.number)
            topics = [parse_topic(block, file, []) for file, block in blocks]
            size, _ = cards.count(tx, shelved.number)
            with closing(_indexed_notes(tx, shelved, keys)) as notes:
                yield Outgoing(shelved.deck, topics, shelved.left_out, size, notes, keys)
            return
    yield from_files(path)


def from_files(path: Path) -> Outgoing:
    contents = read_deck(path)
    found = translated_cards(contents)
    notes = (list(group) for _, group in groupby(found, lambda card: card.note.place))
    deck, keys = found[0].deck if found else contents.deck, {card.key for card in found}
    return Outgoing(deck, contents.topics, contents.problems, len(found), notes, keys)


def _is_whole(library: Library, tx: Transaction, shelved: Shelved) -> bool:
    """Whether the index has just the deck's notes, under the id that its files declare."""
    row = row_at(library, tx, shelved.deck.path)
    return (
        row is not None
        and describe_deck(shelved.deck.path, row.front_matter).id == shelved.id
        and not (shelved.missing or shelved.errors or shelved.repeated_ids)
        and not whole_deck.may_share_an_id(tx, shelved.number, shelved.id)
    )


def _indexed_notes(
    tx: Transaction, shelved: Shelved, keys: set[str]
) -> Generator[list[Card], None, None]:
    """Each card comes once, and its key is added to `keys`."""
    deck, language = shelved.deck, current_language()
    is_translated = cache(lambda file: overlay_of(deck, file, language) is not None)
    topic_of = cache(lambda title, tags: Topic(title, tags=tuple(cards.tags_of(tags))))
    for file, line, key, family, topic, tags, source in whole_deck.sources(tx, shelved.number):
        if key in keys:
            continue
        note = parse_note(Block(False, line, source), file, [], topic_of(topic, tags))
        assert note is not None, "only sound notes are indexed"
        if is_bare(note):
            # Its one card needs no second validation, and no second hash.
            card_id = note.id or key[:SHORT_ID]
            made = [Card(deck, note, compile_logic(note, []), "", card_id, key, family)]
        else:
            made = [card for card in make_cards(deck, note, []) if card.key not in keys]
        for card in made:
            keys.add(card.key)
        if is_translated(file) or note.fence or note.parts:
            made = [translate_card(card, deck, language) for card in made]
        yield made
