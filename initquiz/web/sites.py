"""The two things that can be served, and whom a secret lets in to each."""

import hmac
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from initquiz.deck.identity import digest
from initquiz.language import tr
from initquiz.study.classroom.classroom import Classroom, new_secret
from initquiz.study.classroom.exams import Exams
from initquiz.study.classroom.practice import ClassPractice
from initquiz.study.classroom.questions import questions_by_topic
from initquiz.study.classroom.sittings import Sittings
from initquiz.study.history.automatic import keep_up
from initquiz.study.library import Library
from initquiz.web.address import Address
from initquiz.web.allowance import Allowance
from initquiz.web.visitors import Learner, Visitor

_SECRET_FILE = "browser-secret"
# A student may use one second of the processor at once, and then a fifth of it.
_STUDENTS_WORK = 1, 0.2
_JOINS = 60, 1  # From one address: at once, and then each second.


class Site(ABC):
    seconds_between_upkeep: float

    def __init__(self, address: Address, home: Path, language: str | None) -> None:
        self.address = address
        self.base = address.base
        self.language = language  # It outranks the learner's, and the browser's.
        # A cookie goes to every port of a host, so each site needs a name of its own.
        self.name = f"initquiz-{digest(str(home.resolve()))[:8]}"

    def link(self, secret: str) -> str:
        return f"{self.base}/enter/{secret}"

    @abstractmethod
    def visitor_with(self, secret: str) -> Visitor | None: ...

    @abstractmethod
    def keep_up(self, tell: Callable[[str], None]) -> None:
        """What happens with time, and on no one's request."""

    @property
    def is_practice_open(self) -> bool:
        return True

    def worded_for(self, visitor: Visitor, message: str) -> str:
        return message

    def get_ready(self) -> None:  # noqa: B027
        """Runs once, soon after the server has started."""


class OwnSite(Site):
    """A learner's own library, or one deck of it."""

    seconds_between_upkeep = 600

    def __init__(
        self,
        library: Library,
        address: Address,
        only: Path | None = None,
        language: str | None = None,
    ) -> None:
        super().__init__(address, library.home, language)
        self._file = library.home / _SECRET_FILE  # Not in the database, which backups copy.
        self._owner = Learner(lambda: library, only)
        self.secret = self._file.read_text("ascii", "ignore").strip() if self._file.exists() else ""
        if not self.secret:
            self.renew_secret()

    def renew_secret(self) -> None:
        self._file.touch(mode=0o600)
        self._file.write_text(secret := new_secret(), "ascii")
        self.secret = secret

    def visitor_with(self, secret: str) -> Visitor | None:
        return self._owner if _are_equal(secret, self.secret) else None

    def keep_up(self, tell: Callable[[str], None]) -> None:
        keep_up(self._owner.library, tell)


class ClassSite(Site):
    seconds_between_upkeep = 2

    def __init__(self, classroom: Classroom, address: Address, language: str | None = None) -> None:
        super().__init__(address, classroom.folder, language)
        self.classroom = classroom
        self.exams = Exams(classroom)
        self.sittings = Sittings(self.exams)
        self.practice = ClassPractice(classroom)
        self.joins: defaultdict[str, Allowance] = defaultdict(lambda: Allowance(*_JOINS))
        self._instructor = Visitor("instructor", lambda: classroom.library)
        self._joiner = Visitor("joiner")
        self._students: dict[str, Learner] = {}

    @property
    def is_practice_open(self) -> bool:
        return not self.exams.is_any_open

    def worded_for(self, visitor: Visitor, message: str) -> str:
        """What names the server's files is for the instructor, who alone can mend it."""
        paths = self.classroom.folder, self.classroom.deck_path
        if visitor is self._instructor or not any(str(path) in message for path in paths):
            return message
        if message not in self._instructor.notices:
            self._instructor.notices.append(message)
        return tr("Something is wrong on the server. Tell your instructor.")

    def visitor_with(self, secret: str) -> Visitor | None:
        classroom = self.classroom
        if _are_equal(secret, classroom.instructors_secret):
            return self._instructor
        if _are_equal(secret, classroom.joining_secret):
            return self._joiner
        if (student := classroom.student_with(secret)) is None:
            return None
        if student.key not in self._students:
            learner = Learner(partial(classroom.library_of, student), classroom.deck_path, student)
            learner.work = Allowance(*_STUDENTS_WORK)
            self._students[student.key] = learner
        return self._students[student.key]

    def get_ready(self) -> None:
        """Posing the cards loads the libraries that they need, for which all would else wait."""
        questions_by_topic(self.classroom.library, self.classroom.deck())

    def keep_up(self, tell: Callable[[str], None]) -> None:
        for trouble in self.sittings.collect():
            tell(trouble)


def _are_equal(given: str, secret: str) -> bool:
    """In a time that does not tell how much of it was right."""
    return given.isascii() and hmac.compare_digest(given, secret)
