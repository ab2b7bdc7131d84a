"""The lines of a fence that hide parts of a picture, and where that picture is in the question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from initquiz.deck.identity import visible_text
from initquiz.deck.inline import masked
from initquiz.deck.masks import Paint, Shape, parse_label, parse_mask
from initquiz.deck.media import is_address
from initquiz.deck.model import FenceLine, Note
from initquiz.errors import ProblemError, UserError
from initquiz.language import tr

_IMAGE = re.compile(
    r"""!\[[^\[\]]*+\]\(\s*+
    (?:<(?P<enclosed>[^<>\n]++)>|(?P<bare>(?>[^\s()]|\([^\s()]*+\))++))
    (?:\s++(?:"[^"]*+"|'[^']*+'))?\s*+\)""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(slots=True)
class Occlusion:
    masks: dict[str, list[Shape]] = field(default_factory=dict)  # By the label of their card.
    covers: list[Shape] = field(default_factory=list)  # Always there, and never asked.
    labels: list[Shape] = field(default_factory=list)
    hides_all: bool = True  # Else only the mask that is asked.

    def add(self, line: FenceLine) -> None:
        """Raises UserError."""
        name = visible_text(line.name)
        if line.keyword == "mask":
            self.masks.setdefault(name, []).append(parse_mask(line.value))
        elif name:
            raise UserError(tr("Write this line as '{shape}'.", shape=f"{line.keyword}: …"))
        elif line.keyword == "cover":
            self.covers.append(parse_mask(line.value))
        elif line.keyword == "label":
            self.labels.append(parse_label(line.value))
        elif line.value.lower() in ("all", "one"):
            self.hides_all = line.value.lower() == "all"
        else:
            raise UserError(tr("Write {usage}.", usage="hide: all / hide: one"))

    def drawing(self, label: str, paint: Paint) -> Iterator[tuple[Paint, Shape]]:
        """For one card, from the bottom up."""
        others = (shapes for name, shapes in self.masks.items() if name != label and self.hides_all)
        yield from (("hidden", shape) for shapes in (self.covers, *others) for shape in shapes)
        yield from (("label", shape) for shape in self.labels)
        yield from ((paint, shape) for shape in self.masks[label])


class Picture(NamedTuple):
    image: str  # Its Markdown.
    path: str  # As it is written there.

    def with_ending(self, markdown: str, ending: str) -> str:
        """With `ending` after its path, wherever it is shown."""
        for image in self._from_the_last(markdown):
            _, end = _path_span(image)
            markdown = markdown[:end] + ending + markdown[end:]
        return markdown

    def removed_from(self, markdown: str) -> str:
        for image in self._from_the_last(markdown):
            markdown = markdown[: image.start()] + markdown[image.end() :]
        return markdown

    def _from_the_last(self, markdown: str) -> list[re.Match[str]]:
        images = _IMAGE.finditer(masked(markdown))
        return [each for each in images if markdown[slice(*_path_span(each))] == self.path][::-1]


def is_an_answer(label: str) -> bool:
    """Whether a mask's name says what is under it."""
    return bool(label) and not label.isdecimal()


def picture_in(question: str, note: Note) -> Picture:
    """Its last image. Raises ProblemError unless that is a file of the deck's."""
    prose = _COMMENT.sub(lambda comment: " " * len(comment[0]), masked(question))
    image = _IMAGE.match(prose, max(prose.rfind("!["), 0))
    if image is None or is_address(image["enclosed"] or image["bare"]):
        remedy = tr("Put it in the deck's folder, and write ![what it shows](picture.png).")
        raise ProblemError(note.place, tr("This note has no picture to mask."), remedy)
    return Picture(question[slice(*image.span())], question[slice(*_path_span(image))])


def with_picture_of(source: Note, translated: Note) -> Note:
    """A translation that has no picture of its own shows the source's."""
    try:
        picture_in(translated.question, translated)
    except ProblemError:
        image = picture_in(source.question, source).image
        return translated._replace(question=f"{translated.question}\n\n{image}")
    return translated


def _path_span(image: re.Match[str]) -> tuple[int, int]:
    return image.span("enclosed" if image["enclosed"] else "bare")
