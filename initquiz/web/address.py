"""Where the server listens, what its links start with, and which names it answers to."""

import socket
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from initquiz.errors import UserError
from initquiz.language import tr

USUAL_PORT = 8642

_LOOPBACK = "127.0.0.1"
# Set aside for examples, so it is reached by the default route. Nothing is ever sent to it.
_ELSEWHERE = ("192.0.2.1", 9)
_BACKLOG = 1024


class Address(NamedTuple):
    port: int
    lan: bool = False
    url: str = ""  # A proxy's, with no path.
    certificate: Path | None = None
    key: Path | None = None

    @property
    def base(self) -> str:
        """What the links start with."""
        scheme = "https" if self.certificate else "http"
        return self.url or f"{scheme}://{_network_address() if self.lan else _LOOPBACK}:{self.port}"

    @property
    def is_encrypted(self) -> bool:
        return bool(self.certificate) or self.url.startswith("https:")

    @property
    def is_for_others(self) -> bool:
        return self.lan or bool(self.url)

    def answers_to(self, host: str, reached_at: str) -> bool:
        """Any other name may be a stranger's, who has pointed it at this machine."""
        own = socket.gethostname().lower().removesuffix(".local")
        names = {"localhost", reached_at, urlsplit(self.url).hostname}
        names |= {own, f"{own}.local"} if self.lan else set()
        try:
            return (
                bool(host) and "@" not in host and urlsplit(f"//{host}").hostname in names - {None}
            )
        except ValueError:
            return False


def checked_url(url: str) -> str:
    """As a browser spells it in `Origin`."""
    with suppress(ValueError):
        scheme, _, path, *rest = parts = urlsplit(url.strip().lower())
        usual_port = {"http": 80, "https": 443}.get(scheme)
        if usual_port and parts.hostname and not (path.strip("/") or any(rest) or parts.username):
            host = parts.netloc.removesuffix(f":{usual_port}") if parts.port else parts.netloc
            return f"{scheme}://{host}"
    raise UserError(tr("Write --url as https://quiz.example.edu, with no path."))


def listening(port: int | None, *, lan: bool) -> socket.socket:
    """With no port, the usual one, so that old links work, or else any that is free."""
    host = "" if lan else _LOOPBACK
    try:
        listener = socket.create_server(
            (host, USUAL_PORT if port is None else port), backlog=_BACKLOG
        )
    except OSError as error:
        if port is None:
            return listening(0, lan=lan)
        reason = (error.strerror or "").partition(" (")[0]
        raise UserError(
            tr("Cannot listen on port {port}: {reason}.", port=port, reason=reason)
        ) from None
    # Each connection inherits it. Without it, a page waits 40 ms behind its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _network_address() -> str:
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_ELSEWHERE)
        return str(probe.getsockname()[0])
    return socket.gethostname()
