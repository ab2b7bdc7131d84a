"""The days until the next review, for each rating."""

import zlib

from initquiz.schedule.memory import Memory
from initquiz.schedule.model import Rating
from initquiz.schedule.settings import Settings

_SPREAD_FROM_DAYS = 2.5


def next_intervals(key: str, memory: Memory, today: int, settings: Settings) -> dict[Rating, int]:
    """A missed card is due again today. A better rating never gives a shorter interval."""
    model = settings.model
    # Cards learned together would otherwise come due together for ever.
    luck = zlib.crc32(f"{memory.reviews} {key}".encode()) / 2**31 - 1
    intervals = {Rating.AGAIN: 0}
    shortest = 1
    for rating in (Rating.HARD, Rating.GOOD, Rating.EASY):
        strength = model.review(memory.strength, memory.elapsed_days(today), rating)
        days = model.days_until(strength.stability, settings.retention)
        days = round(days + luck * _spread(days))
        shortest = intervals[rating] = min(max(days, shortest), settings.max_interval_days)
    return intervals


def _spread(days: float) -> float:
    return 0.0 if days < _SPREAD_FROM_DAYS else min(0.15 * days, 1 + 0.05 * days)
