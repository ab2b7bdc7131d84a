"""Turns a solution into today's list of cards."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from initquiz.schedule.planner.allocation import Solution
from initquiz.schedule.planner.cards import Cards
from initquiz.schedule.planner.families import open_for_review, openings_today
from initquiz.schedule.planner.prices import LOWEST_PRICE
from initquiz.schedule.planner.request import PlanRequest

_FEWEST_SPARES = 10
_CARDS_PER_SPARE = 4


class Agenda(NamedTuple):
    """Cards are given by their place in the deck."""

    today: list[int]
    spare: list[int]
    seconds: float


def choose_today(request: PlanRequest, cards: Cards, solution: Solution) -> Agenda:
    if not request.seconds_left_today:
        return Agenda([], [], 0.0)
    ranked = _rank(request.study_days, cards, solution)
    today: list[int] = []
    seconds = 0.0
    for card, urgency in ranked:
        visit_seconds = float(solution.visit_seconds[card])
        # A card that would do as well on another day still takes time that was set aside today.
        is_expected = seconds + visit_seconds / 2 < solution.seconds_by_day[0]
        if urgency <= LOWEST_PRICE and not is_expected:
            break
        if seconds >= request.seconds_left_today:
            more = islice(ranked, max(_FEWEST_SPARES, len(today) // _CARDS_PER_SPARE) - 1)
            spare = [card, *(other for other, urgency in more if urgency > LOWEST_PRICE)]
            return Agenda(today, spare, request.seconds_left_today)
        today.append(card)
        seconds += visit_seconds
    return Agenda(today, [], min(seconds, request.seconds_left_today))


def _rank(study_days: int, cards: Cards, solution: Solution) -> Iterator[tuple[int, float]]:
    """The cards that their families allow today, each with its urgency, the highest first."""
    newcomers = _newcomers(study_days, cards, time_is_short=solution.never_seen >= 1)
    reviews = np.flatnonzero(cards.seen & open_for_review(cards, study_days)[cards.family])
    candidates = np.concatenate([np.array(newcomers, np.intp), reviews])
    # A newcomer's urgency goes with its place in the line, which others may have left.
    line = solution.urgency[~cards.seen][: len(newcomers)]
    urgency = np.concatenate([line, solution.urgency[reviews]])

    was_reviewed: dict[int, bool] = {}
    for place in np.argsort(-urgency, kind="stable"):
        card = int(candidates[place])
        family, is_review = int(cards.family[card]), bool(cards.seen[card])
        # A family has one review a day, or else as many newcomers as it has openings.
        if family not in was_reviewed or not (is_review or was_reviewed[family]):
            was_reviewed[family] = is_review
            yield card, float(urgency[place])


def _newcomers(study_days: int, cards: Cards, *, time_is_short: bool) -> list[int]:
    """The unseen cards that may enter today, in the order in which they do."""
    openings = openings_today(cards, study_days).tolist()
    families = cards.family.tolist()
    visited = set(cards.family[cards.done_today].tolist())
    entered: Counter[int] = Counter()
    first: list[int] = []
    last: list[int] = []
    for card in np.flatnonzero(~cards.seen).tolist():
        family = families[card]
        if entered[family] < openings[family]:
            # If cards will stay unseen in any case, let them be the ones with a sibling today.
            (last if time_is_short and family in visited else first).append(card)
            entered[family] += 1
            visited.add(family)
    return first + last
