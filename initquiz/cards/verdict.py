"""What an answer comes to: a mark for each field, and a verdict on them all."""

from typing import Literal, NamedTuple

from initquiz.errors import UserError
from initquiz.expr.values import Value
from initquiz.language import tr

Outcome = Literal["right", "wrong", "again"]  # "again" is no attempt: the learner types anew.


class RowMark(NamedTuple):
    """How one option was dealt with, or one place of an arrangement."""

    given: int | None  # The option that was picked or put there, if any.
    right: bool


class Mark(NamedTuple):
    result: Outcome
    read_as: str = ""
    trap: str = ""
    feedback: str = ""  # Markdown, but plain text after "again".
    partial_credit: float = 0.0
    value: Value | None = None  # Of a typed number or array.
    rows: tuple[RowMark, ...] = ()
    blank_rows: int = 0  # Only an exam takes a match that is not complete.
    how_far_off: str = ""  # What can be said of a miss that is no named mistake.
    is_near_miss: bool = False  # Such as a typo. It is asked again once, outside an exam.
    follows: bool = False  # Whether it is right only by the learner's own earlier answers.

    @property
    def right(self) -> bool:
        return self.result == "right"

    @property
    def credit(self) -> float:
        return 1.0 if self.right else self.partial_credit


NO_ANSWER = Mark("wrong")


class Verdict(NamedTuple):
    marks: tuple[Mark, ...]
    weights: tuple[float, ...]  # A step has none: only the question that it leads to counts.

    @property
    def result(self) -> Outcome:
        if any(mark.result == "again" for mark in self.marks):
            return "again"
        return "right" if all(mark.right for mark, weight in self._weighted if weight) else "wrong"

    @property
    def right(self) -> bool:
        return self.result == "right"

    @property
    def credit(self) -> float:
        return sum(mark.credit * weight for mark, weight in self._weighted) / sum(self.weights)

    @property
    def follows(self) -> bool:
        """Whether it is right only thanks to follow-through."""
        return self.right and any(mark.follows for mark in self.marks)

    @property
    def _weighted(self) -> list[tuple[Mark, float]]:
        return list(zip(self.marks, self.weights, strict=True))


class UnreadableError(UserError):
    """A response is no attempt, for the reason given."""


def two_readings(one: str, other: str) -> UnreadableError:
    return UnreadableError(
        tr("Do you mean {one} or {other}? Leave out the comma.", one=one, other=other)
    )
