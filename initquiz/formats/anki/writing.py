"""A deck as a package in the oldest generation, which every release of Anki reads."""

import json
import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile

from genanki import guid_for

from initquiz.cards.card import Card
from initquiz.cards.pose import is_bare
from initquiz.cards.question import Question
from initquiz.deck.gaps import with_gaps
from initquiz.deck.identity import REVERSE, digest
from initquiz.deck.media import SOUND_SIGN, is_address, is_sound_name, is_web_address, media_inside
from initquiz.deck.model import NOWHERE
from initquiz.errors import ProblemError
from initquiz.formats.anki.collection import NoteType
from initquiz.formats.anki.database import NewCollection, new_collection
from initquiz.formats.anki.fields import bare_fields, cloze_fields, masked_fields, plain_fields
from initquiz.formats.anki.note_types import CLOZE, MASKED, PLAIN
from initquiz.formats.figures import FigureFiles
from initquiz.formats.format import Export, Loss
from initquiz.formats.media_names import is_plain, plain_name
from initquiz.formats.variants import variants
from initquiz.language import tr, tr_count

# The usual level takes several times as long, for a file that is a little smaller.
_COMPRESSION_LEVEL = 1
# As one pattern, these would be tried at every character.
_MARKUP = re.compile(r"[\\`*_$<>&~\[|\x00-\x1f]")
_MARKUP_AT_START = re.compile(r"[-+#= ]|\d+[.)]")
_LINK = re.compile(r'<a href="([^"]+)"[^>]*>(.*?)</a>', re.DOTALL)
_ID_FROM_A_GUID = re.compile(r"[0-9a-f]{12}(-c?[0-9]+)*")
# Anki acts on these wherever they stand, even in code.
_ANKI_TAG = re.compile(r"\[(?=sound:|anki:|latex\]|\$\$?\])", re.IGNORECASE)


def write(export: Export, path: Path) -> list[Loss]:
    # In memory, the collection would be held three times over on its way out.
    with TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        database = Path(folder, "collection.anki2")
        with new_collection(database) as collection:
            writer = _Writer(export, collection)
            for cards in filter(None, export.notes):
                writer.add(cards)
        writer.save(database, path)
    return writer.losses()


