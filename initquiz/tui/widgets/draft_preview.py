"""Beside the editor: what is wrong with the draft, and its first card with the answer."""

from collections.abc import Sequence

from initquiz.cards.question import Question
from initquiz.errors import Problem
from initquiz.language import tr
from initquiz.prose.spans import Line, Span
from initquiz.prose.terminal import render
from initquiz.tui.layout import hanging, paragraph, stack, styled


def problem_rows(problems: Sequence[Problem], width: int, *, numbered: bool) -> list[Line]:
    lines = []
    for problem in problems:
        line = problem.place.line if numbered else 0
        words = tr("Line {line}: {text}", line=line, text=problem.text) if line else problem.text
        lines += marked_problem(problem, words, width)
    return lines


def marked_problem(problem: Problem, words: str, width: int) -> list[Line]:
    mark = Span("✗ ", "bad") if problem.severity == "error" else Span("! ", "warning")
    return hanging([mark], paragraph(words, width - 2, mark.style))


def card_rows(question: Question, width: int) -> list[Line]:
    answer = [styled(line, "good") for line in render(question.answer, width)]
    explanations = [*(field.explanation for field in question.fields), question.explanation]
    return stack(
        render(question.asked_markdown, width),
        answer,
        *(render(explanation, width) for explanation in explanations),
    )
