"""A question and its feedback as plain lines."""

import sys
from collections.abc import Sequence
from typing import assert_never

from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import Arrange, Pick, Reveal
from initquiz.cards.typed import Typed
from initquiz.cards.verdict import Mark
from initquiz.cli.output import ask, say, tell
from initquiz.cli.plain.figures import print_figures
from initquiz.deck.media import SOUND_SIGN
from initquiz.errors import ProblemError
from initquiz.language import tr
from initquiz.prose.inspection import media_in, sounds_in
from initquiz.prose.terminal import plain
from initquiz.study import experiments
from initquiz.study.phrases import measurement, outcome_of


def as_asked(markdown: str) -> str:
    """Without the paths of its media, since a file's name is often the answer."""
    text = plain(markdown)
    for path in media_in(markdown):
        text = text.replace(f" ({path})", "")
    return text


def print_stem(question: Question) -> None:
    if question.stem:
        say(as_asked(question.stem))
    print_figures(question.figures)


def print_field(field: Field, worth: str = "") -> None:
    if field.label:
        say()
    say(" ".join(filter(None, [field.label, worth and f"[{worth}]", as_asked(field.prompt)])))
    print_figures(field.figures)
    if field.figures and field.options:
        say()
    for number, text in enumerate(field.options, 1):
        say(f"  {number}. {as_asked(text)}")
    if field.rows_to_match:
        prompts = "; ".join(map(as_asked, field.rows_to_match))
        say(tr("To match, in this order: {prompts}", prompts=prompts))


def print_solved(question: Question, marks: Sequence[Mark] | None) -> None:
    """The whole question, and after each field its mark, if there are any, and its solution."""
    print_stem(question)
    for place, field in enumerate(question.fields):
        print_field(field)
        if marks:
            print_mark(field, marks[place])
        elif not field.label:
            say()
        print_solution(field)
    print_explanation(question)


def print_explanation(question: Question) -> None:
    """And the paths of the sounds that were asked."""
    for path in dict.fromkeys(sounds_in(question.asked_markdown)):
        say(f"{SOUND_SIGN} {path}")
    if question.explanation:
        say(f"\n{plain(question.explanation)}")


def request_for(field: Field, *, exam: bool = False) -> str:
    """What the learner is asked to type."""
    match shape := field.shape:
        case Typed():
            notes = ", ".join(filter(None, [shape.unit, field.guidance(exam=exam)]))
            return tr("Your answer ({notes}):", notes=notes) if notes else tr("Your answer:")
        case Pick(many=many):
            return tr("The numbers of all that apply:") if many else tr("The option's number:")
        case Arrange():
            return tr("The {count} numbers, in order:", count=len(shape.solution))
        case Reveal():
            return tr("Press Enter to see the answer.")
        case _:
            assert_never(shape)


def read_line(request: str) -> str:
    """One line of input. Raises EOFError at its end."""
    if sys.stdin.isatty() and sys.stdout.isatty():
        return ask(request).strip()
    say(request)
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.strip().lstrip("\ufeff")


def print_mark(field: Field, mark: Mark) -> None:
    if mark.result == "again":
        say(f"? {mark.feedback}")
        return
    outcome = f"{'✓' if mark.right else '✗'} {outcome_of(mark)}"
    say(f"{outcome}: {mark.read_as}" if mark.read_as else outcome)
    if remark := plain(field.remark_on(mark)):
        say(remark)


def measured_or_told(field: Field) -> float | None:
    """A measurement that fails, say for a huge value from --set, leaves the question standing."""
    try:
        return experiments.measured(field)
    except ProblemError as error:
        tell(str(error))
        return None


def print_solution(field: Field) -> None:
    shape = field.shape
    answer = plain(shape.in_place or shape.answer if isinstance(shape, Reveal) else shape.answer)
    say(tr("Answer: {answer}", answer=f"\n{answer}" if "\n" in answer else answer))
    if field.explanation:
        say(plain(field.explanation))
    if (measured := measured_or_told(field)) is not None:
        say(measurement(field, measured))
