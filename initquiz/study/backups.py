"""Making backups, and thinning the automatic ones."""

import re
import shutil
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store import backup
from initquiz.store.backup import Progress
from initquiz.study.library import DATABASE_NAME, Library

FOLDER = "backups"
BUDGET_BYTES = 2_000_000_000

# Copied and checked in about a tenth of a second.
_SMALL_BYTES = 16_000_000
# A backup leaves room for the answers that it is meant to protect: its own size, or this.
_SPARE_BYTES = 20_000_000
_ABANDONED_SECONDS = 600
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


def is_small(library: Library) -> bool:
    return backup.size_of(library.db.path) <= _SMALL_BYTES


def back_up_before(
    library: Library, action: Literal["import", "sync", "restore"], progress: Progress | None = None
) -> Path:
    """Save what is committed so far. If that fails, the UserError should stop the action."""
    path = _add(library, f"before-{action}", progress)
    # The backup that is being restored must not be thinned away meanwhile.
    if action != "restore":
        _thin(library.home)
    return path


def daily_is_due(library: Library) -> bool:
    today = date.fromordinal(library.today)
    return not any((b.day, b.reason) == (today, "daily") for b in all_backups(library.home))


def back_up_daily(library: Library, progress: Progress | None = None) -> None:
    _add(library, "daily", progress)
    _thin(library.home)


def back_up(library: Library, file: Path | None, progress: Progress | None = None) -> Path:
    """A backup that the learner asked for. It is never thinned."""
    if file is None:
        return _add(library, "manual", progress)
    if file.is_dir():
        file /= f"initquiz-{date.fromordinal(library.today)}.sqlite"
    _refuse_to_destroy(library, file.resolve())
    backup.copy(library.db.path, file.resolve(), progress)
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
    ]
    ranked = sorted((rank, n, b) for n, each in enumerate(series) for rank, b in enumerate(each))
    kept: list[Backup] = []
    for rank, _, candidate in ranked:
        fits = sum(b.size for b in kept) + candidate.size <= BUDGET_BYTES
        if candidate not in kept and (rank == 0 or fits):
            kept.append(candidate)
    return kept


def _add(library: Library, reason: str, progress: Progress | None) -> Path:
    folder = library.home / FOLDER
    number = max((b.number for b in all_backups(library.home)), default=0) + 1
    path = folder / f"{number:05}-{date.fromordinal(library.today)}-{reason}.sqlite"
    try:
        folder.mkdir(exist_ok=True)
        _sweep(folder)
        size = backup.size_of(library.db.path)
        if shutil.disk_usage(folder).free < size + min(size, _SPARE_BYTES):
            raise UserError(
                tr("The disk is too full for a backup in {path}. Free some space.", path=folder)
            )
        backup.copy(library.db.path, path, progress)
    except OSError as error:
        raise UserError(
            tr("Cannot make a backup in {path}: {reason}.", path=folder, reason=error.strerror)
        ) from None
    return path


def _thin(home: Path) -> None:
    automatic = [b for b in all_backups(home) if b.reason.startswith(("daily", "before-"))]
    for spare in set(automatic) - set(worth_keeping(automatic)):
        with suppress(OSError):  # Its turn comes again.
            spare.path.unlink()


def _sweep(folder: Path) -> None:
    """Remove what was left by backups that were cut short."""
    for partial in folder.glob(f".*{backup.PARTIAL}*"):
        with suppress(OSError):
            if abs(time.time() - partial.stat().st_mtime) > _ABANDONED_SECONDS:
                partial.unlink()


def _refuse_to_destroy(library: Library, file: Path) -> None:
    """Only an empty file, or an earlier backup of this same history, may be written over."""
    if file.parent == library.home and file.name.startswith(DATABASE_NAME):
        raise UserError(tr("{path} belongs to the database. Choose another name.", path=file))
    if not file.exists() or (file.is_file() and file.stat().st_size == 0):
        return
    if file.is_file() and file.name != DATABASE_NAME and not backup.may_be_in_use(file):
        with suppress(UserError):
            backup.check(file)
            if backup.answers_only_in(file, library.db.path) == 0:
                return
    raise UserError(
        tr(
            "{path} exists, and is not an earlier backup of this history. Choose another name.",
            path=file,
        )
    )
