"""A question as `show --json` gives it."""

from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import Reveal
from initquiz.cards.verdict import Mark, Verdict
from initquiz.cli.output import json_number
from initquiz.cli.plain.questions import measured_or_told
from initquiz.expr.values import Value, with_each
from initquiz.prose.terminal import plain


def described(question: Question, verdict: Verdict | None) -> dict[str, object]:
    fields = question.steps_and_fields
    marks = [*[None] * len(fields), *(verdict.marks if verdict else ())][-len(fields) :]
    objects = list(map(_described_field, fields, marks))
    if not question.stem:
        *steps, own = objects
        return own | {"kind": question.card.note.kind, "parts": [], "steps": steps}
    traps = {name: trap for field in question.fields for name, trap in field.traps.items()}
    return {
        **_identity(question),
        "question": plain(question.stem),
        "options": [],
        "prompts": [],
        "answer": plain(question.answer),
        "key": None,
        "unit": "",
        "traps": {name: plain(trap.title) for name, trap in traps.items()},
        "hints": [],
        "measured": None,
        "explanation": plain(question.explanation),
        "verdict": verdict and _described_verdict(question, verdict),
        "parts": objects,
        "steps": [],
    }


def _identity(asked: Question | Field) -> dict[str, object]:
    return {
        "id": asked.card.id,
        "kind": asked.card.note.kind,
        "seed": asked.seed,
        "values": {name: _as_json(value) for name, value in asked.drawn.items()},
        "points": json_number(asked.points if isinstance(asked, Field) else asked.card.note.points),
    }


def _described_field(field: Field, mark: Mark | None) -> dict[str, object]:
    shape = field.shape
    titles = {name: plain(trap.title) for name, trap in field.traps.items()}
    answer, traps = field.typed.exact_answers if field.typed else (plain(shape.answer), titles)
    return {
        **_identity(field),
        "question": plain(field.prompt),
        "options": list(map(plain, field.options)),
        "prompts": list(map(plain, field.rows_to_match)),
        "answer": _as_json(answer),
        "key": None if isinstance(shape, Reveal) else shape.right_response,
        "unit": field.unit,
        "traps": {name: _as_json(wrong) for name, wrong in traps.items()},
        "hints": list(map(plain, field.hints)),
        "measured": measured_or_told(field),
        "explanation": plain(field.explanation),
        "verdict": mark and _described_mark(field, mark),
    }


def _described_mark(field: Field, mark: Mark) -> dict[str, object]:
    return {
        "result": mark.result,
        "read_as": mark.read_as,
        "value": mark.value,
        "trap": mark.trap or None,
        "feedback": mark.feedback if mark.result == "again" else plain(field.feedback_on(mark)),
        "credit": json_number(mark.credit),
        "follows": mark.follows,
    }


def _described_verdict(question: Question, verdict: Verdict) -> dict[str, object]:
    """Of a whole problem. Each part has the details."""
    return {
        "result": verdict.result,
        "read_as": " | ".join(mark.read_as for mark in verdict.marks),
        "value": None,
        "trap": next((trap.name for trap in question.mistakes_in(verdict)), None),
        "feedback": "",
        "credit": json_number(verdict.credit),
        "follows": verdict.follows,
    }


def _as_json(value: Value) -> Value:
    return with_each(json_number, value)
