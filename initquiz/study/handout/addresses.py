"""Where a deck is fetched from: a packed file, a web link or a git repository."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Self
from urllib.parse import unquote, urlsplit

from initquiz.errors import UserError, one_of
from initquiz.language import tr

WEB_SCHEMES = ("https", "http")
SCHEMES = (*WEB_SCHEMES, "ssh", "git", "file")

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+)(://|::)", re.IGNORECASE)
_SHORT_SSH = re.compile(r"\w[\w.-]*@\w[\w.-]*:(?!-)(\S+)")  # As in git@host:course.git.
# Up to the last @, since people leave an @ in a password unescaped.
_LOGIN = re.compile(r"(?<=://)([^/?#:]*)(:[^/?#]*)?@")
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&][\w.-]*(?:token|key|pass|pwd|secret|sig|auth|verifier|credential)[\w.-]*=)[^&#]*"
)


@dataclass(frozen=True)
class Address:
    """As text it has no password or token, so it can be shown and shared."""

    whole: str = field(repr=False)  # A URL as it was typed, or else a file's absolute path.

    @classmethod
    def of_file(cls, path: Path) -> Self:
        return cls(str(path.absolute()))

    def __str__(self) -> str:
        if not self.scheme:
            return self.whole
        # On the web, a token often stands in place of the user's name.
        login = r"\1@" if self.scheme == "ssh" else ""
        return _SECRET_PARAMETER.sub(r"\1…", _LOGIN.sub(login, self.whole, count=1))

    @property
    def scheme(self) -> str:
        """Empty for a path."""
        if match := _SCHEME.match(self.whole):
            return match[1].lower()
        return "ssh" if _SHORT_SSH.fullmatch(self.whole) else ""

    @property
    def name(self) -> PurePosixPath:
        """The last part of its path."""
        if not self.scheme:
            return PurePosixPath(Path(self.whole).name)
        short = _SHORT_SSH.fullmatch(self.whole)
        path = short[1] if short else unquote(urlsplit(self.whole).path)
        return PurePosixPath(PurePosixPath(path.rstrip("/").removesuffix("/.git")).name)

    def without_secrets(self, text: str) -> str:
        """For another program's message, which may quote the address in its own way."""
        return _SECRET_PARAMETER.sub(r"\1…", _LOGIN.sub("", text.replace(self.whole, str(self))))


def address_in(typed: str) -> Address | None:
    """None if it is a deck to be read where it is."""
    path = Path(typed).expanduser()
    if not Address(typed).scheme:
        is_packed = path.suffix.lower() == ".zip" and path.is_file()
        return Address.of_file(path) if is_packed else None
    address = Address(typed.strip())
    start = _SCHEME.match(typed)
    if start and (address.scheme not in SCHEMES or start[2] != "://"):
        message = tr("No deck is fetched from an address that starts '{start}'.", start=start[0])
        raise UserError(f"{message} {one_of(f'{scheme}://' for scheme in SCHEMES)}")
    if start and not _is_well_formed(address):
        # It is not quoted, since there is no telling which part of it is a password.
        message = tr("This is no valid address. In a password, write / as %2F and # as %23.")
        raise UserError(message)
    return address


def _is_well_formed(address: Address) -> bool:
    try:
        parts = urlsplit(address.whole)
        host, _ = parts.hostname or "", parts.port
    except ValueError:
        return False
    has_host = bool(host) or address.scheme == "file"
    is_option = host.startswith("-") or parts.netloc.startswith("-")
    return has_host and not is_option and address.whole.isprintable()
