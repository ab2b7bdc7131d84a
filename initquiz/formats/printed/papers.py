"""An exam paper and its key. They know the shapes of questions, and never their kinds."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import NamedTuple, assert_never

from markupsafe import Markup

from initquiz.cards.follow_through import follow_through_rule
from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import Arrange, Pick, Reveal, Shape
from initquiz.cards.typed import Typed
from initquiz.formats.printed.pages import page
from initquiz.formats.printed.pictures import PagePictures
from initquiz.language import tr
from initquiz.prose.html import to_html
from initquiz.prose.terminal import plain

_CHARACTERS_IN_A_HANDWRITTEN_LINE = 45
_MOST_LINES = 8
# Options this short stand side by side.
_SHORT_OPTION = 16


class Task(NamedTuple):
    question: Question
    data_url: Callable[[str], str | None]  # Of the picture at a path, unless it is left out.


class PaperVersion(NamedTuple):
    title: str
    number: int
    seed: int
    questions: str  # How many, in words.
    points: str
    tasks: Sequence[Task]
    worth: Callable[[float], str]  # Points in words.


class _Option(NamedTuple):
    label: str
    text: Markup
    right: bool = False


class _WrongAnswer(NamedTuple):
    given: Markup
    remark: Markup


def paper_page(version: PaperVersion) -> str:
    return _page("paper.html", version, tr("Exam"))


def key_page(version: PaperVersion) -> str:
    return _page("key.html", version, tr("Answer key"))


def _page(template: str, version: PaperVersion, heading: str) -> str:
    label = tr("Version {number}", number=version.number)
    words = {
        "name": tr("Name"),
        "date": tr("Date"),
        "score": tr("Score"),
        "answer": tr("Answer"),
        "wrong": tr("Known wrong answers"),
    }
    pictures = PagePictures()
    html = page(
        template,
        title=version.title,
        heading=heading,
        label=label,
        footer=" · ".join([heading, label, tr("seed {seed}", seed=version.seed)]),
        version=version,
        words=words,
        tasks=[_TaskView(task, version.worth, pictures) for task in version.tasks],
    )
    return pictures.embedded_in(html)


class _TaskView:
    """A question as the templates see it. Only what has been through `to_html` is markup."""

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
        self.label, self.worth, self.unit = field.label, worth, field.unit
        self.follow_through = follow_through
        self.guidance = field.guidance(exam=True)
        self.accepted = field.typed.marking_advice if field.typed else ""
        self.form = _form_of(field.shape)
        self.instruction = _instruction(self.form)
        if (
            self.form == "order"
            and isinstance(field.shape, Arrange)
            and field.shape.has_distractors
        ):
            self.instruction += f" {tr('Only {count} belong.', count=len(field.shape.solution))}"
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
        return min(needed + 2, _MOST_LINES)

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


def _form_of(shape: Shape) -> str:
    match shape:
        case Typed():
            return "typed"
        case Pick(many=many):
            return "many" if many else "one"
        case Arrange(prompts=prompts):
            return "match" if prompts else "order"
        case Reveal():
            return "open"
        case _:
            assert_never(shape)


def _instruction(form: str) -> str:
    instructions = {
        "one": tr("Mark one."),
        "many": tr("Mark all that apply."),
        "match": tr("Write the letter that goes with each row."),
        "order": tr("Write the letters in order, from first to last."),
    }
    return instructions.get(form, "")


def _label(index: int) -> str:
    """A to Z, and then AA, AB and so on."""
    rounds, letter = divmod(index, len(ascii_uppercase))
    return (_label(rounds - 1) if rounds else "") + ascii_uppercase[letter]
