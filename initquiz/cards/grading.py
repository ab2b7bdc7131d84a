"""Grades all the fields of a question at once, with follow-through."""

from collections.abc import Mapping, Sequence

from initquiz.cards.follow_through import earlier_answers_in
from initquiz.cards.pose import field_of
from initquiz.cards.question import Field, Question
from initquiz.cards.verdict import Mark, Verdict
from initquiz.errors import ProblemError
from initquiz.expr.values import Value, entries_of
from initquiz.language import tr


def grade(question: Question, responses: Sequence[str | None], *, exam: bool = False) -> Verdict:
    """A field is also right if it follows from the learner's own earlier answers."""
    marks: list[Mark] = []
    for field, response in zip(question.fields, responses, strict=True):
        mark = field.grade(response, exam=exam)
        followed = None if mark.right else _followed(question, marks, response, exam=exam)
        if followed and followed.right:
            feedback = tr("It follows from your earlier answer.")
            mark = followed._replace(follows=True, feedback=feedback)
        elif followed and mark.result == "wrong" and not mark.trap:
            is_nearly_right = followed.result == "again" and field.card.logic.code is None
            mark = followed if followed.trap or (is_nearly_right and not exam) else mark
        marks.append(mark)
    return question.verdict(marks)


def grade_next(question: Question, earlier: Sequence[Mark], response: str | None) -> Mark:
    """Grade the field after `earlier`. Their answers are in view, so only right ones carry on."""
    field = question.fields[len(earlier)]
    mark = field.grade(response)
    if mark.result != "wrong":
        return mark
    followed = _followed(question, earlier, response, exam=False)
    if not (followed and followed.right):
        return mark
    given = _named_marks(question, earlier)
    if all(given[name].right for name in earlier_answers_in(field.card.logic)):
        return followed
    feedback = tr("That follows from your earlier answer. Go on from the right one.")
    return mark if mark.trap else mark._replace(feedback=feedback)


def _named_marks(question: Question, earlier: Sequence[Mark]) -> dict[str, Mark]:
    return {
        done.card.logic.answer_line.name: mark
        for done, mark in zip(question.fields, earlier, strict=False)
        if done.card.logic.value_rule
    }


def _followed(
    question: Question, earlier: Sequence[Mark], response: str | None, *, exam: bool
) -> Mark | None:
    """The next field's mark if the earlier answers were right. None if it rests on none."""
    field = question.fields[len(earlier)]
    if not (yours := _answers_used(field, _named_marks(question, earlier))):
        return None
    try:
        followed = field_of(field.card, field.seed, {**field.drawn, **yours})
    except ProblemError:
        return None  # Nothing follows from a negative variance.
    return followed.grade(response, exam=exam) if followed.options == field.options else None


def _answers_used(field: Field, given: Mapping[str, Mark]) -> dict[str, Value]:
    """None of them, if one is blank or 0: anything would follow from that."""
    wanted = earlier_answers_in(field.card.logic)
    usable = {
        name: value
        for name in wanted
        if (value := given[name].value) is not None and any(entries_of(value))
    }
    return usable if len(usable) == len(wanted) else {}
