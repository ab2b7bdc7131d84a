"""Whether a learner could answer by typing what the question shows."""

import re
from collections.abc import Iterator

from initquiz.cards.question import Field, Question
from initquiz.deck.inline import pieces
from initquiz.errors import Problem
from initquiz.language import tr
from initquiz.study.authoring.check.variants import FieldVariants, thinned, with_values

_VARIANTS = 4
_MOST_TRIED = 30
# Two or more numbers or single letters, with signs between them.
_SIGN = "[-+−*/×·÷^<>≤≥]"
_TERM = r"[(√]*(?:[0-9]+(?:\.[0-9]+)?[a-z]?|[a-z])(?![A-Za-z])[²³!%)]*"
_ARITHMETIC = re.compile(rf"(?<![\w.])-?{_TERM}(?> ?{_SIGN} ?{_TERM})++")
_HAS_WORK_LEFT = re.compile(
    rf"[\w)}}] ?(?:{_SIGN}|[²³!(])|\\(?:[dt]?frac|sqrt|cdot|times|[lg]e|sin|cos|ln|log)"
)


def copying_problems(variants: FieldVariants) -> Iterator[Problem]:
    """In one variant it may be chance, as with 2 + 2 for a product."""
    questions = thinned(variants.questions, _VARIANTS)
    field = variants.field_in(questions[0])
    if field.typed is None or not field.card.logic.deciding_nodes:
        return
    copied = [_right_copy(question, variants.field_in(question)) for question in questions]
    if all(copied):
        message = tr("The question's own '{text}' would be graded right.", text=copied[0])
        remedy = tr("Add a 'form' line that asks for the work, such as 'form: decimal'.")
        place = field.card.logic.answer_line.place
        yield with_values(Problem(place, message, remedy, "warning"), field.drawn)


def _right_copy(question: Question, field: Field) -> str:
    texts = (text for markdown in (field.prompt, question.text) for text in _expressions(markdown))
    tried = list(dict.fromkeys(filter(_HAS_WORK_LEFT.search, texts)))[:_MOST_TRIED]
    return next((text for text in tried if field.grade(text, exam=True).right), "")


def _expressions(markdown: str) -> Iterator[str]:
    for setting, piece in pieces(markdown):
        if setting == "prose":
            yield from _ARITHMETIC.findall(piece)
        else:
            yield from (side.strip(" .,?\n") for side in piece.strip("$`").split("="))
