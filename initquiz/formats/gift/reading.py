"""A GIFT file to its questions."""

import re
from collections.abc import Iterator

from initquiz.errors import Place, ProblemError
from initquiz.formats.bank.gap_syntax import EMBEDDED
from initquiz.formats.bank.question import (
    ANYTHING,
    FULL,
    BankAnswer,
    BankQuestion,
    Prose,
    Subquestion,
    UnsupportedError,
    place_of,
    read_category,
    read_number,
    refuse_a_larger_bank,
)
from initquiz.formats.bank.texts import one_line
from initquiz.formats.format import Loss
from initquiz.formats.gift.syntax import CATEGORY, Paragraph, blocks, has_answers, unescape
from initquiz.language import tr

_BLANK = "_____"
_TITLE = re.compile(r"::(.*?)::\s*", re.DOTALL)
_MARKUP = re.compile(r"\[(html|markdown|plain|moodle)\]", re.IGNORECASE)
_WEIGHT = re.compile(r"\s*%(-?[0-9]{1,3}(?:[.,][0-9]*)?)%")
_LABEL = re.compile(r"\[(id|tag):((?>\\\]|[^\[\]\n])++)\]")
# A block that starts with a title, or ends in its only pair of braces.
_OTHER_SIGNS = re.compile(r"\A::|\A[^{}]+\{[^{}\n]*\}\Z")
_TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}
# The line of settings, such as ">3 ALL", with which the ordering plug-in starts its steps.
_ORDERING = re.compile(r">\s*[0-9]+[^\n]*\n")


def read_questions(text: str, file: str) -> Iterator[BankQuestion | Loss]:
    found: list[Paragraph] = []
    for block in blocks(text):
        found.append(block)
        refuse_a_larger_bank(len(found), Place(file, block.line))
    _refuse_damage(found, file)
    category: tuple[str, ...] = ()
    number = 0
    for block in found:
        if block.text.startswith(CATEGORY):
            category = read_category(unescape(block.text.removeprefix(CATEGORY)))
            continue
        number += 1
        try:
            yield _question(block)._replace(where=place_of(number, block.line), category=category)
        except UnsupportedError as error:
            yield Loss(place_of(number, block.line), str(error))


def _refuse_damage(found: list[Paragraph], file: str) -> None:
    if found and "{" in (last := found[-1].text) and "}" not in last:
        raise ProblemError(
            Place(file, found[-1].line),
            tr("This file ends in the middle of a question."),
            tr("Close its '{{', or copy the file again."),
        )
    if not any(has_answers(block.text) or _OTHER_SIGNS.search(block.text) for block in found):
        raise ProblemError(
            Place(file, found[0].line if found else 1),
            tr("This file has no GIFT question."),
            tr("One looks like this: Capital of Peru? {{=Lima ~Cusco}}"),
        )


def _question(block: Paragraph) -> BankQuestion:
    title = _TITLE.match(block.text)
    question = _without_title(block.text[title.end() :] if title else block.text)
    labels = [
        (key, text.replace("\\]", "]").strip()) for key, text in _LABEL.findall(block.comments)
    ]
    return question._replace(
        name=one_line(unescape(title[1])) if title else "",
        id=next((text for key, text in labels if key == "id"), ""),
        tags=tuple(text for key, text in labels if key == "tag"),
    )


def _without_title(text: str) -> BankQuestion:
    if "{" not in text and "}" not in text:
        return BankQuestion("description", _prose(text, "moodle"))
    if EMBEDDED.search(text):
        return BankQuestion("cloze", _prose(text, "moodle"))
    before, _, rest = text.partition("{")
    inside, closing, after = rest.partition("}")
    if not closing or "}" in before:
        raise UnsupportedError(
            tr("Its braces do not pair up. A blank line ends a question, even inside them.")
        )
    if "{" in inside or has_answers(after):
        raise UnsupportedError(
            tr("It has a second '{{'. Part questions by a blank line, and write a brace as \\{{.")
        )
    stem = _prose(before + _BLANK + after if after else before, "moodle")
    answers, separator, general = inside.rpartition("####")
    if not separator:
        answers, general = inside, ""
    question = _with_answers(stem, answers.strip())
    return question._replace(general_feedback=_prose(general, stem.markup))


