"""A student's history, to take home."""

from pathlib import Path
from tempfile import TemporaryDirectory

from initquiz.store import log
from initquiz.study.history import backups
from initquiz.study.library import Library


def backup_of(library: Library) -> bytes:
    """Of the log alone. A usual backup has the index too, with every key, and any exam's seeds."""
    with TemporaryDirectory() as folder, Library(Path(folder, "home")) as bare:
        with library.db.read() as own, bare.db.write() as tx:
            log.append(
                tx, (e for subject in log.all_subjects(own) for e in log.all_about(own, subject))
            )
        return backups.back_up(bare, Path(folder, "backup.sqlite"), None).read_bytes()
