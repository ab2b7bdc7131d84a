"""A round of reviews, a drill or a test, and its end."""

from collections.abc import Callable

from starlette.responses import Response

from initquiz.cards.lessons import lesson_pieces
from initquiz.language import tr
from initquiz.schedule.model import Rating
from initquiz.study import phrases
from initquiz.study.ending import ending_of
from initquiz.study.review.drill import Focus, bring_forward, drill_round
from initquiz.study.review.rounds import Round, review_round
from initquiz.study.review.session import Session
from initquiz.study.review.testing_out import PlacementRound
from initquiz.study.review.today import THE_DAY, further
from initquiz.study.review.view import ShownCard
from initquiz.study.sounds import cue_of
from initquiz.web.responses import response_from
from initquiz.web.routing import PRACTICE, Pages
from initquiz.web.studying import Studying
from initquiz.web.visit import Visit, go_to

pages = Pages(PRACTICE)

_COMMANDS: dict[str, Callable[[Session, int], None]] = {
    "next": Session.rate,
    "hint": Session.hint,
    "steps": Session.take_steps,
    "retry": Session.retry,
    "basics": Session.practise_basics,
    "postpone": Session.postpone,
    "suspend": Session.suspend,
    "undo": Session.undo,
    "lesson": Session.look_up,
}
_RATINGS = {str(rating.value): rating for rating in Rating}


@pages.get("/study")
def show(visit: Visit) -> Response:
    if (studying := visit.learner.studying) is None:
        return go_to("/")
    session = studying.session
    session.refresh()
    _pass_on_notices(visit, session)
    if (card := session.view.card) is None:
        return _the_end(visit, studying)
    deck = card.working.question.card.deck
    if studying.shows_lesson and card.topic:
        pieces = lesson_pieces(deck, card.topic)
        return visit.page(
            "lesson.html", studying=studying, deck=deck, topic=card.topic, pieces=pieces
        )
    plays = cue_of(card.working).at_first if visit.library.settings.sound == "on" else ()
    return visit.page("study.html", studying=studying, card=card, deck=deck, plays=plays)


@pages.get("/study/echo")
def echo(visit: Visit) -> Response:
    studying = visit.learner.studying
    if not (studying and (card := studying.session.view.card)):
        return Response(status_code=204)
    return visit.fragment("echo.html", field=card.working.field, response=visit.text("response"))


@pages.post("/study")
def act(visit: Visit) -> Response:
    studying, token = visit.learner.studying, visit.text("token")
    if studying is None or not studying.is_source_of(token):
        visit.tell(
            tr("That round is over, so this was not counted. Your earlier answers are saved.")
        )
    elif token == studying.token:
        before = studying.session.view
        if outcome := _carry_out(visit, studying):
            return visit.study(outcome)
        if studying.session.view is not before:
            studying.is_ready_to_give_up = False
            studying.open_lesson_if_due()
    else:
        visit.tell(tr("The round had moved on in another window, so this was not counted."))
    return go_to("/study")


def _carry_out(visit: Visit, studying: Studying) -> Round | None:
    """Gives the round to go on with, if the learner has chosen another."""
    session, command = studying.session, visit.text("do")
    token, card = session.view.token, session.view.card
    if card is None and command != "undo":
        return _after_the_end(visit, session.round, command)
    if command == "read":
        studying.close_lesson()
        return None
    draft = response_from(card.working.field, visit.form.getlist("response")) if card else ""
    if command in _COMMANDS:
        _COMMANDS[command](session, token)
    elif command in _RATINGS:
        session.rate(token, _RATINGS[command])
    elif command == "remark":
        session.set_remark(token, visit.text("remark"))
    elif card:
        _submit(studying, card, draft, gives_up=command == "give-up")
    studying.draft = draft if _asks_the_same(card, session.view.card) else ""
    if command == "lesson" and card and card.topic and card.topic.lesson:
        studying.open_lesson()
    if notice := _notice_after(command):
        visit.tell(notice)
    return None


def _submit(studying: Studying, card: ShownCard, response: str, *, gives_up: bool) -> None:
    if gives_up or response or studying.is_ready_to_give_up or card.working.question.is_self_rated:
        studying.session.submit(studying.session.view.token, None if gives_up else response or None)
    else:
        studying.is_ready_to_give_up = True


def _asks_the_same(before: ShownCard | None, now: ShownCard | None) -> bool:
    return bool(before and now and before.working.field is now.working.field)


def _notice_after(command: str) -> str:
    return {
        "undo": tr("Undone."),
        "postpone": tr("Postponed to tomorrow."),
        "suspend": tr("Suspended."),
    }.get(command, "")


def _pass_on_notices(visit: Visit, session: Session) -> None:
    for notice in session.take_notices():
        visit.tell(notice)


def _the_end(visit: Visit, studying: Studying) -> Response:
    if isinstance(round_ := studying.session.round, PlacementRound):
        coming = further(visit.library, round_.dealer.shelf).next_topic
        return visit.page("placed.html", studying=studying, result=round_.result(), coming=coming)
    return visit.page("summary.html", studying=studying, ending=ending_of(round_))


def _after_the_end(visit: Visit, round_: Round, command: str) -> Round | None:
    library, shelf = visit.library, round_.dealer.shelf
    if command in ("study", "more"):
        return review_round(
            library, shelf, round_.choice.with_more if command == "more" else THE_DAY
        )
    if command == "drill":
        return drill_round(library, shelf, Focus())
    if command == "bring-forward":
        visit.tell(phrases.brought_forward(bring_forward(library, round_.summary().missed)))
    elif command == "take-back" and isinstance(round_, PlacementRound):
        visit.tell(phrases.new_again(round_.take_back()))
    return None
