"""Where a deck came from, and what it was then.

That is kept in the deck's folder, so backups and sync carry it. It is no leave to download, since
others may have written it: an address is used only on a machine where the learner has typed it.
"""

from pathlib import Path

import msgspec

from initquiz.store import local, logins
from initquiz.store.database import Transaction
from initquiz.study.decks.home_decks import ORIGIN_NAME
from initquiz.study.handout.addresses import Address

_TYPED_WITHOUT_LOGIN = local.Value("typed address", str)


class Origin(msgspec.Struct, frozen=True):
    """The version that was last fetched, against which the learner's edits are told."""

    address: str  # Without its secrets.
    deck: str  # The id that it came with.
    texts: dict[str, str]  # By the file's name.
    media: dict[str, str]  # The digest of each.

    def encoded(self) -> bytes:
        return msgspec.json.encode(self, order="sorted")


def origin_of(deck: Path) -> Origin | None:
    """None if the deck was not fetched."""
    try:
        return msgspec.json.decode((deck / ORIGIN_NAME).read_bytes(), type=Origin)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return None


def address_of(deck: Path) -> str | None:
    origin = origin_of(deck)
    return origin.address if origin else None


def keep_as_typed(tx: Transaction, home: Path, address: Address) -> None:
    shown = str(address)
    has_login = address.whole != shown
    others = {key: whole for key, whole in logins.read(home).items() if key != shown}
    logins.write(home, others | {shown: address.whole} if has_login else others)
    _TYPED_WITHOUT_LOGIN.put(tx, None if has_login else shown, shown)


def as_typed(tx: Transaction, home: Path, shown: str) -> str | None:
    """None if the learner has not typed it on this machine."""
    return logins.read(home).get(shown) or _TYPED_WITHOUT_LOGIN.get(tx, shown)
