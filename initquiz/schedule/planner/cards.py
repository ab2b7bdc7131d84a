"""The cards of a request, as arrays."""

from typing import NamedTuple

import numpy as np

from initquiz.schedule.attempts import MAX_SECONDS
from initquiz.schedule.memory import Memory
from initquiz.schedule.planner.request import Pace, PlanRequest
from initquiz.schedule.planner.visits import Bools, Floats, Ints, Shares, share_states

_FEWEST_SECONDS = 1.0  # Any quicker, a key was held down.


class Cards(NamedTuple):
    """In deck order. The stability, state and age of an unseen card mean nothing."""

    seen: Bools
    stability: Floats
    states: Shares
    age_days: Ints
    seconds: Floats  # For a right answer.
    family: Ints  # Numbered from 0.

    @property
    def done_today(self) -> Bools:
        done: Bools = self.seen & (self.age_days == 0)
        return done


def gather_cards(request: PlanRequest) -> Cards:
    memories = [card.memory for card in request.cards]
    stability = np.array([memory.stability or 1 for memory in memories], float)
    difficulty = np.array([memory.difficulty or 1 for memory in memories], float)
    seconds = np.array([_right_seconds(memory, request.pace) for memory in memories], float)
    families: dict[str, int] = {}
    return Cards(
        seen=np.array([memory.stability is not None for memory in memories]),
        stability=stability,
        states=share_states(request.settings.model, stability, difficulty),
        age_days=np.array([memory.elapsed_days(request.today) for memory in memories]),
        seconds=seconds.clip(_FEWEST_SECONDS, MAX_SECONDS),
        family=np.array([families.setdefault(c.family, len(families)) for c in request.cards]),
    )


def _right_seconds(memory: Memory, pace: Pace) -> float:
    """A card's mean time includes its misses. They take longer, and the plan adds them itself."""
    if not memory.seconds:
        return pace.right_seconds
    misses = (memory.lapses + 1 - pace.first_pass_rate) * pace.answers_per_miss
    answers = max(memory.reviews, 1)
    share_missed = min(misses, answers - 1) / answers
    return memory.seconds / (1 + share_missed * (pace.wrong_seconds / pace.right_seconds - 1))
