"""The exams of a class: setting them, their windows, and each student's one attempt."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from secrets import randbits
from threading import RLock
from typing import Literal

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store import local
from initquiz.study.classroom.classroom import Classroom, Student
from initquiz.study.exam.paper import Paper, set_paper
from initquiz.study.exam.request import MAX_MINUTES, Request

Stage = Literal["waiting", "open", "closed", "released"]

_SEED_BITS = 53  # Far too many to try against one's own numbers, and still exact in any JSON.


@dataclass(frozen=True)
class ClassExam:
    """Times are seconds since 1970, by the server's clock."""

    number: int
    paper: Paper  # Each student gets its cards, with numbers and an order of their own.
    opens: float
    closes: float
    extra_minutes: Mapping[str, float] = field(default_factory=dict)  # By a student's key.
    ended: float | None = None  # If the instructor closed it early.
    is_released: bool = False

    @property
    def title(self) -> str:
        return self.paper.request.title or ""

    @property
    def end(self) -> float:
        """For those with no extra time."""
        return self._end(0)

    def stage(self, now: float) -> Stage:
        """It is open for as long as any student could be sitting it."""
        if self.is_released:
            return "released"
        if now >= self._end(max(self.extra_minutes.values(), default=0)):
            return "closed"
        return "open" if now >= self.opens else "waiting"

    def minutes_for(self, student: Student) -> float:
        return self.paper.minutes + self.extra_minutes.get(student.key, 0)

    def end_for(self, student: Student) -> float:
        """Extra time lengthens the window too."""
        return self._end(self.extra_minutes.get(student.key, 0))

    def deadline_for(self, student: Student, started: float) -> float:
        return min(started + 60 * self.minutes_for(student), self.end_for(student))

    def _end(self, extra_minutes: float) -> float:
        return min(self.closes + 60 * extra_minutes, self.ended or inf)


_EXAMS = local.Value("class exams", list[ClassExam])
_STARTS = local.Value("class exam starts", dict[str, float])


class Exams:
    """Any thread may call it. Each change is on the disk before it is seen."""

    def __init__(self, classroom: Classroom) -> None:
        self.classroom = classroom
        self._db = classroom.library.db
        self._lock = RLock()
        with self._db.read() as tx:
            self.all = _EXAMS.get(tx) or []
            self._starts = {e.number: _STARTS.get(tx, str(e.number)) or {} for e in self.all}

    @property
    def now(self) -> float:
        return self.classroom.clock().timestamp()

    @property
    def is_any_open(self) -> bool:
        now = self.now
        return any(exam.stage(now) == "open" for exam in self.all)

    def numbered(self, number: int) -> ClassExam:
        if found := next((exam for exam in self.all if exam.number == number), None):
            return found
        raise UserError(tr("There is no such exam."))

    def starts(self, exam: ClassExam) -> Mapping[str, float]:
        """When each student began, by their key."""
        return self._starts.get(exam.number, {})

    def is_begun(self, exam: ClassExam) -> bool:
        """A student who was removed does not count, so an instructor can try an exam out."""
        return any(student.key in self.starts(exam) for student in self.classroom.students)

    def folder_of(self, exam: ClassExam) -> Path:
        return self.classroom.folder / "results" / str(exam.number)

    def result_file(self, exam: ClassExam, student: Student) -> Path:
        """Once it exists, the student has handed in."""
        return self.folder_of(exam) / f"{student.key}.json"

    def set(self, request: Request, opens: float, closes: float) -> ClassExam:
        if not request.title:
            raise UserError(tr("Give the exam a title."))
        self._require_window(opens, closes)
        request = replace(request, seed=randbits(_SEED_BITS))
        paper = set_paper(self.classroom.library, [self.classroom.deck()], request)
        if paper.request.self_rated:
            raise UserError(tr("An exam needs cards that grade themselves, and these do not."))
        with self._lock:
            number = max((exam.number for exam in self.all), default=0) + 1
            exam = ClassExam(number, paper, opens, closes)
            self.folder_of(exam).mkdir(exist_ok=True)
            self._keep([*self.all, exam])
        return exam

    def reschedule(self, number: int, opens: float, closes: float, minutes: float) -> None:
        """It may open again, for those who have not sat it, until its marks are released."""
        self._require_window(opens, closes)
        _require_minutes(minutes, least=0.01)

        def rescheduled(exam: ClassExam) -> ClassExam:
            if self.is_begun(exam) and opens > self.now:
                raise UserError(tr("Some students have begun it, so it cannot open later."))
            paper = replace(exam.paper, minutes=minutes)
            return replace(exam, paper=paper, opens=opens, closes=closes, ended=None)

        self._change(number, rescheduled)

    def give_extra_time(self, number: int, student: Student, minutes: float) -> None:
        _require_minutes(minutes, least=0)
        if minutes and self.result_file(self.numbered(number), student).exists():
            raise UserError(
                tr("{name} has handed in, so extra time would change nothing.", name=student.name)
            )
        self._change(
            number, lambda e: replace(e, extra_minutes={**e.extra_minutes, student.key: minutes})
        )

    def end(self, number: int) -> None:
        self._change(number, lambda exam: replace(exam, ended=exam.ended or self.now))

    def release(self, number: int) -> None:
        def released(exam: ClassExam) -> ClassExam:
            if exam.stage(self.now) != "closed":
                raise UserError(tr("Close the exam first."))
            return replace(exam, is_released=True)

        self._change(number, released)

    def delete(self, number: int) -> None:
        with self._lock:
            if self.is_begun(self.numbered(number)):
                raise UserError(tr("Some students have begun it, so it cannot be deleted."))
            self._keep([exam for exam in self.all if exam.number != number])

    def can_start(self, exam: ClassExam, student: Student) -> bool:
        is_new = student.key not in self.starts(exam) and not exam.is_released
        return is_new and exam.opens <= self.now < exam.end_for(student)

    def start(self, number: int, student: Student) -> None:
        """Their clock runs from the first call, whatever they do then."""
        with self._lock:
            exam = self.numbered(number)
            if student.key in self.starts(exam):
                return
            if not self.can_start(exam, student):
                raise UserError(tr("This exam is not open."))
            starts = {**self.starts(exam), student.key: self.now}
            with self._db.write() as tx:
                _STARTS.put(tx, starts, str(number))
            self._starts[number] = starts

    def _require_window(self, opens: float, closes: float) -> None:
        if closes <= max(opens, self.now):
            raise UserError(tr("It must close after it opens, and later than now."))

    def _change(self, number: int, change: Callable[[ClassExam], ClassExam]) -> None:
        with self._lock:
            if (exam := self.numbered(number)).is_released:
                raise UserError(tr("Its marks are released, so it cannot be changed."))
            changed = change(exam)
            self._keep([changed if each is exam else each for each in self.all])

    def _keep(self, exams: list[ClassExam]) -> None:
        with self._db.write() as tx:
            _EXAMS.put(tx, exams)
        self.all = exams


def _require_minutes(minutes: float, least: float) -> None:
    if not least <= minutes <= MAX_MINUTES:
        raise UserError(
            tr("An exam takes more than 0 minutes, and at most {limit}.", limit=MAX_MINUTES)
        )
