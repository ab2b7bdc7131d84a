"""The learner's settings. They are events too, so they are backed up and synced with the rest."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from initquiz.schedule.events import SETTING, Event
from initquiz.schedule.model import MemoryModel


class Settings(NamedTuple):
    retention: float = 0.9
    new_per_day: int = 20  # In each deck, as is the next.
    reviews_per_day: int = 200
    max_interval_days: int = 36500
    day_starts_at: int = 4
    theme: str = "dark"
    language: str = "auto"
    parameters: tuple[float, ...] = ()  # Of FSRS, if they were fitted to this learner.
    others: Mapping[str, Any] = {}  # Such as each deck's exam plan.

    @property
    def model(self) -> MemoryModel:
        return _model(tuple(self.parameters))


def plan_name(deck_id: str) -> str:
    return f"plan:{deck_id}"


def settings_from(history: Iterable[Event]) -> Settings:
    latest = {e.payload["name"]: e.payload["value"] for e in history if e.kind == SETTING}
    chosen = {name: value for name, value in latest.items() if value is not None}
    known = {name: chosen.pop(name) for name in Settings._fields[:-1] if name in chosen}
    return Settings(**known, others=chosen)


_model = lru_cache(maxsize=2)(MemoryModel)
