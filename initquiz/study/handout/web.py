"""Downloads a deck's files, all of them within one limit of size and time."""

import re
import time
from collections.abc import Iterable
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

import requests
import urllib3

from initquiz import __version__
from initquiz.deck.files import start_of
from initquiz.deck.media import START_BYTES
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.handout import limits
from initquiz.study.handout.addresses import Address
from initquiz.study.progress_bar import Progress

_CHUNK_BYTES = 1 << 16
_PAGE = re.compile(
    rb"(?>[\s\x80-\xff]|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype|html|head|body|meta|script|title)\b",
    re.DOTALL | re.IGNORECASE,
)


class NotThereError(UserError):
    """The server works, and does not give this file."""


class Downloads:
    def __init__(self, address: Address, progress: Progress | None = None) -> None:
        self._address, self._progress = address, progress
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"initquiz/{__version__}"
        self._session.hooks["response"].append(self._check_redirect)
        self._started, self._size = time.monotonic(), 0
        self._found_at = ""  # Where the deck was, after any redirects.

    def close(self) -> None:
        self._session.close()

    def get_deck(self, file: Path) -> None:
        self._found_at = self._get(self._address, file, self._progress)
        if _PAGE.match(start_of(file, START_BYTES)):
            message = tr(
                "{place} gives a web page, and not a deck. Use the link to the file itself, such "
                "as GitHub's 'Raw'. If it takes a login, download the file and add that.",
                place=self._address,
            )
            raise NotThereError(message)

    def get_beside(self, names: Iterable[str], folder: Path) -> None:
        """Get the files at these paths from the deck's link, if its server has them."""
        wanted = sorted(names)
        limits.require_few_files(len(wanted), self._address)
        for done, name in enumerate(wanted, 1):
            try:
                self._get(Address(urljoin(self._found_at, quote(name))), folder / name, None)
            except NotThereError:
                continue  # The deck's reader tells what is missing.
            if self._progress:
                self._progress(done, len(wanted))

    def _get(self, address: Address, file: Path, progress: Progress | None) -> str:
        limits.require_in_time(time.monotonic() - self._started, self._address)
        patience = limits.MAX_SILENCE_SECONDS
        try:
            with self._session.get(address.whole, stream=True, timeout=patience) as response:
                _require_success(response, address)
                self._save(response, file, progress)
                return response.url
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            raise UserError(_failure(address, address.without_secrets(_reason(error)))) from None

    def _save(self, response: requests.Response, file: Path, progress: Progress | None) -> None:
        announced = response.raw.length_remaining or 0
        limits.require_few_bytes(self._size + announced, self._address)
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb") as target:
            # Unlike iter_content, this returns whatever has come, so a trickle meets the limit too.
            while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
                self._size += target.write(chunk)
                limits.require_few_bytes(self._size, self._address)
                limits.require_in_time(time.monotonic() - self._started, self._address)
                if progress and announced:
                    progress(response.raw.tell(), announced)

    def _check_redirect(self, response: requests.Response, **_: Any) -> None:
        if not response.is_redirect:
            return
        response.close()  # Or else its body is read whole, however large.
        old, new = map(
            urlsplit, (response.url, urljoin(response.url, response.headers["location"]))
        )
        is_elsewhere = (old.scheme, old.hostname, old.port) != (new.scheme, new.hostname, new.port)
        if self._found_at and is_elsewhere:
            raise NotThereError
        if new.scheme not in ("https", old.scheme):
            reason = tr("it leads on to an address that is not secure")
            raise UserError(_failure(self._address, reason))


def _require_success(response: requests.Response, address: Address) -> None:
    status = response.status_code
    if status == HTTPStatus.OK:
        return
    message = _failure(address, f"HTTP {status} {response.reason}".strip())
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise NotThereError(
            f"{message} {tr('If it takes a login, download the file and add that.')}"
        )
    is_lacking = status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    raise NotThereError(message) if is_lacking else UserError(message)


def _failure(address: Address, reason: str) -> str:
    return tr("Cannot download {place}: {reason}.", place=address, reason=reason.rstrip("."))


def _reason(error: BaseException) -> str:
    """The first cause, since each library wraps it in words of its own."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    if isinstance(error, TimeoutError):
        return tr("the server does not answer")
    if isinstance(error, urllib3.exceptions.IncompleteRead):
        return tr("the connection broke off")
    return getattr(error, "strerror", None) or str(error)
