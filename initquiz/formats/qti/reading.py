"""The quizzes and question banks of a package, as one bank."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

from initquiz.deck.identity import digest
from initquiz.errors import Place
from initquiz.formats.bank.ids import slug
from initquiz.formats.bank.importing import source_of
from initquiz.formats.bank.question import (
    BankQuestion,
    UnsupportedError,
    place_of,
    read_number,
    refuse_a_larger_bank,
)
from initquiz.formats.bank.texts import one_line
from initquiz.formats.bank.xml_parsing import Dialect, Found, elements_in
from initquiz.formats.format import Loss, ReadOptions, Source
from initquiz.formats.html.markup import plain_text
from initquiz.formats.qti.item import Item, fields_of, text_of
from initquiz.formats.qti.item_reading import question_of
from initquiz.formats.qti.package import FULL_COPIES, ROOT, SETTINGS, Package, opened
from initquiz.language import tr

_QTI = Dialect("QTI 1.2", ROOT, ("item", "section", "sourcebank_ref", "bankentry_item"))
_SETTINGS = Dialect(SETTINGS, "quiz", ("shuffle_answers",))
_SELECTION = "selection_ordering/selection"
_STOCK_TITLE = re.compile(r"(?:quiz|question|group|spacer)? ?[0-9]*", re.IGNORECASE)


@contextmanager
def read(path: Path, options: ReadOptions) -> Iterator[Source]:
    with opened(path, options.encoding) as package:
        reader = _Reader(package, options.encoding)
        for name in _quiz_files(package):
            reader.add_file(name)
    source = source_of(reader.questions())
    titles = list(reader.titles.values())
    source.title = (titles[0] if len(titles) == 1 else "") or path.stem.removesuffix(".qti")
    yield source


def _quiz_files(package: Package) -> list[PurePosixPath]:
    names = [name for name, root in package.roots.items() if root == ROOT]
    full = {_quiz_folder(name) for name in names if name.parent.name == FULL_COPIES}
    return [name for name in names if name.parent not in full]


def _quiz_folder(name: PurePosixPath) -> PurePosixPath:
    """That which has its settings."""
    if name.parent.name == FULL_COPIES:
        return name.parent.parent / name.name.partition(".")[0]
    return name.parent


class _Reader:
    def __init__(self, package: Package, encoding: str | None) -> None:
        self.titles: dict[str, str] = {}  # Of each quiz and bank, by its ident.
        self._package, self._encoding = package, encoding
        self._found: list[tuple[str, BankQuestion | Loss]] = []  # With its ident, if in a bank.
        self._copied: set[str] = set()  # The idents of banks' questions that a quiz has too.
        self._drawn_from: dict[str, str] = {}  # Where each bank is named, by its ident.

    def questions(self) -> list[BankQuestion | Loss]:
        reason = tr("It draws from a question bank that is not in the file. Export the course.")
        absent = (where for bank, where in self._drawn_from.items() if bank not in self.titles)
        return [
            *(question for ident, question in self._found if ident not in self._copied),
            *(Loss(where, reason) for where in absent),
        ]

    def add_file(self, name: PurePosixPath) -> None:
        shuffle = self._shuffles(_quiz_folder(name) / SETTINGS)
        heading, number = "", 0
        for element, line, ancestors in self._elements(name, _QTI):
            title = self._title(ancestors)
            where = " / ".join(filter(None, [title, place_of(number + 1, line)]))
            if element.tag != "item":
                if element.tag != "section":
                    bank = element.get("sourcebank_ref") or text_of(element, ".")
                    self._drawn_from.setdefault(bank, where)
                continue
            refuse_a_larger_bank(len(self._found) + 1, Place(name.name, line))
            found = self._question(name, element, ancestors[-1], where, shuffle=shuffle)
            if isinstance(found, BankQuestion):
                if _is_a_heading(found):
                    heading = found.name
                    continue
                found = found._replace(category=tuple(filter(None, [title, heading])))
            number += 1
            is_in_a_bank = any(ancestor.tag == "objectbank" for ancestor in ancestors)
            self._found.append((element.get("ident", "") if is_in_a_bank else "", found))

    def _question(
        self, file: PurePosixPath, element: Element, parent: Element, where: str, *, shuffle: bool
    ) -> BankQuestion | Loss:
        try:
            item = Item(element, partial(self._package.media, quiz=file))
            points = text_of(parent, f"{_SELECTION}/selection_extension/points_per_item")
            points = points or item.fields.get("points_possible") or "1"
            question = question_of(item, float(read_number(points)), shuffle=shuffle)
        except UnsupportedError as error:
            return Loss(where, str(error))
        if original := item.fields.get("assessment_question_identifierref"):
            self._copied.add(original)
        return question._replace(where=where, name=_own_title(element), family=_family(parent))

    def _title(self, ancestors: Sequence[Element]) -> str:
        holder = next((a for a in ancestors if a.tag in ("assessment", "objectbank")), None)
        if holder is None:
            return ""
        ident = holder.get("ident", "")
        if ident not in self.titles:
            self.titles[ident] = one_line(fields_of(holder).get("bank_title", _own_title(holder)))
        return self.titles[ident]

    def _shuffles(self, settings: PurePosixPath) -> bool:
        if self._package.roots.get(settings) != _SETTINGS.root:
            return False
        return any(text_of(each, ".") == "true" for each, *_ in self._elements(settings, _SETTINGS))

    def _elements(self, name: PurePosixPath, dialect: Dialect) -> Iterator[Found]:
        return elements_in(self._package.xml(name), Path(name), self._encoding, dialect)


def _own_title(element: Element) -> str:
    title = one_line(element.get("title", ""))
    return "" if _STOCK_TITLE.fullmatch(title) else title


def _family(section: Element) -> str:
    """The questions of a group that picks one are variants of each other."""
    if text_of(section, f"{_SELECTION}/selection_number") != "1":
        return ""
    return f"{slug(_own_title(section)) or 'group'}-{digest(section.get('ident', ''))[:6]}"


def _is_a_heading(question: BankQuestion) -> bool:
    """A text that says no more than its title."""
    is_titled_text = question.type == "description" and bool(question.name)
    return is_titled_text and plain_text(question.text.text) in ("", question.name)
