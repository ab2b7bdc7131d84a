"""Making backups, and thinning the automatic ones."""

import re
import shutil
import sqlite3
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store import backup, backup_files
from initquiz.store.backup import Progress
from initquiz.store.backup_files import Saved
from initquiz.store.contents import FolderStore
from initquiz.study.decks import home_decks
from initquiz.study.library import DATABASE_NAME, Library, local_time

FOLDER = "backups"
BUDGET_BYTES = 2_000_000_000

# Copied and checked in about a tenth of a second.
_SMALL_BYTES = 16_000_000
# A backup leaves room for the answers that it is meant to protect: its own size, or this.
_SPARE_BYTES = 20_000_000
_ABANDONED_SECONDS = 600
_MANUAL = "manual"
_NAME = re.compile(r"([0-9]+)-([0-9]{4}-[0-9]{2}-[0-9]{2})-([a-z-]+)\.sqlite")


class Backup(NamedTuple):
    """Backups sort by number, which stays true whatever the clock does."""

    number: int
    day: date
    reason: str
    path: Path
    size: int


def all_backups(home: Path) -> list[Backup]:
    """The newest first."""
    found = []
    for path in (home / FOLDER).glob("*.sqlite"):
        if match := _NAME.fullmatch(path.name):
            with suppress(ValueError, FileNotFoundError):
                day = date.fromisoformat(match[2])
                found.append(Backup(int(match[1]), day, match[3], path, path.stat().st_size))
    return sorted(found, reverse=True)


def shared_media(folder: Path) -> FolderStore:
    """Where the automatic backups in `folder` keep all that is not text, once for all of them."""
    return FolderStore(folder / "media")


def files_in(file: Path) -> dict[str, Saved]:
    """The deck files that a backup carries, by their names within the home's folder of decks."""
    with backup.reading(file) as connection:
        return backup_files.listing(connection)


def deck_of(name: str) -> str:
    return name.partition("/")[0]


def is_small(library: Library) -> bool:
    return backup.size_of(library.db.path) <= _SMALL_BYTES


def back_up_before(
    library: Library, action: Literal["import", "sync", "restore"], progress: Progress | None = None
) -> Path:
    """Save what is committed so far. If that fails, the UserError should stop the action."""
    path = _add(library.home, library.today, f"before-{action}", progress)
    # The backup that is being restored must not be thinned away meanwhile.
    if action != "restore":
        _thin(library.home)
    return path


def back_up_before_upgrade(home: Path) -> Path:
    return _add(home, local_time().toordinal(), "before-upgrade", None)


def daily_is_due(library: Library) -> bool:
    today = date.fromordinal(library.today)
    return not any((b.day, b.reason) == (today, "daily") for b in all_backups(library.home))


def back_up_daily(library: Library, progress: Progress | None = None) -> None:
    _add(library.home, library.today, "daily", progress)
    _thin(library.home)


def back_up(library: Library, file: Path | None, progress: Progress | None = None) -> Path:
    """A backup that the learner asked for. It holds everything itself, and is never thinned."""
    if file is None:
        return _add(library.home, library.today, _MANUAL, progress)
    if file.is_dir():
        file /= f"initquiz-{date.fromordinal(library.today)}.sqlite"
    _refuse_to_destroy(library, file.resolve())
    _write(library.home, file.resolve(), _MANUAL, library.today, progress)
    return file


def worth_keeping(backups: Sequence[Backup]) -> list[Backup]:
    """Of automatic backups, the newest first, those that stay. The most wanted lead."""

    def newest_of_each(period: Callable[[date], Hashable], count: int) -> list[Backup]:
        newest: dict[Hashable, Backup] = {}
        for daily in (b for b in backups if b.reason == "daily"):
            newest.setdefault(period(daily.day), daily)
        return list(newest.values())[:count]

    series = [
        newest_of_each(lambda day: day, 7),
        [b for b in backups if b.reason == "before-restore"][:5],
        newest_of_each(lambda day: day.isocalendar()[:2], 5),
        newest_of_each(lambda day: (day.year, day.month), 12),
        [b for b in backups if b.reason == "before-import"][:3],
        [b for b in backups if b.reason == "before-sync"][:3],
        [b for b in backups if b.reason == "before-upgrade"][:1],
    ]
    ranked = sorted((rank, n, b) for n, each in enumerate(series) for rank, b in enumerate(each))
    kept: list[Backup] = []
    for rank, _, candidate in ranked:
        fits = sum(b.size for b in kept) + candidate.size <= BUDGET_BYTES
        if candidate not in kept and (rank == 0 or fits):
            kept.append(candidate)
    return kept


