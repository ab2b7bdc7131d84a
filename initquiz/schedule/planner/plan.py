"""The two questions that the planner answers."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from initquiz.schedule.planner.allocation import Allocator
from initquiz.schedule.planner.cards import gather_cards
from initquiz.schedule.planner.request import Plan, PlanRequest
from initquiz.schedule.planner.routine import recall_with_routine
from initquiz.schedule.planner.today import choose_today
from initquiz.schedule.planner.visits import VisitTable

# What is worth suggesting, in minutes a day: finer where a minute matters more.
_MINUTES: list[int] = [*range(30), *range(30, 120, 5), *range(120, 721, 15)]


def plan_exam(request: PlanRequest) -> Plan:
    """Plan from today on. The same request always gives the same plan."""
    _refuse_past_exam(request)
    if not request.cards:
        return Plan((), (), 0.0, 0.0, (0.0,) * request.study_days, 0)
    cards = gather_cards(request)
    table = VisitTable(request.settings.model, request.pace)
    solution = Allocator(request, cards, table).solve(request.seconds_per_day)
    choice = choose_today(request, cards, solution)
    seconds_by_day = [choice.seconds, *solution.seconds_by_day[1:].tolist()]
    return Plan(
        today=tuple(request.cards[card].key for card in choice.today),
        spare=tuple(request.cards[card].key for card in choice.spare),
        recall=solution.recall,
        recall_without_plan=recall_with_routine(request, cards, table),
        minutes_by_day=tuple(seconds / 60 for seconds in seconds_by_day),
        unseen_at_exam=round(solution.never_seen),
    )


def minutes_needed(
    request: PlanRequest, targets: Sequence[float] = (0.9, 0.95)
) -> dict[float, int | None]:
    """The minutes a day that each predicted recall takes, or None if 12 hours would not do.

    This solves the plan about six times for each target.
    """
    _refuse_past_exam(request)
    if not request.cards:
        return dict.fromkeys(targets)
    allocator = Allocator(
        request, gather_cards(request), VisitTable(request.settings.model, request.pace)
    )

    @cache
    def recall_with(minutes: int) -> float:
        return allocator.solve(minutes * 60).recall

    def least_minutes(target: float) -> int | None:
        if recall_with(_MINUTES[-1]) < target:
            return None
        return _MINUTES[bisect_left(_MINUTES, target, key=recall_with)]

    return {target: least_minutes(target) for target in targets}


def _refuse_past_exam(request: PlanRequest) -> None:
    if request.exam_day < request.today:
        raise ValueError("An exam that is over cannot be planned.")
