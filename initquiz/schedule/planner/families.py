"""Siblings give each other away. A family has one visit a day, unless cards would stay unseen."""

import math

import numpy as np

from initquiz.schedule.planner.cards import Cards
from initquiz.schedule.planner.visits import Bools, Ints


def visits_allowed_per_day(cards: Cards, study_days: int) -> float:
    unseen = _count_by_family(cards, ~cards.seen)
    if len(unseen) == len(cards.family):
        return math.inf
    return float(_daily_quota(unseen, study_days).sum())


def openings_today(cards: Cards, study_days: int) -> Ints:
    """By family: how many of its unseen cards may still enter today."""
    unseen = _count_by_family(cards, ~cards.seen)
    done = _count_by_family(cards, cards.done_today)
    openings: Ints = np.maximum(_daily_quota(unseen + done, study_days) - done, 0)
    return openings


def open_for_review(cards: Cards, study_days: int) -> Bools:
    """By family: whether it can spend today on a card that has been seen."""
    unseen = _count_by_family(cards, ~cards.seen)
    done = _count_by_family(cards, cards.done_today)
    is_open: Bools = (done == 0) & (unseen < study_days)
    return is_open


def _count_by_family(cards: Cards, chosen: Bools) -> Ints:
    return np.bincount(cards.family[chosen], minlength=cards.family.max() + 1)


def _daily_quota(card_counts: Ints, study_days: int) -> Ints:
    return np.maximum(np.ceil(card_counts / study_days), 1).astype(np.intp)
