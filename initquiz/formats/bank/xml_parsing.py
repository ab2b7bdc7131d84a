"""The questions' elements in an XML file from anyone, each with its line."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString, errors

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from initquiz.errors import Place, ProblemError
from initquiz.formats.text import as_text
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


class Dialect(NamedTuple):
    name: str
    root: str
    wanted: Collection[str]  # The tags of the elements that are handed over, each when it ends.


class Found(NamedTuple):
    element: Element  # Its tags have no namespace.
    line: int
    ancestors: tuple[Element, ...]  # From the root down, with at least what came before it.


def elements_in(data: bytes, path: Path, encoding: str | None, dialect: Dialect) -> Iterator[Found]:
    """The file is parsed piece by piece, so that its whole tree is never held."""
    text = as_text(data, path, encoding or _declared_encoding(data))
    # XML allows nothing before its declaration, but editors and generators put blank lines there.
    start = len(text) - len(text.lstrip())
    finder = _Finder(dialect, path.name, first_line=text.count("\n", 0, start) + 1)
    try:
        for position in range(start, len(text), _CHUNK_CHARACTERS):
            finder.parser.feed(text[position : position + _CHUNK_CHARACTERS])
            yield from finder.take()
        finder.parser.close()
        yield from finder.take()
    except ParseError as error:
        raise _damaged(Place(path.name, finder.first_line + error.position[0] - 1), error) from None
    except DefusedXmlException:
        message = tr(
            "This file defines entities of its own, which {format} never does.", format=dialect.name
        )
        raise ProblemError(finder.place, message) from None


class _Finder:
    """Is told by the parser what it finds, and builds a tree for each element that is wanted."""

    def __init__(self, dialect: Dialect, file: str, first_line: int) -> None:
        self.first_line = first_line
        self._dialect = dialect
        self._file = file
        self._builder = TreeBuilder()
        self._open: list[Element] = []
        self._lines: list[int] = []
        self._elements = 0
        self._found: list[Found] = []
        self.data = self._builder.data
        self.parser = DefusedXMLParser(target=self)
        self._expat = self.parser.parser

    @property
    def place(self) -> Place:
        return Place(self._file, self.first_line + self._expat.CurrentLineNumber - 1)

    def take(self) -> list[Found]:
        found, self._found = self._found, []
        return found

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        depth = len(self._open)
        name, root, wanted = self._dialect
        if depth == 0 and tag != root:
            message = tr("This is not {format}, which starts with <{tag}>.", format=name, tag=root)
            raise ProblemError(self.place, message)
        if depth == MAX_DEPTH:
            message = tr("The elements are nested more than {limit} deep.", limit=MAX_DEPTH)
            raise ProblemError(self.place, message)
        self._elements += 1
        if self._elements > MAX_ELEMENTS:
            message = tr("A question has more than {limit:,} elements.", limit=MAX_ELEMENTS)
            raise ProblemError(self.place, message)
        if tag in wanted:
            self._lines.append(self.place.line)
            self._elements = 0
        self._open.append(self._builder.start(tag, attributes))

    def end(self, _tag: str) -> None:
        element = self._open.pop()
        self._builder.end(element.tag)
        if element.tag in self._dialect.wanted:
            self._found.append(Found(element, self._lines.pop(), tuple(self._open)))
            del self._open[-1][-1]


def _declared_encoding(data: bytes) -> str | None:
    """Any but Unicode's, which need no naming and are often claimed in error."""
    declared = _DECLARED.match(data[:200])
    return declared[1].decode("ascii") if declared else None


def _damaged(place: Place, error: ParseError) -> ProblemError:
    reason = ErrorString(error.code)
    if reason in _CUT_SHORT:
        return ProblemError(place, tr("This file ends too soon."), tr("Export or copy it again."))
    message = tr("This is not well-formed XML: {reason}.", reason=reason)
    return ProblemError(place, message, tr("Correct this line, or export the file again."))
