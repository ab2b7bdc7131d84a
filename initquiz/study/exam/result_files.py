"""The small JSON file in which a student hands in a result."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from initquiz.cards.question import ResponseType
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.prose.spans import printable
from initquiz.study.exam.request import person_key
from initquiz.study.exam.scoring import Score, total
from initquiz.study.output_files import is_taken, require_writable, write_whole

FORMAT = "initquiz exam result"
VERSION = 2
MAX_MEGABYTES = 5

Amount = Annotated[float, msgspec.Meta(ge=0, le=1e12)]
Credit = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Offered(msgspec.Struct):
    """An option, or an item to match or to put in order."""

    text: str  # As this student saw it.
    written: str  # As the deck's source has it, and so the same for all students.
    right: bool


class Response(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What a student made of one field. Its text is plain, as they saw it."""

    question: str
    points: Amount
    credit: Credit
    response: str
    trap: str
    mistake: str  # The trap's title.
    type: ResponseType | None = None
    options: list[Offered] = []  # In the order of the note.
    rows: list[str] = []  # Those to match, as they are written.
    chosen: list[int | None] = []  # Indexes of `options`: the picks, or one for each row or place.


class AnsweredPart(Response, kw_only=True):
    label: str
    follows: bool  # Whether it is right only by the student's own earlier answers.


class Answered(Response, kw_only=True):
    """One question. If it has parts, `trap` is the first of theirs."""

    id: str
    version: str  # Changes with any edit of its note.
    topic: str
    deck: str = ""
    seed: int | None = None  # None in a file of version 1, which cannot be regraded.
    values: dict[str, Any] = {}  # Those that were drawn.
    parts: list[AnsweredPart] = []

    @property
    def labelled(self) -> Sequence[tuple[str, Response]]:
        """Each of its fields, with the label of a part."""
        return [(part.label, part) for part in self.parts] or [("", self)]

    @property
    def earned(self) -> float:
        return self.credit * self.points


class ResultFile(msgspec.Struct, kw_only=True):
    """One student's result."""

    student: str = ""  # Their id.
    name: str
    exam: str = ""  # Its title.
    deck: str
    title: str
    deck_version: str
    seed: int
    tag: str
    topics: str = ""  # Those that were chosen, if not all.
    cards: str = ""  # The same.
    lang: str
    finished: str  # In UTC, as ISO 8601.
    minutes: Amount  # Allowed.
    seconds: Amount  # Taken.
    questions: Annotated[list[Answered], msgspec.Meta(min_length=1)]

    @property
    def score(self) -> Score:
        return total([Score(question.earned, question.points) for question in self.questions])

    @property
    def person(self) -> str:
        return person_key(self.student, self.name)

    @property
    def who(self) -> str:
        return " ".join(filter(None, [self.student, self.name]))


def require_room(path: Path) -> None:
    """Refuse a place that cannot be written, or that is taken. No sitting replaces another's."""
    if is_taken(path):
        message = tr(
            "{path} exists, and an exam replaces no file. Name another with --save.", path=path
        )
        raise UserError(message)
    require_writable(path)


def write(path: Path, sheet: ResultFile) -> None:
    try:
        require_room(path)
        write_whole(path, as_json(sheet))
    except UserError as error:
        remedy = tr("Your answers are kept: run the same command with another --save.")
        raise UserError(f"{error}\n{remedy}") from None


def as_json(sheet: ResultFile) -> bytes:
    content = {"format": FORMAT, "version": VERSION, **sheet.score._asdict()}
    text = json.dumps(content | msgspec.to_builtins(sheet), ensure_ascii=False, indent=1)
    return f"{text}\n".encode(errors="replace")


def read(path: Path) -> ResultFile:
    """Raises UserError with the reason alone, for a list that already names the file."""
    try:
        if not path.is_file():
            raise UserError(tr("There is no such file."))
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise UserError(tr("Over {limit} MB, so it is no exam result.", limit=MAX_MEGABYTES))
        return _sheet(json.loads(path.read_bytes(), object_hook=_without_controls))
    except OSError as error:
        raise UserError(tr("It cannot be read: {reason}.", reason=error.strerror)) from None
    except json.JSONDecodeError as error:
        cause = tr("It stops being JSON at line {line}.", line=error.lineno)
    except KeyError as error:
        cause = tr("It has no {key}.", key=error)
    except msgspec.ValidationError as error:
        cause = f"{error}."
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        cause = tr("It holds a value that initquiz does not write.")
    raise UserError(f"{tr('Damaged, or no exam result.')} {cause}")


def _without_controls(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: printable(v) if isinstance(v, str) else v for key, v in fields.items()}


def _sheet(content: Any) -> ResultFile:
    if content["format"] != FORMAT:
        raise ValueError
    if content["version"] > VERSION:
        raise UserError(tr("From a newer initquiz. Upgrade to read it."))
    sheet = msgspec.convert(content, ResultFile)
    adds_up = math.isclose(sheet.score.earned, content["earned"], abs_tol=1e-6)
    if not (sheet.who.strip() and adds_up and all(map(_is_sound, sheet.questions))):
        raise ValueError
    return sheet


def _is_sound(question: Answered) -> bool:
    fields = [field for _, field in question.labelled]
    earned = sum(field.credit * field.points for field in fields)
    return math.isclose(earned, question.earned, abs_tol=1e-6) and all(
        index is None or 0 <= index < len(field.options)
        for field in fields
        for index in field.chosen
    )