def _add(home: Path, day: int, reason: str, progress: Progress | None) -> Path:
    folder = home / FOLDER
    number = max((b.number for b in all_backups(home)), default=0) + 1
    path = folder / f"{number:05}-{date.fromordinal(day)}-{reason}.sqlite"
    try:
        folder.mkdir(exist_ok=True)
        _sweep(folder)
        _sweep(home)
        size = backup.size_of(home / DATABASE_NAME)
        if shutil.disk_usage(folder).free < size + min(size, _SPARE_BYTES):
            raise UserError(
                tr("The disk is too full for a backup in {path}. Free some space.", path=folder)
            )
        _write(home, path, reason, day, progress)
    except OSError as error:
        cause = f"{error.strerror} ({error.filename})" if error.filename else error.strerror
        raise UserError(
            tr("Cannot make a backup in {path}: {reason}.", path=folder, reason=cause)
        ) from None
    return path


def _is_worth_rereading(reason: str, day: int, content_id: str) -> bool:
    """Before a restore deletes the originals, all shared media. Each day, a sixteenth of them."""
    return reason == "before-restore" or (reason == "daily" and content_id[:1] == f"{day % 16:x}")


def _write(home: Path, target: Path, reason: str, day: int, progress: Progress | None) -> None:
    # An upgrade changes no deck, and should not keep the learner waiting for their media.
    files = {} if reason == "before-upgrade" else home_decks.all_files(home)
    shared = None if reason == _MANUAL else shared_media(home / FOLDER)
    rereads = partial(_is_worth_rereading, reason, day)
    pages = saved = 0

    def copying(done: int, total: int) -> None:
        nonlocal pages
        pages = total
        if progress:
            progress(done + saved, total + len(files))

    def advance() -> None:
        nonlocal saved
        saved += 1
        copying(pages, pages)

    def add_files(made: sqlite3.Connection) -> None:
        backup_files.add(made, files, shared, _last_saved(home) if shared else {}, advance, rereads)

    backup.copy(home / DATABASE_NAME, target, add_files, copying)


def _last_saved(home: Path) -> dict[str, Saved]:
    for newest in all_backups(home)[:1]:
        with suppress(UserError):
            return files_in(newest.path)
    return {}


def _thin(home: Path) -> None:
    automatic = [b for b in all_backups(home) if b.reason.startswith(("daily", "before-"))]
    freed: set[str] = set()
    for spare in set(automatic) - set(worth_keeping(automatic)):
        with suppress(OSError, UserError):
            freed |= _chunks_in(spare.path)
        with suppress(OSError):  # Its turn comes again.
            spare.path.unlink()
    with suppress(OSError, UserError):
        _remove_unused_media(home, freed)


def _remove_unused_media(home: Path, candidates: set[str]) -> None:
    folder = home / FOLDER
    if any(folder.glob(f".*{backup.PARTIAL}")):
        return  # A backup that is under way may count on them.
    for kept in folder.glob("*.sqlite"):
        if candidates:
            candidates = candidates - _chunks_in(kept)
    for digest in candidates:
        shared_media(folder).path_of(digest).unlink(missing_ok=True)


def _chunks_in(file: Path) -> set[str]:
    return {digest for saved in files_in(file).values() for digest in saved.content.split()}


def _sweep(folder: Path) -> None:
    """Remove what was left by backups and restores that were cut short."""
    for draft in folder.glob(f".*{backup.PARTIAL}*"):
        with suppress(OSError):
            if abs(time.time() - draft.stat().st_mtime) > _ABANDONED_SECONDS:
                draft.unlink()


def _refuse_to_destroy(library: Library, file: Path) -> None:
    """Only an empty file, or an earlier backup of this same history, may be written over."""
    if file.parent == library.home and file.name.startswith(DATABASE_NAME):
        raise UserError(tr("{path} belongs to the database. Choose another name.", path=file))
    if not file.exists() or (file.is_file() and file.stat().st_size == 0):
        return
    if file.is_file() and file.name != DATABASE_NAME and not backup.may_be_in_use(file):
        with suppress(UserError):
            backup.check(file)
            own_decks = set(map(deck_of, home_decks.all_files(library.home)))
            has_other_decks = not own_decks.issuperset(map(deck_of, files_in(file)))
            if not has_other_decks and backup.answers_only_in(file, library.db.path) == 0:
                return
    raise UserError(
        tr(
            "{path} exists, and is not an earlier backup of these decks and this history. "
            "Choose another name.",
            path=file,
        )
    )
