"""Checks a whole deck."""

from pathlib import Path
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.making import cards_of
from initquiz.cards.pose import pose
from initquiz.deck.reader import read_deck
from initquiz.errors import Problem, ProblemError
from initquiz.study import live


class Findings(NamedTuple):
    notes: int
    cards: int
    problems: list[Problem]


def check_deck(path: Path) -> Findings:
    contents = read_deck(path)
    cards = cards_of(contents)
    problems = contents.problems + [problem for card in cards for problem in _try_out(card)]
    return Findings(len(contents.notes), len(cards), sorted(set(problems)))


def _try_out(card: Card) -> list[Problem]:
    try:
        question = pose(card, seed=0)
        live.measured(question)
        live.demo_chart(question)
    except ProblemError as error:
        return [error.problem]
    return []
