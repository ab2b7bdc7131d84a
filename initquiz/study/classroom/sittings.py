"""A student's attempt at a class exam, on the server's clock.

It writes nothing to their log, where a mark would show before its time.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from threading import Lock
from typing import Literal

from initquiz.errors import UserError
from initquiz.language import current_language, own_language, tr
from initquiz.store import local
from initquiz.study.classroom.classroom import Student
from initquiz.study.classroom.exams import ClassExam, Exams
from initquiz.study.exam import result_files
from initquiz.study.exam.answering import Answering
from initquiz.study.exam.handing_in import sheet_of
from initquiz.study.exam.paper import Paper, personal_paper
from initquiz.study.exam.unfinished import Entry
from initquiz.study.output_files import write_whole

Standing = Literal["absent", "sitting", "handed in"]

# An answer that was sent in time may arrive a little after it.
GRACE_SECONDS = 3


@dataclass(frozen=True)
class _Progress:
    entries: list[Entry]
    place: int
    language: str  # Typed words are graded in it.


_PAPER = local.Value("class exam paper", Paper)
_PROGRESS = local.Value("class exam progress", _Progress)


class ClassSitting(Answering):
    def __init__(self, exams: Exams, number: int, student: Student) -> None:
        classroom, exam = exams.classroom, exams.numbered(number)
        self._exams, self._student, self.number = exams, student, number
        self._db = classroom.library_of(student).db
        shelved = classroom.deck()
        with self._db.read() as tx:
            paper, progress = _PAPER.get(tx, str(number)), _PROGRESS.get(tx, str(number))
        if paper is None:
            request = replace(exam.paper.request, student=student.id, name=student.name)
            paper = personal_paper(classroom.library, shelved, replace(exam.paper, request=request))
            with self._db.write() as tx:
                _PAPER.put(tx, paper, str(number))
        paper = paper.on_deck(shelved.id)
        progress = progress or _Progress([Entry() for _ in paper.slots], 0, current_language())
        with own_language(progress.language):
            super().__init__(classroom.library, [shelved], paper, progress.entries, progress.place)

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - self._exams.now, 0)

    @property
    def takes_answers(self) -> bool:
        grace = 0 if self._exam.ended else GRACE_SECONDS
        return self._exams.now < self._deadline + grace and not self.is_handed_in

    @property
    def is_handed_in(self) -> bool:
        return self._exams.result_file(self._exam, self._student).exists()

    def hand_in(self) -> None:
        with self._lock, own_language(self.language):
            if self.is_handed_in:
                return
            sheet = sheet_of(self.result(), self.library.clock())
            sheet.minutes = self._exam.minutes_for(self._student)
            sheet.seconds = round(max(min(self._exams.now, self._deadline) - self._started, 0), 1)
            file = self._exams.result_file(self._exam, self._student)
            write_whole(file, result_files.as_json(sheet))

    @property
    def _exam(self) -> ClassExam:
        return self._exams.numbered(self.number)

    @property
    def _started(self) -> float:
        return self._exams.starts(self._exam)[self._student.key]

    @property
    def _deadline(self) -> float:
        return self._exam.deadline_for(self._student, self._started)

    def _save(self) -> None:
        if self.is_handed_in:
            return
        with self._db.write() as tx:
            _PROGRESS.put(tx, _Progress(self.entries, self.place, self.language), str(self.number))


class Sittings:
    """One for each student and exam, which their requests and the collecting share."""

    def __init__(self, exams: Exams) -> None:
        self.exams = exams
        self._open: dict[tuple[int, str], ClassSitting] = {}
        self._locks: defaultdict[str, Lock] = defaultdict(Lock)

    def of(self, number: int, student: Student) -> ClassSitting:
        if student.key not in self.exams.starts(self.exams.numbered(number)):
            raise UserError(tr("You have not begun this exam."))
        with self._locks[student.key]:
            sitting = self._open.get((number, student.key))
            sitting = sitting or ClassSitting(self.exams, number, student)
            if not sitting.is_handed_in:
                self._open[number, student.key] = sitting
        return sitting

    def standing(self, exam: ClassExam, student: Student) -> Standing:
        if student.key not in self.exams.starts(exam):
            return "absent"
        return "handed in" if self.exams.result_file(exam, student).exists() else "sitting"

    def students(self, exam: ClassExam, standing: Standing) -> list[Student]:
        everyone = self.exams.classroom.students
        return [student for student in everyone if self.standing(exam, student) == standing]

    def collect(self) -> list[str]:
        """Hand in for those whose time is up. Returns what went wrong, if anything did."""
        troubles = []
        for exam in self.exams.all:
            for student in () if exam.is_released else self.exams.classroom.students:
                if self.standing(exam, student) != "sitting":
                    self._open.pop((exam.number, student.key), None)
                    continue
                try:
                    if not (sitting := self.of(exam.number, student)).takes_answers:
                        sitting.hand_in()
                except UserError as error:
                    troubles.append(f"{student.id}: {error}")
        return troubles

    def release(self, number: int) -> None:
        """Only once every paper is in, since the solutions would help whoever is still writing."""
        if self.exams.numbered(number).stage(self.exams.now) == "closed":
            self.exams.end(number)
        if troubles := self.collect():
            raise UserError(" ".join(troubles))
        self.exams.release(number)
