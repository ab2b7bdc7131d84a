"""A question and its feedback as plain lines."""

import sys

from initquiz.cards.card import Question
from initquiz.cards.shapes import Arrange, Pick, Reveal, Typed, Verdict
from initquiz.cli.output import ask, say, tell
from initquiz.errors import ProblemError
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.study import experiments
from initquiz.study.phrases import measurement, remark_on


def print_question(question: Question) -> None:
    say(plain(question.prompt))
    for number, text in enumerate(options_of(question), 1):
        say(f"  {number}. {text}")
    if isinstance(question.shape, Arrange) and question.shape.prompts:
        prompts = "; ".join(map(plain, question.shape.prompts))
        say(tr("To match, in this order: {prompts}", prompts=prompts))


def options_of(question: Question) -> list[str]:
    match question.shape:
        case Pick(options):
            return [plain(option.text) for option in options]
        case Arrange(items):
            return list(map(plain, items))
    return []


def request_for(question: Question, guidance: str = "") -> str:
    """What the learner is asked to type. `guidance` stands in for the question's own."""
    match shape := question.shape:
        case Typed():
            notes = ", ".join(filter(None, [shape.unit, guidance or shape.guidance]))
            return tr("Your answer ({notes}):", notes=notes) if notes else tr("Your answer:")
        case Pick(many=many):
            return tr("The numbers of all that apply:") if many else tr("The option's number:")
        case Arrange():
            return tr("The {count} numbers, in order:", count=len(shape.solution))
    return tr("Press Enter to see the answer.")


def read_line(request: str) -> str:
    """One line of input. Raises EOFError at its end."""
    if sys.stdin.isatty() and sys.stdout.isatty():
        return ask(request).strip()
    say(request)
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.strip().lstrip("\ufeff")


def print_verdict(question: Question, verdict: Verdict) -> None:
    if verdict.result == "again":
        say(f"? {verdict.feedback}")
        return
    mark = f"✓ {tr('Right')}" if verdict.right else f"✗ {tr('Wrong')}"
    say(f"{mark}: {verdict.read_as}" if verdict.read_as else mark)
    if remark := plain(remark_on(question, verdict)):
        say(remark)


def measured_or_told(question: Question) -> float | None:
    """A measurement that fails, say for a huge value from --set, leaves the question standing."""
    try:
        return experiments.measured(question)
    except ProblemError as error:
        tell(str(error))
        return None


def print_solution(question: Question, measured: float | None = None) -> None:
    shape = question.shape
    answer = plain(shape.in_place or shape.answer if isinstance(shape, Reveal) else shape.answer)
    say(tr("Answer: {answer}", answer=f"\n{answer}" if "\n" in answer else answer))
    if question.explanation:
        say(plain(question.explanation))
    if measured is not None:
        say(measurement(question, measured))
