"""Home with its course maps, a topic with its lesson, and what to drill."""

from functools import partial

from starlette.responses import Response

from initquiz.cards.lessons import lesson_pieces
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store.cards import EVERYTHING
from initquiz.study.deck_details import DeckDetails
from initquiz.study.offers import TopicOffers, drill_offers, topic_offers
from initquiz.study.planning.phrases import prediction
from initquiz.study.planning.plans import solve_plans
from initquiz.study.progress.mistakes import worst_mistake
from initquiz.study.review.drill import Focus, drill_round
from initquiz.study.review.rounds import Round, review_round
from initquiz.study.review.testing_out import PlacementRound
from initquiz.study.review.today import THE_DAY, overview
from initquiz.web.pages.class_exams import exams_of
from initquiz.web.routing import LEARNER, PRACTICE, Pages
from initquiz.web.visit import Visit, go_to

pages = Pages(PRACTICE)


@pages.get("/", LEARNER)
def home(visit: Visit) -> Response:
    student = visit.learner.student
    exams = exams_of(visit) if student else []
    if not visit.site.is_practice_open:
        return visit.page("home.html", student=student, exams=exams, overview=None)
    library, shelf = visit.library, visit.learner.decks()
    solve_plans(library, [shelved for shelved in shelf if not shelved.missing])
    seen = overview(library, shelf)
    return visit.page(
        "home.html",
        student=student,
        exams=exams,
        overview=seen,
        worst=worst_mistake(library, shelf),
        is_in_a_round=visit.learner.is_in_a_round,
        details_of=partial(DeckDetails, library),
        trouble_with=visit.learner.trouble_with,
        prediction=prediction,
    )


@pages.post("/deck/{deck:int}/study")
def study(visit: Visit) -> Response:
    choice = THE_DAY.with_more if visit.text("more") else THE_DAY
    return visit.study(review_round(visit.library, [visit.deck], choice))


@pages.post("/deck/{deck:int}/test")
def test_out(visit: Visit) -> Response:
    return visit.study(PlacementRound(visit.library, visit.deck, EVERYTHING))


@pages.get("/deck/{deck:int}/drill")
def drills(visit: Visit) -> Response:
    shelved = visit.deck
    return visit.page("drill.html", shelved=shelved, offers=drill_offers(visit.library, shelved))


@pages.post("/deck/{deck:int}/drill")
def drill(visit: Visit) -> Response:
    focus = Focus(visit.form.get("tag"), visit.form.get("topic"), visit.form.get("trap"))
    return visit.study(drill_round(visit.library, [visit.deck], focus))


@pages.get("/deck/{deck:int}/topic")
def topic(visit: Visit) -> Response:
    shelved, offers = visit.deck, _offers(visit)
    pieces = lesson_pieces(shelved.deck, offers.topic.topic)
    return visit.page("topic.html", shelved=shelved, offers=offers, pieces=pieces)


@pages.post("/deck/{deck:int}/topic")
def take_an_offer(visit: Visit) -> Response:
    for offer in _offers(visit).offers:
        if offer.name == visit.text("offer"):
            if isinstance(outcome := offer.take(), Round):
                return visit.study(outcome)
            visit.tell(outcome)
    return go_to(visit.request.url.path, title=visit.text("title"))


def _offers(visit: Visit) -> TopicOffers:
    if offers := topic_offers(visit.library, visit.deck, title := visit.text("title")):
        return offers
    raise UserError(tr("There is no topic '{name}'.", name=title))
