"""A class's folder: its links, its students, and a library for each of them."""

import secrets
import shutil
from contextlib import ExitStack
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Self

from filelock import FileLock, Timeout

from initquiz.deck.identity import visible_text
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.prose.spans import printable
from initquiz.schedule.events import new_id
from initquiz.store import local
from initquiz.study.decks.shelf import Shelved, open_path
from initquiz.study.exam.request import LONGEST_NAME, person_key
from initquiz.study.history.recovery import open_library
from initquiz.study.library import Clock, Library, local_time

MAX_STUDENTS = 500

_SECRET_BYTES = 18


@dataclass(frozen=True)
class Student:
    key: str  # Names their files. No one else ever gets it, though they may get the id.
    id: str
    name: str
    secret: str


@dataclass(frozen=True)
class _Class:
    joining_secret: str
    instructors_secret: str
    is_joining_open: bool = True
    students: tuple[Student, ...] = ()


_CLASS = local.Value("class", _Class)


def new_secret() -> str:
    return secrets.token_urlsafe(_SECRET_BYTES)


class Classroom:
    """Any thread may call it. Each change is on the disk before it is seen."""

    def __init__(self, folder: Path, deck_path: Path, clock: Clock = local_time) -> None:
        self.folder, self.deck_path, self.clock = folder, deck_path, clock
        self._lock = RLock()
        self._libraries: dict[str, Library] = {}
        with ExitStack() as opened:
            _make_private(folder)
            opened.enter_context(_only_server_of(folder))
            self.library = opened.enter_context(self._opened(folder / "instructor"))
            with self.library.db.read() as tx:
                kept = _CLASS.get(tx)
            if kept is None and any((folder / "students").iterdir()):
                message = tr("{path} has lost its list of students. Restore a copy.", path=folder)
                raise UserError(message)
            self._keep(kept or _Class(new_secret(), new_secret()))
            self._opened_parts = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for library in self._libraries.values():
            library.db.close()
        self._opened_parts.close()

    @property
    def joining_secret(self) -> str:
        return self._class.joining_secret

    @property
    def instructors_secret(self) -> str:
        return self._class.instructors_secret

    @property
    def is_joining_open(self) -> bool:
        return self._class.is_joining_open

    @property
    def students(self) -> list[Student]:
        return list(self._by_key.values())

    def deck(self) -> Shelved:
        """As its files are now, in the instructor's index."""
        return open_path(self.library, self.deck_path)

    def student(self, key: str) -> Student:
        if found := self._by_key.get(key):
            return found
        raise UserError(tr("This student is no longer in the class."))

    def student_with(self, secret: str) -> Student | None:
        return self._by_digest.get(_digest(secret))

    def has_studied(self, student: Student) -> bool:
        return (self.folder / "students" / student.key).exists()

    def library_of(self, student: Student) -> Library:
        if student.key not in self._libraries:
            with self._lock:
                if self.student(student.key).key not in self._libraries:
                    home = self.folder / "students" / student.key
                    self._libraries[student.key] = self._opened(home)
        return self._libraries[student.key]

    def join(self, student_id: str, name: str) -> Student:
        student_id, name = (visible_text(printable(text)) for text in (student_id, name))
        if not all(0 < len(text) <= LONGEST_NAME for text in (student_id, name)):
            limit = LONGEST_NAME
            raise UserError(tr("Give an id and a name, of up to {limit} characters.", limit=limit))
        with self._lock:
            students = self._class.students
            if not self.is_joining_open:
                raise UserError(tr("Joining is closed. Ask your instructor."))
            if person_key(student_id, "") in {person_key(each.id, "") for each in students}:
                raise UserError(
                    tr("This id has joined. Use its personal link, or ask your instructor for one.")
                )
            if len(students) >= MAX_STUDENTS:
                raise UserError(tr("The class is full, with {limit} students.", limit=MAX_STUDENTS))
            student = Student(new_id(), student_id, name, new_secret())
            self._keep(replace(self._class, students=(*students, student)))
        return student

    def set_joining(self, *, is_open: bool) -> None:
        with self._lock:
            self._keep(replace(self._class, is_joining_open=is_open))

    def give_new_link(self, student: Student) -> None:
        """The old one stops working, on every device."""
        with self._lock:
            renewed = replace(self.student(student.key), secret=new_secret())
            self._keep(replace(self._class, students=(*self._others(student), renewed)))

    def remove(self, student: Student) -> Path:
        """Returns the folder to which their history and their results have moved."""
        archive = self.folder / "removed" / student.key
        with self._lock:
            self._keep(replace(self._class, students=self._others(student)))
            if library := self._libraries.pop(student.key, None):
                library.db.close()
            if self.has_studied(student):
                shutil.move(self.folder / "students" / student.key, archive)
            archive.mkdir(exist_ok=True)
            for result in self.folder.glob(f"results/*/{student.key}.json"):
                shutil.move(result, archive / f"exam-{result.parent.name}.json")
        return archive

    def _others(self, student: Student) -> tuple[Student, ...]:
        return tuple(each for each in self._class.students if each.key != student.key)

    def _opened(self, home: Path) -> Library:
        library = open_library(home)
        library.clock = self.clock
        return library

    def _keep(self, changed: _Class) -> None:
        with self.library.db.write() as tx:
            _CLASS.put(tx, changed)
        self._class = changed
        students = sorted(changed.students, key=lambda each: (len(each.id), each.id.casefold()))
        self._by_key = {student.key: student for student in students}
        self._by_digest = {_digest(student.secret): student for student in students}


def _digest(secret: str) -> bytes:
    """The time that it takes to look this up tells nothing of the secret."""
    return sha256(secret.encode(errors="replace")).digest()


def _make_private(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(tr("{path} is a file. Name a folder.", path=folder))
    for part in ("instructor", "students", "results", "removed"):
        (folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)


def _only_server_of(folder: Path) -> FileLock:
    lock = FileLock(folder / "instructor" / "server.lock", blocking=False, thread_local=False)
    try:
        with lock:
            return lock
    except Timeout:
        raise UserError(tr("Another initquiz is serving {path}.", path=folder)) from None
