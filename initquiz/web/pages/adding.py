"""Adds a card to one of the learner's own decks."""

from starlette.responses import Response

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.editing import targets
from initquiz.study.editing.drafts import Draft
from initquiz.study.editing.findings import examine
from initquiz.study.editing.notes import add_note
from initquiz.web.routing import OWNER, Pages
from initquiz.web.visit import Visit, go_to

pages = Pages(OWNER)


@pages.get("/add")
def form(visit: Visit) -> Response:
    decks = targets.own_decks(visit.library)
    return visit.page("add.html", decks=decks, chosen=visit.text("deck"), tags=visit.text("tags"))


@pages.post("/add/preview")
def preview(visit: Visit) -> Response:
    return visit.fragment("preview.html", findings=examine(visit.library, _draft(visit), None))


@pages.post("/add")
def add(visit: Visit) -> Response:
    draft = _draft(visit)
    draft.require_both_sides()
    target = targets.target_named(visit.library, draft.deck)
    visit.tell(add_note(visit.library, draft.source, target).done.message)
    return go_to("/add", deck=draft.deck, tags=draft.tags)


def _draft(visit: Visit) -> Draft:
    """Only a deck of the library can be named, and never a path."""
    if (deck := visit.text("deck")) not in [each.id for each in targets.own_decks(visit.library)]:
        raise UserError(tr("This deck is no longer in the library."))
    front, back = (visit.text(side).replace("\r\n", "\n") for side in ("front", "back"))
    return Draft(deck, front, back, visit.text("tags"))
