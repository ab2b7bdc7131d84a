"""A deck to a package with one quiz, in which the variants of a question are a group."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile

from initquiz.cards.card import Card
from initquiz.deck.identity import digest
from initquiz.expr.spelling import rounded
from initquiz.formats.bank.exporting import bank_of
from initquiz.formats.bank.question import BankQuestion, Prose
from initquiz.formats.format import Export, Loss
from initquiz.formats.media_names import plain_name
from initquiz.formats.qti.elements import DECLARATION, as_xml, element, metadata, nested, root
from initquiz.formats.qti.fitting import CANVAS, fitted, what_canvas_lacks
from initquiz.formats.qti.item_writing import as_points, item_of
from initquiz.formats.qti.manifest import manifest, settings
from initquiz.formats.qti.markup import for_canvas
from initquiz.formats.qti.package import FULL_COPIES, MANIFEST, ROOT, SETTINGS
from initquiz.language import tr

_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_LEVEL_OF_ITEMS = 3


def write(export: Export, path: Path) -> list[Loss]:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        quiz = _Quiz(export, archive)
        for topic, notes in groupby(filter(None, export.notes), lambda cards: cards[0].note.topic):
            quiz.add_heading(topic)
            for cards in notes:
                quiz.add_note(cards)
        quiz.finish()
    return list(dict.fromkeys(quiz.losses))


class _Quiz:
    def __init__(self, export: Export, archive: ZipFile) -> None:
        self.losses: list[Loss] = []
        self._export, self._archive = export, archive
        self._names: Counter[str] = Counter()
        self._ident = self._new_ident("quiz", "")
        self._items: list[str] = []  # As text, which takes far less room than their trees.
        self._media: dict[str, None] = {}
        self._points = 0.0
        self._shuffle_settings: set[bool] = set()
        self._has_tags = False

    def add_heading(self, topic: str) -> None:
        if topic:
            text = Prose(f"<h3>{escape(topic)}</h3>")
            self._add([BankQuestion("description", text, name=topic, points=0)])

    def add_note(self, cards: Sequence[Card]) -> None:
        alone = self._export._replace(notes=iter([cards]))
        questions = list(bank_of(alone, ("blanks",), self.losses, CANVAS))
        groups: dict[str | int, list[BankQuestion]] = {}
        for number, question in enumerate(questions):
            groups.setdefault(question.family or number, []).append(fitted(question))
            self.losses += [Loss(question.where, lack) for lack in what_canvas_lacks(question)]
            self._has_tags |= bool(question.tags)
            if question.type == "multichoice":
                self._shuffle_settings.add(question.shuffle)
        if len(cards) == 1 < len(groups) and questions[0].family:
            reason = tr("Canvas draws a variant for each of its questions, so their values differ.")
            self.losses.append(Loss(questions[0].where, reason))
        for variants in groups.values():
            self._add(variants)

    def finish(self) -> None:
        deck, ident = self._export.deck, self._ident
        self.losses += [Loss(deck.id, reason) for reason in self._what_the_quiz_lacks()]
        shuffle = False not in self._shuffle_settings
        chosen = settings(deck, ident, rounded(self._points, 5), shuffle=shuffle)
        self._archive.writestr(MANIFEST, DECLARATION + as_xml(manifest(deck, ident, self._media)))
        self._archive.mkdir(FULL_COPIES, 0o755)
        self._archive.writestr(f"{ident}/{SETTINGS}", DECLARATION + as_xml(chosen))
        self._archive.writestr(f"{ident}/{ident}.xml", DECLARATION + self._questions())

    def _what_the_quiz_lacks(self) -> Iterator[str]:
        if self._has_tags:
            yield tr("Canvas has no tags.")
        if len(self._shuffle_settings) > 1:
            yield tr(
                "Canvas shuffles the options of all questions or of none. "
                "Some must keep their order, so the others are mixed once, alike for everyone."
            )

    def _questions(self) -> str:
        deck = self._export.deck
        assessment = element(
            "assessment",
            metadata({"cc_maxattempts": "1"}),
            element("section", "\n", ident="root_section"),
            ident=self._ident,
            title=deck.title or deck.id,
        )
        frame = as_xml(root(ROOT, _NAMESPACE, f"{_NAMESPACE}p1.xsd", assessment))
        before, end, after = frame.rpartition("</section>")
        return "".join([before, *self._items, "    ", end, after])

    def _add(self, variants: Sequence[BankQuestion]) -> None:
        first = variants[0]
        items = [self._item(question) for question in variants]
        self._points += first.points
        whole = self._group(first, items) if first.family else items[0]
        self._items.append(as_xml(whole, _LEVEL_OF_ITEMS))

    def _item(self, question: BankQuestion) -> Element:
        ident = self._new_ident("question", question.id or question.name)
        return item_of(question, ident, lambda prose: for_canvas(prose, self._store))

    def _group(self, first: BankQuestion, items: Sequence[Element]) -> Element:
        selection = nested(
            "selection_ordering/selection",
            element("selection_number", "1"),
            nested("selection_extension/points_per_item", as_points(first.points)),
        )
        ident = self._new_ident("group", first.family)
        return element("section", selection, *items, ident=ident, title=first.family)

    def _new_ident(self, kind: str, name: str) -> str:
        """The same in each export, so that Canvas knows what it has imported before."""
        self._names[key := f"{kind} {name}"] += 1
        return f"initquiz_{kind}_{digest(self._export.deck.id, key, str(self._names[key]))}"

    def _store(self, name: str, content: bytes) -> str:
        path = f"images/{plain_name(f'{sha256(content).hexdigest()}/{name}')}"
        if path not in self._media:
            self._media[path] = None
            self._archive.writestr(path, content)
        return path
