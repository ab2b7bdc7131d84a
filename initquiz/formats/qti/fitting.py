"""A bank's question as near as Canvas can ask it."""

from collections.abc import Iterator

from initquiz.deck.identity import digest
from initquiz.formats.bank.question import BankQuestion, Program
from initquiz.formats.qti.traps import with_traps_listed
from initquiz.language import tr

CANVAS = Program("Canvas")
TYPED = ("numerical", "shortanswer")

_LEAST_NUMBER = 0.0001


def fitted(question: BankQuestion) -> BankQuestion:
    if question.type in TYPED:
        return with_traps_listed(question)
    # The quiz may not shuffle, and the key is often written first.
    if question.type == "multichoice" and question.shuffle:
        mixed = sorted(question.answers, key=lambda a: digest(question.text.text, a.text.text))
        return question._replace(answers=tuple(mixed))
    # Steps that are matched to their numbers would stand in the right order.
    places = [row.answer.text for row in question.subquestions]
    if places == [str(place) for place in range(1, len(places) + 1)]:
        rows = sorted(question.subquestions, key=lambda row: digest(row.prompt.text))
        return question._replace(subquestions=tuple(rows))
    return question


def what_canvas_lacks(question: BankQuestion) -> Iterator[str]:
    if question.hints and question.type != "essay":
        yield tr("Canvas has no hints.")
    if question.case_matters:
        yield tr("Canvas cannot make case matter.")
    if question.type in TYPED and not all(answer.is_right for answer in question.answers):
        yield tr("Canvas cannot tell its traps apart, so any wrong answer is shown all of them.")
    if question.type == "numerical":
        keys = (float(answer.text.text) for answer in question.answers if answer.is_right)
        if any(0 < abs(key) < _LEAST_NUMBER for key in keys):
            yield tr(
                "Its answer is below 0.0001, which Canvas may read as 0. Ask in a smaller unit."
            )
