"""The <question> elements of a file from anyone, each with its line."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString, errors

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from initquiz.errors import Place, ProblemError
from initquiz.formats.text import read_text
from initquiz.language import tr

MAX_DEPTH = 100
MAX_ELEMENTS = 500_000  # In one question.

_CHUNK_CHARACTERS = 1 << 20
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)
_CUT_SHORT = (
    errors.XML_ERROR_NO_ELEMENTS,
    errors.XML_ERROR_UNCLOSED_TOKEN,
    errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
)


def question_elements(path: Path, encoding: str | None) -> Iterator[tuple[Element, int]]:
    """The file is parsed piece by piece, so that its whole tree is never held."""
    text = read_text(path, encoding or _declared_encoding(path))
    # XML allows nothing before its declaration, but editors and generators put blank lines there.
    start = len(text) - len(text.lstrip())
    quiz = _Quiz(path.name, first_line=text.count("\n", 0, start) + 1)
    try:
        for position in range(start, len(text), _CHUNK_CHARACTERS):
            quiz.parser.feed(text[position : position + _CHUNK_CHARACTERS])
            yield from quiz.take_questions()
        quiz.parser.close()
        yield from quiz.take_questions()
    except ParseError as error:
        raise _damaged(Place(path.name, quiz.first_line + error.position[0] - 1), error) from None
    except DefusedXmlException:
        message = tr("This file defines entities of its own, which Moodle XML never does.")
        raise ProblemError(quiz.place, message) from None


class _Quiz:
    """Is told by the parser what it finds, and builds a tree for each question."""

    def __init__(self, file: str, first_line: int) -> None:
        self.first_line = first_line
        self._file = file
        self._builder = TreeBuilder()
        self._open: list[Element] = []
        self._line = 0
        self._elements = 0
        self._questions: list[tuple[Element, int]] = []
        self.data = self._builder.data
        self.parser = DefusedXMLParser(target=self)
        self._expat = self.parser.parser

    @property
    def place(self) -> Place:
        return Place(self._file, self.first_line + self._expat.CurrentLineNumber - 1)

    def take_questions(self) -> list[tuple[Element, int]]:
        questions, self._questions = self._questions, []
        return questions

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        depth = len(self._open)
        if depth == 0 and tag != "quiz":
            message = tr("This is not Moodle XML, which starts with <quiz>.")
            raise ProblemError(self.place, message)
        if depth == MAX_DEPTH:
            message = tr("The elements are nested more than {limit} deep.", limit=MAX_DEPTH)
            raise ProblemError(self.place, message)
        self._elements += 1
        if self._elements > MAX_ELEMENTS:
            message = tr("A question has more than {limit:,} elements.", limit=MAX_ELEMENTS)
            raise ProblemError(self.place, message)
        if tag == "question":
            self._line, self._elements = self.place.line, 0
        self._open.append(self._builder.start(tag, attributes))

    def end(self, _tag: str) -> None:
        element = self._open.pop()
        self._builder.end(element.tag)
        if element.tag == "question":
            self._questions.append((element, self._line))
            self._open[-1].remove(element)


def _declared_encoding(path: Path) -> str | None:
    """Any but Unicode's, which need no naming and are often claimed in error."""
    with path.open("rb") as file:
        declared = _DECLARED.match(file.read(200))
    return declared[1].decode("ascii") if declared else None


def _damaged(place: Place, error: ParseError) -> ProblemError:
    reason = ErrorString(error.code)
    if reason in _CUT_SHORT:
        return ProblemError(place, tr("This file ends too soon."), tr("Export or copy it again."))
    message = tr("This is not well-formed XML: {reason}.", reason=reason)
    return ProblemError(place, message, tr("Correct this line, or export the file again."))
