"""A simulated learner. The scheduler sees the answers and never this memory."""

import math
import random
from dataclasses import dataclass

from fsrs.scheduler import DEFAULT_PARAMETERS

RIGHT_SECONDS = 9.0
WRONG_SECONDS = 16.0
FIRST_PASS_RATE = 0.4
RETRY_PASS_RATE = 0.8


@dataclass(frozen=True)
class Trace:
    stability: float
    difficulty: float
    last_day: int


class Learner:
    """Remembers by the equations of FSRS-6, written out here so that time can run unevenly.

    A matching learner has the scheduler's parameters. Any other has parameters of their own,
    and each of their cards ages at a hidden speed.
    """

    def __init__(self, seed: int, card_count: int, *, matches_model: bool) -> None:
        draws = random.Random(seed)
        self._seed = seed
        self._w = list(DEFAULT_PARAMETERS) if matches_model else _own_parameters(draws)
        self._speeds = [
            1.0 if matches_model else draws.lognormvariate(0, 0.8) for _ in range(card_count)
        ]
        self._traces: dict[int, Trace] = {}

    def visit(self, card: int, day: int) -> list[bool]:
        """Answer a card until it is passed, and return whether each answer was right."""
        # Every policy meets the same luck on the same card and day, which sharpens comparisons.
        luck = random.Random(hash((self._seed, card, day + 1000)))
        chance = self.recall(card, day) if card in self._traces else FIRST_PASS_RATE
        answers = [luck.random() < chance]
        while not answers[-1]:
            answers.append(luck.random() < RETRY_PASS_RATE)
        for right in answers:
            self._learn(card, day, right)
        return answers

    def recall(self, card: int, day: int) -> float:
        trace = self._traces.get(card)
        if trace is None:
            return 0.0
        decay = -self._w[20]
        elapsed = (day - trace.last_day) * self._speeds[card]
        return float((1 + (0.9 ** (1 / decay) - 1) * elapsed / trace.stability) ** decay)

    def share_forgotten(self, day: int) -> float:
        cards = range(len(self._speeds))
        return 1 - sum(self.recall(card, day) for card in cards) / len(cards)

    def _learn(self, card: int, day: int, right: bool) -> None:
        w, grade = self._w, 3 if right else 1
        trace = self._traces.get(card)
        if trace is None:
            stability, difficulty = w[grade - 1], self._first_difficulty(grade)
        else:
            if trace.last_day == day:
                stability = self._same_day_stability(trace.stability, grade)
            else:
                stability = self._later_stability(trace, 1 - self.recall(card, day), right)
            difficulty = trace.difficulty + w[6] * (3 - grade) * (10 - trace.difficulty) / 9
            difficulty += w[7] * (self._first_difficulty(4) - difficulty)
        self._traces[card] = Trace(max(stability, 0.001), min(max(difficulty, 1), 10), day)

    def _first_difficulty(self, grade: int) -> float:
        return self._w[4] + 1 - math.exp(self._w[5] * (grade - 1))

    def _same_day_stability(self, stability: float, grade: int) -> float:
        w = self._w
        growth: float = math.exp(w[17] * (grade - 3 + w[18])) * stability ** -w[19]
        return stability * (max(growth, 1) if grade > 1 else growth)

    def _later_stability(self, trace: Trace, faded: float, right: bool) -> float:
        w, stability, difficulty = self._w, trace.stability, trace.difficulty
        if right:
            room: float = math.exp(w[8]) * (11 - difficulty) * stability ** -w[9]
            return stability * (1 + room * math.expm1(w[10] * faded))
        left: float = w[11] * difficulty ** -w[12] * ((stability + 1) ** w[13] - 1)
        return min(left * math.exp(w[14] * faded), stability * math.exp(-w[17] * w[18]))


def _own_parameters(draws: random.Random) -> list[float]:
    w = list(DEFAULT_PARAMETERS)
    first_stability_scale = draws.lognormvariate(0, 0.7)
    w[:4] = [stability * first_stability_scale for stability in w[:4]]
    w[8] += draws.gauss(0, 0.4)  # How much a pass strengthens.
    for index in (9, 10, 11, 13, 14):  # The effects of spacing and of a lapse.
        w[index] *= draws.lognormvariate(0, 0.25)
    w[20] = min(max(w[20] * draws.lognormvariate(0.2, 0.5), 0.1), 0.8)  # The curve's steepness.
    return w
