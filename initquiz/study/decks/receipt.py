"""What the last import wrote, kept in the deck's folder so that the next can tell what changed."""

import json
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from initquiz.deck.fingerprints import Fingerprint
from initquiz.formats.media import is_bare_name
from initquiz.study.decks.home_decks import RECEIPT_NAME


class Receipt(NamedTuple):
    deck: str  # Its first id, from which the ids of its events derive.
    source: str  # The path of the file that was last imported, hashed, since decks get shared.
    digests: dict[str, str]  # Of each file, as it was written.
    fingerprints: dict[str, list[Fingerprint]]  # Of each Markdown file's notes, in order.
    strays: list[Fingerprint]  # The notes that stayed, though the last file did not have them.
    content: str = ""  # The digest of the file that was last imported.

    @property
    def all_fingerprints(self) -> list[Fingerprint]:
        return list(chain.from_iterable(self.fingerprints.values()))

    def encoded(self) -> bytes:
        fields = dict(zip(_JSON_KEYS, self, strict=True))
        return json.dumps(fields, separators=(",", ":")).encode()


_JSON_KEYS = {"marks" if name == "fingerprints" else name: name for name in Receipt._fields}


def empty_receipt(deck_id: str) -> Receipt:
    return Receipt(deck_id, "", {}, {}, [])


def read_receipt(folder: Path) -> Receipt | None:
    """None if the folder is no imported deck."""
    try:
        return receipt_in((folder / RECEIPT_NAME).read_bytes())
    except OSError:
        return None


def receipt_in(data: bytes) -> Receipt | None:
    try:
        fields = json.loads(data)
        found = Receipt(**{name: fields[key] for key, name in _JSON_KEYS.items() if key in fields})
        fingerprints = {
            name: [Fingerprint(*fingerprint) for fingerprint in each]
            for name, each in found.fingerprints.items()
        }
        strays = [Fingerprint(*fingerprint) for fingerprint in found.strays]
    except (ValueError, TypeError, AttributeError):
        return None
    # It may have come with a stranger's deck.
    is_sound = isinstance(found.digests, dict) and all(map(is_bare_name, fingerprints))
    return found._replace(fingerprints=fingerprints, strays=strays) if is_sound else None
