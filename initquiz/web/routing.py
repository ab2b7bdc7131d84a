"""From a request to its page: who is asking, whether they may, and in whose turn."""

import re
import time
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Literal, NamedTuple

import anyio
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from initquiz.errors import UserError
from initquiz.language import LANGUAGES, own_language, set_language, tr
from initquiz.web.computing import Job
from initquiz.web.guard import form_of
from initquiz.web.rendering import render
from initquiz.web.sites import Site
from initquiz.web.visit import Visit, cookie_name, go_to
from initquiz.web.visitors import Role, Visitor

Handler = Callable[[Visit], Response | Job]


class Access(NamedTuple):
    roles: tuple[Role, ...]
    is_practice: bool = False  # It is closed while an exam is open.


PRACTICE = Access(("owner", "student"), is_practice=True)
LEARNER = Access(("owner", "student"))
OWNER = Access(("owner",))
STUDENT = Access(("student",))
INSTRUCTOR = Access(("instructor",))
JOINER = Access(("joiner",))
ANYONE = Access(("owner", "student", "instructor", "joiner"))

HOMES: dict[Role, str] = {"owner": "/", "student": "/", "instructor": "/teach", "joiner": "/join"}


class Pages:
    """A module's routes. A GET changes nothing, and a POST answers with a redirect."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self.routes: list[Route] = []

    def get(self, path: str, access: Access | None = None) -> Callable[[Handler], Handler]:
        return self._adder("GET", path, access or self._access)

    def post(self, path: str, access: Access | None = None) -> Callable[[Handler], Handler]:
        return self._adder("POST", path, access or self._access)

    def _adder(
        self, method: Literal["GET", "POST"], path: str, access: Access
    ) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            async def endpoint(request: Request) -> Response:
                return await _serve(handler, access, request)

            self.routes.append(Route(path, endpoint, methods=[method]))
            return handler

        return add


def visitor_among(request: Request, roles: Sequence[Role]) -> Visitor | None:
    site: Site = request.app.state.site
    for role in roles:
        secret = request.cookies.get(cookie_name(site, role))
        if secret and (visitor := site.visitor_with(secret)) and visitor.role == role:
            return visitor
    return None


def refusal(request: Request) -> Response:
    if request.url.path == "/" and (visitor := visitor_among(request, ANYONE.roles)):
        return go_to(HOMES[visitor.role])
    with own_language(_browsers_language(request)):
        text = tr("This page needs your link. If that has stopped working, ask for a new one.")
        return HTMLResponse(render("bare.html", message=text, home=None), 403)


async def not_found(request: Request, _: Exception) -> Response:
    with own_language(_browsers_language(request)):
        return HTMLResponse(
            render("bare.html", message=tr("There is no such page."), home="/"), 404
        )


async def _serve(handler: Handler, access: Access, request: Request) -> Response:
    if (visitor := visitor_among(request, access.roles)) is None:
        return refusal(request)
    visit = Visit(request.app.state.site, visitor, request, await form_of(request))
    async with visitor.turn:
        if visitor.work and (seconds := visitor.work.seconds_to_wait):
            await anyio.sleep(seconds)
        reply = await anyio.to_thread.run_sync(_reply_once, handler, access, visit)
    if isinstance(reply, Response):
        return reply
    # One at a time, so that nobody can fill the workers' queue.
    async with visitor.turn_to_compute:
        return Response(status_code=204) if await request.is_disconnected() else await reply.run()


def _reply_once(handler: Handler, access: Access, visit: Visit) -> Response | Job:
    """A form that is sent again, by a double tap or after a lost reply, gets its first reply."""
    visitor, is_single = visit.visitor, visit.request.method == "POST" and visit.text("once")
    form = sha256(ascii((visit.request.url.path, visit.form.multi_items())).encode()).digest()
    if is_single and (known := dict(visitor.replies).get(form)):
        return known
    started = time.thread_time()
    with own_language(_browsers_language(visit.request)):
        reply = _reply(handler, access, visit)
    if visitor.work:
        visitor.work.spend(time.thread_time() - started)
    if is_single and isinstance(reply, Response) and reply.status_code == 303:
        visitor.replies.append((form, reply))
    return reply


def _reply(handler: Handler, access: Access, visit: Visit) -> Response | Job:
    try:
        _use_chosen_language(visit)
        if access.is_practice and not visit.site.is_practice_open:
            return visit.trouble(tr("Practice is closed while an exam is open."), 403)
        return handler(visit)
    except UserError as error:
        return visit.trouble(str(error), 422)
    except OSError as error:  # Such as a full disk.
        return visit.trouble(str(error), 500)


def _use_chosen_language(visit: Visit) -> None:
    chosen = visit.site.language
    if visit.visitor.has_library:
        visit.library.reload_settings()  # The terminal may be open too.
        saved = visit.library.settings.language
        is_outranked = chosen and visit.visitor.role == "owner"
        chosen = saved if saved in LANGUAGES and not is_outranked else chosen
    if chosen:
        set_language(chosen)


def _browsers_language(request: Request) -> str:
    """Browsers list them in the order of preference."""
    wanted = re.findall(r"(?:^|,)\s*([a-z]{2})\b", request.headers.get("accept-language", ""))
    return next((code for code in wanted if code in LANGUAGES), "en")
