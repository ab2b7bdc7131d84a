"""An exam while its clock runs, whether it is a mock exam or a class's."""

from starlette.responses import Response

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.exam import own_words
from initquiz.study.exam.answering import Answering
from initquiz.study.sounds import cue_of_sheet
from initquiz.web.responses import response_from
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
    if place is None:
        sitting.tick()
    elif 0 <= place < len(sitting.items):
        fields = enumerate(sitting.items[place].question.fields)
        given = [response_from(field, visit.form.getlist(f"response-{n}")) for n, field in fields]
        sitting.fill_in(place, given, flagged=bool(visit.text("flagged")))
    else:
        raise UserError(tr("There is no such question."))
    if target == "submit" or not sitting.takes_answers:
        return None
    if target == "stay":
        question = own_words.as_asked(sitting.items[sitting.place].question)
        return visit.fragment("saved.html", sitting=sitting, question=question)
    return _go(visit, sitting, target)


def _go(visit: Visit, sitting: Answering, target: str) -> Response:
    here, place, count = visit.request.url.path, sitting.place, len(sitting.items)
    if target == "next":
        if sitting.items[place].question.is_self_rated:
            sitting.answer_in_mind()
        if any(sitting.faults[place]) and not visit.text("is-warned"):
            return go_to(here)
        target = "done" if place == count - 1 else str(place + 1)
    if target in map(str, range(count)):
        sitting.go_to(int(target))
    return (
        go_to("/")
        if target == "pause"
        else go_to(here, done=1)
        if target == "done"
        else go_to(here)
    )
