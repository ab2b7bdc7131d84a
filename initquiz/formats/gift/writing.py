"""Questions to a GIFT file."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from initquiz.deck.media import is_sound_name, picture_type
from initquiz.expr.spelling import exact
from initquiz.formats.bank.question import BankAnswer, BankQuestion, Prose, write_category
from initquiz.formats.bank.texts import one_line
from initquiz.formats.format import Loss
from initquiz.formats.gift.syntax import CATEGORY, escape
from initquiz.language import tr


def blocks_of(questions: Iterable[BankQuestion], losses: list[Loss]) -> Iterator[str]:
    category: tuple[str, ...] = ()
    for question in questions:
        if question.category != category:
            category = question.category
            yield f"{CATEGORY} {write_category(category)}"
        losses += [Loss(question.where, reason) for reason in _what_gift_lacks(question)]
        yield _block(question)


def _what_gift_lacks(question: BankQuestion) -> Iterator[str]:
    if question.hints:
        yield tr("GIFT has no hints.")
    if question.points != 1:
        yield tr("GIFT has no points.")
    if question.case_matters:
        yield tr("GIFT cannot make case matter.")
    if not question.shuffle:
        yield tr("GIFT cannot keep the options in order.")
    if question.units:
        yield tr("GIFT has no units, so only the number is to be typed.")
    if any(is_sound_name(name) for prose in _texts(question) for name in prose.files):
        yield tr("GIFT has no sounds.")
    if _has_an_arrow(question) and len(question.answers) > 1:
        yield tr("GIFT allows a '->' only in a lone answer, so the others are left out.")


def _texts(question: BankQuestion) -> Iterator[Prose]:
    yield from (question.text, question.general_feedback)
    yield from (text for answer in question.answers for text in (answer.text, answer.feedback))
    yield from (prompt for prompt, _ in question.subquestions)


def _has_an_arrow(question: BankQuestion) -> bool:
    """With a '=' before it, it would make a matching question of a short answer."""
    return question.type == "shortanswer" and any("->" in a.text.text for a in question.answers)


def _block(question: BankQuestion) -> str:
    labels = [("id", question.id), *(("tag", tag) for tag in question.tags)]
    comment = " ".join(f"[{key}:{_label(text)}]" for key, text in labels if text)
    head = f"::{escape(question.name)}::[html]{escape(_embedded(question.text))}"
    opening = "{#" if question.type == "numerical" else "{"
    lines = list(_answers(question))
    if question.general_feedback.text:
        lines.append(f"####{_prose(question.general_feedback)}")
    body = "".join(f"\n\t{line}" for line in lines) + "\n" if len(lines) > 1 else "".join(lines)
    return f"// {comment}\n{head}{opening}{body}}}"


def _answers(question: BankQuestion) -> Iterator[str]:
    answers = question.answers
    if question.type == "truefalse":
        wrong, right = sorted(answers, key=lambda answer: answer.is_right)
        feedback = f"#{_prose(wrong.feedback)}{_feedback(right)}"
        truth = "TRUE" if answers[0].is_right else "FALSE"
        yield truth if feedback == "#" else truth + feedback
    elif question.type == "multichoice":
        for answer in answers:
            mark = "=" if question.single and answer.is_right else f"~{_weight(answer, 0)}"
            yield f"{mark}{_prose(answer.text)}{_feedback(answer)}"
    elif question.type == "numerical":
        for answer in answers:
            yield f"={_weight(answer, 100)}{answer.text.text}:{answer.tolerance}{_feedback(answer)}"
    elif _has_an_arrow(question):
        yield f"%100%{_prose(answers[0].text)}"
    else:
        yield from (f"={_weight(a, 100)}{_prose(a.text)}{_feedback(a)}" for a in answers)
    for prompt, match in question.subquestions:
        yield f"={_prose(prompt)} -> {escape(match.text)}"


def _weight(answer: BankAnswer, usual: float) -> str:
    return "" if answer.fraction == usual else f"%{exact(answer.fraction)}%"


def _feedback(answer: BankAnswer) -> str:
    return f"#{_prose(answer.feedback)}" if answer.feedback.text else ""


def _prose(prose: Prose) -> str:
    text = escape(_embedded(prose))
    # Naming its format keeps a text from starting with what looks like a weight or a format.
    return f"[{prose.markup}]{text}" if text.startswith(("%", "[")) else text


def _embedded(prose: Prose) -> str:
    """GIFT has no files, so an image goes into its own address."""
    text = prose.text
    for name, content in prose.files.items():
        kind = picture_type(content)
        address = f"data:{kind};base64,{b64encode(content).decode()}" if kind else quote(name)
        text = text.replace(f'"@@PLUGINFILE@@/{quote(name)}"', f'"{address}"')
    return text


def _label(text: str) -> str:
    return re.sub(r"[\[\]<>`\\]", "_", one_line(text))
