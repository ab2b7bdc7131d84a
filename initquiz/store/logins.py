"""Addresses that hold a password or a token, each under the form in which it is shown.

They have a file of their own, since the database is copied into backups, which people pass on.
"""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from initquiz.store.disk import replacing

FILE_NAME = "deck-logins.json"


def read(home: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode((home / FILE_NAME).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        return {}  # The learner is asked to type the address again.


def write(home: Path, addresses: Mapping[str, str]) -> None:
    if addresses != read(home):
        with replacing(home / FILE_NAME, home / f".{FILE_NAME}") as draft:
            draft.touch(mode=0o600)
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(addresses)))
