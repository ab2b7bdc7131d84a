"""An <item> as a bank's question."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from initquiz.formats.bank.gap_syntax import without_false_gaps, write_gap
from initquiz.formats.bank.question import (
    FULL,
    BankAnswer,
    BankQuestion,
    Prose,
    Subquestion,
    UnsupportedError,
)
from initquiz.formats.bank.words import patterns
from initquiz.formats.html.markup import plain_text
from initquiz.formats.qti.fitting import CANVAS
from initquiz.formats.qti.item import Item, fraction_of
from initquiz.formats.qti.number_reading import calculated, numerical, with_variables_in_braces
from initquiz.formats.qti.traps import with_traps_as_answers
from initquiz.language import tr


def question_of(item: Item, points: float, *, shuffle: bool) -> BankQuestion:
    kind = item.fields.get("question_type") or _implied_kind(item)
    if kind not in _READERS:
        raise UnsupportedError(tr("The type '{type}' is not supported.", type=kind[:60]))
    if not item.responses and kind not in ("text_only_question", "essay_question"):
        raise UnsupportedError(tr("No answer is marked as right."))
    base = BankQuestion(
        "essay",
        item.stem(),
        points=points,
        if_right=item.take_feedback("correct_fb"),
        if_wrong=item.take_feedback("general_incorrect_fb"),
        shuffle=shuffle or item.element.find(".//render_choice[@shuffle='Yes']") is not None,
        program=CANVAS,
    )
    question = _READERS[kind](item, base)
    question = question._replace(general_feedback=item.take_other_feedback())
    return with_variables_in_braces(question) if question.datasets else question


def _implied_kind(item: Item) -> str:
    """Only Canvas names the type."""
    if len(item.responses) != 1:
        return "+".join(dict.fromkeys(each.tag for each in item.responses)) or "text_only_question"
    (response,) = item.responses
    if response.tag == "response_lid":
        is_ordered = response.get("rcardinality") == "Ordered"
        return "ordering_question" if is_ordered else "multiple_choice_question"
    if (box := response.find("render_fib")) is None:
        return response.tag
    if not any(condition.score > 0 and condition.tests for condition in item.conditions):
        return "essay_question"
    is_text = response.tag == "response_str" and box.get("fibtype", "String") == "String"
    return "short_answer_question" if is_text else "numerical_question"


def _choices(item: Item, base: BankQuestion) -> BankQuestion:
    response = item.responses[0]
    single = response.get("rcardinality") != "Multiple"
    answers = _options(item, response)
    if not single:
        share = FULL / max(sum(answer.fraction > 0 for answer in answers), 1)
        answers = [a._replace(fraction=share if a.fraction > 0 else -share) for a in answers]
    words = [plain_text(answer.text.text).lower() for answer in answers]
    if single and sorted(words) == ["false", "true"]:
        pairs = zip(answers, words, strict=True)
        return base._replace(
            type="truefalse", answers=tuple(a._replace(text=Prose(word)) for a, word in pairs)
        )
    return base._replace(type="multichoice", answers=tuple(answers), single=single)


def _options(item: Item, response: Element) -> list[BankAnswer]:
    labels = item.labels(response)
    best = max((item.score_of(response, ident) for ident in labels), default=0.0)
    return [
        BankAnswer(
            item.prose(label),
            fraction_of(item.score_of(response, ident), best),
            item.take_feedback_on(response, ident),
        )
        for ident, label in labels.items()
    ]


def _short_answer(item: Item, base: BankQuestion) -> BankQuestion:
    response = item.responses[0]
    named = (t.value for c in item.conditions for t in c.tests if t.comparison == "varequal")
    scores = {words: item.score_of(response, words) for words in named}
    best = max(scores.values(), default=0.0)
    answers = (
        BankAnswer(
            _as_pattern(words), fraction_of(score, best), item.take_feedback_on(response, words)
        )
        for words, score in scores.items()
    )
    case_matters = item.element.find(".//varequal[@case='Yes']") is not None
    return with_traps_as_answers(
        base._replace(
            type="shortanswer", answers=tuple(answers), case_matters=case_matters, shuffle=True
        )
    )


def _as_pattern(words: str) -> Prose:
    return Prose(patterns([words])[0], "plain")


def _matching(item: Item, base: BankQuestion) -> BankQuestion:
    rows: list[Subquestion] = []
    offered: dict[str, Prose] = {}
    for response in item.responses:
        menu = {ident: item.prose(label) for ident, label in item.labels(response).items()}
        keys = (text for ident, text in menu.items() if item.score_of(response, ident) > 0)
        rows.append(Subquestion(item.prose(response), next(keys, Prose())))
        offered |= {text.text: text for text in menu.values()}
    used = {row.answer.text for row in rows}
    spare = (Subquestion(Prose(), text) for words, text in offered.items() if words not in used)
    return base._replace(type="matching", subquestions=(*rows, *spare))


def _ordering(item: Item, base: BankQuestion) -> BankQuestion:
    labels = item.labels(item.responses[0])
    right = max(item.conditions, key=lambda condition: condition.score, default=None)
    order = [test.value for test in right.tests] if right else []
    if sorted(order) != sorted(labels):
        raise UnsupportedError(tr("No answer is marked as right."))
    steps = (BankAnswer(item.prose(labels[ident])) for ident in order)
    return base._replace(type="ordering", answers=tuple(steps))


def _gaps(item: Item, base: BankQuestion) -> BankQuestion:
    """Blanks or menus, which stand in the text as [name] and share the points equally."""
    text, files = without_false_gaps(base.text.text), dict(base.text.files)
    for response in item.responses:
        gap = _gap(item, response)._replace(shuffle=base.shuffle)
        if not gap.answers:
            raise UnsupportedError(tr("No answer is marked as right."))
        for answer in gap.answers:
            files |= {**answer.text.files, **answer.feedback.files}
        name = plain_text(item.prose(response).text)
        marks = (f"[{name}]", f"[{response.get('ident', '').removeprefix('response_')}]")
        mark = next((mark for mark in marks if mark in text), None)
        written = write_gap(gap, 1)
        text = text.replace(mark, written, 1) if mark else f"{text}<p>{written}</p>"
    share = round(base.points / len(item.responses), 4) or 1.0
    return base._replace(type="cloze", text=Prose(text, "html", files), points_per_weight=share)


def _gap(item: Item, response: Element) -> BankQuestion:
    options = _options(item, response)
    # New Quizzes calls a menu a blank too, and tells them apart only here.
    kinds = {label.get("answer_type") for label in item.labels(response).values()}
    is_menu = item.fields["question_type"] == "multiple_dropdowns_question"
    if is_menu or kinds & {"dropdown", "wordbank"}:
        return BankQuestion("multichoice", Prose(), tuple(options))
    # A blank takes all that it lists, though its condition names only the first.
    keys = (a._replace(text=_as_pattern(plain_text(a.text.text)), fraction=FULL) for a in options)
    return BankQuestion("shortanswer", Prose(), tuple(key for key in keys if key.text.text))


_READERS: dict[str, Callable[[Item, BankQuestion], BankQuestion]] = {
    "multiple_choice_question": _choices,
    "true_false_question": _choices,
    "multiple_answers_question": _choices,
    "short_answer_question": _short_answer,
    "numerical_question": numerical,
    "calculated_question": calculated,
    "matching_question": _matching,
    "ordering_question": _ordering,
    "fill_in_multiple_blanks_question": _gaps,
    "multiple_dropdowns_question": _gaps,
    "essay_question": lambda _, base: base,
    "text_only_question": lambda _, base: base._replace(type="description"),
}
