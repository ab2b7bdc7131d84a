"""How far a learner has got with one question. Each step gives a new value, and saves nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from initquiz.cards.grading import grade_next
from initquiz.cards.question import Field, Question
from initquiz.cards.verdict import Mark, Verdict


class Working(NamedTuple):
    question: Question
    responses: tuple[str | None, ...] = ()  # For each finished field. None gave up.
    marks: tuple[Mark, ...] = ()
    hints_shown: int = 0  # Of the field that is being asked.
    asked_for_help: bool = False
    had_a_near_miss: bool = False  # In the field that is being asked.
    is_revealed: bool = False  # Whether its answer is shown with no mark.
    objection: str = ""  # Why the last response was no attempt.

    @property
    def is_finished(self) -> bool:
        return self.is_revealed or len(self.marks) == len(self.question.fields)

    @property
    def is_begun(self) -> bool:
        """Whether anything would be lost if it were asked afresh."""
        return bool(self.marks) or self.asked_for_help

    @property
    def place(self) -> int:
        """Of the field that is being asked, or else of the last."""
        return min(len(self.marks), len(self.question.fields) - 1)

    @property
    def field(self) -> Field:
        return self.question.fields[self.place]

    @property
    def verdict(self) -> Verdict | None:
        """Once every field has its mark."""
        is_graded = len(self.marks) == len(self.question.fields)
        return self.question.verdict(self.marks) if is_graded else None

    @property
    def had_help(self) -> bool:
        """Missing a step shows its answer, which helps as a hint does."""
        pairs = zip(self.question.fields, self.marks, strict=False)
        return self.asked_for_help or any(not (f.points or mark.right) for f, mark in pairs)

    @property
    def hints(self) -> Sequence[str]:
        """Those that are shown."""
        return self.field.hints[: self.hints_shown]

    @property
    def has_another_hint(self) -> bool:
        return not self.is_finished and self.hints_shown < len(self.field.hints)

    @property
    def offers_steps(self) -> bool:
        return not self.is_finished and bool(self.question.steps)

    @property
    def visible_markdown(self) -> str:
        texts = [self.question.stem, self.field.asked_markdown, *self.hints]
        for field in self._solved_fields:
            texts += [field.asked_markdown, field.shape.answer, field.explanation]
        return "\n\n".join([*texts, self.question.explanation if self.is_finished else ""])

    @property
    def solved_with_a_chart(self) -> Field | None:
        """The latest such field that has been answered."""
        return next((f for f in reversed(self._solved_fields) if f.card.logic.demo), None)

    @property
    def _solved_fields(self) -> Sequence[Field]:
        """Those whose answers are in view."""
        return self.question.fields if self.is_revealed else self.question.fields[: len(self.marks)]

    def answered(self, response: str | None) -> "Working":
        """None gives up on this field. A card that the learner rates is revealed by anything."""
        if self.question.is_self_rated:
            return self._replace(is_revealed=True)
        mark = grade_next(self.question, self.marks, response)
        if mark.is_near_miss and self.had_a_near_miss:
            mark = mark._replace(result="wrong", feedback="")
        elif mark.is_near_miss:
            return self._replace(objection=mark.feedback, had_a_near_miss=True, asked_for_help=True)
        elif mark.result == "again":
            return self._replace(objection=mark.feedback)
        responses, marks = (*self.responses, response), (*self.marks, mark)
        return Working(self.question, responses, marks, asked_for_help=self.asked_for_help)

    def helped(self) -> "Working":
        return self._replace(asked_for_help=True)

    def with_a_hint(self) -> "Working":
        """When the hints have run out, the steps are the next."""
        if not self.has_another_hint:
            return self.with_steps()
        return self._replace(hints_shown=self.hints_shown + 1, asked_for_help=True)

    def with_steps(self) -> "Working":
        if not self.offers_steps:
            return self
        return Working(self.question.with_steps(), asked_for_help=True)

    def without_the_last_answer(self) -> "Working":
        """A wrong one has shown what is right, which helps as a hint does."""
        responses, marks = self.responses[:-1], self.marks[:-1]
        was_helped = self.asked_for_help or not self.marks[-1].right
        return Working(self.question, responses, marks, asked_for_help=was_helped)

    def reworded(self, question: Question) -> "Working":
        """The same work on an edited or translated question. No mark changes its result."""
        question = question.with_steps() if self.question.stem else question
        if _layout(question) != _layout(self.question):
            return self if self.is_finished else Working(question)
        marks: list[Mark] = []
        for response, old in zip(self.responses, self.marks, strict=True):
            fresh = grade_next(question, marks, response)
            marks.append(fresh if fresh.result == old.result else Mark(old.result, old.read_as))
        hints = min(self.hints_shown, len(question.fields[self.place].hints))
        return self._replace(question=question, marks=tuple(marks), hints_shown=hints, objection="")


def _layout(question: Question) -> tuple[bool, int]:
    return question.is_self_rated, len(question.fields)
