"""One request, as a page sees it, and the replies that a page can give."""

import math
import unicodedata
from typing import NamedTuple
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.schedule.events import new_id
from initquiz.study.classroom.classroom import Student
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library
from initquiz.study.review.rounds import Round
from initquiz.web.guard import Form
from initquiz.web.prose import Prose
from initquiz.web.rendering import render
from initquiz.web.sites import ClassSite, Site
from initquiz.web.studying import Studying
from initquiz.web.visitors import Learner, Role, Visitor

_COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers allow.


class Visit(NamedTuple):
    site: Site
    visitor: Visitor
    request: Request
    form: Form

    @property
    def learner(self) -> Learner:
        assert isinstance(self.visitor, Learner)
        return self.visitor

    @property
    def student(self) -> Student:
        assert self.learner.student is not None
        return self.class_site.classroom.student(self.learner.student.key)

    @property
    def class_site(self) -> ClassSite:
        assert isinstance(self.site, ClassSite)
        return self.site

    @property
    def library(self) -> Library:
        return self.visitor.library

    @property
    def deck(self) -> Shelved:
        """The one that the path names."""
        return self.learner.deck(self.request.path_params["deck"])

    def text(self, name: str) -> str:
        return self.form.get(name, "").strip()

    def number(self, name: str) -> float | None:
        """None if it was left blank."""
        if not (text := self.text(name)):
            return None
        try:
            if math.isfinite(number := float(unicodedata.normalize("NFKC", text))):
                return number
        except ValueError:
            pass
        raise UserError(tr("'{text}' is not a number.", text=text))

    def whole(self, name: str) -> int | None:
        return None if (number := self.number(name)) is None else int(number)

    def tell(self, notice: str) -> None:
        """On the next page."""
        self.visitor.notices.append(self.site.worded_for(self.visitor, notice))

    def trouble(self, message: str, status: int) -> Response:
        return self.page(
            "trouble.html", status, message=self.site.worded_for(self.visitor, message)
        )

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        notices, self.visitor.notices = self.visitor.notices, []
        return self.fragment(template, status, notices=notices, once=new_id(), **values)

    def fragment(self, template: str, status: int = 200, /, **values: object) -> Response:
        shown: dict[str, object] = {}
        prose = Prose(self.visitor, shown)
        html = render(template, role=self.visitor.role, prose=prose, **values)
        self.visitor.was_shown(shown)
        return HTMLResponse(html.encode(errors="replace"), status)

    def study(self, round_: Round) -> Response:
        self.learner.studying = Studying(round_)
        if round_.mode == "test":
            self.tell(tr("If you do not know an answer, press Enter twice."))
        return go_to("/study")


def go_to(path: str, **query: object) -> Response:
    return RedirectResponse(f"{path}?{urlencode(query)}" if query else path, 303)


def download(content: bytes, name: str, media_type: str) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, media_type=media_type, headers=headers)


def cookie_name(site: Site, role: Role) -> str:
    return f"{site.name}-{role}"


def let_in(response: Response, site: Site, role: Role, secret: str) -> Response:
    # Strict would keep it back on the way from a link in an email.
    response.set_cookie(
        cookie_name(site, role),
        secret,
        max_age=_COOKIE_SECONDS,
        secure=site.address.is_encrypted,
        httponly=True,
        samesite="lax",
    )
    return response
