"""A Moodle XML file to its questions."""

import re
from base64 import b64decode
from collections.abc import Iterator
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from initquiz.errors import Place
from initquiz.formats.bank.question import (
    FULL,
    BankAnswer,
    BankQuestion,
    Dataset,
    Prose,
    Subquestion,
    Unit,
    UnsupportedError,
    place_of,
    read_category,
    read_number,
    refuse_a_larger_bank,
)
from initquiz.formats.bank.texts import as_html, one_line
from initquiz.formats.bank.xml_parsing import Dialect, elements_in
from initquiz.formats.format import Loss
from initquiz.formats.text import refuse_if_too_large

_MOODLE_XML = Dialect("Moodle XML", "quiz", ("question",))
# Other names of a type, and plug-ins that store their questions as it does.
_TYPES = {"match": "matching", "ddmatch": "matching", "multianswer": "cloze"}
_MANY_ANSWERS = ("multichoiceset", "oumultiresponse")
_MARKUPS = {
    "html": "html",
    "moodle_auto_format": "moodle",
    "plain_text": "plain",
    "markdown": "markdown",
}
_TOLERANCE_TYPES = {"1": "relative", "2": "nominal", "3": "geometric"}
_ANSWERS = ("answer", "selectoption", "dragbox")


def read_questions(path: Path, encoding: str | None) -> Iterator[BankQuestion | Loss]:
    category: tuple[str, ...] = ()
    number = 0
    refuse_if_too_large(path)
    for element, line, _ in elements_in(path.read_bytes(), path, encoding, _MOODLE_XML):
        if element.get("type") == "category":
            category = read_category(_text(element.find("category")))
            continue
        number += 1
        refuse_a_larger_bank(number, Place(path.name, line))
        try:
            yield _question(element)._replace(where=place_of(number, line), category=category)
        except UnsupportedError as error:
            yield Loss(place_of(number, line), str(error))


def _question(element: Element) -> BankQuestion:
    kind = element.get("type", "").strip().lower()
    stem = _stem(element)

    def prose(tag: str) -> Prose:
        return _prose(element.find(tag), stem.markup)

    answers = [_answer(child, kind, stem.markup) for child in element if child.tag in _ANSWERS]
    if kind in _MANY_ANSWERS:
        answers = _all_or_nothing(answers)
    return BankQuestion(
        "multichoice" if kind in _MANY_ANSWERS else _TYPES.get(kind, kind),
        stem,
        tuple(answers),
        name=one_line(_text(element.find("name"))),
        id=_text(element.find("idnumber")),
        tags=tuple(_text(tag) for tags in element.findall("tags") for tag in tags),
        points=float(read_number(_text(element.find("defaultgrade")) or "1")),
        general_feedback=prose("generalfeedback"),
        model_answer=prose("graderinfo"),
        if_right=prose("correctfeedback"),
        if_partly_right=prose("partiallycorrectfeedback"),
        if_wrong=prose("incorrectfeedback"),
        hints=tuple(_prose(hint, stem.markup) for hint in element.findall("hint")),
        single=kind not in _MANY_ANSWERS and _switch(element, "single", otherwise=True),
        shuffle=_switch(element, "shuffleanswers", otherwise=True),
        case_matters=_switch(element, "usecase", otherwise=False),
        subquestions=tuple(
            Subquestion(_prose(pair, stem.markup), _prose(pair.find("answer"), "moodle"))
            for pair in element.findall("subquestion")
        ),
        units=tuple(map(_unit, element.iter("unit"))),
        unit_is_graded=_text(element.find("unitgradingtype")) not in ("", "0"),
        datasets=tuple(map(_dataset, element.iter("dataset_definition"))),
    )


def _stem(question: Element) -> Prose:
    stem = _prose(question.find("questiontext"), "moodle")
    name = _text(question.find("image")).rpartition("/")[2]
    if not name or not (content := _decoded(_text(question.find("image_base64")))):
        return stem
    # Old files keep one image beside the text.
    image = f'<p><img src="@@PLUGINFILE@@/{escape(name)}"></p>'
    return Prose(as_html(stem) + image, "html", {**stem.files, name: content})


def _answer(element: Element, kind: str, markup: str) -> BankAnswer:
    length = _text(element.find("correctanswerlength"))
    style = "g" if _text(element.find("correctanswerformat")) == "2" else "f"
    tolerance_type = _text(element.find("tolerancetype")) or "1"
    return BankAnswer(
        _prose(element, markup if element.tag == "answer" else "moodle"),
        float(read_number(element.get("fraction", "").strip("% ") or "0")),
        _prose(element.find("feedback"), markup),
        _text(element.find("tolerance")),
        "nominal" if kind == "numerical" else _TOLERANCE_TYPES.get(tolerance_type, "relative"),
        f".{length}{style}" if re.fullmatch("[0-9]{1,2}", length) else "",
        _text(element.find("group")),
    )


def _all_or_nothing(answers: list[BankAnswer]) -> list[BankAnswer]:
    """These types mark each key with the full fraction, and take no wrong option."""
    share = FULL / max(sum(answer.fraction > 0 for answer in answers), 1)
    return [a._replace(fraction=share if a.fraction > 0 else -share) for a in answers]


def _unit(element: Element) -> Unit:
    multiplier = read_number(_text(element.find("multiplier")) or "1")
    return Unit(_text(element.find("unit_name")), float(multiplier))


def _dataset(element: Element) -> Dataset:
    items = {
        int(read_number(_text(item.find("number")) or str(position))): _text(item.find("value"))
        for position, item in enumerate(element.iter("dataset_item"), 1)
    }
    # Moodle keeps items past the count, and never uses them.
    count = read_number(_text(element.find("itemcount")) or "0")
    return Dataset(
        _text(element.find("name")),
        {number: value for number, value in items.items() if not count or number <= count},
        _text(element.find("minimum")),
        _text(element.find("maximum")),
        min(max(int(read_number(_text(element.find("decimals")) or "0")), 0), 10),
    )


def _prose(element: Element | None, markup: str) -> Prose:
    if element is None:
        return Prose(markup=markup)
    files = {
        (file.get("path", "") + file.get("name", "")).lstrip("/"): _decoded(file.text or "")
        for file in element.findall("file")
    }
    return Prose(_text(element), _MARKUPS.get(element.get("format", ""), markup), files)


def _text(element: Element | None) -> str:
    """What stands in its <text>, or in the element itself."""
    if element is None:
        return ""
    inner = element.find("text")
    if inner is None:
        return (element.text or "").strip()
    if len(inner) == 0:
        return (inner.text or "").strip()
    # Files written by hand have their HTML here as it is, without CDATA.
    tags = (tostring(child, encoding="unicode", method="html") for child in inner)
    return (escape(inner.text or "", quote=False) + "".join(tags)).strip()


def _switch(element: Element, tag: str, *, otherwise: bool) -> bool:
    text = _text(element.find(tag)).lower()
    return text not in ("0", "false", "no") if text else otherwise


def _decoded(base64: str) -> bytes:
    """A damaged file is empty, and so is reported as missing where it is used."""
    try:
        return b64decode(base64)
    except ValueError:
        return b""
