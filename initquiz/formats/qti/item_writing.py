"""A question as an <item>."""

import re
from collections.abc import Callable, Sequence
from html import unescape
from itertools import count
from xml.etree.ElementTree import Element

from initquiz.expr.spelling import exact, rounded
from initquiz.formats.bank.gap_syntax import EMBEDDED, read_gap
from initquiz.formats.bank.question import FULL, BankAnswer, BankQuestion, Prose, read_number
from initquiz.formats.bank.words import literal
from initquiz.formats.qti.elements import element, metadata, nested

_RESPONSE = "response1"


def item_of(question: BankQuestion, ident: str, html_of: Callable[[Prose], str]) -> Element:
    return _Item(question, ident, html_of).whole()


def as_points(points: float) -> str:
    return rounded(points, 6)


class _Item:
    """The method for each type adds responses and conditions, and returns Canvas's name for it."""

    def __init__(self, question: BankQuestion, ident: str, html_of: Callable[[Prose], str]) -> None:
        self._question, self._ident, self._html_of = question, ident, html_of
        self._text = question.text
        self._answer_ids: list[str] = []
        self._responses: list[Element] = []
        self._conditions: list[Element] = []
        self._feedback = {
            "general_fb": question.general_feedback,
            "general_incorrect_fb": question.if_wrong,
        }

    def whole(self) -> Element:
        question = self._question
        kind = {
            "multichoice": self._choices,
            "truefalse": self._choices,
            "shortanswer": self._short_answer,
            "numerical": self._numerical,
            "matching": self._matching,
            "cloze": self._blanks,
            "essay": self._essay,
            "description": self._text_only,
        }[question.type]()
        fields = {
            "question_type": kind,
            "points_possible": as_points(question.points),
            "original_answer_ids": ",".join(self._answer_ids),
            "assessment_question_identifierref": f"{self._ident}_ref",
        }
        item = element(
            "item",
            element("itemmetadata", metadata(fields)),
            element("presentation", self._material(self._text), *self._responses),
            ident=self._ident,
            title=question.name,
        )
        if self._responses:
            item.append(self._processing())
        for ident, said in self._feedback.items():
            if said.text:
                material = element("flow_mat", self._material(said))
                item.append(element("itemfeedback", material, ident=ident))
        return item

    def _processing(self) -> Element:
        conditions = list(self._conditions)
        if self._question.general_feedback.text:
            place = len(conditions) if self._question.type == "essay" else 0
            conditions.insert(place, _showing("general_fb", element("other")))
        if self._question.if_wrong.text:
            conditions.append(_showing("general_incorrect_fb", element("other")))
        score = element("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
        return element("resprocessing", element("outcomes", score), *conditions)

    def _choices(self) -> str:
        question = self._question
        answers = {self._new_answer_id(): answer for answer in question.answers}
        labels = [_label(ident, self._material(answer.text)) for ident, answer in answers.items()]
        cardinality = "Single" if question.single else "Multiple"
        offered = element("render_choice", *labels)
        self._responses = [
            element("response_lid", offered, ident=_RESPONSE, rcardinality=cardinality)
        ]
        for ident, answer in answers.items():
            if answer.feedback.text:
                self._feedback[f"{ident}_fb"] = answer.feedback
                self._conditions.append(_showing(f"{ident}_fb", _equal(ident)))
        if question.single:
            self._conditions += [_right(_equal(n)) for n, a in answers.items() if a.is_right]
            is_truth = question.type == "truefalse"
            return "true_false_question" if is_truth else "multiple_choice_question"
        tests = (
            _equal(ident) if answer.fraction > 0 else element("not", _equal(ident))
            for ident, answer in answers.items()
        )
        self._conditions.append(_right(element("and", *tests)))
        return "multiple_answers_question"

    def _short_answer(self) -> str:
        accepted = {self._new_answer_id(): literal(a.text.text) for a in self._question.answers}
        self._responses = [_typed()]
        self._conditions = [_right(*map(_equal, accepted.values()))]
        return "short_answer_question"

    def _numerical(self) -> str:
        keys = {self._new_answer_id(): answer for answer in self._question.answers}
        box = element("render_fib", element("response_label", ident="answer1"), fibtype="Decimal")
        self._responses = [_typed(box)]
        self._conditions = [_right(_near(key)) for key in keys.values()]
        return "numerical_question"

    def _essay(self) -> str:
        self._responses = [_typed()]
        self._conditions = [_condition([element("other")], goes_on="No")]
        return "essay_question"

    def _text_only(self) -> str:
        return "text_only_question"

    def _matching(self) -> str:
        pairs = [(prompt, unescape(answer.text)) for prompt, answer in self._question.subquestions]
        # Sorted, so that their order tells nothing. Numbers sort by their length first.
        offered = sorted({words for _, words in pairs}, key=lambda w: (w.isdigit() * len(w), w))
        menu = {words: f"{self._ident}_match_{n}" for n, words in enumerate(offered, 1)}
        rows = [(prompt, words) for prompt, words in pairs if prompt.text]
        for prompt, words in rows:
            name = self._new_answer_id()
            self._add_menu(name, self._material(prompt), menu, menu[words], len(rows))
        return "matching_question"

    def _blanks(self) -> str:
        whole = self._text
        gaps = len(EMBEDDED.findall(whole.text))
        names = (name for n in count(1) if f"[{(name := f'blank{n}')}]" not in whole.text)

        def blank(gap: re.Match[str]) -> str:
            name = next(names)
            keys = read_gap(gap, whole).answers
            accepted = {literal(key.text.text): self._new_answer_id() for key in keys}
            # Canvas names one of them, and takes all.
            first = next(iter(accepted.values()))
            self._add_menu(name, nested("material/mattext", name), accepted, first, gaps)
            return f"[{name}]"

        self._text = whole._replace(text=EMBEDDED.sub(blank, whole.text))
        return "fill_in_multiple_blanks_question"

    def _add_menu(
        self, name: str, prompt: Element, idents: dict[str, str], key: str, menus: int
    ) -> None:
        response = f"response_{name}"
        labels = (_label(ident, nested("material/mattext", text)) for text, ident in idents.items())
        offered = element("render_choice", *labels)
        self._responses.append(element("response_lid", prompt, offered, ident=response))
        share = element("setvar", f"{FULL / menus:.2f}", varname="SCORE", action="Add")
        test = element("conditionvar", _equal(key, response))
        self._conditions.append(element("respcondition", test, share))

    def _new_answer_id(self) -> str:
        self._answer_ids.append(f"{self._ident}_{len(self._answer_ids) + 1}")
        return self._answer_ids[-1]

    def _material(self, prose: Prose) -> Element:
        return element("material", element("mattext", self._html_of(prose), texttype="text/html"))


def _label(ident: str, material: Element) -> Element:
    return element("response_label", material, ident=ident)


def _typed(box: Element | None = None) -> Element:
    if box is None:
        box = element("render_fib", element("response_label", ident="answer1", rshuffle="No"))
    return element("response_str", box, ident=_RESPONSE, rcardinality="Single")


def _equal(value: str, response: str = _RESPONSE) -> Element:
    return element("varequal", value, respident=response)


def _near(key: BankAnswer) -> Element:
    value, margin = read_number(key.text.text), read_number(key.tolerance)
    ends = {"vargte": value - margin, "varlte": value + margin}
    within = (element(tag, exact(float(end)), respident=_RESPONSE) for tag, end in ends.items())
    return element("or", _equal(key.text.text), element("and", *within))


def _condition(tests: Sequence[Element], *effects: Element, goes_on: str) -> Element:
    test = element("conditionvar", *tests)
    return element("respcondition", test, *effects, **{"continue": goes_on})


def _right(*tests: Element) -> Element:
    return _condition(tests, element("setvar", "100", action="Set", varname="SCORE"), goes_on="No")


def _showing(feedback: str, test: Element) -> Element:
    shown = element("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return _condition([test], shown, goes_on="Yes")
