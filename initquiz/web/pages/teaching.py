"""The instructor's view of the class and of each student."""

from starlette.responses import Response

from initquiz.formats.printed.reports import table_csv
from initquiz.language import tr
from initquiz.study import preferences
from initquiz.study.classroom import marks
from initquiz.study.classroom.classroom import Student
from initquiz.study.decks.shelf import open_path, trouble_with
from initquiz.study.decks.topics import topics_of
from initquiz.web.moments import spelled
from initquiz.web.pages.progress import progress_in
from initquiz.web.qr import qr_code
from initquiz.web.routing import INSTRUCTOR, Pages
from initquiz.web.visit import Visit, download, go_to

pages = Pages(INSTRUCTOR)

_LANGUAGE = preferences.preference_named("language")


@pages.get("/teach")
def overview(visit: Visit) -> Response:
    site = visit.class_site
    shelved, link = site.classroom.deck(), site.link(site.classroom.joining_secret)
    return visit.page(
        "teach.html",
        site=site,
        shelved=shelved,
        trouble=trouble_with(shelved),
        cards=sum(topic.cards for topic in topics_of(visit.library, shelved)),
        link=link,
        qr_code=qr_code(link),
        spelled=spelled,
        language=_LANGUAGE,
    )


@pages.post("/teach/joining")
def set_joining(visit: Visit) -> Response:
    visit.class_site.classroom.set_joining(is_open=bool(visit.text("open")))
    return go_to("/teach")


@pages.post("/teach/language")
def set_language(visit: Visit) -> Response:
    preferences.change(visit.library, _LANGUAGE, _LANGUAGE.parse(visit.text("language")))
    return go_to("/teach")


@pages.get("/teach/practice")
def practice(visit: Visit) -> Response:
    return visit.page("teach_practice.html", tables=visit.class_site.practice.tables())


@pages.get("/teach/gradebook")
def gradebook(visit: Visit) -> Response:
    return visit.page("teach_gradebook.html", table=marks.gradebook_of(visit.class_site.exams))


@pages.get("/teach/gradebook.csv")
def gradebook_file(visit: Visit) -> Response:
    text = table_csv(marks.gradebook_of(visit.class_site.exams))
    return download(text.encode(errors="replace"), "gradebook.csv", "text/csv")


@pages.get("/teach/student/{student}")
def student(visit: Visit) -> Response:
    classroom, shown, progress = visit.class_site.classroom, _student(visit), None
    if classroom.has_studied(shown):
        library = classroom.library_of(shown)
        progress = progress_in(library, open_path(library, classroom.deck_path))
    link = visit.site.link(shown.secret)
    return visit.page(
        "teach_student.html", student=shown, progress=progress, link=link, qr_code=qr_code(link)
    )


@pages.post("/teach/student/{student}/link")
def give_new_link(visit: Visit) -> Response:
    visit.class_site.classroom.give_new_link(shown := _student(visit))
    visit.tell(tr("The old link no longer works."))
    return go_to(f"/teach/student/{shown.key}")


@pages.post("/teach/student/{student}/remove")
def remove(visit: Visit) -> Response:
    archive = visit.class_site.classroom.remove(shown := _student(visit))
    visit.tell(tr("{name} is removed. Their files are in {path}.", name=shown.name, path=archive))
    return go_to("/teach")


def _student(visit: Visit) -> Student:
    return visit.class_site.classroom.student(visit.request.path_params["student"])
