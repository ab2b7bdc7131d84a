"""An exam paper and its key. They know the shapes of questions, and never their kinds."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from markupsafe import Markup

from initquiz.cards.card import Question
from initquiz.cards.shapes import Arrange, Pick, Reveal, Shape, Typed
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
    worth: str
    guidance: str
    accepted: str  # The range of right answers, for whoever marks it.
    data_url: Callable[[str], str | None]  # Of the picture at a path, unless it is left out.


class PaperVersion(NamedTuple):
    title: str
    number: int
    seed: int
    questions: str  # How many, in words.
    points: str
    tasks: Sequence[Task]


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
        tasks=[_View(task, pictures) for task in version.tasks],
    )
    return pictures.embedded_in(html)


class _View:
    """A task as the templates see it. Only what has been through `to_html` is markup."""

    def __init__(self, task: Task, pictures: PagePictures) -> None:
        self._task = task
        self._pictures = pictures
        self._question = task.question
        self._shape = shape = task.question.shape
        self.worth, self.guidance, self.accepted = task.worth, task.guidance, task.accepted
        self.form = _form_of(shape)
        self.instruction = _instruction(self.form)
        self.unit = shape.unit if isinstance(shape, Typed) else ""
        self.prompt = self._html(task.question.prompt)
        self.is_compact = isinstance(shape, Pick) and all(
            len(plain(option.text)) <= _SHORT_OPTION and "![" not in option.text
            for option in shape.options
        )

    @property
    def options(self) -> list[_Option]:
        match self._shape:
            case Pick(options):
                return [
                    _Option(_label(i), self._html(o.text), o.right) for i, o in enumerate(options)
                ]
            case Arrange(items):
                return [_Option(_label(i), self._html(item)) for i, item in enumerate(items)]
        return []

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
        return self._html(self._question.explanation)

    @property
    def wrong_answers(self) -> list[_WrongAnswer]:
        match self._shape:
            case Typed(trap_answers=wrong_answers):
                found = [(given, name, "") for name, given in wrong_answers.items()]
            case Pick(options):
                found = [
                    (_label(i), o.trap, o.feedback) for i, o in enumerate(options) if not o.right
                ]
            case _:
                found = []
        traps = self._question.traps
        return [
            _WrongAnswer(self._html(given), self._html(traps[trap].markdown if trap else feedback))
            for given, trap, feedback in found
            if trap or feedback
        ]

    def _html(self, markdown: str) -> Markup:
        return Markup(to_html(markdown, image_source=self._picture))

    def _picture(self, path: str) -> str | None:
        url = self._task.data_url(path)
        return url and str(self._pictures.number(url))


def _form_of(shape: Shape) -> str:
    match shape:
        case Typed():
            return "typed"
        case Pick(many=many):
            return "many" if many else "one"
        case Arrange(prompts=prompts):
            return "match" if prompts else "order"
    return "open"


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
