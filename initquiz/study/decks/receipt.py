"""What the last import wrote, kept in the deck's folder so that the next can tell what changed."""

import json
from pathlib import Path
from typing import NamedTuple

from initquiz.deck.fingerprints import Mark
from initquiz.formats.media import is_bare_name
from initquiz.study.decks.home_decks import RECEIPT_NAME


class Receipt(NamedTuple):
    deck: str  # Its first id, from which the ids of its events derive.
    source: str  # The path of the file that was last imported, hashed, since decks get shared.
    digests: dict[str, str]  # Of each file, as it was written.
    marks: dict[str, list[Mark]]  # Of each Markdown file's notes, in order.
    strays: list[Mark]  # The notes that stayed, though the last file did not have them.
    content: str = ""  # The digest of the file that was last imported.

    @property
    def all_marks(self) -> list[Mark]:
        return [mark for marks in self.marks.values() for mark in marks]

    def encoded(self) -> bytes:
        return json.dumps(self._asdict(), separators=(",", ":")).encode()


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
        found = Receipt(**{name: fields[name] for name in Receipt._fields if name in fields})
        marks = {name: [Mark(*mark) for mark in each] for name, each in found.marks.items()}
        strays = [Mark(*mark) for mark in found.strays]
    except (ValueError, TypeError, AttributeError):
        return None
    # It may have come with a stranger's deck.
    is_sound = isinstance(found.digests, dict) and all(map(is_bare_name, marks))
    return found._replace(marks=marks, strays=strays) if is_sound else None
