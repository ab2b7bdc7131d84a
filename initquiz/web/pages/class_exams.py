"""A class's exams, as a student sees them."""

from math import ceil
from typing import NamedTuple

from starlette.responses import Response

from initquiz.study.classroom import marks, phrases
from initquiz.study.classroom.exams import ClassExam, Stage
from initquiz.study.classroom.sittings import Standing
from initquiz.study.decks.rows import CardRef
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.scoring import Score
from initquiz.study.review.rounds import Round
from initquiz.web import answering
from initquiz.web.moments import spelled
from initquiz.web.routing import STUDENT, Pages
from initquiz.web.visit import Visit, go_to

pages = Pages(STUDENT)

_PRACTISING_STUDENT = STUDENT._replace(is_practice=True)


class OwnExam(NamedTuple):
    """All that a student may know of an exam. A template gets no more."""

    number: int
    title: str
    questions: int
    minutes: float
    opens: str
    closes: str
    stage: Stage
    standing: Standing
    can_start: bool
    score: Score | None  # Once it is released.
    seconds_to_wait: int

    @property
    def status(self) -> str:
        if self.score:
            return exam_phrases.fraction(self.score)
        if self.standing != "absent":
            return phrases.standing_names()[self.standing]
        return phrases.stage_name(
            self.stage if self.can_start or self.stage == "waiting" else "closed"
        )


def exams_of(visit: Visit) -> list[OwnExam]:
    return [_as_own(visit, exam) for exam in reversed(visit.class_site.exams.all)]


@pages.get("/exam/{exam:int}")
def show(visit: Visit) -> Response:
    site, exam = visit.class_site, _exam(visit)
    own = _as_own(visit, exam)
    if (
        own.standing == "sitting"
        and (sitting := site.sittings.of(exam.number, visit.student)).takes_answers
    ):
        return answering.show(visit, sitting, exam.title, can_pause=False)
    # An earlier exam's solutions would help with the one that is open.
    solutions = marks.solutions(site.sittings, exam, visit.student) if site.is_practice_open else []
    return visit.page("class_exam.html", exam=own, solutions=solutions)


@pages.post("/exam/{exam:int}/start")
def start(visit: Visit) -> Response:
    visit.class_site.exams.start(number := _exam(visit).number, visit.student)
    visit.class_site.sittings.of(number, visit.student).tick()
    return go_to(f"/exam/{number}")


@pages.post("/exam/{exam:int}")
def act(visit: Visit) -> Response:
    sitting = visit.class_site.sittings.of(_exam(visit).number, visit.student)
    if reply := answering.act(visit, sitting):
        return reply
    sitting.hand_in()
    return go_to(visit.request.url.path)


@pages.post("/exam/{exam:int}/drill", _PRACTISING_STUDENT)
def drill_the_misses(visit: Visit) -> Response:
    (shelved,) = shelf = visit.learner.decks()
    solutions = marks.solutions(visit.class_site.sittings, _exam(visit), visit.student)
    missed = (each.working.question.card for each in solutions if each.score.share < 1)
    refs = [CardRef(shelved.number, card.key) for card in missed]
    return visit.study(Round(visit.library, shelf, refs, "drill"))


def _exam(visit: Visit) -> ClassExam:
    return visit.class_site.exams.numbered(visit.request.path_params["exam"])


def _as_own(visit: Visit, exam: ClassExam) -> OwnExam:
    site, student = visit.class_site, visit.student
    result = marks.released_result(site.exams, exam, student)
    return OwnExam(
        exam.number,
        exam.title,
        len(exam.paper.slots),
        exam.minutes_for(student),
        spelled(exam.opens),
        spelled(exam.end_for(student)),
        exam.stage(site.exams.now),
        site.sittings.standing(exam, student),
        site.exams.can_start(exam, student),
        result.score if result else None,
        max(ceil(exam.opens - site.exams.now), 0),
    )
