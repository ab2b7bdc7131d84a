"""Questions as the templates see them. They know the shapes of questions, and never their kinds."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import NamedTuple

from markupsafe import Markup

from initquiz.cards.follow_through import follow_through_rule
from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import Arrange, Pick, Reveal
from initquiz.formats.printed.pictures import PagePictures
from initquiz.language import tr
from initquiz.prose.html import to_html
from initquiz.prose.terminal import plain

_CHARACTERS_IN_A_HANDWRITTEN_LINE = 45
_MOST_LINES_FOR_AN_ANSWER = 8
_LINES_FOR_A_POINT = 2
_MOST_LINES = 20
_MILLIMETRES_FOR_A_POINT = 14
_MOST_MILLIMETRES = 140  # With its question, that still fits on one page.
# Options this short stand side by side.
_SHORT_OPTION = 16


class Task(NamedTuple):
    question: Question
    data_url: Callable[[str], str | None]  # Of the picture at a path, unless it is left out.


class _Option(NamedTuple):
    label: str
    text: Markup
    right: bool = False


class _WrongAnswer(NamedTuple):
    given: Markup
    remark: Markup


class TaskView:
    """Only what has been through `to_html` is markup."""

    def __init__(self, task: Task, worth: Callable[[float], str], pictures: PagePictures) -> None:
        def picture(path: str) -> str | None:
            url = task.data_url(path)
            return url and str(pictures.number(url))

        def html(markdown: str) -> Markup:
            return Markup(to_html(markdown, image_source=picture))

        question = task.question
        self.worth = worth(question.card.note.points)
        self.stem, self.explanation = html(question.stem), html(question.explanation)
        self.fields = [
            _FieldView(field, html, worth(field.points), _follow_through(question, field))
            for field in question.fields
        ]
        self.steps_title = tr("Step by step")
        self.steps = [_FieldView(step, html) for step in question.steps]


class _FieldView:
    def __init__(
        self, field: Field, html: Callable[[str], Markup], worth: str = "", follow_through: str = ""
    ) -> None:
        self._field = field
        self._shape = field.shape
        self._html = html
        self.label, self.unit = field.label, field.unit
        self.points, self.worth = field.points, worth
        self.follow_through = follow_through
        self.guidance = field.guidance(exam=True)
        self.accepted = field.typed.marking_advice if field.typed else ""
        self.is_long = bool(field.typed and field.typed.is_long)
        self.response_type = field.response_type
        self.instruction = _instruction(field)
        self.prompt = html(field.prompt)
        self.is_compact = isinstance(field.shape, Pick) and all(
            len(plain(text)) <= _SHORT_OPTION and "![" not in text for text in field.options
        )

    @property
    def options(self) -> list[_Option]:
        picks = self._shape.options if isinstance(self._shape, Pick) else ()
        right = {index for index, option in enumerate(picks) if option.right}
        texts = enumerate(self._field.options)
        return [_Option(_label(i), self._html(text), i in right) for i, text in texts]

    @property
    def places(self) -> list[tuple[Markup, _Option]]:
        """Each prompt, or each blank place, with the option that belongs there."""
        assert isinstance(self._shape, Arrange)
        prompts, options = self._shape.prompts or [""] * len(self._shape.solution), self.options
        pairs = zip(prompts, self._shape.solution, strict=True)
        return [(self._html(prompt), options[item]) for prompt, item in pairs]

    @property
    def lines(self) -> int:
        """How many to leave for an open answer."""
        if isinstance(self._shape, Reveal) and self._shape.in_place:
            return 1
        needed = len(plain(self._shape.answer)) // _CHARACTERS_IN_A_HANDWRITTEN_LINE
        for_points = min(round(self.points * _LINES_FOR_A_POINT), _MOST_LINES)
        return max(min(needed + 2, _MOST_LINES_FOR_AN_ANSWER), for_points)

    @property
    def working_space_mm(self) -> int:
        return min(round(self.points * _MILLIMETRES_FOR_A_POINT), _MOST_MILLIMETRES)

    @property
    def letters(self) -> str:
        """The answer, if it is given by the letters of options."""
        if isinstance(self._shape, Arrange):
            return " ".join(map(_label, self._shape.solution))
        picks = self._shape.options if isinstance(self._shape, Pick) else ()
        return ", ".join(_label(index) for index, option in enumerate(picks) if option.right)

    @property
    def answer(self) -> Markup:
        return self._html(self._shape.answer)

    @property
    def explanation(self) -> Markup:
        return self._html(self._field.explanation)

    @property
    def wrong_answers(self) -> list[_WrongAnswer]:
        return [
            _WrongAnswer(
                self._html(_label(given) if isinstance(given, int) else given), self._html(remark)
            )
            for given, remark in self._field.known_wrong_answers
        ]


def _follow_through(question: Question, field: Field) -> str:
    rule = follow_through_rule(question, field)
    return tr("Also right if it follows from their own answers: {rule}", rule=rule) if rule else ""


def _instruction(field: Field) -> str:
    instruction = {
        "one": tr("Mark one."),
        "many": tr("Mark all that apply."),
        "match": tr("Write the letter that goes with each row."),
        "order": tr("Write the letters in order, from first to last."),
    }.get(field.response_type, "")
    shape = field.shape
    if isinstance(shape, Arrange) and not shape.prompts and shape.has_distractors:
        return f"{instruction} {tr('Only {count} belong.', count=len(shape.solution))}"
    return instruction


def _label(index: int) -> str:
    """A to Z, and then AA, AB and so on."""
    rounds, letter = divmod(index, len(ascii_uppercase))
    return (_label(rounds - 1) if rounds else "") + ascii_uppercase[letter]
