"""A learner's settings, their link, and their history to take home."""

from starlette.responses import Response

from initquiz.language import tr
from initquiz.study import preferences
from initquiz.study.classroom.history import backup_of
from initquiz.web.qr import qr_code
from initquiz.web.routing import LEARNER, OWNER, PRACTICE, STUDENT, Pages
from initquiz.web.sites import OwnSite
from initquiz.web.visit import Visit, cookie_name, download, go_to, let_in

pages = Pages(LEARNER)

_OFFERED = ("language", "sound", "new-per-day", "reviews-per-day", "retention")


@pages.get("/settings")
def show(visit: Visit) -> Response:
    link = _link(visit)
    return visit.page(
        "settings.html",
        preferences=[preferences.preference_named(name) for name in _OFFERED],
        library=visit.library,
        link=link,
        qr_code=qr_code(link),
        is_for_others=visit.site.address.is_for_others,
    )


@pages.get("/welcome", STUDENT)
def welcome(visit: Visit) -> Response:
    link = _link(visit)
    return visit.page("welcome.html", student=visit.student, link=link, qr_code=qr_code(link))


@pages.post("/settings")
def save(visit: Visit) -> Response:
    for preference in map(preferences.preference_named, _OFFERED):
        if typed := visit.text(preference.name):
            preferences.change(visit.library, preference, preference.parse(typed))
    visit.tell(tr("Saved."))
    return go_to("/settings")


@pages.post("/settings/link", OWNER)
def renew_the_link(visit: Visit) -> Response:
    assert isinstance(visit.site, OwnSite)
    visit.site.renew_secret()
    visit.tell(tr("The old link no longer works."))
    return let_in(go_to("/settings"), visit.site, "owner", visit.site.secret)


@pages.post("/settings/leave", STUDENT)
def leave(visit: Visit) -> Response:
    response = go_to("/")
    response.delete_cookie(cookie_name(visit.site, "student"))
    return response


@pages.get("/history.sqlite", PRACTICE)
def history(visit: Visit) -> Response:
    return download(backup_of(visit.library), "initquiz-history.sqlite", "application/vnd.sqlite3")


def _link(visit: Visit) -> str:
    site = visit.site
    return site.link(site.secret if isinstance(site, OwnSite) else visit.student.secret)
