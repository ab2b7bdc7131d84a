"""What an author sees below a note: its problems, and a table of its variants."""

from collections.abc import Iterator, Sequence

from initquiz.cards.question import Question
from initquiz.errors import Problem
from initquiz.expr.spelling import exact, spell_with_signs
from initquiz.expr.values import as_prose
from initquiz.language import tr
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.prose.terminal import plain
from initquiz.tui.layout import row, text
from initquiz.tui.widgets.draft_preview import marked_problem

_WIDEST_VALUE = 30


def problem_lines(problems: Sequence[Problem], width: int, *, is_final: bool) -> list[Line]:
    """Until `is_final`, numpy is still trying the measurement and the demo."""
    if not problems:
        good = [Span(f"✓ {tr('No problems in this note')}", "good")]
        return [good if is_final else [Span(tr("numpy is measuring…"), "muted")]]
    return [line for each in problems for line in marked_problem(each, str(each), width)]


def variant_table(questions: Sequence[Question], shown_seed: int, width: int) -> list[Line]:
    first = questions[0]
    heading = [tr("seed"), *first.drawn, *(title for title, _ in _answers(first))]
    table = [heading, *map(_cells, questions)]
    widths = [max(map(cells, column)) + 2 for column in zip(*table, strict=True)]

    def line(entries: Sequence[str], style: str) -> Line:
        pairs = zip(entries[:-1], widths, strict=False)
        padded = [span for entry, room in pairs for span in fit([text(entry, style)], room)]
        return [*padded, text(entries[-1], style)]

    lines = [[Span("  "), *line(heading, "muted")]]
    for question, entries in zip(questions, table[1:], strict=True):
        selected = question.seed == shown_seed
        lines += row([line(entries, "")], width, selected=selected, action=f"seed({question.seed})")
    return lines


def _cells(question: Question) -> list[str]:
    listed = question.card.logic.expressions_for(question.values)
    drawn = (
        spell_with_signs(listed[name]) if name in listed else as_prose(value, exact)[:_WIDEST_VALUE]
        for name, value in question.drawn.items()
    )
    return [str(question.seed), *drawn, *(a for _, a in _answers(question))]


def _answers(question: Question) -> Iterator[tuple[str, str]]:
    """Each column's title and entry: a field's answer, and then its traps."""
    for field in question.steps_and_fields:
        answer = field.typed.right_response if field.typed else plain(field.shape.answer)
        yield field.label or tr("Answer"), answer.replace("\n", " ")
        yield from field.typed.trap_responses.items() if field.typed else ()
