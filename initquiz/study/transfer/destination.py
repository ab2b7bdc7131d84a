"""Which deck an import goes to: the one that came from an earlier version of it, or a new one."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from initquiz import locations
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store import decks
from initquiz.store.database import Transaction
from initquiz.study.indexing import path_of
from initquiz.study.library import Library
from initquiz.study.transfer.drafts import Mark
from initquiz.study.transfer.receipt import RECEIPT_NAME, Receipt, empty_receipt, read_receipt

_MAX_SLUG = 40
_SHARED_BY_CHANCE = 2
_DEVICE_NAMES = re.compile(r"con|prn|aux|nul|(?:com|lpt)[0-9]")  # No folder on Windows has one.


class Arrival(NamedTuple):
    """What is known of the file that is being imported."""

    title: str
    source: str  # As in a receipt.
    marks: Sequence[Mark]


class Destination(NamedTuple):
    folder: Path
    receipt: Receipt  # With no files, for a new deck.


def slug(title: str) -> str:
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in title.lower())
    return unicodedata.normalize("NFC", "-".join("".join(letters).split()))[:_MAX_SLUG].strip("-")


def find_destination(
    library: Library, tx: Transaction, arrival: Arrival, out: Path | None
) -> Destination:
    rows = decks.all_decks(tx)
    paths = {row.number: path_of(library, row.location) for row in rows}
    listed = [paths[row.number] for row in rows if row.listed]
    parent = out or library.home / "decks"
    inside = sorted(receipt.parent for receipt in parent.glob(f"*/{RECEIPT_NAME}"))
    if earlier := _earlier_import([out, *inside] if out else [*listed, *inside], arrival):
        return earlier
    if out and (out in listed or (out / RECEIPT_NAME).exists()):
        raise UserError(tr("{path} holds another deck. Choose another folder.", path=out))

    fills_out = out is not None and _is_vacant(out)
    for deck_id in _ids_for(arrival.title):
        folder = parent if fills_out else parent / deck_id
        # A deck whose folder was deleted gets its id back, and so its history.
        taken = {row.id.casefold() for row in rows if paths[row.number] != folder}
        if deck_id not in taken | {locations.BUILT_IN_DECK.name} and _is_vacant(folder):
            break
    return Destination(folder, empty_receipt(deck_id))


def _earlier_import(folders: Sequence[Path], arrival: Arrival) -> Destination | None:
    best, most = None, 0
    for folder in dict.fromkeys(folders):
        if (receipt := read_receipt(folder)) and (shared := _shared_notes(receipt, arrival)) > most:
            best, most = Destination(folder, receipt), shared
    return best


def _shared_notes(receipt: Receipt, arrival: Arrival) -> int:
    """How many notes the deck has in common with the file, or 0 if that may be chance."""
    known = [mark for marks in receipt.marks.values() for mark in marks]
    ids, new_ids = ({m.id for m in marks if m.is_universal} for marks in (known, arrival.marks))
    if ids or new_ids:
        return len(ids & new_ids)
    # Word lists for two languages ask the same questions, so it takes the answers to tell.
    shared = len(_signs(known, "question", "answer") & _signs(arrival.marks, "question", "answer"))
    same_path = receipt.source == arrival.source
    if same_path:
        questions = _signs(known, "question")
        answers = _signs([mark for mark in known if mark.id], "id", "answer")
        shared = sum(m.question in questions or (m.id, m.answer) in answers for m in arrival.marks)
    fewer, more = sorted((len(known), len(arrival.marks)))
    # Unrelated files may well have a note or two in common, and that may be all of a small one.
    is_telling = same_path or shared > _SHARED_BY_CHANCE or 2 * shared > more
    return shared if is_telling and 2 * shared + same_path > fewer else 0


def _signs(marks: Sequence[Mark], *fields: str) -> set[object]:
    return set(map(attrgetter(*fields), marks))


def _ids_for(title: str) -> Iterator[str]:
    stem = slug(title) or "imported"
    if not _DEVICE_NAMES.fullmatch(stem):
        yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def _is_vacant(folder: Path) -> bool:
    if not folder.is_dir():
        return not folder.exists()
    return all(path.name.startswith(".") for path in folder.iterdir())
