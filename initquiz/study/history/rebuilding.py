"""Computing every cache afresh, and making a sound database out of a damaged one."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from initquiz.errors import UserError
from initquiz.language import tr, tr_count
from initquiz.store import backup, decks, log, refilling, salvage, search, tallies
from initquiz.store.database import DamagedError, Database
from initquiz.study.decks import home_decks, indexing, shelf
from initquiz.study.history import backups, log_sync, recovery
from initquiz.study.library import DATABASE_NAME, Library
from initquiz.study.progress_bar import Progress


class Repair(NamedTuple):
    """What became of a damaged database."""

    kept: Path | None  # Where the damaged file is now, if there was one.
    is_whole: bool  # Whether all of its log could be read.
    backup: Path | None  # From which the rest was taken.


class Rebuilt(NamedTuple):
    answers: int
    repair: Repair | None


def rebuild(home: Path, progress: Progress | None = None) -> Rebuilt:
    try:
        with recovery.open_library(home) as library:
            library.db.check(thoroughly=True)
            with library.db.read() as tx:
                refilling.require_sound_values(tx)
            return Rebuilt(_recompute(library, progress), None)
    except DamagedError:
        mended = repair(home, None)
    with Library(home) as library:
        return Rebuilt(_recompute(library, progress), mended)


def _recompute(library: Library, progress: Progress | None) -> int:
    """Returns how many answers the log has."""
    with library.db.write() as tx:
        decks.forget_stamps(tx)
        for row in decks.all_decks(tx):
            if (path := indexing.path_of(library, row.location)).exists():
                indexing.reindex(library, tx, path)
        search.forget(tx)
        log.rebuild(tx, progress)
        return sum(day.attempts for day in tallies.day_tallies(tx))


def repair(home: Path, chosen_backup: Path | None) -> Repair:
    """Keep all that can be read, and take the rest from this backup or the newest good one."""
    database = home / DATABASE_NAME
    set_aside = [path for path in _places_aside(home) if path.exists()]
    # A repair may have been killed when it had just set the file aside.
    damaged = set_aside[-1] if set_aside and not database.exists() else database
    with ExitStack() as stack:
        copy, draft = (stack.enter_context(backup.draft_of(database)) for _ in range(2))
        remains = salvage.copy_of(damaged, copy, refilling.TABLES)
        with closing(Database(draft)) as sound, sound.write() as tx:
            log.append(tx, salvage.events_in(copy))
            is_whole = damaged == database and remains.events == log.count(tx)
            lacking = refilling.refill(tx, remains)
            used = chosen_backup
            if not used and (lacking or not is_whole):
                used = recovery.newest_good_backup(home)
            if used:
                with upgraded_copy(used, database) as earlier:
                    refilling.refill_from(tx, earlier, lacking, events=not is_whole)
            log_sync.start_over(tx)
        aside = _places_aside(home)[-1]
        backup.supplant(database, draft, aside)
    if "decks" in lacking:
        _list_home_decks(
            home, but=set(map(backups.deck_of, backups.files_in(used) if used else ()))
        )
    return Repair(aside if aside.exists() else None, is_whole, None if is_whole else used)


def account_of(mended: Repair) -> list[str]:
    if mended.is_whole:
        lines = [tr("The database was damaged. Every answer could be read, and is kept.")]
    elif mended.backup:
        lines = [
            tr(
                "The database was damaged. Your history now holds all that could be read of it, "
                "and all that is in {path}.",
                path=mended.backup,
            )
        ]
    else:
        lines = [
            tr(
                "The database was damaged, and there is no good backup beside it. Your history "
                "now holds all that could be read of it. "
                "If you use sync, that brings back the rest."
            )
        ]
    if mended.kept:
        lines.append(tr("The damaged database is kept as {path}.", path=mended.kept))
    return lines


def summary_of(rebuilt: Rebuilt) -> list[str]:
    done = tr_count(
        rebuilt.answers,
        "Rebuilt the schedule, the statistics and the index from your decks and {count} answer.",
        "Rebuilt the schedule, the statistics and the index from your decks and {count} answers.",
    )
    return [*(account_of(rebuilt.repair) if rebuilt.repair else ()), done]


@contextmanager
def upgraded_copy(file: Path, beside: Path) -> Iterator[Database]:
    """A backup as a database of today's format. The backup itself never changes."""
    with backup.draft_of(beside) as draft:
        backup.copy_database_of(file, draft)
        with closing(Database(draft, before_upgrade=lambda: None)) as copy:
            yield copy


def _places_aside(home: Path) -> list[Path]:
    """Those that are taken, and then the first free one."""
    places = []
    for number in count(1):
        places.append(home / f"damaged-{number}.sqlite")
        if not any(home.glob(f"{places[-1].name}*")):
            break
    return places


def _list_home_decks(home: Path, but: Collection[str]) -> None:
    """Those that no list is left of."""
    with Library(home) as library:
        for path in sorted(home_decks.folder_of(home).glob("[!.]*")):
            with suppress(UserError):
                if path.name not in but:
                    shelf.add_deck(library, path)
