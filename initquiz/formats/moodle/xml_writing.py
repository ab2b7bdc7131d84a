"""Questions to a Moodle XML file."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from html import escape

from initquiz.expr.spelling import exact
from initquiz.formats.bank.question import BankAnswer, BankQuestion, Prose, write_category
from initquiz.formats.bank.texts import legal_in_xml

_FORMATS = {"html": "html", "plain": "plain_text", "moodle": "moodle_auto_format"}
# What Moodle expects of a type, and we have no reason to vary.
_FIXED = {
    "essay": {
        "responseformat": "editor",
        "responserequired": "1",
        "responsefieldlines": "5",
        "attachments": "0",
        "attachmentsrequired": "0",
    },
    "multichoice": {"answernumbering": "abc"},
    "matching": {"shuffleanswers": "true"},
    "ordering": {
        "layouttype": "VERTICAL",
        "selecttype": "ALL",
        "selectcount": "0",
        "gradingtype": "ABSOLUTE_POSITION",
        "shownumcorrect": "1",  # Without it Moodle makes up hints with no text, and fails on them.
    },
}
_WITH_COMBINED_FEEDBACK = ("multichoice", "matching", "ordering")


def lines_of(questions: Iterable[BankQuestion]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield "<quiz>"
    category: tuple[str, ...] = ()
    for question in questions:
        if question.category != category:
            category = question.category
            path = _element("category", _text(write_category(category)))
            yield f'  <question type="category">\n    {path}\n  </question>'
        yield f'  <question type="{question.type}">'
        yield from (f"    {child}" for child in _children(question))
        yield "  </question>"
    yield "</quiz>"


def _children(question: BankQuestion) -> Iterator[str]:
    yield _element("name", _text(question.name))
    yield _prose("questiontext", question.text)
    yield _prose("generalfeedback", question.general_feedback)
    yield from (_element(tag, _escaped(value)) for tag, value in _settings(question).items())
    if question.type in _WITH_COMBINED_FEEDBACK:
        yield _prose("correctfeedback", question.if_right)
        yield _prose("partiallycorrectfeedback", question.if_partly_right)
        yield _prose("incorrectfeedback", question.if_wrong)
    yield from _answers(question)
    for prompt, answer in question.subquestions:
        yield _prose("subquestion", prompt, _element("answer", _text(answer.text)))
    for name, multiplier in question.units:
        unit = _element("multiplier", exact(multiplier)) + _element("unit_name", _escaped(name))
        yield _element("units", _element("unit", unit))
    yield from (_prose("hint", hint) for hint in question.hints)
    if question.tags:
        yield _element("tags", "".join(_element("tag", _text(tag)) for tag in question.tags))


def _settings(question: BankQuestion) -> dict[str, str]:
    settings = {"defaultgrade": exact(question.points), "idnumber": question.id}
    if question.type == "multichoice":
        settings["single"] = str(question.single).lower()
        settings["shuffleanswers"] = str(question.shuffle).lower()
    if question.type == "shortanswer":
        settings["usecase"] = str(int(question.case_matters))
    if question.units:  # Typing the unit is optional.
        settings |= {"unitgradingtype": "0", "unitpenalty": "0", "showunits": "0", "unitsleft": "0"}
    return settings | _FIXED.get(question.type, {})


def _answers(question: BankQuestion) -> Iterator[str]:
    answers: Iterable[BankAnswer] = question.answers
    if question.type == "truefalse":
        words = (Prose("true", "moodle"), Prose("false", "moodle"))
        answers = (answer._replace(text=word) for answer, word in zip(answers, words, strict=True))
    for answer in answers:
        rest = _prose("feedback", answer.feedback)
        if question.type == "numerical":
            rest += _element("tolerance", answer.tolerance)
        yield _prose("answer", answer.text, rest, f' fraction="{exact(answer.fraction)}"')


def _prose(tag: str, prose: Prose, rest: str = "", attributes: str = "") -> str:
    files = "".join(_file(name, content) for name, content in prose.files.items())
    start = f'<{tag}{attributes} format="{_FORMATS[prose.markup]}">'
    return f"{start}{_text(prose.text)}{files}{rest}</{tag}>"


def _file(name: str, content: bytes) -> str:
    start = f'<file name="{escape(legal_in_xml(name))}" path="/" encoding="base64">'
    return f"{start}{b64encode(content).decode()}</file>"


def _text(text: str) -> str:
    return _element("text", _escaped(text))


def _element(tag: str, content: str) -> str:
    return f"<{tag}>{content}</{tag}>"


def _escaped(text: str) -> str:
    return escape(legal_in_xml(text), quote=False)
