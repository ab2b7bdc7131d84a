"""How a student gets a personal link."""

from starlette.responses import Response

from initquiz.language import tr
from initquiz.web.routing import JOINER, Pages, visitor_among
from initquiz.web.visit import Visit, go_to, let_in
from initquiz.web.visitors import Learner

pages = Pages(JOINER)


@pages.get("/join")
def form(visit: Visit) -> Response:
    classroom, known = visit.class_site.classroom, visitor_among(visit.request, ["student"])
    return visit.page(
        "join.html",
        title=classroom.deck().deck.title,
        is_open=classroom.is_joining_open,
        known=known.student if isinstance(known, Learner) else None,
    )


@pages.post("/join")
def join(visit: Visit) -> Response:
    site, client = visit.class_site, visit.request.client
    allowance = site.joins[client.host if client else ""]
    if allowance.seconds_to_wait:
        return visit.trouble(tr("Many are joining at once. Try again in a few seconds."), 429)
    allowance.spend(1)
    student = site.classroom.join(visit.text("student"), visit.text("name"))
    return let_in(go_to("/welcome"), site, "student", student.secret)
