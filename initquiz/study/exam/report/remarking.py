"""Marks one saved answer by a corrected note."""

from collections.abc import Sequence
from dataclasses import replace as with_changes
from typing import Any

from msgspec.structs import replace

from initquiz.cards.card import Card
from initquiz.cards.making import translate_card
from initquiz.cards.pose import build
from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import Arrange, Pick, response_of
from initquiz.cards.working import Working
from initquiz.deck.model import Note
from initquiz.errors import UserError
from initquiz.expr.values import Value, shape_of
from initquiz.language import tr
from initquiz.study.exam.handing_in import with_marks
from initquiz.study.exam.result_files import Answered, Offered, Response
from initquiz.study.exam.scoring import judge

# A second key makes a note ask for all that apply, but the student could pick only one.
_PICKS = {"one", "many"}


def marked_again(answered: Answered, card: Card, language: str) -> Answered:
    """Raises UserError if the note no longer asks what the student answered."""
    working = worked_again(answered, card, language)
    assert working.verdict is not None
    given = [response for _, response in answered.labelled]
    keyed = list(map(_with_keys, given, _as_asked(answered, card).fields))
    parts = [replace(part, options=each) for part, each in zip(answered.parts, keyed, strict=False)]
    answered = replace(answered, parts=parts, options=[] if parts else keyed[0])
    return with_marks(answered, working.question, working.verdict)


def worked_again(answered: Answered, card: Card, language: str) -> Working:
    """The student's answers to the note as it is now, with their marks."""
    question = _as_asked(answered, translate_card(card, card.deck, language))
    given = [response for _, response in answered.labelled]
    if len(given) != len(question.fields) or not all(map(_fits, given, question.fields)):
        raise UserError(tr("It is now another kind of question."))
    question = question._replace(fields=tuple(map(_as_offered, given, question.fields)))
    responses = list(map(_response, given, question.fields))
    verdict, _ = judge(question, responses)
    return Working(question, tuple(response or None for response in responses), verdict.marks)


def _as_asked(answered: Answered, card: Card) -> Question:
    if answered.seed is None:
        raise UserError(tr("An earlier initquiz saved it, without its numbers."))
    if not answered.values.keys() >= set(names := card.logic.parameter_names):
        raise UserError(tr("It now draws a value that the student was not given."))
    values = {name: _value(answered.values[name]) for name in names}
    return build(card._replace(note=_with_all_options(card.note)), answered.seed, values)


def _value(saved: Any) -> Value:
    if isinstance(saved, int | float | str):
        return saved if isinstance(saved, str) else float(saved)
    entries = tuple(map(_value, saved)) if isinstance(saved, list | tuple) else ()
    if len(set(map(shape_of, entries))) != 1:
        raise UserError(tr("It holds a value that initquiz does not write."))
    return entries


def _with_all_options(note: Note) -> Note:
    return note._replace(pick=0, parts=tuple(map(_with_all_options, note.parts)))


def _fits(given: Response, field: Field) -> bool:
    return given.type == field.response_type or {given.type, field.response_type} == _PICKS


def _with_keys(given: Response, field: Field) -> list[Offered]:
    """The options that the student had, each as right or as wrong as it is now."""
    picks = field.shape.options if isinstance(field.shape, Pick) else ()
    is_right = {text: o.right for text, o in zip(field.written_options, picks, strict=False)}
    return [replace(o, right=is_right.get(o.written, o.right)) for o in given.options]


def _as_offered(given: Response, field: Field) -> Field:
    """Without the right options that this student could not have picked as well."""
    if not isinstance(shape := field.shape, Pick):
        return field
    written = field.written_options
    if given.type == "many":
        kept = sorted(_places([option.written for option in given.options], written))
    else:
        texts = [option.written for at, option in enumerate(given.options) if at in given.chosen]
        picked = _places(texts, written)
        is_right = any(shape.options[at].right for at in picked)
        kept = [
            at for at, o in enumerate(shape.options) if at in picked or not (o.right and is_right)
        ]
    offered = with_changes(
        shape,
        options=tuple(shape.options[at] for at in kept),
        places=tuple(shape.places[at] for at in kept),
        many=given.type == "many",
    )
    return field._replace(shape=offered)


def _response(given: Response, field: Field) -> str:
    if field.typed:
        return given.response
    written = field.written_options
    chosen = [
        None if at is None else _places([given.options[at].written], written)[0]
        for at in given.chosen
    ]
    if chosen and field.rows_to_match:
        by_row = dict(enumerate(chosen))
        chosen = [by_row.get(at) for at in _places(field.written_rows, given.rows)]
    elif chosen and isinstance(field.shape, Arrange) and len(chosen) != len(field.shape.solution):
        raise UserError(tr("It is now another kind of question."))
    return response_of(chosen)


def _places(texts: Sequence[str], among: Sequence[str]) -> list[int]:
    if gone := [text for text in texts if text not in among]:
        raise UserError(tr("'{text}' was reworded, added or removed.", text=gone[0]))
    return list(map(among.index, texts))
