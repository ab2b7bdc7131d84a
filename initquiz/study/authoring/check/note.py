"""Checks one note."""

from collections.abc import Sequence
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.kinds import grades_itself
from initquiz.cards.making import make_cards
from initquiz.cards.question import Field
from initquiz.deck.blocks import Block
from initquiz.deck.model import Deck, Note, Topic
from initquiz.deck.notes import NO_TOPIC, draft_note
from initquiz.errors import Problem
from initquiz.study.authoring.check.angles import angle_problems
from initquiz.study.authoring.check.copying import copying_problems
from initquiz.study.authoring.check.experiments import experiment_problems, needs_numpy
from initquiz.study.authoring.check.fairness import fairness_problems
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
        within = block.from_line(each.place.line)
        problems += note_prose_problems(deck, each, within, fills_values=note.has_fence)
        problems += trap_problems(deck, each._replace(traps=each.traps + note.traps), within)
    to_measure = []
    if cards and (note.fence or grades_itself(note)):
        trials = list_variants(cards[0])
        problems += fairness_problems(cards[0], trials)
        for variants in by_field(askable(trials)):
            problems += given_problems(variants, block)
            problems += [*angle_problems(variants), *copying_problems(variants)]
            problems += drawn_image_problems(variants, block)
            to_measure += [variants.fields] if needs_numpy(variants.card.logic) else []
    unique = list(dict.fromkeys(problems))
    return CheckedNote(block, note, [] if error_lines else cards, unique, to_measure)


def check_experiments(checked: CheckedNote) -> list[Problem]:
    """The rest: the samples, the measurement and the demo. It may take a second or more."""
    return list(dict.fromkeys(p for each in checked.to_measure for p in experiment_problems(each)))
