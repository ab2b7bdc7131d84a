"""What an outside format provides. A new format is a new module here, with one as FORMAT."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

from msgspec import Struct

from initquiz.cards.card import Card
from initquiz.deck.model import Deck, Note
from initquiz.language import tr

MAX_DAYS = 36_500  # Of an interval or a stability that another program hands over.
USUAL_DIFFICULTY = 5.0  # For a card whose program kept none.


class Loss(NamedTuple):
    """Something that could not be carried, with its place in the source."""

    where: str
    reason: str


def line_name(number: int) -> str:
    return tr("line {number}", number=number)


class Happening(Struct, frozen=True):
    """An event in a card's past, before the card has a key here."""

    uid: str  # The same each time the source is read, so that a second import adds nothing.
    at_ms: int
    kind: str  # As in schedule/events.py.
    payload: Mapping[str, Any]  # An attempt's deck is filled in by the importer.
    day: int


class Past(NamedTuple):
    note: int  # Which of its entry's notes.
    label: str  # Which of that note's cards.
    happenings: Callable[[], Iterable[Happening]]  # Late, so that a long log is never all held.


class SourceEntry(NamedTuple):
    """One note, row or question of the source. It may take several notes to say it.

    A note's id that starts with twelve hexadecimal digits is taken to be unique in the world.
    Any other, such as "q1", may occur in an unrelated file too.
    """

    where: str
    notes: Sequence[Note]  # Each with its topic. An id must be stable from one import to the next.
    pasts: Sequence[Past] = ()


@dataclass
class Source:
    """An opened file. Its other fields may fill up while `entries` is read."""

    entries: Iterable[SourceEntry]
    title: str = ""
    size: int = 0  # About how many entries there are.
    skipped: list[Loss] = field(default_factory=list)  # Whole entries, which are not in `entries`.
    losses: list[Loss] = field(default_factory=list)  # Parts of entries that did come along.
    has_guids: bool = False  # Whether a program drew its notes' ids at random.
    # What the reader had to assume, such as which row was the header, and how to say otherwise.
    remarks: list[str] = field(default_factory=list)
    # By a bare file name. Notes refer to it as media/NAME.
    media: dict[str, Callable[[], IO[bytes]]] = field(default_factory=dict)


class ReadOptions(NamedTuple):
    day_of: Callable[[int], int]  # The study day of a time in milliseconds.
    encoding: str | None = None
    columns: Sequence[str] = ()
    header: int | None = None  # The number of a table's header row, or 0 if it has none.


class Export(NamedTuple):
    deck: Deck
    notes: Iterator[Sequence[Card]]  # The cards of each note, in deck order.
    variants: int  # A parametrized note goes out with the seeds from 0 up, as this many variants.


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]  # In lower case, with the dot. One may be double, as .qti.zip is.
    # How sure it is, from 0 to 1, that a file is of this format, whatever its name.
    recognize: Callable[[Path, ReadOptions], float]
    read: Callable[[Path, ReadOptions], AbstractContextManager[Source]]
    # Writes the file, and returns what could not be carried.
    write: Callable[[Export, Path], list[Loss]] | None = None
    reads_folders: bool = False
