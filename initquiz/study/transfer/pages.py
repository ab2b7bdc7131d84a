"""A deck's notes as numbered files of a readable size."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from initquiz.deck.blocks import split_blocks
from initquiz.deck.fingerprints import Fingerprint
from initquiz.deck.model import Topic
from initquiz.deck.topics import parse_topic
from initquiz.deck.writer import write_topic
from initquiz.study.decks.home_decks import slug
from initquiz.study.transfer.drafts import Draft

NOTES_PER_FILE = 500
_ROOM_TO_GROW = 100  # So that a few more notes need no new file.
_NOTES_WORTH_A_FILE = 20  # Smaller topics share one.

Page = list[Draft]


def by_topic(notes: Iterable[Draft]) -> list[Draft]:
    """Each topic's notes together, and otherwise in their order."""
    topics: dict[str, list[Draft]] = {}
    for note in notes:
        topics.setdefault(note.topic, []).append(note)
    return [note for topic in topics.values() for note in topic]


def is_overfull(page: Page) -> bool:
    return len(page) > NOTES_PER_FILE + _ROOM_TO_GROW


def cut(notes: Sequence[Draft]) -> list[Page]:
    sizes = Counter(note.topic for note in notes)
    pages: list[Page] = []
    page: Page = []
    for note in notes:
        is_worth_a_file = max(len(page), sizes[note.topic]) >= _NOTES_WORTH_A_FILE
        is_topic_done = page and note.topic != page[-1].topic and is_worth_a_file
        if not page or is_topic_done or len(page) == NOTES_PER_FILE:
            pages.append(page := [])
        page.append(note)
    return pages


def named(pages: Sequence[Page], after: str, taken: Collection[str]) -> dict[str, Page]:
    """Name the pages so that they sort right after the file `after`, or first if that is empty."""
    if not pages:
        return {}
    numbers = _numbers_after(_number(after) or "0000", set(map(_number, taken)))
    return {f"{next(numbers)}-{slug(page[0].topic) or 'notes'}.md": page for page in pages}


def write_page(page: Page) -> str:
    blocks = []
    topic = ""
    for note in page:
        if note.topic != topic:
            topic = note.topic
            blocks.append(write_topic(Topic(topic)).rstrip())
        blocks.append(note.text)
    return "\n\n".join(blocks) + "\n"


def read_page(text: str, fingerprints: Sequence[Fingerprint]) -> Page:
    """The notes of a file that is as `write_page` left it."""
    page: Page = []
    topic = ""
    for block in split_blocks(text):
        if block.is_topic:
            topic = parse_topic(block, "", []).title
        else:
            page.append(Draft("", topic, block.source, fingerprints[len(page)]))
    return page


def _number(name: str) -> str:
    start = name.partition("-")[0]
    return start if start.replace(".", "").isdecimal() else ""


def _numbers_after(number: str, taken: set[str]) -> Iterator[str]:
    if all(other <= number for other in taken):
        return (f"{whole:04}" for whole in count(int(number.partition(".")[0]) + 1))
    between = (f"{number}.{part:03}" for part in count(1))
    return (candidate for candidate in between if candidate not in taken)
