"""The small JSON file in which a student hands in a result."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from initquiz.deck.identity import digest, visible_text
from initquiz.errors import UserError
from initquiz.language import current_language, tr
from initquiz.prose.spans import Span, as_text, fit, printable
from initquiz.prose.terminal import plain
from initquiz.study.exam.scoring import ExamResult, Score, ScoredItem, total
from initquiz.study.output_files import is_taken, require_writable, write_whole

FORMAT = "initquiz exam result"
VERSION = 1
MAX_MEGABYTES = 5

_LONGEST_PROMPT = 200
_LARGEST_NUMBER = 1e12


class Answered(NamedTuple):
    """One question. Its text is plain, as this student saw it."""

    id: str
    version: str  # Changes with any edit of its note.
    topic: str
    question: str
    points: float
    credit: float  # From 0 to 1.
    response: str
    trap: str
    mistake: str  # The trap's title.


class ResultFile(NamedTuple):
    """One student's result."""

    name: str
    deck: str
    title: str
    deck_version: str
    seed: int
    tag: str
    lang: str
    finished: str  # In UTC, as ISO 8601.
    minutes: float  # Allowed.
    seconds: float  # Taken.
    questions: Sequence[Answered]

    @property
    def score(self) -> Score:
        return total([Score(q.credit * q.points, q.points) for q in self.questions])


Record = TypeVar("Record", Answered, ResultFile)


def require_room(path: Path) -> None:
    """Refuse a place that cannot be written, or that is taken. No sitting replaces another's."""
    if is_taken(path):
        message = tr(
            "{path} exists, and an exam replaces no file. Name another with --save.", path=path
        )
        raise UserError(message)
    require_writable(path)


def write(path: Path, result: ExamResult, now: datetime) -> None:
    try:
        require_room(path)
        write_whole(path, _as_json(result, now).encode(errors="replace"))
    except UserError as error:
        remedy = tr("Your answers are kept: run the same command with another --save.")
        raise UserError(f"{error}\n{remedy}") from None


def read(path: Path) -> ResultFile:
    """Raises UserError with the reason alone, for a list that already names the file."""
    try:
        if not path.is_file():
            raise UserError(tr("There is no such file."))
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise UserError(tr("Over {limit} MB, so it is no exam result.", limit=MAX_MEGABYTES))
        return _sheet(json.loads(path.read_bytes()))
    except OSError as error:
        raise UserError(tr("It cannot be read: {reason}.", reason=error.strerror)) from None
    except json.JSONDecodeError as error:
        cause = tr("It stops being JSON at line {line}.", line=error.lineno)
    except KeyError as error:
        cause = tr("It has no {key}.", key=error)
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        cause = tr("It holds a value that initquiz does not write.")
    raise UserError(f"{tr('Damaged, or no exam result.')} {cause}")


def _as_json(result: ExamResult, now: datetime) -> str:
    paper = result.paper
    titles = dict.fromkeys(scored.question.card.deck.title for scored in result.items)
    sheet = ResultFile(
        paper.request.name or "",
        ", ".join(paper.deck_ids),
        ", ".join(titles),
        paper.deck_version,
        paper.seed,
        paper.request.tag or "",
        current_language(),
        now.astimezone(UTC).isoformat(timespec="seconds"),
        paper.minutes,
        round(result.seconds, 1),
        [_answered(scored) for scored in result.items],
    )
    content = {"format": FORMAT, "version": VERSION, **result.score._asdict(), **sheet._asdict()}
    content["questions"] = [answered._asdict() for answered in sheet.questions]
    return json.dumps(content, ensure_ascii=False, indent=1) + "\n"


def _answered(scored: ScoredItem) -> Answered:
    question, trap = scored.question, scored.verdict.trap
    return Answered(
        question.card.id,
        digest(scored.item.slot.source, scored.item.slot.tolerance),
        plain(scored.topic),
        as_text(fit([Span(visible_text(plain(question.prompt)))], _LONGEST_PROMPT)).rstrip(),
        scored.score.points,
        scored.verdict.credit,
        scored.response,
        trap,
        plain(question.traps[trap].title) if trap else "",
    )


def _sheet(content: Any) -> ResultFile:
    if content["format"] != FORMAT:
        raise ValueError
    if content["version"] > VERSION:
        raise UserError(tr("From a newer initquiz. Upgrade to read it."))
    questions = [_record(Answered, each) for each in content["questions"]]
    sheet = _record(ResultFile, {**content, "questions": questions})
    adds_up = math.isclose(sheet.score.earned, content["earned"], abs_tol=1e-6)
    if not (sheet.name and questions and adds_up and all(q.credit <= 1 for q in questions)):
        raise ValueError
    return sheet


def _record(kind: type[Record], fields: Mapping[str, Any]) -> Record:
    return kind._make(_checked(fields[name], type_) for name, type_ in kind.__annotations__.items())


def _checked(value: Any, expected: object) -> Any:
    if expected is str:
        return visible_text(printable(str.strip(value)))
    if expected is float and not 0 <= value <= _LARGEST_NUMBER:
        raise ValueError
    if expected is int and not isinstance(value, int):
        raise TypeError
    return value
