"""Changes a deck's files together with the database, or not at all.

A journal names the change before any file is touched, and the transaction records that it went
through. Whoever finds a journal with no such record puts the old files back.
"""

import json
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from initquiz.schedule.events import new_id
from initquiz.store import local
from initquiz.store.contents import side_by_side
from initquiz.store.database import Transaction
from initquiz.store.disk import flush, replacing
from initquiz.study.library import Library

_JOURNALS = "importing"
_COMMITTED = local.Value("journal", bool)


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()


def digest_of_file(path: Path) -> str:
    """Empty if there is no such file."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file_digest(file, sha256).hexdigest()


class FileChange:
    """Use it while the database is locked, and call `clean_up` afterwards, however that ended."""

    def __init__(self, library: Library, folder: Path) -> None:
        token = f"import-{time.time_ns()}-{new_id()}"
        self.folder = folder
        self._journal = library.home / _JOURNALS / token
        self._work = folder / f".{token}"
        self._made = [str(path) for path in (folder, *folder.parents) if not path.exists()]
        self._digests: dict[str, str] = {}
        self._in_place: list[str] = []

    def commit_with(self, tx: Transaction) -> None:
        """The files stay only if `tx` commits."""
        _COMMITTED.put(tx, True, self._journal.name)

    def write(self, name: str, data: bytes) -> None:
        digest = digest_of(data)
        if digest != digest_of_file(self.folder / name):
            self._staged(name).write_bytes(data)
            self._digests[name] = digest

    def rewrite(self, name: str, data: bytes) -> None:
        """As `write`, but the file keeps its owner and its hard links."""
        self.write(name, data)
        if name in self._digests and (self.folder / name).exists():
            old, new = (self.folder / name).stat(), self._staged(name).stat()
            if old.st_nlink > 1 or (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
                self._in_place.append(name)

    def copy(self, name: str, chunks: Iterable[bytes]) -> str:
        """Returns the digest of what was copied."""
        staged = self._staged(name)
        with staged.open("wb") as file:
            file.writelines(chunks)
        digest = digest_of_file(staged)
        if digest != digest_of_file(self.folder / name):
            self._digests[name] = digest
        return digest

    def delete(self, name: str) -> None:
        self._digests[name] = ""

    def leave(self, name: str) -> None:
        """Take back what was asked for this file."""
        self._digests.pop(name, None)

    def apply(self) -> None:
        self.prepare()
        self.swap()

    def prepare(self) -> None:
        """The slow part of `apply`, which touches no file of the deck."""
        staged = [self._staged(name) for name, digest in self._digests.items() if digest]
        list(side_by_side(flush, staged))
        self._write_journal()

    def swap(self) -> None:
        for name, digest in self._digests.items():
            file, old = self.folder / name, self._work / "old" / name
            if name in self._in_place:
                _keep_a_copy(file, old)
                _overwrite(file, self._staged(name))
            elif digest:
                if file.exists():
                    with suppress(OSError):  # Some file systems have no permissions.
                        shutil.copymode(file, self._staged(name))
                    _keep(file, old)
                _move(self._staged(name), file)
            elif file.exists():
                _move(file, old)

    def _staged(self, name: str) -> Path:
        if not self._work.exists():
            self._write_journal()  # So that what is staged is cleared up too.
        path = self._work / "new" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _write_journal(self) -> None:
        entry = {"folder": str(self.folder), "made": self._made, "digests": self._digests}
        entry["in_place"] = self._in_place
        self._journal.parent.mkdir(exist_ok=True)
        with replacing(self._journal, self._journal.with_suffix(".new")) as draft:
            draft.write_text(json.dumps(entry), encoding="utf-8")


def clean_up(library: Library) -> None:
    """Clear up after changes that have ended, and undo the files of any that did not commit."""
    journals = library.home / _JOURNALS
    if not journals.exists():
        return
    # A change that is still running holds this lock.
    with library.db.write() as tx:
        # The latest first, since two changes of one transaction may touch the same file.
        for journal in sorted(journals.glob("import-*"), reverse=True):
            if not journal.suffix:
                _close(journal, committed=bool(_COMMITTED.get(tx, journal.name)))
            journal.unlink()
            _COMMITTED.put(tx, None, journal.name)
        _remove_if_empty(journals)


def _close(journal: Path, *, committed: bool) -> None:
    entry = json.loads(journal.read_bytes())
    folder = Path(entry["folder"])
    work = folder / f".{journal.name}"
    if not committed:
        for name, digest in entry["digests"].items():
            if name in entry.get("in_place", ()):
                _write_back(folder / name, work / "old" / name, work / "new" / name)
            else:
                _put_back(folder / name, work / "old" / name, digest)
    shutil.rmtree(work, ignore_errors=True)
    if not committed:
        subfolders = {(folder / name).parent for name in entry["digests"]} - {folder}
        for path in [*subfolders, *map(Path, entry["made"])]:
            _remove_if_empty(path)


def _put_back(path: Path, old: Path, digest: str) -> None:
    # A file that someone has edited since then is theirs.
    if digest_of_file(path) in (digest, ""):
        path.unlink(missing_ok=True)
        if old.exists():
            _move(old, path)


def _write_back(path: Path, old: Path, new: Path) -> None:
    # A write that was cut short has left the start of the new content.
    if old.exists() and path.exists() and new.read_bytes().startswith(path.read_bytes()):
        _overwrite(path, old)


def _keep(file: Path, old: Path) -> None:
    """The file stays where it is, so that no other program finds it missing."""
    old.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(file, old, follow_symlinks=False)
    except (OSError, NotImplementedError):
        _move(file, old)  # Some file systems have no links.


def _keep_a_copy(file: Path, old: Path) -> None:
    old.parent.mkdir(parents=True, exist_ok=True)
    with replacing(old, old.with_name(f".{new_id()}")) as draft:
        shutil.copyfile(file, draft)


def _overwrite(file: Path, source: Path) -> None:
    shutil.copyfile(source, file)
    flush(file)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
