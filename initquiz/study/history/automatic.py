"""What happens around each session unasked: a sync at both ends, and the day's backup."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.schedule.days import iso_date
from initquiz.schedule.wrong_clocks import is_ahead
from initquiz.store import backup, log
from initquiz.store.database import DamagedError
from initquiz.study.history import backups, sync
from initquiz.study.library import Library
from initquiz.study.progress_bar import Progress

# By then the first card is on the screen, and being read.
BACKUP_DELAY_SECONDS = 2.0

_WAIT_AT_EXIT_SECONDS = 0.1
_CHECKED_AT_EXIT_BYTES = 64_000_000  # In about a tenth of a second.

Tell = Callable[[str], object]
ShowProgress = Callable[[str], AbstractContextManager[Progress | None]]


@contextmanager
def upkeep(
    library: Library, tell: Tell, progress: ShowProgress = lambda _: nullcontext()
) -> Iterator[None]:
    """Wrap a session in this, before its cards are chosen.

    Trouble goes to `tell`, before or after the session and never during it. Only a damaged
    database is an error.
    """
    tell = cache(tell)  # What was told at the start is not told again at the end.
    _sync(library, tell, progress)
    _check_clock(library, tell)
    daily = _DailyBackup(library)
    try:
        yield
    finally:
        daily.stop()
    _sync(library, tell, progress)
    with _telling(tell):
        daily.finish()


def keep_up(library: Library, tell: Tell) -> None:
    """The same again, now and then, for a session that lasts for days."""
    _sync(library, tell, lambda _: nullcontext())
    with _telling(tell):
        if _is_backup_due(library):
            backups.back_up_daily(library)


def _is_backup_due(library: Library) -> bool:
    with library.db.read() as tx:
        return log.last_number(tx) > 0 and backups.daily_is_due(library)


class _StoppedError(Exception):
    """The session ended before the backup did."""


class _DailyBackup:
    """Runs beside the session. A large one gives way when that ends, and is made in the next.

    A backup reads every page, and so finds damage. If none is due, the pages are read all the same.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self._database = library.db.path
        self._stopping = threading.Event()
        self._is_checked = False
        self._failure: UserError | OSError | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(None if backups.is_small(self._library) else _WAIT_AT_EXIT_SECONDS)

    def finish(self) -> None:
        if self._failure:
            raise self._failure
        if backups.is_small(self._library) and _is_backup_due(self._library):
            backups.back_up_daily(self._library)
        elif not self._is_checked and backup.size_of(self._database) <= _CHECKED_AT_EXIT_BYTES:
            backup.check_in_use(self._database, lambda: False)

    def _run(self) -> None:
        try:
            if self._stopping.wait(BACKUP_DELAY_SECONDS):
                return
            if _is_backup_due(self._library):
                backups.back_up_daily(self._library, self._give_way)
                self._is_checked = True
            else:
                self._is_checked = backup.check_in_use(self._database, self._stopping.is_set)
        except _StoppedError:
            pass
        except (UserError, OSError) as error:
            self._failure = error

    def _give_way(self, _done: int, _total: int) -> None:
        if self._stopping.is_set():
            raise _StoppedError


def _sync(library: Library, tell: Tell, progress: ShowProgress) -> None:
    with _telling(tell):
        if folder := sync.folder_of(library.home):
            with progress(tr("Syncing")) as report:
                notices = sync.sync(library, folder, report).notices
            for notice in notices:
                tell(notice)


def _check_clock(library: Library, tell: Tell) -> None:
    # Only the last event is looked at, or a clock that was once ahead would be told of for years.
    with library.db.read() as tx:
        last_day = log.last_day(tx)
    if is_ahead(last_day, library.today):
        tell(
            tr(
                "The clock says {today}, but you have answers from {later}. "
                "If it is wrong, set it right. As it is, their cards are due now.",
                today=iso_date(library.today),
                later=iso_date(last_day),
            )
        )


@contextmanager
def _telling(tell: Tell) -> Iterator[None]:
    try:
        yield
    except DamagedError:
        raise
    except UserError as error:
        tell(str(error))
    except OSError as error:
        tell(tr("Cannot use {path}: {reason}.", path=error.filename, reason=error.strerror))
