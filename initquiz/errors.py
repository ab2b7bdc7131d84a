"""What can be wrong with a user's data: raised when work must stop, collected when it need not."""

import difflib
from collections.abc import Iterable
from typing import Literal, NamedTuple

from initquiz.language import tr


class UserError(Exception):
    """Its message gives the cause, the place and the remedy, and is shown with no traceback."""


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Problem(NamedTuple):
    """An author's mistake, as a value, so that one run reports them all."""

    place: Place
    message: str
    remedy: str = ""
    severity: Literal["error", "warning"] = "error"

    @property
    def text(self) -> str:
        return f"{self.message} {self.remedy}".strip()

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


class ProblemError(UserError):
    """A problem that makes one note unusable."""

    def __init__(self, place: Place, message: str, remedy: str = "") -> None:
        self.problem = Problem(place, message, remedy)
        super().__init__(str(self.problem))


def did_you_mean(name: str, known: Iterable[str], *, otherwise: str = "") -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return tr("Did you mean '{name}'?", name=close[0]) if close else otherwise


def one_of(names: Iterable[str]) -> str:
    """A remedy that lists the choices, if there are any."""
    listed = ", ".join(names)
    return tr("Use one of: {names}.", names=listed) if listed else ""
