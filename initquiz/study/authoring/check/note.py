"""Checks one note."""

from collections.abc import Sequence
from typing import NamedTuple

from initquiz.cards.card import Card, Question
from initquiz.cards.kinds import kind_named
from initquiz.cards.making import make_cards
from initquiz.deck.blocks import Block
from initquiz.deck.model import Deck, Note, Topic
from initquiz.deck.notes import NO_TOPIC, draft_note
from initquiz.errors import Problem
from initquiz.study.authoring.check.angles import angle_problems
from initquiz.study.authoring.check.experiments import experiment_problems, needs_numpy
from initquiz.study.authoring.check.fairness import fairness_problems
from initquiz.study.authoring.check.givens import given_problems
from initquiz.study.authoring.check.prose import note_prose_problems
from initquiz.study.authoring.check.traps import trap_problems
from initquiz.study.authoring.check.variants import askable, list_variants


class CheckedNote(NamedTuple):
    block: Block
    note: Note | None  # None if its parts cannot be told apart.
    cards: list[Card]  # Empty if it is broken.
    problems: list[Problem]
    to_measure: Sequence[Question] = ()  # The variants for `check_experiments`.


def check_note(deck: Deck, block: Block, file: str, topic: Topic = NO_TOPIC) -> CheckedNote:
    """All that can be found without numpy, which takes some milliseconds."""
    problems: list[Problem] = []
    note = draft_note(block, file, problems, topic)
    if note is None:
        return CheckedNote(block, None, [], problems)
    error_lines = [problem.place.line for problem in problems if problem.severity == "error"]
    # An error below the settings leaves parts of the note missing, which needs no second report.
    is_misread = any(line > block.line_of("-->") for line in error_lines)
    later: list[Problem] = []
    cards = make_cards(deck, note, later, block)
    problems += [problem for problem in later if not (is_misread and problem.place == note.place)]
    problems += note_prose_problems(deck, note, block, fills_values=bool(note.fence))
    problems += trap_problems(deck, note, block)
    questions: list[Question] = []
    if cards and (note.fence or kind_named(note.kind).grades_itself):
        card = cards[0]
        trials = list_variants(card)
        questions = askable(trials)
        problems += fairness_problems(card, trials)
        problems += given_problems(card, questions, block)
        problems += angle_problems(questions[0]) if questions else ()
    to_measure = questions if questions and needs_numpy(cards[0].logic) else ()
    return CheckedNote(block, note, [] if error_lines else cards, problems, to_measure)


def check_experiments(checked: CheckedNote) -> list[Problem]:
    """The rest: the samples, the measurement and the demo. It may take a second or more."""
    return experiment_problems(checked.to_measure) if checked.to_measure else []
