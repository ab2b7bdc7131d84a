"""A deck's cards to an Aiken file, which holds only one-line questions with one right option."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from initquiz.formats.aiken.reading import KEY, OPTION
from initquiz.formats.bank.exporting import bank_of
from initquiz.formats.bank.filters import has_emoticon
from initquiz.formats.bank.question import BankQuestion
from initquiz.formats.format import Export, Loss
from initquiz.formats.html.markup import plain_text
from initquiz.language import tr

# Without any other tag, such as a paragraph's, a picture or a subscript, words would be lost.
_NEEDED_TAG = re.compile(r"<(?!/?(?:em|strong|code|u|mark|span)>)")


def blocks_of(export: Export, losses: list[Loss]) -> Iterator[str]:
    for cards in filter(None, export.notes):
        where = str(cards[0].note.place)
        in_moodle: list[Loss] = []
        questions = list(bank_of(export._replace(notes=iter([cards])), (), in_moodle))
        blocks = list(map(_block, questions))
        if not all(blocks):
            reason = tr("Aiken holds only questions of one plain line with one right option.")
            losses.append(Loss(where, reason))
            continue
        losses += in_moodle
        for question, block in zip(questions, blocks, strict=True):
            losses += [Loss(where, reason) for reason in _what_aiken_lacks(question, block)]
            yield block


def _block(question: BankQuestion) -> str:
    """Empty if Moodle would not read it as it was meant."""
    if question.type not in ("multichoice", "truefalse") or not question.single:
        return ""
    texts = [question.text.text, *(answer.text.text for answer in question.answers)]
    stem, *options = map(plain_text, texts)
    is_plain = not any(map(_NEEDED_TAG.search, texts))
    is_a_stem = len(stem) > 1 and not (OPTION.match(stem) or KEY.match(stem))
    if not (is_plain and is_a_stem and len(options) <= len(ascii_uppercase)):
        return ""
    key = ascii_uppercase[[answer.is_right for answer in question.answers].index(True)]
    lines = (f"{label}. {option}" for label, option in zip(ascii_uppercase, options, strict=False))
    return "\n".join([stem, *lines, f"ANSWER: {key}"])


def _what_aiken_lacks(question: BankQuestion, block: str) -> Iterator[str]:
    said = [question.general_feedback, *question.hints, *(a.feedback for a in question.answers)]
    if any(prose.text for prose in said) or question.points != 1 or not question.shuffle:
        yield tr("Aiken has no feedback, hints, points or fixed order of options.")
    if has_emoticon(block):
        yield tr("Aiken cannot keep Moodle from showing a part of it as an emoticon.")
