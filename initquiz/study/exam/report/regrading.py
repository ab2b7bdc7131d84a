"""Grades saved answers again, against a corrected deck, with the numbers that each student had."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from initquiz.cards.card import Card
from initquiz.errors import UserError
from initquiz.formats.printed.reports import Cell, ReportTable
from initquiz.language import tr
from initquiz.store import cards
from initquiz.study.decks.rows import card_of
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam.handing_in import shortened, version_of
from initquiz.study.exam.report.gathering import Exam, Handed
from initquiz.study.exam.report.pairing import place_by_wording
from initquiz.study.exam.report.remarking import marked_again
from initquiz.study.exam.result_files import Answered
from initquiz.study.library import Library

_ROUNDING = 1e-9


class Regraded(NamedTuple):
    exams: list[Exam]
    changes: ReportTable  # A row for each question whose note has changed.


class Current(NamedTuple):
    card: Card
    version: str


class CorrectedDeck:
    def __init__(self, library: Library, shelved: Shelved) -> None:
        self.deck = shelved.deck
        with library.db.read() as tx:
            self._cards = [
                Current(card, version_of(row.source, self.deck.tolerance))
                for row in cards.in_deck(tx, shelved.number)
                if (card := card_of(row, self.deck))
            ]
        self._by_id = {old: each for each in self._cards for old in each.card.note.was}
        self._by_id |= {each.card.id: each for each in self._cards}
        self._versions = {each.version for each in self._cards}

    def ids_in(self, exams: Sequence[Exam]) -> list[set[str]]:
        """What each exam's results call this deck. Raises if none is from it."""
        found = [self._ids_in(exam) for exam in exams]
        if not any(found):  # The corrected deck may be a copy, under another name.
            found = [self._ids_of_originals(exam) for exam in exams]
        if not any(found):
            raise UserError(tr("None of these results is from '{deck}'.", deck=self.deck.id))
        return found

    def _ids_in(self, exam: Exam) -> set[str]:
        ids = _deck_ids(exam)
        if any(sheet.deck == self.deck.id for sheet in exam.sheets):
            return ids  # Some students may have renamed its file.
        return ids & {self.deck.id}

    def _ids_of_originals(self, exam: Exam) -> set[str]:
        unchanged = [question.version in self._versions for question in exam.usual.questions]
        return _deck_ids(exam) if 2 * sum(unchanged) >= len(unchanged) else set()

    def current(self, question: Answered) -> Current:
        if question.id in self._by_id:
            return self._by_id[question.id]
        if (place := place_by_wording(question, self._texts)) is None:
            raise UserError(tr("The deck no longer has it, or its note is broken."))
        return self._cards[place]

    @cached_property
    def _texts(self) -> dict[int, str]:
        return {at: shortened(each.card.note.question) for at, each in enumerate(self._cards)}


def regraded(library: Library, shelf: Sequence[Shelved], exams: Sequence[Exam]) -> Regraded:
    """An answer that cannot be graded again keeps its mark, and the table says why."""
    decks: list[dict[str, CorrectedDeck]] = [{} for _ in exams]  # By what each exam calls them.
    for deck in (CorrectedDeck(library, shelved) for shelved in shelf):
        for known, ids in zip(decks, deck.ids_in(exams), strict=True):
            known |= dict.fromkeys(ids, deck)
    gains: defaultdict[str, list[float]] = defaultdict(list)
    obstacles: defaultdict[str, list[str]] = defaultdict(list)

    def question_now(question: Answered, deck: CorrectedDeck | None, language: str) -> Answered:
        try:
            if deck is None or (current := deck.current(question)).version == question.version:
                return question
            fresh = marked_again(question, current.card, language)
        except UserError as error:
            obstacles[question.id].append(str(error))
            return question
        gains[question.id].append(fresh.earned - question.earned)
        return replace(fresh, id=current.card.id, version=current.version)

    def result_now(handed: Handed, known: dict[str, CorrectedDeck]) -> Handed:
        sheet = handed.sheet
        questions = [question_now(q, known.get(q.deck), sheet.lang) for q in sheet.questions]
        return Handed(handed.file, replace(sheet, questions=questions))

    exams = [
        Exam([result_now(handed, known) for handed in exam.counted], exam.left_out)
        for exam, known in zip(exams, decks, strict=True)
    ]
    rows = [_row(card, gains[card], obstacles[card]) for card in gains | obstacles]
    header = [tr("Card"), tr("Gained"), tr("Lost"), tr("Same"), tr("Not regraded")]
    return Regraded(exams, ReportTable(tr("Regraded answers"), header, rows))


def _deck_ids(exam: Exam) -> set[str]:
    return {question.deck for sheet in exam.sheets for question in sheet.questions}


def _row(card: str, gains: Sequence[float], obstacles: Sequence[str]) -> list[Cell]:
    gained, lost = (sum(sign * gain > _ROUNDING for gain in gains) for sign in (1, -1))
    reasons = " ".join(dict.fromkeys(obstacles))
    return [
        card,
        gained,
        lost,
        len(gains) - gained - lost,
        reasons and f"{len(obstacles)}: {reasons}",
    ]
