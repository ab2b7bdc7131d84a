"""A mock exam: setting it up, sitting it, marking one's own answers, and the results."""

from starlette.responses import Response

from initquiz.errors import UserError
from initquiz.language import current_language, tr
from initquiz.study import phrases
from initquiz.study.exam.history import any_due_later, past_exams
from initquiz.study.exam.request import Request
from initquiz.study.exam.selection import MAX_QUESTIONS
from initquiz.study.exam.setup import Setup
from initquiz.study.exam.sitting import Sitting, new_exam, unfinished_exams
from initquiz.study.exam.unfinished import Unfinished, discard
from initquiz.study.review.drill import bring_forward
from initquiz.study.review.rounds import Round
from initquiz.web import answering
from initquiz.web.routing import PRACTICE, Pages
from initquiz.web.visit import Visit, go_to

pages = Pages(PRACTICE)

# Its page calls every few seconds. After a longer silence it was closed, which is a pause.
_SECONDS_OF_SILENCE = 90


@pages.get("/deck/{deck:int}/exam")
def set_up(visit: Visit) -> Response:
    setup = Setup(visit.library, [shelved := visit.deck])
    setup.refresh()
    return visit.page(
        "exam_setup.html",
        shelved=shelved,
        setup=setup,
        most=MAX_QUESTIONS,
        unfinished=setup.unfinished(),
        past=past_exams(visit.library, shelved.id),
    )


@pages.post("/deck/{deck:int}/exam")
def start(visit: Visit) -> Response:
    if visit.text("discard"):
        discard(visit.library, _unfinished(visit, visit.text("discard")))
        visit.learner.mock_exam = None
        return go_to(visit.request.url.path)
    request = Request(
        visit.whole("questions"),
        visit.number("minutes"),
        tag=visit.text("tag") or None,
        topics=tuple(sorted(visit.form.getlist("topic"))) or None,
        only_studied=bool(visit.text("studied")),
        self_rated=bool(visit.text("self-rated")),
    )
    resumed = visit.text("resume")
    exam = (
        _unfinished(visit, resumed) if resumed else new_exam(visit.library, [visit.deck], request)
    )
    if exam.notice:
        visit.tell(exam.notice)
    return go_to(f"/mock/{_sit(visit, exam).id}")


@pages.get("/mock/{exam}")
def show(visit: Visit) -> Response:
    if (sitting := _current(visit)) is None:
        exam = _unfinished(visit, visit.request.path_params["exam"])
        first = next(each for each in visit.learner.decks() if each.id in exam.paper.deck_ids)
        return go_to(f"/deck/{first.number}/exam")
    if visit.learner.mock_result:
        return _results(visit, sitting)
    if sitting.is_closed:
        return visit.page("marking.html", sitting=sitting, address=visit.request.url.path)
    return answering.show(visit, sitting, tr("Mock exam"), can_pause=True)


@pages.post("/mock/{exam}")
def act(visit: Visit) -> Response:
    learner, here = visit.learner, go_to(visit.request.url.path)
    if (sitting := _current(visit)) is None:
        # After a pause or a restart, an answer takes it up again. A page left open does not.
        if visit.text("is-idle"):
            return here
        sitting = _sit(visit, _unfinished(visit, visit.request.path_params["exam"]))
    if learner.mock_result or sitting.is_closed:
        answering.tell_if_too_late(visit, sitting)
    if learner.mock_result:
        return _after_the_results(visit, sitting) or here
    if visit.library.stopwatch() - learner.seen_at > _SECONDS_OF_SILENCE:
        sitting.resume()
    learner.seen_at = visit.library.stopwatch()
    if sitting.is_closed:
        _mark(visit, sitting)
    elif reply := answering.act(visit, sitting):
        if visit.text("go") == "pause":
            learner.mock_exam = None
        return reply
    elif sitting.to_mark:
        sitting.close()
    else:
        learner.mock_result = sitting.submit()
    return here


def _mark(visit: Visit, sitting: Sitting) -> None:
    for name, right in (("right", True), ("wrong", False)):
        if (place := visit.whole(name)) is not None and place in sitting.to_mark:
            sitting.mark(place, right=right)
    if visit.text("results") and not sitting.unmarked:
        visit.learner.mock_result = sitting.submit()


def _results(visit: Visit, sitting: Sitting) -> Response:
    result = sitting.result()
    return visit.page(
        "exam_results.html",
        sitting=sitting,
        result=result,
        address=visit.request.url.path,
        past=past_exams(visit.library, *result.paper.deck_ids),
        can_bring_forward=any_due_later(visit.library, result.missed),
    )


def _after_the_results(visit: Visit, sitting: Sitting) -> Response | None:
    result, place = sitting.result(), visit.whole("overrule")
    if visit.text("drill"):
        return visit.study(Round(visit.library, sitting.shelf, result.missed, "drill"))
    if visit.text("bring-forward"):
        visit.tell(phrases.brought_forward(bring_forward(visit.library, result.missed)))
    elif place is not None and 0 <= place < len(result.items):
        for field in sitting.near_misses(result.items[place])[:1]:
            sitting.overrule(place, field)
    return None


def _current(visit: Visit) -> Sitting | None:
    sitting = visit.learner.mock_exam
    if sitting is None or sitting.id != visit.request.path_params["exam"]:
        return None
    if sitting.language != current_language():
        sitting.translate()
    return sitting


def _unfinished(visit: Visit, exam_id: str) -> Unfinished:
    for exam in unfinished_exams(visit.library, visit.learner.decks()):
        if exam.id == exam_id:
            return exam
    raise UserError(tr("This exam is over."))


def _sit(visit: Visit, exam: Unfinished) -> Sitting:
    learner = visit.learner
    sitting = Sitting(visit.library, learner.decks(), exam)
    learner.mock_exam, learner.mock_result = sitting, None
    learner.seen_at = visit.library.stopwatch()
    return sitting
