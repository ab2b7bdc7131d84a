"""What every request must pass before a page sees it, and what every response carries."""

from urllib.parse import parse_qsl

from anyio import fail_after
from starlette.datastructures import Headers, ImmutableMultiDict, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from initquiz.web.address import Address

MAX_REQUEST_BYTES = 256_000

Form = ImmutableMultiDict[str, str]

_MOST_FIELDS = 2000
_SECONDS_FOR_A_BODY = 30
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    # With no-referrer, a browser would send our own forms with no origin.
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app = app
        self._address = address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._refusal(scope) if scope["type"] == "http" else None
        await (app or self._app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._address.answers_to(host, scope["server"][0]):
            return PlainTextResponse(
                "Unknown host. Start the server with --url for this name.", 400
            )
        own = f"{scope['scheme']}://{host}", self._address.url
        if not (origin in own if origin else scope["method"] in ("GET", "HEAD")):
            return PlainTextResponse("This request comes from another site.", 403)
        return None


async def form_of(request: Request) -> Form:
    """What a POST has sent, or else the query."""
    if request.method != "POST":
        return Form(request.query_params.multi_items())
    body = bytearray()
    try:
        with fail_after(_SECONDS_FOR_A_BODY):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_REQUEST_BYTES:
                    raise HTTPException(413, headers={"connection": "close"})
        return Form(parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=_MOST_FIELDS))
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408) from None
    except ValueError:
        raise HTTPException(400) from None
