"""The cards of a request, as arrays."""

from typing import NamedTuple

import numpy as np

from initquiz.schedule.model import Strength
from initquiz.schedule.planner.request import PlanRequest
from initquiz.schedule.planner.visits import Bools, Floats, Ints, Shares, share_states

_PLACEHOLDER = Strength(1.0, 5.0)
# A time outside this range is an accident: a key held down, or a learner called away.
_SECONDS_RANGE = (1.0, 600.0)


class Cards(NamedTuple):
    """In deck order. The stability, state and age of an unseen card mean nothing."""

    seen: Bools
    stability: Floats
    states: Shares
    age_days: Ints
    seconds: Floats
    family: Ints  # Numbered from 0.

    @property
    def done_today(self) -> Bools:
        done: Bools = self.seen & (self.age_days == 0)
        return done


def gather_cards(request: PlanRequest) -> Cards:
    cards = request.cards
    strengths = [card.strength or _PLACEHOLDER for card in cards]
    stability = np.array([strength.stability for strength in strengths], float)
    difficulty = np.array([strength.difficulty for strength in strengths], float)
    seconds = [card.seconds or request.pace.right_seconds for card in cards]
    families: dict[str, int] = {}
    return Cards(
        seen=np.array([card.strength is not None for card in cards]),
        stability=stability,
        states=share_states(request.model, stability, difficulty),
        age_days=np.maximum([request.today - card.last_day for card in cards], 0),
        seconds=np.clip(np.array(seconds, float), *_SECONDS_RANGE),
        family=np.array([families.setdefault(card.family, len(families)) for card in cards]),
    )
