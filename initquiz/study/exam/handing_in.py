"""An exam's result as it is handed in: what was chosen, and never its shuffled place."""

from datetime import UTC, datetime
from typing import TypeVar

from msgspec.structs import asdict, replace

from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import Arrange, Pick
from initquiz.cards.verdict import Mark, Verdict
from initquiz.deck.identity import digest, visible_text
from initquiz.language import current_language
from initquiz.prose.spans import Span, as_text, fit
from initquiz.prose.terminal import plain
from initquiz.study.exam.result_files import Answered, AnsweredPart, Offered, Response, ResultFile
from initquiz.study.exam.scoring import ExamResult, ScoredItem

_LONGEST_PROMPT = 200

AnyResponse = TypeVar("AnyResponse", bound=Response)


def sheet_of(result: ExamResult, now: datetime) -> ResultFile:
    paper, request = result.paper, result.paper.request
    items = sorted(result.items, key=lambda scored: scored.item.slot.place)
    return ResultFile(
        student=request.student or "",
        name=request.name or "",
        exam=request.title or "",
        deck=", ".join(dict.fromkeys(scored.item.slot.deck for scored in items)),
        title=", ".join(dict.fromkeys(scored.question.card.deck.title for scored in items)),
        deck_version=paper.deck_version,
        seed=paper.seed,
        tag=request.tag or "",
        topics=", ".join(map(plain, request.topics or ())),
        cards=", ".join(sorted(request.cards or ())),
        lang=current_language(),
        finished=now.astimezone(UTC).isoformat(timespec="seconds"),
        minutes=paper.minutes,
        seconds=round(result.seconds, 1),
        questions=list(map(_answered, items)),
    )


def version_of(source: str, tolerance: str) -> str:
    return digest(source, tolerance)


def shortened(markdown: str) -> str:
    return as_text(fit([Span(visible_text(plain(markdown)))], _LONGEST_PROMPT)).rstrip()


def with_marks(answered: Answered, question: Question, verdict: Verdict) -> Answered:
    """The same responses, with what they earn."""
    if not answered.parts:
        return _marked(answered, question.fields[0], verdict.marks[0], question.card.note.points)
    parts = [
        replace(_marked(part, field, mark, field.points), follows=mark.follows)
        for part, field, mark in zip(answered.parts, question.fields, verdict.marks, strict=True)
    ]
    first = next((part for part in parts if part.trap), parts[0])
    return replace(
        answered,
        points=question.card.note.points,
        credit=verdict.credit,
        trap=first.trap,
        mistake=first.mistake,
        parts=parts,
    )


def _marked(response: AnyResponse, field: Field, mark: Mark, points: float) -> AnyResponse:
    title = plain(field.traps[mark.trap].title) if mark.trap else ""
    return replace(response, points=points, credit=mark.credit, trap=mark.trap, mistake=title)


def _answered(scored: ScoredItem) -> Answered:
    question, slot = scored.question, scored.item.slot
    given = list(map(_response, question.fields, scored.verdict.marks, scored.responses))
    parts = [
        AnsweredPart(**asdict(response), label=field.label, follows=False)
        for field, response in zip(question.fields, given, strict=True)
    ]
    texts = [part.response for part in parts]
    whole = _unmarked(question.text, " | ".join(texts) if any(texts) else "")
    answered = Answered(
        **asdict(whole if question.stem else given[0]),
        id=question.card.id,
        version=version_of(slot.source, slot.tolerance),
        topic=plain(scored.topic),
        deck=slot.deck,
        seed=question.seed,
        values=question.drawn,
        parts=parts if question.stem else [],
    )
    return with_marks(answered, question, scored.verdict)


def _unmarked(prompt: str, response: str) -> Response:
    asked = shortened(prompt)
    return Response(question=asked, response=response, points=0, credit=0, trap="", mistake="")


def _response(field: Field, mark: Mark, typed: str) -> Response:
    shape = field.shape
    if not isinstance(shape, Pick | Arrange):
        return replace(_unmarked(field.prompt, typed), type=field.response_type)
    order = sorted(range(len(field.options)), key=shape.places.__getitem__)
    texts, written = list(map(shortened, field.options)), field.written_options
    given = [row.given for row in mark.rows]
    if isinstance(shape, Pick):
        right = [index for index, option in enumerate(shape.options) if option.right]
        given = [index for index in order if index in given]
    else:
        right = list(shape.solution)
    words = ["?" if index is None else texts[index] for index in given]
    if given and field.rows_to_match:
        words = [f"{shortened(a)} → {b}" for a, b in zip(field.rows_to_match, words, strict=True)]
    return replace(
        _unmarked(field.prompt, "; ".join(words) or typed),
        type=field.response_type,
        options=[Offered(texts[i], written[i], i in right) for i in order],
        rows=field.written_rows,
        chosen=[None if index is None else order.index(index) for index in given],
    )
