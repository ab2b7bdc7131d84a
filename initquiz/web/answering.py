"""An exam while its clock runs, whether it is a mock exam or a class's."""

from starlette.responses import Response

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.exam import own_words
from initquiz.study.exam.answering import Answering
from initquiz.study.sounds import cue_of_sheet
from initquiz.web.responses import chosen_in, response_from
from initquiz.web.visit import Visit, go_to


def show(visit: Visit, sitting: Answering, title: str, *, can_pause: bool) -> Response:
    question = own_words.as_asked(sitting.items[sitting.place].question)
    plays = cue_of_sheet(question, 0).at_first if visit.library.settings.sound == "on" else ()
    return visit.page(
        "hand_in.html" if "done" in visit.form else "sitting.html",
        sitting=sitting,
        address=visit.request.url.path,
        title=title,
        can_pause=can_pause,
        question=question,
        plays=plays,
    )


def act(visit: Visit, sitting: Answering) -> Response | None:
    """Keep what the form holds, and go where it says. None if it is time to hand in."""
    place, target = visit.whole("place"), visit.text("go")
    if visit.text("student") not in ("", sitting.paper.request.student):
        raise UserError(tr("Another student is now using this browser. Open your personal link."))
    if place is None:
        sitting.tick()
    else:
        _keep(visit, sitting, place)
    if target == "submit" or not sitting.takes_answers:
        return None
    if target != "stay":
        return _go(visit, sitting, target)
    if place is not None and _is_behind(visit, sitting, place):
        return go_to(visit.request.url.path)
    question = own_words.as_asked(sitting.items[sitting.place].question)
    return visit.fragment("saved.html", sitting=sitting, question=question)


def tell_if_too_late(visit: Visit, sitting: Answering) -> None:
    """For a form that comes once the exam takes no more answers."""
    place = visit.whole("place")
    if place is not None and _wanted(visit, sitting, place) != sitting.responses(place):
        visit.tell(tr("The exam had ended when your last answer arrived, so it was not counted."))


def _keep(visit: Visit, sitting: Answering, place: int) -> None:
    wanted, flagged = _wanted(visit, sitting, place), bool(visit.text("flagged"))
    if "flagged" in visit.form.getlist("untouched"):
        flagged = sitting.entries[place].flagged
    if not sitting.takes_answers:
        tell_if_too_late(visit, sitting)
    sitting.fill_in(place, wanted, flagged=flagged)


def _sent(visit: Visit, sitting: Answering, place: int) -> list[str]:
    if not 0 <= place < len(sitting.items):
        raise UserError(tr("There is no such question."))
    fields = enumerate(sitting.items[place].question.fields)
    return [response_from(field, visit.form.getlist(f"response-{n}")) for n, field in fields]


def _wanted(visit: Visit, sitting: Answering, place: int) -> list[str]:
    """A page that was left open must not undo what has since been answered on another device."""
    untouched = visit.form.getlist("untouched")
    pairs = enumerate(zip(_sent(visit, sitting, place), sitting.responses(place), strict=True))
    return [kept if f"response-{n}" in untouched else sent for n, (sent, kept) in pairs]


def _is_behind(visit: Visit, sitting: Answering, place: int) -> bool:
    """Whether the page shows other answers than those that count."""
    fields, untouched = sitting.items[place].question.fields, visit.form.getlist("untouched")
    answers = zip(fields, _sent(visit, sitting, place), sitting.responses(place), strict=True)
    return any(
        (chosen_in(field, sent) or sent) != (chosen_in(field, kept) or kept)
        for n, (field, sent, kept) in enumerate(answers)
        if f"response-{n}" in untouched
    )


def _go(visit: Visit, sitting: Answering, target: str) -> Response:
    here, place, count = visit.request.url.path, sitting.place, len(sitting.items)
    if target == "next":
        if sitting.items[place].question.is_self_rated:
            sitting.answer_in_mind()
        if any(sitting.faults_at(place)) and not visit.text("is-warned"):
            return go_to(here)
        target = "done" if place == count - 1 else str(place + 1)
    if target in map(str, range(count)):
        sitting.go_to(int(target))
    if target == "done":
        return go_to(here, done=1)
    return go_to("/" if target == "pause" else here)
