"""The traps of a typed answer, as a list in the feedback on any wrong answer.

Canvas takes every number or text that a condition names as right, whatever its score.
"""

from html import escape, unescape

from initquiz.formats.bank.question import BankAnswer, BankQuestion, Prose
from initquiz.formats.bank.words import literal, patterns

_START, _MIDDLE, _END = '<div class="initquiz-trap"><p>✗ <b>', "</b></p>", "</div>"


def with_traps_listed(question: BankQuestion) -> BankQuestion:
    traps = [answer for answer in question.answers if not answer.is_right]
    listed = (
        f"{_START}{escape(literal(trap.text.text))}{_MIDDLE}{trap.feedback.text}{_END}"
        for trap in traps
    )
    files = {name: content for trap in traps for name, content in trap.feedback.files.items()}
    return question._replace(
        answers=tuple(answer for answer in question.answers if answer.is_right),
        if_wrong=Prose("".join(listed), "html", files),
    )


def with_traps_as_answers(question: BankQuestion) -> BankQuestion:
    """What `with_traps_listed` wrote, unless it has been edited since."""
    said = question.if_wrong
    before, *listed = said.text.split(_START)
    if before or not all(_MIDDLE in trap and trap.endswith(_END) for trap in listed):
        return question
    traps = (
        BankAnswer(
            Prose(patterns([unescape(given)])[0], "plain"),
            feedback=said._replace(text=feedback.removesuffix(_END)),
        )
        for given, _, feedback in (trap.partition(_MIDDLE) for trap in listed)
    )
    return question._replace(answers=(*question.answers, *traps), if_wrong=Prose())
