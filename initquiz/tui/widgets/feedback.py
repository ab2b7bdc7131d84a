"""What follows an answer: the verdict, the solution, numpy's measurement and the chart."""

from typing import NamedTuple

from initquiz.cards.card import Question
from initquiz.cards.shapes import Arrange, Pick, Reveal, Typed, Verdict, indexes_of
from initquiz.expr.spelling import exact, rounded
from initquiz.lab.chart import Chart
from initquiz.language import tr
from initquiz.prose.spans import Line, Span, width_of
from initquiz.prose.terminal import plain, render
from initquiz.prose.wrapping import wrap
from initquiz.study.phrases import measurement, remark_on
from initquiz.tui.layout import beside, hanging, paragraph, stack, styled, text
from initquiz.tui.widgets.pickers import prompt_width

# The role of the lines that are scrolled into view.
OUTCOME = "outcome"

_SIDE_BY_SIDE_FROM = 66
_CHART_ROWS = range(10, 23)
_RIGHT, _WRONG = Span("✓ ", "good bold"), Span("✗ ", "bad bold")


class Evidence(NamedTuple):
    """What numpy found. It arrives after the verdict."""

    measured: float | None = None
    chart: Chart | None = None
    failure: str = ""


def feedback_lines(
    question: Question, verdict: Verdict | None, evidence: Evidence | None, width: int, height: int
) -> list[Line]:
    """`verdict` is None for a card that is only revealed, and `evidence` until numpy is done."""
    shape = question.shape
    if isinstance(shape, Reveal) and shape.in_place:
        top = render(shape.in_place, width)
    elif isinstance(shape, Reveal):
        rule = [[Span("─" * width, f"faint {OUTCOME}")]]
        top = stack(render(question.prompt, width), rule, render(shape.answer, width))
    else:
        marked = _marked(shape, verdict.read_as if verdict else "", width)
        outcome = _verdict(question, verdict, width) if verdict else []
        top = stack(render(question.prompt, width), marked, outcome)
    solution = _solution(question, verdict, evidence, width, height - len(top) - 1)
    return _squeezed(stack(top, solution), height)


def _squeezed(lines: list[Line], height: int) -> list[Line]:
    """Without its first blank lines, if that is what it takes to be seen whole."""
    blank = [index for index, line in enumerate(lines) if not line]
    excess = len(lines) - height
    dropped = blank[:excess] if 0 < excess <= len(blank) else []
    return [line for index, line in enumerate(lines) if index not in dropped]


def _verdict(question: Question, verdict: Verdict, width: int) -> list[Line]:
    role = "good" if verdict.right else "bad"
    has_answer = verdict.read_as or verdict.feedback
    words = tr("Right") if verdict.right else tr("Wrong") if has_answer else tr("No answer")
    if isinstance(question.shape, Typed) and verdict.read_as:
        words = verdict.read_as
        if verdict.value is not None and exact(verdict.value) != words:
            words += f" = {rounded(verdict.value)}"
    lead = styled([_RIGHT if verdict.right else _WRONG, text(words, f"{role} bold")], OUTCOME)
    remark = remark_on(question, verdict)
    if width_of(lead) > width // 3:
        below = hanging([Span("  ")], render(remark, width - 2)) if remark else []
        return [*wrap(lead, width), *below]
    lead.append(Span("   "))
    return hanging(lead, render(remark, width - width_of(lead)))


def _marked(shape: Typed | Pick | Arrange, response: str, width: int) -> list[Line]:
    """The options again, with what was right and what the learner gave."""
    if isinstance(shape, Typed):
        return []
    if isinstance(shape, Arrange):
        return _marked_arrangement(shape, response, width)
    given = indexes_of(response, len(shape.options)) if response else []
    lines = []
    for index, option in enumerate(shape.options):
        picked = index in given
        mark = _RIGHT if option.right else _WRONG if picked else Span("  ")
        role = "good" if option.right else "bad" if picked else "muted"
        box = ("[x] " if picked else "[ ] ") * shape.many
        lead = [mark, Span(f"{index + 1:<2} {box}", role)]
        body = render(option.text, width - width_of(lead))
        lines += hanging(lead, [styled(line, role) for line in body])
    return lines


def _marked_arrangement(shape: Arrange, response: str, width: int) -> list[Line]:
    given = indexes_of(response, len(shape.items)) if response else shape.solution
    left = prompt_width(shape, width) if shape.prompts else 2
    room = width - left - 6
    lines = []
    for place, (item, yours) in enumerate(zip(shape.solution, given, strict=True)):
        answer = render(shape.items[item], room)
        if yours != item and shape.prompts:
            remark = tr("you chose {item}", item=plain(shape.items[yours]))
        elif yours != item:
            remark = tr("you put it at {place}", place=given.index(item) + 1)
        if yours != item:
            answer = [*answer[:-1], *wrap([*answer[-1], Span(f"   {remark}", "bad")], room)]
        if shape.prompts:
            label, answer = (
                render(shape.prompts[place], left),
                hanging([Span("→ ", "muted")], answer),
            )
        else:
            label = [[Span(f"{place + 1}.", "muted")]]
        mark = Span("  ") if not response else _RIGHT if yours == item else _WRONG
        lines += hanging([mark], beside(label, answer, left, gap=2 if shape.prompts else 1))
    return lines


def _solution(
    question: Question, verdict: Verdict | None, evidence: Evidence | None, width: int, height: int
) -> list[Line]:
    has_chart = question.card.logic.demo is not None
    if not has_chart or width < _SIDE_BY_SIDE_FROM:
        chart = _chart(evidence, width, _CHART_ROWS[0]) if has_chart else []
        return stack(_worked(question, verdict, evidence, width, height), chart)
    left = min(width // 2, 48)
    rows = min(max(height, _CHART_ROWS[0]), _CHART_ROWS[-1])
    chart = _chart(evidence, width - left - 2, rows)
    return beside(_worked(question, verdict, evidence, left, height), chart, left)


def _worked(
    question: Question, verdict: Verdict | None, evidence: Evidence | None, width: int, height: int
) -> list[Line]:
    shape = question.shape
    facts = []
    if isinstance(shape, Typed) and not (verdict and verdict.read_as == shape.right_response):
        label = [Span(f"{tr('Answer')}  ", "muted")]
        answer = [
            styled(line, "good bold") for line in render(shape.answer, width - width_of(label))
        ]
        facts += hanging(label, answer) if len(answer) == 1 else [label, *answer]
    if evidence and evidence.measured is not None:
        facts += paragraph(measurement(question, evidence.measured), width, "accent")
    elif evidence is None and question.card.logic.measure:
        facts += paragraph(tr("numpy is measuring…"), width, "muted")
    failure = paragraph(evidence.failure, width, "warning") if evidence and evidence.failure else []
    return _squeezed(stack(facts, render(question.explanation, width), failure), height)


def _chart(evidence: Evidence | None, width: int, height: int) -> list[Line]:
    if evidence is None:
        return [[Span(" ")]] * height  # Its room is kept, so that nothing moves when it comes.
    if evidence.chart is None:
        return []
    from initquiz.tui.charts.drawing import draw

    return draw(evidence.chart, width, height)
