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
from initquiz.schedule.events import ATTEMPT
from initquiz.store import cards, log, tallies
from initquiz.study.classroom.classroom import Classroom, Student
from initquiz.study.decks.lookup import listed_of
from initquiz.study.decks.shelf import open_path
from initquiz.study.exam.handing_in import shortened
from initquiz.study.review.today import recent_recall

_ROWS = 20


class Practice(NamedTuple):
    """One student's. Cards go by their keys."""

    learned: int
    answers: int
    last_day: int
    recall: float | None
    first_tries: dict[str, bool]
    mistakes: Counter[tuple[str, str]]  # By the trap's name and the card.
    picks: set[tuple[str, str]]  # The card, and a wrong option as it is written.


_NONE_YET = Practice(0, 0, 0, None, {}, Counter(), set())


class ClassPractice:
    """It reads a student's log again only after they have answered."""

    def __init__(self, classroom: Classroom) -> None:
        self._classroom = classroom
        self._known: dict[str, tuple[tuple[int, int], Practice]] = {}

    def of(self, student: Student) -> Practice:
        if not self._classroom.has_studied(student):
            return _NONE_YET
        library = self._classroom.library_of(student)
        with library.db.read() as tx:
            stamp = log.last_number(tx), library.today
        if not stamp[0]:
            return _NONE_YET
        if student.key not in self._known or self._known[student.key][0] != stamp:
            self._known[student.key] = stamp, self._read(student)
        return self._known[student.key][1]

    def tables(self) -> list[ReportTable]:
        every = [self.of(student) for student in self._classroom.students]
        return [self._hardest(every), self._mistakes(every), self._wrong_options(every)]

    def _read(self, student: Student) -> Practice:
        library = self._classroom.library_of(student)
        shelved = open_path(library, self._classroom.deck_path)
        first_tries: dict[str, bool] = {}
        mistakes: Counter[tuple[str, str]] = Counter()
        picks = set()
        with library.db.read() as tx:
            days = tallies.day_tallies(tx)
            _, learned = cards.count(tx, shelved.number)
            keys = cards.keys_in(tx, shelved.number, log.subjects_of_kind(tx, ATTEMPT))
            for key, history in log.histories(tx, keys):
                for attempt in (event.payload for event in history if event.kind == ATTEMPT):
                    first_tries.setdefault(key, was_right(attempt))
                    traps = attempt.get("traps") or filter(None, [attempt.get("trap")])
                    mistakes.update((trap, key) for trap in traps)
                    picks.update({(key, option) for option in attempt.get("picked", ())})
        answers, last_day = sum(d.attempts for d in days), max((d.day for d in days), default=0)
        recall = recent_recall(days, library.today)
        return Practice(learned, answers, last_day, recall, first_tries, mistakes, picks)

    def _hardest(self, every: list[Practice]) -> ReportTable:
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

    def _mistakes(self, every: list[Practice]) -> ReportTable:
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
                Share(students[name] / len(every)),
                plain((card.trap(name) or Trap(name)).title or name),
            ]
            for name, count in times.most_common(_ROWS)
            for _, card, _ in self._cards([examples[name]])
        ]
        header = [tr("Times"), tr("Of the class"), tr("Mistake")]
        return ReportTable(tr("Most frequent mistakes"), header, rows)

    def _wrong_options(self, every: list[Practice]) -> ReportTable:
        picks = Counter(pick for each in every for pick in each.picks)
        rows: list[list[Cell]] = [
            [count, question, option if "@{" in option else shortened(option)]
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
