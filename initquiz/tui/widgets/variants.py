"""What an author sees below a note: its problems, and a table of its variants."""

from collections.abc import Sequence

from initquiz.cards.card import Question
from initquiz.cards.shapes import Typed
from initquiz.errors import Problem
from initquiz.expr.spelling import spell_with_signs
from initquiz.expr.tree import Number
from initquiz.language import tr
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.prose.terminal import plain
from initquiz.tui.layout import hanging, paragraph, row, text


def problem_lines(problems: Sequence[Problem], width: int, *, is_final: bool) -> list[Line]:
    """Until `is_final`, numpy is still trying the measurement and the demo."""
    if not problems:
        good = [Span(f"✓ {tr('No problems in this note')}", "good")]
        return [good if is_final else [Span(tr("numpy is measuring…"), "muted")]]
    lines = []
    for problem in problems:
        mark = Span("✗ ", "bad") if problem.severity == "error" else Span("! ", "warning")
        lines += hanging([mark], paragraph(str(problem), width - 2, mark.style))
    return lines


def variant_table(questions: Sequence[Question], shown_seed: int, width: int) -> list[Line]:
    first = questions[0]
    traps = list(first.shape.trap_responses) if isinstance(first.shape, Typed) else []
    heading = [tr("seed"), *first.drawn, tr("Answer"), *traps]
    table = [heading, *(_cells(question, traps) for question in questions)]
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


def _cells(question: Question, traps: Sequence[str]) -> list[str]:
    shape = question.shape
    answer = (
        shape.right_response if isinstance(shape, Typed) else plain(shape.answer).replace("\n", " ")
    )
    wrong = [shape.trap_responses[name] for name in traps] if isinstance(shape, Typed) else []
    listed = question.card.logic.expressions_for(question.values)
    drawn = (listed.get(name, Number(value)) for name, value in question.drawn.items())
    return [str(question.seed), *map(spell_with_signs, drawn), answer, *wrong]
