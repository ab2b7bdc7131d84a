"""What a kind of card provides, and what an answer type does."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from initquiz.cards.logic import AnswerLine, Logic
from initquiz.cards.question import Field
from initquiz.cards.typed import Typed
from initquiz.cards.variant import Variant
from initquiz.deck.model import FenceLine, Note


class Kind(NamedTuple):
    """One way to write a note. Each module in kinds/ has one, as KIND."""

    # Raises ProblemError if the note lacks what this kind needs.
    validate: Callable[[Note, Logic], None]
    # None if the note's parts are all that it asks.
    ask: Callable[[Variant], Field] | None
    # The question and the answer of the card with this label, as written. They identify it.
    wording: Callable[[Note, Logic, str], tuple[str, str]]
    # A label for each of the note's cards.
    labels: Callable[[Note], Sequence[str]] = lambda _: ("",)
    # False if it asks as a Reveal, which keeps it out of mock exams and problems in parts.
    grades_itself: bool = True
    # The other kind that a setting makes it like, for exams and plans.
    asked_like: Callable[[Note], str] = lambda _: ""
    # What a right answer takes, as plans guess until they have seen the learner.
    usual_seconds: float | None = None


class AnswerType(NamedTuple):
    """One sort of typed answer. Each module in answers/ has one, as ANSWER_TYPE."""

    # Those of its line in a fence. The first is the note's kind.
    keywords: tuple[str, ...]
    # Raises ExpressionError. Types that share a keyword must read it alike.
    read: Callable[[FenceLine], AnswerLine]
    # None if another type with this keyword has to take these values.
    ask: Callable[[Variant], Typed | None]
    # None if it takes no `trap` lines.
    read_trap: Callable[[FenceLine], AnswerLine] | None = None
    # What a `form:` line may name, with " N" after one that takes a count.
    forms: tuple[str, ...] = ()
    # Whether a translation may have this line too.
    is_translated: bool = False
    usual_seconds: float | None = None
