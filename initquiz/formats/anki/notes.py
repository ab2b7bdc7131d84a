"""An Anki note as ours: one of our own kinds where that fits, else a family of plain notes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from initquiz.deck.model import FenceLine, Note
from initquiz.formats.anki.collection import NoteType
from initquiz.formats.anki.faces import Face, PreparedTemplate, without
from initquiz.formats.anki.note_types import PLAIN_ID
from initquiz.formats.anki.templates import is_filled
from initquiz.formats.anki.typed import spellings
from initquiz.formats.html.clozes import ToMarkdown, cloze_notes, cloze_numbers
from initquiz.formats.markdown import PLACEHOLDER_START, paragraphs

NO_ANSWER = "—"  # In Anki a back may add nothing, while a note here must have a quote.

_MORE_THAN_TEXT = re.compile(r"\[sound:|<(?:img|audio|video|su[bp])", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")


class Converted(NamedTuple):
    notes: list[Note]
    cards: dict[int, tuple[int, str]]  # For each ordinal: which of the notes, and which part.


class Converter:
    """For the notes of one note type."""

    def __init__(self, note_type: NoteType, to_markdown: ToMarkdown) -> None:
        self.note_type = note_type
        self._markdown = to_markdown
        self._layouts = [
            PreparedTemplate(template, to_markdown) for template in note_type.templates
        ]
        used = {name for layout in self._layouts for name in layout.used}
        self.most_uses = max((layout.most_uses for layout in self._layouts), default=1)
        self.unused = [name for name in note_type.fields if name not in used]

    def convert(self, fields: Mapping[str, str], ordinals: Sequence[int], base: Note) -> Converted:
        """Leaves out a card that shows nothing. `base` has the id, the tags and the topic."""
        if self.note_type.is_cloze and self._layouts:
            return self._clozes(fields, [ordinal + 1 for ordinal in ordinals], base)
        notes: dict[int, Note] = {}
        for ordinal in ordinals:
            if 0 <= ordinal < len(self._layouts):
                note = self._plain(self._layouts[ordinal], fields, base)
                if note.question:
                    notes[ordinal] = note
        if list(notes) == [0, 1] and _are_each_others_reverse(notes[0], notes[1]):
            return Converted([notes[0]._replace(kind="reversed")], {0: (0, ""), 1: (0, "reverse")})
        if list(notes) == [0]:
            return Converted([notes[0]], {0: (0, "")})
        family = base.id if len(notes) > 1 else ""
        return Converted(
            [
                note._replace(id=f"{base.id}-{ordinal + 1}" if ordinal else base.id, family=family)
                for ordinal, note in notes.items()
            ],
            {ordinal: (index, "") for index, ordinal in enumerate(notes)},
        )

    def _plain(self, layout: PreparedTemplate, fields: Mapping[str, str], base: Note) -> Note:
        if not any(slot.field in fields for slot in layout.front.slots):
            return _from_fields_alone(map(self._markdown, fields.values()), base)
        face = layout.face(fields)
        question = self._markdown(face.front)
        note = base._replace(question=question, quote=face.answer or NO_ANSWER, hints=face.hints)
        return self._typed(note, face) if face.typed and is_filled(face.typed) else note

    def _typed(self, note: Note, face: Face) -> Note:
        keys = spellings(face.typed)
        shown = self._markdown(face.typed)
        extra = without(face.answer, shown)
        whole = paragraphs(shown, extra)
        if not keys or PLACEHOLDER_START.search(paragraphs(note.question, whole, *note.hints)):
            return note._replace(quote=whole or NO_ANSWER)
        keyword = "text"
        if self.note_type.id == PLAIN_ID and (number := _NUMBER.fullmatch(keys[0])):
            keyword = "number" if any(number.groups()) else "integer"
        line = FenceLine(keyword, "", " | ".join(key.replace("|", "\\|") for key in keys))
        quote = whole if _MORE_THAN_TEXT.search(face.typed) else extra
        return note._replace(
            kind=keyword, quote=quote, fence=(line,), accents_matter=face.accents_count
        )

    def _clozes(self, fields: Mapping[str, str], numbers: list[int], base: Note) -> Converted:
        layout = self._layouts[0]
        holders = {name: cloze_numbers(fields.get(name, "")) for name in layout.clozed}
        asks_for_number = any(f"c{number}" in layout.front.conditions for number in numbers)
        is_uniform = sum(map(bool, holders.values())) < 2 and not asks_for_number
        result = Converted([], {})
        for group in [numbers] if is_uniform else [[number] for number in numbers]:
            # Anki shows a cloze field only on the cards that have a gap in it.
            absent = {name: "" for name, held in holders.items() if held.isdisjoint(group)}
            face = layout.face({f"c{number}": "y" for number in group} | {**fields, **absent})
            note = base._replace(quote=face.answer, hints=face.hints)
            if not is_uniform:
                note = note._replace(id=f"{base.id}-{group[0]}", family=base.id)
            notes, cards = cloze_notes(face.front, note, group, self._markdown)
            for number, (index, part) in cards.items():
                result.cards[number - 1] = (len(result.notes) + index, part)
            result.notes.extend(notes)
        return result


def _are_each_others_reverse(one: Note, other: Note) -> bool:
    are_plain = one.kind == other.kind == "basic" and one.hints == other.hints
    return are_plain and (one.question, one.quote) == (other.quote, other.question)


def _from_fields_alone(fields: Iterable[str], base: Note) -> Note:
    """For a front that a script draws."""
    question, *rest = list(filter(None, fields)) or [""]
    return base._replace(question=question, quote=paragraphs(*rest) or NO_ANSWER)
