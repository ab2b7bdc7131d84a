"""What the log keeps of an answer, and the rating that it earns."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Required, TypedDict

from initquiz.schedule.events import ATTEMPT, RESET, Event
from initquiz.schedule.model import Rating

# Longer than this for one part, the learner was away.
MAX_SECONDS = 180

Mode = Literal["review", "drill", "exam", "test", "retry"]
# A card's first sight, its first review of a later day, or another one on the same day.
Stage = Literal["new", "review", "repeat"]


class Attempt(TypedDict, total=False):
    """The payload of an attempt. Only a rating moves a card's stability and difficulty."""

    deck: Required[str]
    ms: Required[int]
    rating: int  # Only the day's first answer has one, unless it was imported or is old.
    helped: bool  # A rated pass that came after a hint, or after the answer was shown.
    due: int  # As it was decided then. A replay recomputes only stability and difficulty.
    stage: Stage
    mode: Mode  # Left out for a review.
    right: bool
    seed: int
    values: dict[str, Any]  # Numbers, words and small arrays. The seed gives the rest.
    response: str  # A line for each part or step.
    picked: list[str]  # The wrong options among those chosen, as the source has them.
    hinted: bool
    chances: list[str]  # The traps that the learner could have fallen into.
    trap: str  # The first that the learner fell into. Earlier releases read no other.
    traps: list[str]  # All of them, if there are two or more.


def suggest_rating(*, right: bool, hinted: bool) -> Rating:
    # FSRS counts Hard as a success, so a miss must never map to it.
    if not right:
        return Rating.AGAIN
    return Rating.HARD if hinted else Rating.GOOD


def stage_of(last_day: int | None, today: int) -> Stage:
    if last_day is None:
        return "new"
    return "review" if today > last_day else "repeat"


def was_right(attempt: Mapping[str, Any]) -> bool:
    """A rating outranks the grade."""
    rating = attempt.get("rating")
    return bool(rating != Rating.AGAIN if rating else attempt.get("right"))


def results_of(history: Sequence[Event]) -> list[bool]:
    """Whether each answer since the last reset was right. Another try counts for nothing."""
    results: list[bool] = []
    for event in history:
        if event.kind == RESET:
            results = []
        elif event.kind == ATTEMPT and event.payload.get("mode") != "retry":
            results.append(was_right(event.payload))
    return results
