"""Tells which question is which, though its note was edited between two students' exams."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from initquiz.deck.retouching import is_retouched
from initquiz.study.exam.result_files import Answered, ResultFile

_MADE_FROM_ITS_TEXT = re.compile("[0-9a-f]{12}")


class Asked(NamedTuple):
    """One question of an exam, and the students who had it."""

    number: int
    answers: list[tuple[ResultFile, Answered]]


def by_question(usual: ResultFile, sheets: Iterable[ResultFile]) -> list[Asked]:
    """Numbered as in `usual`. Questions that only other students had come last."""
    known = list(usual.questions)
    asked = [Asked(number, []) for number in range(1, len(known) + 1)]
    for sheet in sheets:
        places = paired(sheet.questions, known)
        for own, question in enumerate(sheet.questions):
            if own not in places:
                places[own] = len(known)
                known.append(question)
                asked.append(Asked(len(known), []))
            asked[places[own]].answers.append((sheet, question))
    return asked


def paired(own: Sequence[Answered], others: Sequence[Answered]) -> dict[int, int]:
    """For each of `own` that is among `others`, its place there."""
    by_id: dict[str, list[int]] = {}  # Two decks may have one id.
    for place, question in enumerate(others):
        by_id.setdefault(question.id, []).append(place)
    places = {at: by_id[q.id].pop(0) for at, q in enumerate(own) if by_id.get(q.id)}
    rest = {at: others[at].question for each in by_id.values() for at in each}
    for at, question in enumerate(own):
        if at not in places and (found := place_by_wording(question, rest)) is not None:
            places[at] = found
            del rest[found]
    return places


def place_by_wording(question: Answered, texts: dict[int, str]) -> int | None:
    """A note with no id of its own gets another with each edit, so only its words can tell."""
    tests: list[Callable[[str, str], bool]] = [str.__eq__, is_retouched]
    for is_alike in tests if _MADE_FROM_ITS_TEXT.match(question.id) else ():
        if found := [at for at, text in texts.items() if is_alike(question.question, text)]:
            return found[0] if len(found) == 1 else None
    return None