class _Writer:
    def __init__(self, export: Export, collection: NewCollection) -> None:
        self._deck, self._variants = export.deck, export.variants
        self._collection = collection
        self._subdecks: dict[str, int] = {}
        self._media: dict[Path, str] = {}
        self._figures: FigureFiles = {}
        self._folded_names: set[str] = set()
        self._seen: dict[str, int] = {}
        self._losses: list[Loss] = []
        self._charts = 0
        self._with_code = 0
        self._from_anki = 0
        self._place = NOWHERE

    def add(self, cards: Sequence[Card]) -> None:
        note, logic = cards[0].note, cards[0].logic
        self._place = note.place
        if note.fence or note.parts:
            self._charts += any(each.demo for each in (logic, *logic.parts))
            self._with_code += any(each.code for each in (logic, *logic.parts))
        self._from_anki += bool(_ID_FROM_A_GUID.fullmatch(note.id))
        if note.is_typed and note.gaps:
            self._losses.append(Loss(str(note.place), tr("Its gaps are revealed, and not typed.")))
        identity = self._identity(cards[0])
        tags = " ".join(["_".join(tag.split()) for tag in note.tags]) if note.tags else ""
        try:
            for name, kind, fields in self._notes(cards):
                values = [fields.get(field, "") for field in kind.fields]
                guid = guid_for("initquiz", self._deck.id, identity, name)
                self._collection.add_note(self._subdeck(note.topic), kind, guid, tags, values)
        except ProblemError as error:
            self._losses.append(Loss(str(note.place), error.problem.text))

    def losses(self) -> list[Loss]:
        return [*self._losses, *(Loss(self._deck.id, reason) for reason in self._deck_losses())]

    def _deck_losses(self) -> Iterator[str]:
        if self._charts:
            yield tr_count(
                self._charts,
                "Anki cannot draw the chart of {count} note",
                "Anki cannot draw the charts of {count} notes",
            )
        if self._with_code:
            yield tr_count(
                self._with_code,
                "Anki cannot grade the code of {count} note",
                "Anki cannot grade the code of {count} notes",
            )
        # Given the original's guid, Anki would skip the note, or replace the original's note type.
        if self._from_anki:
            yield tr_count(
                self._from_anki,
                "{count} note came from Anki, which will add it beside its original",
                "{count} notes came from Anki, which will add them beside their originals",
            )

    def save(self, database: Path, path: Path) -> None:
        # genanki's own way to save leaves a file behind, and confuses images of one name.
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION_LEVEL) as archive:
            archive.write(database, database.name)
            names = [*self._media.values(), *self._figures]
            archive.writestr("media", json.dumps(dict(enumerate(names))))
            contents = chain(map(Path.read_bytes, self._media), self._figures.values())
            for member, content in enumerate(contents):
                archive.writestr(str(member), content)

    def _identity(self, card: Card) -> str:
        """What stays the same when the note is renamed, or its answer is corrected."""
        note = card.note
        if note.id:
            wanted = note.was[0] if note.was else note.id
        else:
            wanted = digest(with_gaps(note, lambda _: "…"))
        times = self._seen[wanted] = self._seen.get(wanted, 0) + 1
        return f"{wanted} {times}"

    def _notes(self, cards: Sequence[Card]) -> Iterator[tuple[str, NoteType, dict[str, str]]]:
        """The Anki notes for one of ours, each with a name that tells it from the others."""
        if is_bare(cards[0].note):
            yield " 0", PLAIN, bare_fields(cards[0].note, self._html)
            return
        if cards[0].logic.occlusion:
            for index, question in enumerate(variants(cards[0], self._variants)):
                yield f"masks {index}", MASKED, masked_fields(question, self._html, self._figures)
            return
        # Anki's own reverse card would have a figure on its back.
        is_reversed = cards[-1].label == REVERSE and not (
            cards[0].note.gaps or cards[0].logic.figures
        )
        for card in cards[:1] if is_reversed or cards[0].note.gaps else cards:
            for index, question in enumerate(variants(card, self._variants, self._figures)):
                if card.note.gaps:
                    yield f"cloze {index}", CLOZE, cloze_fields(question, self._html, self._figures)
                else:
                    yield f"{card.label} {index}", PLAIN, self._plain(question, is_reversed)

    def _plain(self, question: Question, is_reversed: bool) -> dict[str, str]:
        return plain_fields(question, self._html) | {"Reverse": "y" if is_reversed else ""}

    def _subdeck(self, topic: str) -> int:
        if topic not in self._subdecks:
            levels = filter(None, [self._deck.title or self._deck.id, *topic.split(" / ")])
            name = "::".join(level.replace("::", ":") for level in levels)
            key = int(digest(self._deck.id, topic), 16) % (1 << 40) + 2  # 1 is Anki's own deck.
            about = "" if topic else escape(self._deck.description)
            self._collection.add_deck(key, name, about)
            self._subdecks[topic] = key
        return self._subdecks[topic]

    def _html(self, markdown: str) -> str:
        if not markdown:
            return ""
        if not (_MARKUP.search(markdown) or _MARKUP_AT_START.match(markdown)):
            return f"<p>{markdown}</p>"
        from initquiz.prose.html import to_html  # A deck of bare words needs no parser.

        html = to_html(markdown, image_source=self._image, math="tex")
        return _LINK.sub(self._sound, _ANKI_TAG.sub("&#91;", html))

    def _image(self, path: str) -> str | None:
        if is_web_address(path) or path in self._figures:
            return path
        return self._take(path) or None

    def _sound(self, link: re.Match[str]) -> str:
        path, words = unquote(unescape(link[1])), link[2]
        if is_address(link[1]) or not (is_sound_name(path) and (name := self._take(path))):
            return link[0]
        return f"[sound:{name}]" if words == SOUND_SIGN else f"{words} [sound:{name}]"

    def _take(self, path: str) -> str:
        """Add a file of the deck to the package, and return its name there."""
        if (file := media_inside(self._deck.folder, path)) is None:
            loss = Loss(str(self._place), tr("{name} is not in the deck's folder", name=path))
            self._losses += [] if loss in self._losses[-20:] else [loss]
            return ""
        if file not in self._media:
            # Anki keeps all media in one folder, where case may not count.
            place = file.relative_to(self._deck.folder.resolve()).as_posix()
            is_free = file.name.casefold() not in self._folded_names
            keeps_name = place == f"media/{file.name}" and is_plain(file.name) and is_free
            self._media[file] = file.name if keeps_name else plain_name(place)
            self._folded_names.add(self._media[file].casefold())
        return self._media[file]
