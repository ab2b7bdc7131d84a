"""The instructor sets an exam, follows it, releases its marks and reads its report."""

from starlette.responses import Response

from initquiz.errors import UserError
from initquiz.formats.printed.checksum import with_checksum
from initquiz.formats.printed.reports import report_csv
from initquiz.language import tr
from initquiz.study.classroom import marks
from initquiz.study.classroom.exams import ClassExam
from initquiz.study.classroom.questions import questions_by_topic
from initquiz.study.exam.paper import items_of
from initquiz.study.exam.report.tables import document_of
from initquiz.study.exam.request import Request
from initquiz.study.exam.selection import DEFAULT_QUESTIONS, MAX_QUESTIONS, shortfall
from initquiz.web import moments
from initquiz.web.routing import INSTRUCTOR, Pages
from initquiz.web.visit import Visit, download, go_to

pages = Pages(INSTRUCTOR)

_USUAL_WINDOW_SECONDS = 2 * 3600


@pages.get("/teach/exam/new")
def form(visit: Visit) -> Response:
    now = visit.class_site.exams.now
    return visit.page(
        "teach_new_exam.html",
        topics=questions_by_topic(visit.library, visit.class_site.classroom.deck()),
        usual=DEFAULT_QUESTIONS,
        most=MAX_QUESTIONS,
        opens=now,
        closes=now + _USUAL_WINDOW_SECONDS,
        moments=moments,
    )


@pages.post("/teach/exam/new")
def set_an_exam(visit: Visit) -> Response:
    request = Request(
        visit.whole("questions"),
        visit.number("minutes"),
        topics=tuple(sorted(visit.form.getlist("topic"))) or None,
        cards=tuple(visit.form.getlist("card")) or None,
        in_order=bool(visit.text("in-order")),
        title=visit.text("title"),
    )
    exam = visit.class_site.exams.set(request, *_window(visit))
    if notice := shortfall(len(exam.paper.slots), request.questions):
        visit.tell(notice)
    return go_to(f"/teach/exam/{exam.number}")


@pages.get("/teach/exam/{exam:int}")
def show(visit: Visit) -> Response:
    site, exam = visit.class_site, _exam(visit)
    results = marks.results_of(site.exams, exam)
    return visit.page(
        "teach_exam.html",
        site=site,
        exam=exam,
        stage=exam.stage(site.exams.now),
        report=results and document_of(results),
        moments=moments,
    )


@pages.get("/teach/exam/{exam:int}/questions")
def questions(visit: Visit) -> Response:
    exam, shelved = _exam(visit), visit.class_site.classroom.deck()
    items = items_of(visit.library, [shelved], exam.paper.on_deck(shelved.id))
    return visit.page("teach_questions.html", exam=exam, items=items)


@pages.get("/teach/exam/{exam:int}/report.csv")
def report(visit: Visit) -> Response:
    if (results := marks.results_of(visit.class_site.exams, exam := _exam(visit))) is None:
        raise UserError(tr("No one has handed it in yet."))
    content = with_checksum(report_csv(document_of(results, with_marks=True)), exam.title)
    return download(content, f"{exam.title}.csv", "text/csv")


@pages.post("/teach/exam/{exam:int}")
def act(visit: Visit) -> Response:
    site, exam = visit.class_site, _exam(visit)
    match visit.text("do"):
        case "reschedule":
            site.exams.reschedule(exam.number, *_window(visit), visit.number("minutes") or 0)
            visit.tell(tr("Saved."))
        case "extra":
            student = site.classroom.student(visit.text("student"))
            site.exams.give_extra_time(exam.number, student, visit.number("minutes") or 0)
        case "end":
            site.exams.end(exam.number)
            site.sittings.collect()
        case "release":
            site.sittings.release(exam.number)
        case "regrade":
            for notice in marks.regrade(site.exams, exam):
                visit.tell(notice)
        case "delete":
            site.exams.delete(exam.number)
            return go_to("/teach")
    return go_to(visit.request.url.path)


def _exam(visit: Visit) -> ClassExam:
    return visit.class_site.exams.numbered(visit.request.path_params["exam"])


def _window(visit: Visit) -> tuple[float, float]:
    return moments.read(visit.text("opens")), moments.read(visit.text("closes"))
