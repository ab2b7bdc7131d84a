"""Compares the exam planner with other ways to study, on simulated learners.

    python benchmarks/exam_plan.py [recall] [prediction] [speed]

With no argument it runs all three, which takes several minutes. The output is Markdown.
"""

import math
import os
import random
import sys
import time
from collections.abc import Sequence
from statistics import fmean, variance

# Set before numpy loads, so that CPU time is one core's.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from exam_policies import Cramming, PlainFsrs, Planner, Policy, plan_request
from exam_simulation import FIRST_DAY, Outcome, Scenario, first_morning, simulate
from exam_tuning import best_tuned

from initquiz.schedule.memory import NEW, Memory
from initquiz.schedule.planner import PlanCard, PlanRequest, minutes_needed, plan_exam
from initquiz.schedule.settings import Settings

SCENARIOS = {
    "New deck, 240 min": Scenario(240),
    "New deck, 120 min": Scenario(120),
    "New deck, 480 min": Scenario(480),
    "Studied deck, 60 min": Scenario(60, days_studied_before=45),
    "1 day in 5 missed, 240 min": Scenario(240, misses_days=True),
}
LEARNERS_BY_DAYS = {3: 24, 7: 24, 14: 24, 30: 16, 60: 10}
AVERAGED_DAYS = (14, 30, 60)
RIVALS = ("Anki's defaults", "Best-tuned FSRS", "Weakest first")

# The share that each learner forgot, in one list for each exam date.
Samples = Sequence[Sequence[float]]


def compare_recall() -> None:
    print("Percent forgotten on exam day, and in brackets the planner's as a multiple of it.\n")
    _print_header("Scenario", "Days", "Planner", *RIVALS, "Planner's minutes")
    for name, scenario in SCENARIOS.items():
        outcomes = {days: _run_policies(scenario, days) for days in LEARNERS_BY_DAYS}
        for dates in [*((days,) for days in LEARNERS_BY_DAYS), AVERAGED_DAYS]:
            by_policy = list(zip(*(outcomes[days] for days in dates), strict=True))
            planner, *rivals = (
                [[outcome.forgotten for outcome in date] for date in policy] for policy in by_policy
            )
            minutes = _mean([[outcome.minutes for outcome in date] for date in by_policy[0]])
            _print_row(
                name,
                ", ".join(map(str, dates)),
                _percent(planner),
                *(f"{100 * _mean(rival):.1f} ({_ratio(planner, rival)})" for rival in rivals),
                f"{minutes:.0f}",
            )


def check_prediction() -> None:
    print("Percent recalled by learners who match the model, against the first day's figure.\n")
    _print_header("Minutes", "Days", "Predicted", "Outcome", "Without a plan", "Outcome")
    for minutes in (240, 120):
        scenario = Scenario(minutes, matches_model=True)
        for days, learners in LEARNERS_BY_DAYS.items():
            plan = plan_exam(plan_request(first_morning(scenario, days, 0)))
            cells = []
            for policy, predicted, count in (
                (Planner(), plan.recall, learners // 3),
                (PlainFsrs(), plan.recall_without_plan, learners),
            ):
                recalled = [1 - each.forgotten for each in _run(policy, scenario, days, count)]
                cells += [f"{100 * predicted:.1f}", _percent([recalled])]
            _print_row(str(minutes), str(days), *cells)


def time_planning() -> None:
    print("Seconds of CPU, with the memory model tabulated afresh each time.\n")
    _print_header("Cards", "Days", "The plan", "The minutes for 90% and 95%")
    for count, days, minutes in ((200, 30, 8), (2000, 60, 30), (2000, 365, 15), (100_000, 365, 60)):
        cards = _half_studied_deck(count)
        cells = []
        for ask in (plan_exam, minutes_needed):
            request = PlanRequest(
                cards, _uncached_settings(), FIRST_DAY, FIRST_DAY + days, minutes * 60
            )
            start = time.process_time()
            ask(request)
            cells.append(f"{time.process_time() - start:.2f}")
        _print_row(f"{count:,}", str(days), *cells)


def _run_policies(scenario: Scenario, days: int) -> list[list[Outcome]]:
    policies: list[Policy] = [Planner(), PlainFsrs(), best_tuned(scenario, days), Cramming()]
    return [_run(policy, scenario, days, LEARNERS_BY_DAYS[days]) for policy in policies]


def _run(policy: Policy, scenario: Scenario, days: int, learners: int) -> list[Outcome]:
    # Each exam date has learners of its own, and every policy gets the same ones.
    return [simulate(policy, scenario, days, 100 * days + learner) for learner in range(learners)]


def _uncached_settings() -> Settings:
    """Parameters that differ by a hair from any before, so that no table is reused."""
    first, *rest = Settings().model.parameters
    return Settings(parameters=(first + random.random() * 1e-9, *rest))


def _half_studied_deck(count: int) -> list[PlanCard]:
    """Cards in families of two, whose answers take from a few seconds to a minute or more."""
    draws = random.Random(0)

    def studied() -> Memory:
        stability = draws.lognormvariate(2.5, 1.2)
        last_day = FIRST_DAY - draws.randint(1, 60)
        due, seconds = last_day + round(stability), draws.lognormvariate(2.3, 0.7)
        return Memory(stability, draws.uniform(1, 10), due, 1, last_day, seconds=seconds)

    memories = [studied() if card < count / 2 else NEW for card in range(count)]
    return [PlanCard(str(card), str(card // 2), memory) for card, memory in enumerate(memories)]


def _mean(samples: Samples) -> float:
    return fmean(map(fmean, samples))


def _standard_error(samples: Samples) -> float:
    return math.sqrt(sum(variance(date) / len(date) for date in samples)) / len(samples)


def _percent(samples: Samples) -> str:
    return f"{100 * _mean(samples):.1f} ± {100 * _standard_error(samples):.1f}"


def _ratio(planner: Samples, rival: Samples) -> str:
    """The ratio of the means. Its standard error pairs each learner with themselves."""
    ratio = _mean(planner) / _mean(rival)
    residuals = [
        [ours - ratio * theirs for ours, theirs in zip(*date, strict=True)]
        for date in zip(planner, rival, strict=True)
    ]
    return f"{ratio:.2f} ± {_standard_error(residuals) / _mean(rival):.2f}"


def _print_header(*titles: str) -> None:
    _print_row(*titles)
    print("|---" * len(titles) + "|")


def _print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


PARTS = {"recall": compare_recall, "prediction": check_prediction, "speed": time_planning}

if __name__ == "__main__":
    parts = sys.argv[1:] or list(PARTS)
    if not set(parts) <= set(PARTS):
        sys.exit(__doc__)
    for part in parts:
        PARTS[part]()
        print()
