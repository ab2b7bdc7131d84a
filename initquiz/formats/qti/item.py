"""What an <item> says: its texts, its responses, and the conditions that score them."""

from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element

from initquiz.formats.bank.question import FULL, Prose, read_number, refuse_too_many
from initquiz.formats.qti.markup import from_canvas

_RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")


class Test(NamedTuple):
    """Such as: the response `response1` is `vargte` 3."""

    response: str
    comparison: str
    value: str


class Condition(NamedTuple):
    tests: list[Test]  # Without those that must fail.
    score: float
    feedback: list[str]  # Idents.


class Item:
    def __init__(self, item: Element, fetch: Callable[[str], bytes | None]) -> None:
        self.element = item
        self._fetch = fetch
        self.fields = fields_of(item.find("itemmetadata"))
        self.responses = [each for each in item.iter() if each.tag in _RESPONSES]
        refuse_too_many(self.responses)
        self.conditions = list(map(_condition, item.iter("respcondition")))
        self._feedback = {each.get("ident", ""): each for each in item.iter("itemfeedback")}
        self._naming: dict[tuple[str, str], list[Condition]] = {}
        for condition in self.conditions:
            for test in condition.tests:
                self._naming.setdefault((test.response, test.value), []).append(condition)

    def prose(self, *holders: Element | None) -> Prose:
        found = (html for each in holders if each is not None for html in _materials(each))
        pieces = list(filter(None, found))
        html = pieces[0] if len(pieces) == 1 else "".join(f"<div>{p}</div>" for p in pieces)
        return from_canvas(html, self._fetch)

    def stem(self) -> Prose:
        """Some programs put the text of a question inside its one response."""
        lone = self.responses if len(self.responses) == 1 else []
        stem = self.prose(self.element.find("presentation"))
        return stem if stem.text else self.prose(*lone)

    def labels(self, response: Element) -> dict[str, Element]:
        labels = {label.get("ident", ""): label for label in response.iter("response_label")}
        refuse_too_many(labels)
        return labels

    def score_of(self, response: Element, value: str) -> float:
        naming = self._naming.get((response.get("ident", ""), value), [])
        return max((condition.score for condition in naming), default=0.0)

    def take_feedback_on(self, response: Element, value: str) -> Prose:
        naming = self._naming.get((response.get("ident", ""), value), [])
        own = (condition for condition in naming if len(condition.tests) == 1)
        return self.take_feedback(*(ident for condition in own for ident in condition.feedback))

    def take_feedback(self, *idents: str) -> Prose:
        """Each is given once, so that what is left in the end has found no place."""
        return self.prose(*(self._feedback.pop(ident, None) for ident in idents))

    def take_other_feedback(self) -> Prose:
        return self.take_feedback(*self._feedback)


def fraction_of(score: float, best: float) -> float:
    return FULL * score / best if best > 0 else 0.0


def fields_of(holder: Element | None) -> dict[str, str]:
    fields = [] if holder is None else holder.findall("qtimetadata/qtimetadatafield")
    return {text_of(field, "fieldlabel"): text_of(field, "fieldentry") for field in fields}


def text_of(holder: Element, path: str) -> str:
    return holder.findtext(path, "").strip()


def _materials(holder: Element) -> Iterator[str]:
    """As HTML, without those of any response inside it."""
    for child in holder:
        if child.tag == "mattext":
            text = "".join(child.itertext()).strip()
            is_html = "html" in child.get("texttype", "")
            yield text if is_html else escape(text, quote=False).replace("\n", "<br>")
        elif child.tag == "matimage":
            yield f'<img src="{escape(child.get("uri", ""))}">'
        elif child.tag not in (*_RESPONSES, "render_choice"):
            yield from _materials(child)


def _condition(condition: Element) -> Condition:
    scores = (
        float(read_number(change.text or "0"))
        for change in condition.findall("setvar")
        if change.get("action", "Set") in ("Set", "Add")
    )
    feedback = [shown.get("linkrefid", "") for shown in condition.findall("displayfeedback")]
    return Condition(list(_tests(condition)), max(scores, default=0.0), feedback)


def _tests(holder: Element) -> Iterator[Test]:
    for child in holder:
        if child.tag.startswith("var"):
            yield Test(child.get("respident", ""), child.tag, (child.text or "").strip())
        elif child.tag != "not":
            yield from _tests(child)
