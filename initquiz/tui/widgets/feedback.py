"""What follows an answer: its mark, the solution, numpy's measurement and the chart."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from initquiz.cards.question import Field
from initquiz.cards.shapes import Arrange, Pick, Reveal, Shape
from initquiz.cards.typed import Typed
from initquiz.cards.verdict import Mark, RowMark
from initquiz.deck.model import Trap
from initquiz.language import tr
from initquiz.prose.spans import Line, Span, width_of
from initquiz.prose.terminal import render
from initquiz.prose.wrapping import wrap
from initquiz.study.card_phrases import as_given, instead
from initquiz.study.experiments import Evidence
from initquiz.study.phrases import measurement, outcome_of
from initquiz.tui.layout import beside, hanging, paragraph, stack, styled, text
from initquiz.tui.widgets.pickers import listed, prompt_width

# The role of the lines that are scrolled into view.
OUTCOME = "outcome"

_SIDE_BY_SIDE_FROM = 66
_CHART_ROWS = range(10, 23)
RIGHT, WRONG = Span("✓ ", "good bold"), Span("✗ ", "bad bold")


def feedback_lines(
    field: Field, mark: Mark | None, evidence: Evidence | None, width: int, height: int
) -> list[Line]:
    """`mark` is None for a card that is only revealed, and `evidence` until numpy is done."""
    shape = field.shape
    if isinstance(shape, Reveal) and shape.in_place:
        top = render(shape.in_place, width)
    elif isinstance(shape, Reveal):
        rule = [[Span("─" * width, f"faint {OUTCOME}")]]
        top = stack(render(field.prompt, width), rule, render(shape.answer, width))
    else:
        marked = marked_options(shape, mark.rows if mark else (), width)
        top = stack(
            render(field.prompt, width), marked, _outcome(field, mark, width) if mark else []
        )
    is_as_typed = field.typed is None or (mark and mark.read_as == field.typed.right_response)
    with_answer = not is_as_typed
    if with_answer and field.typed and field.typed.is_long:  # Beside a chart, it would wrap.
        top, with_answer = stack(top, answer_lines(field, width)), False
    room = height - len(top) - 1
    solution = solution_lines(field, evidence, width, room, with_answer=with_answer)
    return squeezed(stack(top, solution), height)


def squeezed(lines: list[Line], height: int) -> list[Line]:
    """Without its first blank lines, if that is what it takes to be seen whole."""
    blank = [index for index, line in enumerate(lines) if not line]
    excess = len(lines) - height
    dropped = blank[:excess] if 0 < excess <= len(blank) else []
    return [line for index, line in enumerate(lines) if index not in dropped]


def _outcome(field: Field, mark: Mark, width: int) -> list[Line]:
    role = "good" if mark.right else "bad"
    words = as_given(mark) if field.typed and mark.read_as else outcome_of(mark)
    lead = styled([RIGHT if mark.right else WRONG, text(words, f"{role} bold")], OUTCOME)
    remark = field.remark_on(mark)
    if width_of(lead) > width // 3:
        below = hanging([Span("  ")], render(remark, width - 2)) if remark else []
        return [*wrap(lead, width), *below]
    lead.append(Span("   "))
    return hanging(lead, render(remark, width - width_of(lead)))


def marked_options(shape: Shape, rows: Sequence[RowMark], width: int) -> list[Line]:
    """The options again, with what was right and, if there are `rows`, what the learner gave."""
    match shape:
        case Pick():
            return _marked_picks(shape, rows, width)
        case Arrange():
            return _marked_arrangement(shape, rows, width)
        case Typed() | Reveal():
            return []
        case _:
            assert_never(shape)


def _marked_picks(shape: Pick, rows: Sequence[RowMark], width: int) -> list[Line]:
    def entry(index: int, room: int) -> list[Line]:
        option = shape.options[index]
        picked = bool(rows) and rows[index].given is not None
        sign = RIGHT if option.right else WRONG if picked else Span("  ")
        role = "good" if option.right else "bad" if picked else "muted"
        box = ("[x] " if picked else "[ ] ") * shape.many
        lead = [sign, Span(f"{index + 1:<2} {box}", role)]
        body = render(option.text, room - width_of(lead))
        return hanging(lead, [styled(line, role) for line in body])

    return listed([option.text for option in shape.options], width, entry)


def _marked_arrangement(shape: Arrange, rows: Sequence[RowMark], width: int) -> list[Line]:
    left = prompt_width(shape, width) if shape.prompts else 2
    room = width - left - 6
    lines = []
    for place, item in enumerate(shape.solution):
        answer = render(shape.items[item], room)
        if rows and (remark := instead(shape, rows, place)):
            answer = [*answer[:-1], *wrap([*answer[-1], Span(f"   {remark}", "bad")], room)]
        if shape.prompts:
            label = render(shape.prompts[place], left)
            answer = hanging([Span("→ ", "muted")], answer)
        else:
            label = [[Span(f"{place + 1}.", "muted")]]
        sign = Span("  ") if not rows else RIGHT if rows[place].right else WRONG
        lines += hanging([sign], beside(label, answer, left, gap=2 if shape.prompts else 1))
    return lines


def solution_lines(
    field: Field, evidence: Evidence | None, width: int, height: int, *, with_answer: bool = False
) -> list[Line]:
    """The explanation, the measurement and the chart."""
    has_chart = field.card.logic.demo is not None
    if not has_chart or width < _SIDE_BY_SIDE_FROM:
        chart = _chart(evidence, width, _CHART_ROWS[0]) if has_chart else []
        return stack(worked_lines(field, evidence, width, height, with_answer=with_answer), chart)
    left = min(width // 2, 48)
    rows = min(max(height, _CHART_ROWS[0]), _CHART_ROWS[-1])
    if worked := worked_lines(field, evidence, left, height, with_answer=with_answer):
        return beside(worked, _chart(evidence, width - left - 2, rows), left)
    return _chart(evidence, width, rows)


def worked_lines(
    field: Field, evidence: Evidence | None, width: int, height: int, *, with_answer: bool = False
) -> list[Line]:
    """The same without the chart."""
    facts = answer_lines(field, width) if with_answer else []
    if evidence and evidence.measured is not None:
        facts += paragraph(measurement(field, evidence.measured), width, "accent")
    elif evidence is None and field.card.logic.measure:
        facts += paragraph(tr("numpy is measuring…"), width, "muted")
    failure = paragraph(evidence.failure, width, "warning") if evidence and evidence.failure else []
    return squeezed(stack(facts, render(field.explanation, width), failure), height)


def answer_lines(field: Field, width: int) -> list[Line]:
    label = [Span(f"{tr('Answer')}  ", "muted")]
    answer = [
        styled(line, "good bold") for line in render(field.shape.answer, width - width_of(label))
    ]
    return hanging(label, answer) if len(answer) == 1 else [label, *answer]


def _chart(evidence: Evidence | None, width: int, height: int) -> list[Line]:
    if evidence is None:
        return [[Span(" ")]] * height  # Its room is kept, so that nothing moves when it comes.
    if evidence.chart is None:
        return []
    from initquiz.charts.terminal.drawing import draw

    return draw(evidence.chart, width, height)


def mistake_rows(mistakes: Iterable[tuple[Trap, int]], width: int) -> list[Line]:
    return [
        line
        for trap, count in mistakes
        for line in hanging([Span(f"{count}× ", "bad bold")], render(trap.markdown, width - 4))
    ]
