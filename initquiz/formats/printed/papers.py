"""An exam paper, its key, and the answers of all versions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from initquiz.deck.identity import digest
from initquiz.formats.printed.pages import page
from initquiz.formats.printed.pictures import PagePictures
from initquiz.formats.printed.tasks import Task, TaskView
from initquiz.language import tr
from initquiz.prose.html import to_html

_CODE_LENGTH = 4


class Cover(NamedTuple):
    """What all the versions share."""

    course: str
    exam: str
    about: str
    instructions: str  # As Markdown.
    seed: int  # With the deck, it gives every answer, so no student's paper has it.
    worth: Callable[[float], str]  # Points in words.


class PaperVersion(NamedTuple):
    number: int
    tasks: Sequence[Task]

    @property
    def label(self) -> str:
        return tr("Version {number}", number=self.number)

    @property
    def code(self) -> str:
        """Ties a paper to its key. It comes from what the paper shows, and so tells nothing."""
        return digest(*(task.question.asked_markdown for task in self.tasks))[:_CODE_LENGTH].upper()


def paper_page(cover: Cover, version: PaperVersion) -> str:
    return _page("paper.html", cover, [version], cover.exam, [version.label, version.code])


def key_page(cover: Cover, version: PaperVersion) -> str:
    footer = [version.label, version.code, tr("seed {seed}", seed=cover.seed)]
    return _page("key.html", cover, [version], f"{cover.exam} · {tr('Answer key')}", footer)


def answers_page(cover: Cover, versions: Sequence[PaperVersion]) -> str:
    heading = f"{cover.exam} · {tr('Answers of all versions')}"
    return _page("answers.html", cover, versions, heading, [tr("seed {seed}", seed=cover.seed)])


def _page(
    template: str, cover: Cover, versions: Sequence[PaperVersion], heading: str, footer: list[str]
) -> str:
    words = {
        "name": tr("Name"),
        "student": tr("Student ID"),
        "date": tr("Date"),
        "score": tr("Score"),
        "points": tr("Points"),
        "answer": tr("Answer"),
        "wrong": tr("Known wrong answers"),
    }
    pictures = PagePictures()
    html = page(
        template,
        title=cover.course,
        heading=heading,
        about=cover.about,
        instructions=Markup(to_html(cover.instructions)),
        footer=" · ".join([heading, *footer]),
        words=words,
        versions=[
            (version, [TaskView(task, cover.worth, pictures) for task in version.tasks])
            for version in versions
        ],
    )
    return pictures.embedded_in(html)
