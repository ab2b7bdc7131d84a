"""Turns another program's file into a Markdown deck in the library, with its history."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from initquiz.deck.identity import digest
from initquiz.errors import UserError
from initquiz.formats import format_to_read
from initquiz.formats.format import Happening, Loss, ReadOptions
from initquiz.language import tr
from initquiz.schedule.days import study_day
from initquiz.schedule.events import ATTEMPT, RESUME, Event, id_from
from initquiz.store import cards, histories, log, tallies
from initquiz.store.database import Transaction
from initquiz.study.decks import shelf
from initquiz.study.decks.journal import clean_up, digest_of_file
from initquiz.study.handout.unpacking import is_pack
from initquiz.study.history.backups import back_up_before
from initquiz.study.history.deck_sync.copies import note_new_deck
from initquiz.study.history.deck_sync.refiling import void_repeated_reviews
from initquiz.study.library import Library
from initquiz.study.progress_bar import Progress
from initquiz.study.transfer.destination import (
    Arrival,
    Destination,
    find_destination,
    named_destination,
)
from initquiz.study.transfer.drafts import Drafts, ImportedPast, draft, first_card
from initquiz.study.transfer.folder import write_folder

# Where each stage of the work ends, in thousandths: reading, indexing and logging.
_STAGES_WITH_HISTORY = (0, 300, 400, 1000)
_STAGES_WITHOUT = (0, 300, 1000, 1000)


class Report(NamedTuple):
    skipped: list[Loss]
    losses: list[Loss]
    remarks: list[str]
    deck: str | None = None  # None if nothing could be imported.
    path: Path | None = None
    is_new: bool = False
    lookalike: str = ""  # A deck that a new one was perhaps meant to update.
    first_card: tuple[str, str] = ("", "")  # It shows a wrong column or encoding at a glance.
    imported: int = 0  # The source's notes, rows or questions that came along.
    cards: int = 0  # In the deck.
    reviews: int = 0  # In the source, whether or not the log had them.
    added: int = 0  # These four count the deck's notes.
    updated: int = 0
    removed: int = 0
    kept: int = 0  # Though the source no longer has them.


def import_file(
    library: Library,
    path: Path,
    *,
    out: Path | None = None,
    update: str | None = None,
    encoding: str | None = None,
    columns: Sequence[str] = (),
    header: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """All or nothing. `update` names the deck that the file is a newer version of."""
    if not (path.is_file() or path.is_dir()):
        raise UserError(tr("There is no file {path}.", path=path))
    if is_pack(path):
        raise UserError(tr("{path} is a deck already. Use 'initquiz add'.", path=path))
    named = named_destination(shelf.find_path(library, update)) if update else None
    hour = library.settings.day_starts_at
    options = ReadOptions(
        lambda at_ms: study_day(datetime.fromtimestamp(at_ms // 1000, UTC).astimezone(), hour),
        encoding,
        columns,
        header,
    )
    with format_to_read(path, options).read(path, options) as source:
        drafts = draft(source, _stage(progress, _STAGES_WITHOUT, 0))
        if not drafts.notes and not source.skipped:
            raise UserError(tr("{path} has no notes to import.", path=path))
        if not drafts.notes:
            return Report(source.skipped, source.losses, source.remarks)
        clean_up(library)
        back_up_before(library, "import")
        try:
            with library.db.write() as tx:
                return _install(
                    library, tx, drafts, path, named or (out and out.resolve()), progress
                )
        finally:
            clean_up(library)


def _install(
    library: Library,
    tx: Transaction,
    drafts: Drafts,
    path: Path,
    target: Destination | Path | None,
    progress: Progress | None,
) -> Report:
    source = drafts.source
    fingerprints = [note.fingerprint for note in drafts.notes]
    title = source.title or path.resolve().stem.removesuffix(".gift")
    arrival = Arrival(
        title, digest(str(path.resolve())), digest_of_file(path), fingerprints, source.has_guids
    )
    destination = (
        target
        if isinstance(target, Destination)
        else find_destination(library, tx, arrival, target)
    )
    is_new = not destination.receipt.digests
    if is_new:
        note_new_deck(tx, library.home, destination.folder)
    merger = write_folder(library, tx, destination, arrival, drafts)

    stages = _STAGES_WITH_HISTORY if drafts.histories else _STAGES_WITHOUT
    shelved = shelf.list_deck(library, tx, destination.folder, _stage(progress, stages, 1))
    chronicle = _Chronicle(drafts.histories, shelved.id, destination.receipt.deck)
    if drafts.histories:
        told = chronicle.told(log.suspended_keys(tx), _stage(progress, stages, 2))
        histories.append(tx, told, len(drafts.histories))
        if tallies.was_renamed_to(tx, shelved.id):
            void_repeated_reviews(library, tx, shelved.number)
    return Report(
        source.skipped,
        source.losses,
        source.remarks,
        shelved.id,
        destination.folder,
        is_new=is_new,
        lookalike=destination.lookalike,
        first_card=first_card(drafts),
        imported=drafts.entries,
        cards=cards.count(tx, shelved.number)[0],
        reviews=chronicle.reviews,
        added=merger.added,
        updated=merger.updated,
        removed=merger.removed,
        kept=len(merger.strays),
    )


class _Chronicle:
    """The source's history as events, which are made a card at a time as the log takes them."""

    def __init__(self, pasts: Sequence[ImportedPast], deck_id: str, first_id: str) -> None:
        self._pasts = pasts
        self._deck_id = deck_id
        self._first_id = first_id
        self.reviews = 0

    def told(self, suspended: set[str], progress: Progress) -> Iterator[list[Event]]:
        for done, past in enumerate(self._pasts):
            if done % 500 == 0:
                progress(done, len(self._pasts))
            key = past.key_in(self._deck_id)
            yield [
                self._event(happening, key)
                for happening in past.happenings()
                if happening.kind != RESUME or key in suspended
            ]

    def _event(self, happening: Happening, key: str) -> Event:
        kind, payload = happening.kind, happening.payload
        if kind == ATTEMPT:
            payload = {**payload, "deck": self._deck_id}
            self.reviews += "rating" in payload
        event_id = id_from(f"{self._first_id}/{happening.uid}")
        return Event(happening.at_ms, event_id, event_id, happening.day, kind, key, payload)


def _stage(progress: Progress | None, ends: Sequence[int], index: int) -> Progress:
    """Reports one stage's progress as a part of the whole."""
    start, end = ends[index : index + 2]
    return lambda done, total: (
        progress and progress(start + (end - start) * min(done, total) // max(total, 1), ends[-1])
    )
