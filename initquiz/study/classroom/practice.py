"""What the students' own practice says of each of them, and of the deck."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.deck.model import Trap
from initquiz.formats.printed.reports import Cell, ReportTable, Share
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.schedule.attempts import was_right
from initquiz.schedule.events import ATTEMPT, MOVE
from initquiz.store import cards, log, tallies
from initquiz.study.classroom.classroom import Classroom, Student
from initquiz.study.decks.indexing import row_at
from initquiz.study.decks.lookup import listed_of
from initquiz.study.exam.handing_in import shortened
from initquiz.study.exam.report.questions import with_picture_names
from initquiz.study.review.today import recent_recall

_ROWS = 20


class Progress(NamedTuple):
    learned: int = 0
    answers: int = 0
    last_day: int = 0
    recall: float | None = None


class _Answers(NamedTuple):
    """One student's. Cards go by their keys."""

    last_number: int  # Of their log, when it was read.
    first_tries: dict[str, bool]
    mistakes: Counter[tuple[str, str]]  # By the trap's name and the card.
    picks: set[tuple[str, str]]  # The card, and a wrong option as it is written.


class ClassPractice:
    def __init__(self, classroom: Classroom) -> None:
        self._classroom = classroom
        self._known: dict[str, _Answers] = {}

    def progress_of(self, student: Student) -> Progress:
        if not self._classroom.has_studied(student):
            return Progress()
        library = self._classroom.library_of(student)
        with library.db.read() as tx:
            days = tallies.day_tallies(tx)
            deck = row_at(library, tx, self._classroom.deck_path)
            learned = cards.count(tx, deck.number)[1] if deck else 0
        answers, last_day = sum(d.attempts for d in days), max((d.day for d in days), default=0)
        return Progress(learned, answers, last_day, recent_recall(days, library.today))

    def tables(self) -> list[ReportTable]:
        students = filter(self._classroom.has_studied, self._classroom.students)
        every = list(map(self._answers_of, students))
        return [self._hardest(every), self._mistakes(every), self._wrong_options(every)]

    def _answers_of(self, student: Student) -> _Answers:
        """Their log is read again only after it has grown."""
        library = self._classroom.library_of(student)
        with library.db.read() as tx:
            known, last_number = self._known.get(student.key), log.last_number(tx)
            if known and known.last_number == last_number:
                return known
            found = _Answers(last_number, {}, Counter(), set())
            deck = row_at(library, tx, self._classroom.deck_path)
            # A card that was edited has handed its history on.
            keys = log.subjects_of_kind(tx, ATTEMPT) | log.subjects_of_kind(tx, MOVE)
            for key, history in log.histories(
                tx, cards.keys_in(tx, deck.number, keys) if deck else ()
            ):
                for attempt in (event.payload for event in history if event.kind == ATTEMPT):
                    found.first_tries.setdefault(key, was_right(attempt))
                    traps = attempt.get("traps") or filter(None, [attempt.get("trap")])
                    found.mistakes.update((trap, key) for trap in traps)
                    found.picks.update((key, option) for option in attempt.get("picked", ()))
        self._known[student.key] = found
        return found

    def _hardest(self, every: list[_Answers]) -> ReportTable:
        tried = Counter(key for each in every for key in each.first_tries)
        missed = Counter(k for each in every for k, right in each.first_tries.items() if not right)
        # As if one more had been right, so that a lone miss does not lead the list.
        order = sorted(missed, key=lambda key: -missed[key] / (tried[key] + 1))
        rows: list[list[Cell]] = [
            [Share(1 - missed[key] / tried[key]), tried[key], card.id, question]
            for key, card, question in self._cards(order[:_ROWS])
        ]
        header = [tr("Right at the first try"), tr("Students"), tr("Card"), tr("Question")]
        return ReportTable(tr("Questions, the hardest first"), header, rows)

    def _mistakes(self, every: list[_Answers]) -> ReportTable:
        times: Counter[str] = Counter()
        students: Counter[str] = Counter()
        examples: dict[str, str] = {}
        for each in every:
            students.update({trap for trap, _ in each.mistakes})
            for (trap, key), count in each.mistakes.items():
                times[trap] += count
                examples[trap] = key
        rows: list[list[Cell]] = [
            [
                count,
                Share(students[name] / len(self._classroom.students)),
                plain((card.trap(name) or Trap(name)).title or name),
            ]
            for name, count in times.most_common(_ROWS)
            for _, card, _ in self._cards([examples[name]])
        ]
        header = [tr("Times"), tr("Of the class"), tr("Mistake")]
        return ReportTable(tr("Most frequent mistakes"), header, rows)

    def _wrong_options(self, every: list[_Answers]) -> ReportTable:
        picks = Counter(pick for each in every for pick in each.picks)
        rows: list[list[Cell]] = [
            [
                count,
                question,
                option if "@{" in option else with_picture_names(shortened(option), option),
            ]
            for (key, option), count in picks.most_common(_ROWS)
            for _, _, question in self._cards([key])
        ]
        return ReportTable(
            tr("Wrong options"), [tr("Students"), tr("Question"), tr("Option")], rows
        )

    def _cards(self, keys: list[str]) -> Iterator[tuple[str, Card, str]]:
        """Those that are still in the deck, each with its key and its question."""
        shelved = self._classroom.deck()
        with self._classroom.library.db.read() as tx:
            rows = [row for key in keys if (row := cards.find(tx, shelved.number, key))]
        for row in rows:
            if listed := listed_of(row, shelved):
                yield row.key, listed.card, shortened(listed.prompt)
