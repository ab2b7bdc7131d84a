"""The misplaced lines that would show an answer as part of the question."""

from initquiz.deck.lines import Line
from initquiz.deck.lists import NUMBERED, TASK, last_list
from initquiz.errors import Place, Problem
from initquiz.language import tr

_NO_TEXT = ("blank", "rule", "quiz")


def misplaced_lines(
    body: list[Line], file: str, kind: str | None, *, has_quote: bool
) -> list[Problem]:
    """The errors in `body`, which is a note without its closing quote."""
    problems = []
    quote: Line | None = None
    quote_after_answers: Line | None = None
    seen_answers = False
    for line in body:
        place = Place(file, line.number)
        if line.kind == "unclosed":
            return [Problem(place, tr("This fence is never closed."), tr("End it with ```."))]
        if line.kind == "heading" and quote and (line.text.startswith("##") or not has_quote):
            message = tr("This line starts no note, so the answer above it is part of a question.")
            remedy = tr("Start a note with '## ', and a topic with '# '.")
            problems.append(Problem(place, message, remedy))
            quote = None
        if _holds_answers(line, kind):
            seen_answers, quote_after_answers = True, None
        elif line.kind == "quote":
            quote = line
            quote_after_answers = line if seen_answers else None
    if quote_after_answers and not has_quote and not problems:
        problems.append(runs_into_the_question(Place(file, quote_after_answers.number)))
    return problems


def _holds_answers(line: Line, kind: str | None) -> bool:
    if kind == "cloze":
        return "[[" in line.text
    if kind == "match":
        return line.kind == "text" and "|" in line.text
    marker = NUMBERED if kind == "order" else TASK
    return line.kind == "quiz" or (line.kind == "item" and bool(marker.match(line.text)))


def option_problems(before: list[Line], among: list[Line], file: str) -> list[Problem]:
    """The faults of a list of options, given its lines and those before it."""
    problems = []
    if earlier := last_list(before, TASK).items:
        message = tr("The options are interrupted after this one.")
        remedy = tr("Indent what belongs to an option.")
        problems.append(Problem(Place(file, earlier[-1].line), message, remedy))
    if quote := next((line for line in among if line.kind == "quote"), None):
        message = tr("This text is shown with the question.")
        remedy = tr("Write an option's feedback as a bullet under it.")
        problems.append(Problem(Place(file, quote.number), message, remedy, "warning"))
    return problems


def runs_into_the_question(quote: Place) -> Problem:
    message = tr("Text follows this quote, so it would be shown with the question.")
    return Problem(quote, message, tr("Start each line of the answer with '>'."))


def after_fence(heading: str, body: list[Line], *, has_quote: bool) -> list[Line]:
    """The lines after the quiz fence, if they look like an explanation."""
    start = next((index for index, line in enumerate(body) if line.kind == "quiz"), len(body))
    asked = heading or any(line.kind not in _NO_TEXT for line in body[:start])
    quotes = [line for line in body[start:] if line.kind == "quote"]
    return body[start:] if asked and not has_quote else quotes


def stray_text(lines: list[Line], file: str) -> list[Problem]:
    """A warning, if there is any text in `lines`, which follow a note's answers."""
    message = tr("This text is shown with the question.")
    remedy = tr("If it explains the answer, start it with '>'. If not, move it up.")
    first = [line for line in lines if line.kind not in _NO_TEXT][:1]
    return [Problem(Place(file, line.number), message, remedy, "warning") for line in first]