def _with_answers(stem: Prose, text: str) -> BankQuestion:
    """The type is decided in Moodle's own order."""
    if not text:
        return BankQuestion("essay", stem)
    if settings := _ORDERING.match(text):
        steps = (
            BankAnswer(_prose(line, stem.markup)) for line in text[settings.end() :].split("\n")
        )
        return BankQuestion("ordering", stem, tuple(steps))
    if text.startswith("#"):
        return BankQuestion("numerical", stem, _numbers(text[1:], stem.markup))
    if "~" in text:
        return _multiple_choice(stem, text)
    if "=" in text and "->" in text:
        pairs = (_pair(piece, stem.markup) for piece in _pieces(text))
        return BankQuestion("matching", stem, subquestions=tuple(pairs))
    word, *feedback = text.split("#", 2)
    if (truth := _TRUTHS.get(word.strip().upper())) is not None:
        return BankQuestion("truefalse", stem, _truths(truth, feedback, stem.markup))
    answers = (_answer(piece, FULL, stem.markup) for piece in _pieces(text))
    return BankQuestion("shortanswer", stem, tuple(answers))


def _multiple_choice(stem: Prose, text: str) -> BankQuestion:
    pieces = filter(str.strip, text.replace("=", "~=").split("~"))
    answers = tuple(
        _answer(piece.removeprefix("="), FULL if piece.startswith("=") else 0, stem.markup)
        for piece in pieces
    )
    single = "=" in text and any(answer.is_right for answer in answers)
    return BankQuestion("multichoice", stem, answers, single=single)


def _pair(text: str, markup: str) -> Subquestion:
    prompt, arrow, answer = text.partition("->")
    if not arrow:
        raise UnsupportedError(tr("'{text}' is no pair: it has no '->'.", text=unescape(text)[:40]))
    return Subquestion(_prose(prompt, markup), Prose(unescape(answer).strip(), "moodle"))


def _truths(truth: bool, feedback: list[str], markup: str) -> tuple[BankAnswer, ...]:
    if_wrong, if_right = (_prose(text, markup) for text in [*feedback, "", ""][:2])
    return tuple(
        BankAnswer(Prose(word), FULL, if_right)
        if value == truth
        else BankAnswer(Prose(word), 0, if_wrong)
        for word, value in (("true", True), ("false", False))
    )


def _numbers(text: str, markup: str) -> tuple[BankAnswer, ...]:
    listed, tilde, otherwise = text.partition("~")
    answers = [_with_tolerance(_answer(piece, FULL, markup)) for piece in _pieces(listed)]
    if tilde:
        answers.append(BankAnswer(Prose(ANYTHING), 0, _prose(otherwise.partition("#")[2], markup)))
    return tuple(answers)


def _with_tolerance(answer: BankAnswer) -> BankAnswer:
    """Part `3.14:0.01` or `1..5` into a value and its tolerance."""
    low, dots, high = answer.text.text.partition("..")
    if dots:
        ends = read_number(low), read_number(high)
        value, tolerance = str(sum(ends) / 2), str(abs(ends[1] - ends[0]) / 2)
    else:
        value, _, tolerance = answer.text.text.partition(":")
    return answer._replace(text=Prose(value), tolerance=tolerance)


def _pieces(text: str) -> list[str]:
    return [piece.strip() for piece in text.split("=") if piece.strip()]


def _answer(text: str, fraction: float, markup: str) -> BankAnswer:
    if weight := _WEIGHT.match(text):
        text, fraction = text[weight.end() :], float(read_number(weight[1]))
    words, _, feedback = text.partition("#")
    return BankAnswer(_prose(words, markup), fraction, _prose(feedback, markup))


def _prose(text: str, markup: str) -> Prose:
    text = text.strip()
    if named := _MARKUP.match(text):
        text, markup = text[named.end() :], named[1].lower()
    return Prose(unescape(text).strip(), markup)
