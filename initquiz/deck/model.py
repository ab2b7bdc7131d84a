"""What deck files say. Prose stays Markdown, and expressions stay text."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from initquiz.errors import Place

NOWHERE = Place("", 0)

PARTS, STEPS = "parts", "steps"  # The kinds whose `###` headings ask questions of their own.
# Any other line of a fence gives the answer.
SUPPORTING_KEYWORDS = (
    *("vary", "require", "let", "unit", "symbol", "form", "also"),
    *("trap", "sample", "measure", "verify", "demo", "figure"),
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


class FenceLine(NamedTuple):
    """`keyword name: value`, as in `vary n: 2..12`."""

    keyword: str
    name: str
    value: str
    line: int = 0


def answer_keyword(fence: Iterable[FenceLine]) -> str:
    """That of its first answer line, if it has one."""
    return next((line.keyword for line in fence if line.keyword not in SUPPORTING_KEYWORDS), "")


class Option(NamedTuple):
    text: str
    right: bool
    feedback: str = ""  # Prose, or a trap's name.
    condition: FenceLine | None = None  # If it has one, it is right whenever that holds.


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
    setting: str = "prose"  # Or math or code, if it stands inside that.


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
    accents_matter: bool = True
    is_strict: bool = False  # Whether typed words get no leeway but for spacing and case.
    is_typed: bool = False  # Whether a cloze's gaps are typed.
    pick: int = 0  # How many of the options to show, if not all.
    options: tuple[Option, ...] = ()
    pairs: tuple[Pair, ...] = ()
    sequence: tuple[str, ...] = ()  # What is to be put in order.
    distractors: tuple[str, ...] = ()  # What is offered with it, and does not belong.
    gaps: tuple[Gap, ...] = ()
    fence: tuple[FenceLine, ...] = ()
    hints: tuple[str, ...] = ()
    traps: tuple[Trap, ...] = ()  # Those that this note defines or rewords.
    parts: tuple["Note", ...] = ()  # Or its steps.

    @property
    def implied_kind(self) -> str:
        """Its kind if no setting names one. That of a typed answer is its line's keyword."""
        if not self.options:
            return (answer_keyword(self.fence) if self.fence else "") or "basic"
        if any(option.condition for option in self.options):
            return "choice"
        return "multi" if sum(option.right for option in self.options) > 1 else "choice"

    @property
    def option_texts(self) -> list[str]:
        """All that it offers to pick, to match or to put in order, as it is written."""
        picks, pairs = (each.text for each in self.options), (each.right for each in self.pairs)
        return [*picks, *pairs, *self.sequence, *self.distractors]

    @property
    def implied_points(self) -> float:
        return sum(part.points for part in self.parts) if self.kind == PARTS else 1.0

    @property
    def has_fence(self) -> bool:
        """Whether it or one of its parts has one, so that `@{…}` is a placeholder throughout."""
        return bool(self.fence or (self.parts and any(part.fence for part in self.parts)))


class Topic(NamedTuple):
    title: str
    lesson: str = ""
    place: Place = NOWHERE
    id: str = ""
    tags: tuple[str, ...] = ()
    lab: str = ""  # The experiment that shows the lesson, as `name key=value ...`.
    traps: tuple[Trap, ...] = ()
    fences: tuple[tuple[FenceLine, ...], ...] = ()  # One for each in the lesson's text.
    needs: tuple[str, ...] = ()  # The ids or titles of the topics to learn before it.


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
