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
            mark = followed if followed.trap or followed.result == "again" else mark
        marks.append(mark)
    return question.verdict(marks)


def grade_next(question: Question, earlier: Sequence[Mark], response: str | None) -> Mark:
    """Grade the field after `earlier`. Their right answers are in view, so nothing follows."""
    mark = question.fields[len(earlier)].grade(response)
    if mark.result != "wrong" or mark.trap:
        return mark
    if (followed := _followed(question, earlier, response, exam=False)) and followed.right:
        feedback = tr("That follows from your earlier answer. Go on from the right one.")
        return mark._replace(feedback=feedback)
    return mark


def _followed(
    question: Question, earlier: Sequence[Mark], response: str | None, *, exam: bool
) -> Mark | None:
    """The next field's mark if the earlier answers were right. None if it rests on none."""
    field = question.fields[len(earlier)]
    given = {
        done.card.logic.answer_line.name: mark.value
        for done, mark in zip(question.fields, earlier, strict=False)
        if done.card.logic.value_rule
    }
    if not (yours := _answers_used(field, given)):
        return None
    try:
        followed = field_of(field.card, field.seed, {**field.drawn, **yours})
    except ProblemError:
        return None  # Nothing follows from a negative variance.
    return followed.grade(response, exam=exam) if followed.options == field.options else None


def _answers_used(field: Field, given: Mapping[str, Value | None]) -> dict[str, Value]:
    """None of them, if one is blank or 0: anything would follow from that."""
    wanted = earlier_answers_in(field.card.logic)
    usable = {
        name: value
        for name in wanted
        if (value := given[name]) is not None and any(entries_of(value))
    }
    return usable if len(usable) == len(wanted) else {}
