"""Files to a deck with its topics and notes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from initquiz.deck.blocks import Block, split_blocks
from initquiz.deck.files import HEADER_KEYS, Text, deck_texts, header_name
from initquiz.deck.left_out import left_out
from initquiz.deck.model import Deck, Note, Topic, Trap
from initquiz.deck.notes import NO_TOPIC, parse_note
from initquiz.deck.topics import parse_topic
from initquiz.errors import Problem


class Contents(NamedTuple):
    deck: Deck
    topics: list[Topic]
    notes: list[Note]  # Without the broken ones.
    problems: list[Problem]


def read_deck(path: Path) -> Contents:
    """Read all of a deck. A broken note or file is reported, and the rest stay usable."""
    path = path.resolve()
    header = header_name(path)
    front_matter: dict[str, str] = {}
    topics: list[Topic] = []
    notes: list[Note] = []
    problems = list(left_out(path))
    for name, text in deck_texts(path, problems):
        if name == header:
            front_matter = text.front_matter
        for block, topic in note_blocks(text, name, topics, problems):
            if note := parse_note(block, name, problems, topic):
                notes.append(note)
    deck = describe_deck(path, front_matter)._replace(traps=traps_of(topics))
    return Contents(deck, topics, notes, problems)


def note_blocks(
    text: Text, file: str, topics: list[Topic], problems: list[Problem]
) -> Iterator[tuple[Block, Topic]]:
    """Each note's block with its topic. The topics are added to `topics` on the way."""
    topic = NO_TOPIC
    for block in split_blocks(text.body, text.first_line):
        if block.is_topic:
            topic = parse_topic(block, file, problems)
            topics.append(topic)
        else:
            yield block, topic


def describe_deck(path: Path, front_matter: dict[str, str]) -> Deck:
    fields: dict[str, Any] = {key: front_matter.get(key, "") for key in HEADER_KEYS}
    deck_id = fields.pop("deck") or (path.name if path.is_dir() else path.stem)
    return Deck(deck_id, path, fields.pop("title") or deck_id, **fields)


def traps_of(topics: Iterable[Topic]) -> dict[str, Trap]:
    return {trap.name: trap for topic in topics for trap in topic.traps}
