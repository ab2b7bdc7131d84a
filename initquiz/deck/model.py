"""What deck files say. Prose stays Markdown, and expressions stay text."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from initquiz.errors import Place

NOWHERE = Place("", 0)

PARTS, STEPS = "parts", "steps"  # The kinds whose `###` headings ask questions of their own.
# Any other line of a fence gives the answer.
SUPPORTING_KEYWORDS = (
    *("vary", "require", "let", "unit", "symbol", "form", "also"),
    *("trap", "sample", "measure", "demo", "figure"),
)


class Trap(NamedTuple):
    """A named mistake."""

    name: str
    title: str = ""
    feedback: str = ""

    @property
    def markdown(self) -> str:
        return f"**{self.title}** {self.feedback}".rstrip() if self.title else self.feedback

    def reworded(self, other: "Trap | None") -> "Trap":
        """With whatever `other` says in its place."""
        if other is None:
            return self
        return Trap(self.name, other.title or self.title, other.feedback or self.feedback)


class Option(NamedTuple):
    text: str
    right: bool
    feedback: str = ""  # Prose, or a trap's name.


class Pair(NamedTuple):
    left: str  # Empty for a distractor.
    right: str


class Gap(NamedTuple):
    start: int
    end: int
    label: str  # Its number, else its text. Gaps with one label share a card.
    answer: str
    hint: str = ""
    numbered: bool = False


class FenceLine(NamedTuple):
    """`keyword name: value`, as in `vary n: 2..12`."""

    keyword: str
    name: str
    value: str
    line: int = 0


class Note(NamedTuple):
    question: str
    quote: str = ""  # The answer of a plain card, else the explanation.
    kind: str = "basic"
    place: Place = NOWHERE
    topic: str = ""
    tags: tuple[str, ...] = ()
    id: str = ""
    was: tuple[str, ...] = ()
    family: str = ""
    points: float = 1.0
    shuffle: bool = True
    case_matters: bool = False
    options: tuple[Option, ...] = ()
    pairs: tuple[Pair, ...] = ()
    sequence: tuple[str, ...] = ()  # What is to be put in order.
    gaps: tuple[Gap, ...] = ()
    fence: tuple[FenceLine, ...] = ()
    hints: tuple[str, ...] = ()
    traps: tuple[Trap, ...] = ()  # Those that this note defines or rewords.
    parts: tuple["Note", ...] = ()  # Or its steps.

    @property
    def implied_kind(self) -> str:
        """Its kind if no setting names one. That of a typed answer is its line's keyword."""
        if self.options:
            return "multi" if sum(option.right for option in self.options) > 1 else "choice"
        keywords = (line.keyword for line in self.fence)
        return next((word for word in keywords if word not in SUPPORTING_KEYWORDS), "basic")

    @property
    def implied_points(self) -> float:
        return sum(part.points for part in self.parts) if self.kind == PARTS else 1.0

    @property
    def has_fence(self) -> bool:
        """Whether it or one of its parts has one, so that `@{…}` is a placeholder throughout."""
        return bool(self.fence) or any(part.fence for part in self.parts)


class Topic(NamedTuple):
    title: str
    lesson: str = ""
    place: Place = NOWHERE
    id: str = ""
    tags: tuple[str, ...] = ()
    lab: str = ""  # The experiment that shows the lesson, as `name key=value ...`.
    traps: tuple[Trap, ...] = ()
    fences: tuple[tuple[FenceLine, ...], ...] = ()  # One for each in the lesson's text.


class Deck(NamedTuple):
    """What all the notes of a deck share."""

    id: str
    path: Path
    title: str = ""
    lang: str = ""
    description: str = ""
    author: str = ""
    license: str = ""
    tolerance: str = ""
    traps: Mapping[str, Trap] = {}

    @property
    def folder(self) -> Path:
        """What file names and image paths are relative to."""
        return self.path if self.path.is_dir() else self.path.parent
