"""The exam that someone asks for, to sit or to print."""

from dataclasses import dataclass
from unicodedata import normalize

from initquiz.deck.identity import digest
from initquiz.store.cards import Scope

MAX_MINUTES = 24 * 60
LONGEST_NAME = 100  # Or id, or title.


@dataclass(frozen=True)
class Request:
    """Whatever keeps its default is left open."""

    questions: int | None = None
    minutes: float | None = None
    seed: int | None = None
    tag: str | None = None
    name: str | None = None
    topics: tuple[str, ...] | None = None  # As the source files spell them.
    only_studied: bool = False
    self_rated: bool = False  # Whether to ask such cards even though others grade themselves.
    cards: tuple[str, ...] | None = None  # Their ids. They take the place of the scope.
    in_order: bool = False  # Whether all students, or all versions, get one order.
    student: str | None = None  # Their id.
    title: str | None = None

    @property
    def scope(self) -> Scope:
        return Scope(self.tag, self.topics, self.only_studied)

    @property
    def person(self) -> str:
        return person_key(self.student or "", self.name or "")


def person_key(student: str, name: str) -> str:
    """What tells people apart and seeds their numbers, in any spacing or letter case."""
    if student:
        return digest("student", normalize("NFKC", student).casefold())
    return digest(name.casefold()) if name else ""
