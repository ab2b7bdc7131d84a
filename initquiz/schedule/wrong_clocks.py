"""Reviews that were dated by a wrong clock. Their order is known, and so shows which they are."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from initquiz.schedule.events import ATTEMPT, Event

# Tomorrow may be today in another time zone.
_DAYS_OF_TRAVEL = 1


def last_believable_day(today: int) -> int:
    return today + _DAYS_OF_TRAVEL


def is_ahead(day: int | None, today: int) -> bool:
    return day is not None and day > last_believable_day(today)


def with_believable_days(history: Sequence[Event], today: int | None = None) -> Sequence[Event]:
    """The history, with each review whose day is out of order moved between its neighbours."""
    reviews = [event for event in history if event.kind == ATTEMPT and "rating" in event.payload]
    days = [review.day for review in reviews] + ([today] if today else [])
    if days == sorted(days) or not any(is_ahead(a, b) for a, b in pairwise(days)):
        return history
    trusted = _longest_rising(days)
    moved = {}
    for before, after in pairwise([-1, *trusted]):
        earliest = days[before] if before >= 0 else 0
        for place in range(before + 1, after):
            moved[reviews[place].id] = min(max(days[place], earliest), days[after])
    return [event._replace(day=moved.get(event.id, event.day)) for event in history]


def _longest_rising(days: Sequence[int]) -> list[int]:
    """The places of as many days as possible that never go back, and end with the last."""
    ends: list[int] = []  # For each length, the place of the earliest day that a run ends on.
    previous = []
    for place, day in enumerate(days):
        length = bisect_right(ends, day, key=days.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [place]
    places = [len(days) - 1]
    while previous[places[-1]] >= 0:
        places.append(previous[places[-1]])
    return places[::-1]
