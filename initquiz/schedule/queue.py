"""Which of a deck's cards to study today."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from initquiz.schedule.settings import Settings


class Candidate(NamedTuple):
    key: str
    family: str
    first_day: int | None = None  # None until it is first answered.
    seconds: float | None = None


class Queue(NamedTuple):
    reviews: list[Candidate]
    new: list[Candidate]


def todays_queue(
    due: Iterable[Candidate],
    unseen: Iterable[Candidate],
    answered_today: Sequence[Candidate],
    today: int,
    settings: Settings,
) -> Queue:
    """Fill today's limits, one card of a family a day. Only as many are read as are needed.

    `due` is the longest overdue first, and `unseen` is in deck order.
    """
    families = {card.family for card in answered_today}
    started = sum(card.first_day == today for card in answered_today)
    reviewed = len(answered_today) - started
    reviews = _take(due, settings.reviews_per_day - reviewed, families)
    new = _take(unseen, settings.new_per_day - started, families)
    return Queue(reviews, new)


def _take(cards: Iterable[Candidate], limit: int, families: set[str]) -> list[Candidate]:
    taken = []
    for card in cards if limit > 0 else ():
        if card.family not in families:
            families.add(card.family)
            taken.append(card)
            if len(taken) == limit:
                break
    return taken
