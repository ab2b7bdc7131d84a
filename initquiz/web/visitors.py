"""Who may be at the other end, and what the server remembers of them between requests."""

import hmac
import os
import re
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import anyio
from starlette.responses import Response

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.classroom.classroom import Student
from initquiz.study.decks.shelf import Shelved, listed_decks, open_path, trouble_with
from initquiz.study.exam.scoring import ExamResult
from initquiz.study.exam.sitting import Sitting
from initquiz.study.library import Library
from initquiz.web.allowance import Allowance
from initquiz.web.studying import Studying

Role = Literal["owner", "student", "instructor", "joiner"]

_PAGES_REMEMBERED = 8
_REPLIES_REMEMBERED = 30
_TOKEN_BYTES = 15


def is_token(text: str) -> bool:
    """It may be one that is forgotten, as all are when the server starts again."""
    return re.fullmatch("[0-9a-f]{2}" * _TOKEN_BYTES, text) is not None


class Visitor:
    """One person on all their devices, or all who hold the link for joining."""

    def __init__(self, role: Role, library: Callable[[], Library] | None = None) -> None:
        self.role = role
        self._library = library
        self.turn = anyio.Lock()  # Their requests are served one at a time.
        self.turn_to_compute = anyio.Lock()
        self.work: Allowance | None = None  # In seconds of the processor, if it is limited.
        self.notices: list[str] = []
        self.replies: deque[tuple[bytes, Response]] = deque(maxlen=_REPLIES_REMEMBERED)
        self._shown: deque[dict[str, object]] = deque(maxlen=_PAGES_REMEMBERED)
        self._salt = os.urandom(16)

    @property
    def has_library(self) -> bool:
        return self._library is not None

    @property
    def library(self) -> Library:
        assert self._library is not None
        return self._library()

    def token_for(self, *labels: object) -> str:
        """It tells nothing, where a file's name or a seed would give an answer away."""
        return hmac.digest(self._salt, ascii(labels).encode(), "sha256")[:_TOKEN_BYTES].hex()

    def was_shown(self, things: dict[str, object]) -> None:
        """What a page refers to, by token. Nothing else of a deck can be fetched."""
        if things:
            self._shown.append(things)

    def shown(self, token: str) -> object:
        return next((page[token] for page in reversed(self._shown) if token in page), None)


class Learner(Visitor):
    def __init__(
        self, library: Callable[[], Library], only: Path | None, student: Student | None = None
    ) -> None:
        super().__init__("student" if student else "owner", library)
        self.student = student
        self.studying: Studying | None = None
        self.mock_exam: Sitting | None = None
        self.mock_result: ExamResult | None = None  # Once that exam is submitted.
        self.seen_at = 0.0  # When its page last called, by the stopwatch.
        self._only = only

    @property
    def is_in_a_round(self) -> bool:
        return bool(self.studying and self.studying.session.view.card)

    def decks(self) -> list[Shelved]:
        return [open_path(self.library, self._only)] if self._only else listed_decks(self.library)

    def deck(self, number: int) -> Shelved:
        shelved = next((each for each in self.decks() if each.number == number), None)
        if shelved is None:
            raise UserError(tr("This deck is no longer in the library."))
        if shelved.missing:
            raise UserError(self.trouble_with(shelved))
        return shelved

    def trouble_with(self, shelved: Shelved) -> str:
        """A student can mend no note, and is not told where the deck is."""
        if self.student:
            return tr("The deck cannot be read.") if shelved.missing else ""
        return trouble_with(shelved)
