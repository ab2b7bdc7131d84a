"""The parts of a problem: those that are done, the one that is asked, and those still to come."""

from collections.abc import Mapping, Sequence

from initquiz.cards.question import Field, Question
from initquiz.cards.verdict import Mark
from initquiz.cards.working import Working
from initquiz.prose.inspection import images
from initquiz.prose.spans import Line, Span, width_of
from initquiz.prose.terminal import plain, render
from initquiz.study.card_phrases import as_given
from initquiz.study.experiments import Evidence
from initquiz.study.phrases import outcome_of
from initquiz.tui.layout import clickable, hanging, one_line, paragraph, spread, stack, styled, text
from initquiz.tui.widgets.feedback import (
    OUTCOME,
    RIGHT,
    WRONG,
    answer_lines,
    marked_options,
    solution_lines,
    squeezed,
    worked_lines,
)

# The role of the part that is being asked, which is scrolled into view.
ASKED = "asked"

_INDENT = [Span(" " * 6)]
_WIDEST_SUMMARY = 96  # Further from its prompt, an answer would be hard to follow across.


def asked_lines(field: Field, width: int) -> list[Line]:
    lead = [Span("▸ ", f"key {ASKED}"), Span(f"{field.label} ", "key")]
    return hanging(lead, render(field.prompt, width - width_of(lead)))


def indented(lines: Sequence[Line]) -> list[Line]:
    return [[*_INDENT, *line] if line else [] for line in lines]


def inner_width(width: int) -> int:
    return width - width_of(_INDENT)


def finished_lines(
    working: Working, evidence: Mapping[int, Evidence], width: int, room: int
) -> list[Line]:
    """Each part that is done on one line, and as much of the latest one's solution as fits."""
    pairs = zip(working.question.fields, working.marks, strict=False)
    lines = [line for field, mark in pairs for line in _summary(field, mark, width)]
    if not lines:
        return []
    place = len(working.marks) - 1
    field, room = working.question.fields[place], room - len(lines)
    for solution in (solution_lines, worked_lines):
        if len(more := solution(field, evidence.get(place), inner_width(width), room)) <= room:
            return lines + indented(more)
    return lines


def solved_lines(
    working: Working, evidence: Mapping[int, Evidence], width: int, height: int
) -> list[Line]:
    """The marks, and then the solutions. The last comes first, since it has not been seen."""
    question = working.question
    pairs = list(zip(question.fields, working.marks, strict=True))
    summaries = [_summary(field, mark, width) for field, mark in pairs]
    top = [line for lines in summaries[:-1] for line in lines]
    top += [styled(line, OUTCOME) for line in summaries[-1]]
    last = len(pairs) - 1
    solution = solution_lines(working.field, evidence.get(last), width, height - len(top) - 1)
    earlier = [
        hanging([Span(f"  {field.label} ", "muted")], lines)
        for place, field in enumerate(question.fields[:-1])
        if (lines := solution_lines(field, evidence.get(place), inner_width(width), 0))
    ]
    return squeezed(stack(top, solution, render(question.explanation, width), *earlier), height)


def marked_lines(
    question: Question, marks: Sequence[Mark], evidence: Mapping[int, Evidence], width: int
) -> list[Line]:
    """Every part in full, for whoever has answered them all at once."""
    inner, blocks = inner_width(width), []
    for place, (field, mark) in enumerate(zip(question.fields, marks, strict=True)):
        lead = [RIGHT if mark.right else WRONG, Span(f"{field.label} ", "bold")]
        body = [
            *render(field.prompt, width - width_of(lead)),
            *(marked_options(field.shape, mark.rows, inner) or _answers(field, mark, inner)),
            *render(field.remark_on(mark), inner),
            *solution_lines(field, evidence.get(place), inner, 0),
        ]
        blocks.append(hanging(lead, body))
    return stack(*blocks, render(question.explanation, width))


def waiting_lines(question: Question, drafts: Mapping[int, str], width: int) -> list[Line]:
    """Some parts of an exam's question, each with its response so far. A click goes there."""
    lines = []
    for place, draft in drafts.items():
        field = question.fields[place]
        sign = Span("● ", "accent") if draft else Span("○ ", "muted")
        lead = [sign, Span(f"{field.label} ", "muted")]
        body = render(field.prompt, width - width_of(lead))
        body += [[text(draft, "accent")]] if draft else []
        lines += [clickable(line, f"screen.go_to_part({place})") for line in hanging(lead, body)]
    return lines


def _summary(field: Field, mark: Mark, width: int) -> list[Line]:
    """One line, unless there is a mistake to name or the answer is too long for it."""
    width = min(width, _WIDEST_SUMMARY)
    lead = [RIGHT if mark.right else WRONG, Span(f"{field.label} ", "muted")]
    asked = [*lead, *one_line(field.prompt.partition("\n\n")[0], "muted")]
    inner = inner_width(width)
    remark = render(field.remark_on(mark), inner)
    if (brief := _in_brief(field, mark)) and width_of(brief) <= width // 2:
        return [spread(asked, brief, width), *indented(remark)]
    answers = marked_options(field.shape, mark.rows, inner) or _answers(field, mark, inner)
    return [spread(asked, [Span("")], width), *indented(answers + remark)]


def _in_brief(field: Field, mark: Mark) -> Line:
    """What was given, if it was wrong, and what is right. Nothing if that takes several lines."""
    answer = field.shape.answer
    if "\n" in answer or images(answer):
        return []
    right = [text(plain(answer), "good bold")]
    picked = (field.options[row.given] for row in mark.rows if row.given is not None)
    given = mark.read_as if field.typed else ", ".join(map(plain, picked))
    return [text(given, "bad"), Span(" → ", "muted"), *right] if given and not mark.right else right


def _answers(field: Field, mark: Mark, width: int) -> list[Line]:
    if mark.right and not mark.follows:
        return answer_lines(field, width)
    given = paragraph(as_given(mark) or outcome_of(mark), width, "good" if mark.right else "bad")
    answer = answer_lines(field, width)
    both = [*given[0], Span("    "), *answer[0]]
    return [both] if len(given + answer) == 2 and width_of(both) <= width else given + answer
