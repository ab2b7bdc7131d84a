"""A learner with a real home, real deck files and a clock that the test sets."""

import json
from datetime import UTC, datetime, timedelta

from click.testing import CliRunner

from initquiz.cards.making import cards_of
from initquiz.cards.shapes import Reveal
from initquiz.cards.working import Working
from initquiz.cli.root import initquiz
from initquiz.deck.reader import read_deck
from initquiz.schedule.model import Rating
from initquiz.study.decks import shelf
from initquiz.study.decks.browse import Browser, filter_of
from initquiz.study.library import Library
from initquiz.study.review.rounds import review_round


class Learner:
    def __init__(self, folder):
        self.folder = folder
        self.now = datetime(2027, 1, 4, 12, tzinfo=UTC)
        self.library = Library(folder / "home", lambda: self.now)
        self.deck = folder / "deck.md"

    def write_deck(self, text, name="deck.md"):
        """Write a deck file, and make it the deck that the other methods work on."""
        self.deck = self.folder / name
        self.deck.parent.mkdir(parents=True, exist_ok=True)
        self.deck.write_text(text, encoding="utf-8")
        return self.deck

    def wait(self, **time):
        self.now += timedelta(**time)

    def shelf(self):
        return [shelf.open_path(self.library, self.deck)]

    def round(self):
        return review_round(self.library, self.shelf())

    def study(self, *, miss=lambda turn: False):
        """Do today's round, and return the ids of the cards in the order they were asked."""
        round_, asked = self.round(), []
        while turn := round_.next_turn():
            first_time = turn.question.card.id not in asked
            respond(round_, turn, right=not (first_time and miss(turn)))
            asked.append(turn.question.card.id)
            self.wait(seconds=10)
        return asked

    def memories(self):
        cards = Browser(self.library, self.shelf()).listing(filter_of(""))
        return {listed.card.id: listed.memory for listed in cards}

    def memory(self):
        (memory,) = self.memories().values()
        return memory


def submit(round_, turn, response, seconds, *, hinted=False):
    """Answer a card that has one field, and return its mark."""
    working = Working(turn.question, asked_for_help=hinted).answered(response)
    round_.answer(turn, working, seconds)
    return working.marks[0]


def respond(round_, turn, *, right):
    if isinstance(turn.question.fields[0].shape, Reveal):
        round_.rate(turn, Rating.GOOD if right else Rating.AGAIN, seconds=10)
        return
    working = Working(turn.question)
    for field in turn.question.fields:
        working = working.answered(field.shape.right_response if right else None)
    round_.answer(turn, working, 10)


def read(path):
    """A deck's cards and its problems."""
    contents = read_deck(path)
    return cards_of(contents), contents.problems


def run(*arguments, input=None):
    """Run a command in the test's home. An exception that would be a traceback is raised."""
    return CliRunner().invoke(initquiz, list(map(str, arguments)), input, catch_exceptions=False)


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)
