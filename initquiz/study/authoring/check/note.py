"""Checks one note."""

from collections.abc import Sequence
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.kinds import grades_itself
from initquiz.cards.making import make_cards
from initquiz.cards.question import Field, Question
from initquiz.deck.blocks import Block
from initquiz.deck.model import Deck, Note, Topic
from initquiz.deck.notes import NO_TOPIC, draft_note
from initquiz.errors import Problem
from initquiz.study.authoring.check.angles import angle_problems
from initquiz.study.authoring.check.copying import copying_problems
from initquiz.study.authoring.check.experiments import experiment_problems, needs_numpy
from initquiz.study.authoring.check.fairness import fairness_problems
from initquiz.study.authoring.check.figures import figure_problems, figures_in
from initquiz.study.authoring.check.givens import given_problems
from initquiz.study.authoring.check.prose import drawn_image_problems, note_prose_problems
from initquiz.study.authoring.check.traps import trap_problems
from initquiz.study.authoring.check.variants import askable, by_field, list_variants


class CheckedNote(NamedTuple):
    block: Block
    note: Note | None  # None if it cannot be read at all.
    cards: list[Card]  # Empty if it is broken.
    problems: list[Problem]
    to_measure: Sequence[Sequence[Field]] = ()  # Each field's variants, for `check_experiments`.
    to_draw: Sequence[Question] = ()  # Its variants, if it has figures.


def check_note(deck: Deck, block: Block, file: str, topic: Topic = NO_TOPIC) -> CheckedNote:
    """All that can be found without numpy, which takes some milliseconds."""
    problems: list[Problem] = []
    note = draft_note(block, file, problems, topic)
    if note is None:
        return CheckedNote(block, None, [], problems)
    error_lines = [problem.place.line for problem in problems if problem.severity == "error"]
    # An error below the settings leaves some of the note unread, which needs no second report.
    is_misread = any(line > block.line_of("-->") for line in error_lines)
    later: list[Problem] = []
    cards = make_cards(deck, note, later, block)
    problems += [problem for problem in later if not (is_misread and problem.place == note.place)]
    for each in (note, *note.parts):
        within = block if each is note else block.from_line(each.place.line)
        problems += note_prose_problems(deck, each, within, fills_values=note.has_fence)
        with_traps = each if each is note else each._replace(traps=each.traps + note.traps)
        problems += trap_problems(deck, with_traps, within)
    to_measure, to_draw = [], []
    if cards and (note.fence or grades_itself(note)):
        trials = list_variants(cards[0])
        problems += fairness_problems(cards[0], trials)
        questions = askable(trials)
        to_draw = list(filter(figures_in, questions))
        for variants in by_field(questions):
            problems += given_problems(variants, block)
            problems += [*angle_problems(variants), *copying_problems(variants)]
            problems += drawn_image_problems(variants, block)
            to_measure += [variants.fields] if needs_numpy(variants.card.logic) else []
    unique = list(dict.fromkeys(problems))
    return CheckedNote(block, note, [] if error_lines else cards, unique, to_measure, to_draw)


def check_experiments(checked: CheckedNote) -> list[Problem]:
    """The rest: the samples, measurement, demo and figures. It may take a second or more."""
    problems = [problem for each in checked.to_measure for problem in experiment_problems(each)]
    samples = {rule.place for each in checked.to_measure for rule in each[0].card.logic.samples}
    # A figure would only repeat the fault of its sample.
    if checked.to_draw and samples.isdisjoint(problem.place for problem in problems):
        problems += figure_problems(checked.to_draw)
    return list(dict.fromkeys(problems))
