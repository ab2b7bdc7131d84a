"""Puts the pages together, and serves them until it is stopped."""

import gc
import pkgutil
import socket
import ssl
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module

import anyio
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.web import pages
from initquiz.web.computing import start_a_worker
from initquiz.web.guard import Guard
from initquiz.web.rendering import STATIC, compile_templates
from initquiz.web.routing import ANYONE, HOMES, not_found, refusal, visitor_among
from initquiz.web.sites import Site
from initquiz.web.visit import go_to, let_in

SECONDS_BEFORE_GETTING_READY = 1  # The first page has the cores to itself.

# Each page leaves cycles behind. Collecting many pages' at once would stop everyone for 0.1 s.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 3000
_COLLECTIONS_BETWEEN_DEEPER_ONES = 20
# An answer gives up the interpreter at each query. With Python's 5 ms, it would wait that long
# each time, for as long as someone else's costly answer runs.
_SECONDS_BETWEEN_THREADS = 0.0002
# Each waiting thread wakes that often: with anyio's 40, a burst of answers goes to switching.
_THREADS = 4
_OPEN_FILES = 8192  # Three for each student's database, and their connections.
_SECONDS_TO_FINISH = 3
_SECONDS_KEPT_ALIVE = 30
_KEPT_FOR_GOOD = {"cache-control": "private, max-age=31536000, immutable"}
# Python would ask the system, which on Windows may say that a script is plain text.
_STATIC_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def server_for(site: Site, tell: Callable[[str], None]) -> uvicorn.Server:
    address = site.address
    config = uvicorn.Config(
        _application(site, cache(tell)),
        ssl_certfile=address.certificate,
        ssl_keyfile=address.key,
        proxy_headers=bool(address.url),
        access_log=False,  # A link's secret is in its path.
        log_level="error",
        server_header=False,
        ws="none",
        timeout_keep_alive=_SECONDS_KEPT_ALIVE,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    try:
        config.load()
    except ssl.SSLError:
        message = tr("--certificate and --key need a certificate and its own key, both as PEM.")
        raise UserError(message) from None
    return uvicorn.Server(config)


def run(server: uvicorn.Server, listener: socket.socket) -> None:
    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, _COLLECTIONS_BETWEEN_DEEPER_ONES)
    _allow_more_open_files()
    with suppress(KeyboardInterrupt):
        server.run([listener])


def all_routes() -> list[Route]:
    modules = (f"{pages.__name__}.{module.name}" for module in pkgutil.iter_modules(pages.__path__))
    own = [Route("/enter/{secret}", _enter), Route("/static/{name}", _static)]
    return own + [route for name in modules for route in import_module(name).pages.routes]


def _application(site: Site, tell: Callable[[str], None]) -> Starlette:
    async def keep_up() -> None:
        while True:
            await anyio.sleep(site.seconds_between_upkeep)
            try:
                await anyio.to_thread.run_sync(site.keep_up, tell)
            except (UserError, OSError) as error:
                tell(str(error))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_get_ready, site)
            tasks.start_soon(keep_up)
            yield
            tasks.cancel_scope.cancel()

    application = Starlette(
        routes=all_routes(),
        middleware=[Middleware(Guard, site.address)],
        exception_handlers={404: not_found},
        lifespan=lifespan,
    )
    application.state.site = site
    return application


async def _get_ready(site: Site) -> None:
    await anyio.sleep(SECONDS_BEFORE_GETTING_READY)
    await start_a_worker()
    await anyio.to_thread.run_sync(compile_templates)
    with suppress(UserError, OSError):  # Whoever opens the deck is told.
        await anyio.to_thread.run_sync(site.get_ready)


async def _enter(request: Request) -> Response:
    """The secret moves from the link to a cookie, and so out of the address bar."""
    site, secret = request.app.state.site, request.path_params["secret"]
    if (visitor := site.visitor_with(secret)) is None:
        return refusal(request)
    return let_in(go_to(HOMES[visitor.role]), site, visitor.role, secret)


async def _static(request: Request) -> Response:
    if visitor_among(request, ANYONE.roles) is None:
        return refusal(request)
    file = next((f for f in STATIC.iterdir() if f.name == request.path_params["name"]), None)
    if file is None:
        return Response(status_code=404)
    return FileResponse(file, media_type=_STATIC_TYPES[file.suffix], headers=_KEPT_FOR_GOOD)


def _allow_more_open_files() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(_OPEN_FILES, most)
        if 0 < allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
