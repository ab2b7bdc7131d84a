"""Fitting FSRS to a learner's reviews, and scoring how well parameters predict them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import msgspec
from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from initquiz.schedule.events import ATTEMPT, RESET, Event
from initquiz.schedule.model import MemoryModel, Rating
from initquiz.schedule.wrong_clocks import with_believable_days

if TYPE_CHECKING:
    from fsrs_rs_python import FSRSItem

HELD_OUT_SHARE = 0.2

_LONGEST_RUN = 256  # The fitting library ignores longer ones.
_SURPRISE_FLOOR = 1e-6


class FittingError(Exception):
    """The library could make nothing of these reviews."""


class Review(msgspec.Struct, frozen=True, gc=False):
    """There may be millions, which the garbage collector need not walk."""

    at_ms: int
    elapsed_days: int
    rating: int
    # Whether it shows how memory lasts. One on the same day only leads up to those that do.
    is_test: bool


# A card's reviews from its first sight, or from a reset.
Run = Sequence[Review]


def runs_of(key: str, history: Sequence[Event]) -> Iterator[Run]:
    """An inherited review is a test under its own key alone, so a move doubles none."""
    run: list[Review] = []
    last_day = 0
    is_from_the_start = True
    for event in with_believable_days(history):
        if event.kind == RESET:
            yield from [run] if run else ()
            run, last_day, is_from_the_start = [], 0, True
        elif "known" in event.payload and not run:
            is_from_the_start = False  # Its first reviews were not imported.
        elif is_from_the_start and event.kind == ATTEMPT and "rating" in event.payload:
            elapsed_days = max(event.day - last_day, 0) if run else 0
            is_test = elapsed_days > 0 and event.subject == key
            run.append(Review(event.at_ms, elapsed_days, event.payload["rating"], is_test))
            last_day = max(event.day, last_day)
    if run:
        yield run


def starts_midway(history: Sequence[Event]) -> bool:
    """Whether it has reviews that cannot be fitted, since what came before them is unknown."""
    return {"known", "rating"} <= {name for event in history for name in event.payload}


def times_of_tests(runs: Iterable[Run]) -> list[int]:
    return sorted(review.at_ms for run in runs for review in run if review.is_test)


def start_of_held_out(times: Sequence[int]) -> int:
    return times[int(len(times) * (1 - HELD_OUT_SHARE))]


def log_loss(runs: Iterable[Run], model: MemoryModel, since_ms: int = 0) -> float:
    """The mean surprise at the tests from `since_ms` on, each given all that came before it."""
    surprises = []
    for run in runs:
        strength = None
        for before, review in pairwise(run) if run[-1].at_ms >= since_ms else ():
            strength = model.review(strength, before.elapsed_days, before.rating)
            if review.is_test and review.at_ms >= since_ms:
                recall = model.recall(strength.stability, review.elapsed_days)
                chance = 1 - recall if review.rating == Rating.AGAIN else recall
                surprises.append(-math.log(max(chance, _SURPRISE_FLOOR)))
    return math.fsum(surprises) / len(surprises)


def fit(runs: Iterable[Run], before_ms: int) -> tuple[float, ...]:
    """The parameters that best predict the tests before `before_ms`. It needs the extra."""
    from fsrs_rs_python import DEFAULT_PARAMETERS, FSRS

    items = _items(runs, before_ms)
    try:
        fitted = FSRS(DEFAULT_PARAMETERS).compute_parameters(items)
    except BaseException as error:
        # A panic is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise FittingError(str(error)) from error
        raise
    if len(fitted) != len(LOWER_BOUNDS_PARAMETERS) or not all(map(math.isfinite, fitted)):
        raise FittingError(str(fitted))
    # It works in single precision, which can leave a value just outside its bounds.
    bounded = zip(LOWER_BOUNDS_PARAMETERS, fitted, UPPER_BOUNDS_PARAMETERS, strict=True)
    return tuple(min(max(low, round(value, 4)), high) for low, value, high in bounded)


def _items(runs: Iterable[Run], before_ms: int) -> list["FSRSItem"]:
    """Each test with its past, in the order of time, since the later ones get more weight."""
    from fsrs_rs_python import FSRSItem, FSRSReview

    step = cache(FSRSReview)
    # Every item ends in a test, since the library panics on one with no review on a later day.
    times, items = [], []
    for run in runs:
        steps = [step(review.rating, review.elapsed_days) for review in run]
        for length, review in enumerate(run[:_LONGEST_RUN], 1):
            if review.is_test and review.at_ms < before_ms:
                times.append(review.at_ms)
                items.append(FSRSItem(steps[:length]))
    return [items[place] for place in sorted(range(len(times)), key=times.__getitem__)]
