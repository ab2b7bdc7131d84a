"""What one Anki card shows, as Markdown: its question, and what its back adds to that."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from initquiz.formats.anki.collection import Template
from initquiz.formats.anki.templates import Side, Slot, without_hidden
from initquiz.formats.clozes import has_clozes, without_clozes
from initquiz.formats.markup import markdown_from_html

_ANSWER_RULE = re.compile(r"""<hr\s[^<>]*?\bid=["']?answer\b[^<>]*>""", re.IGNORECASE)
_DIVIDE = "\x1f"  # It separates fields, so it is in none.
_RULE = "---"
_GAP_IN_THE_FLOW = "<div></div>"


class Face(NamedTuple):
    front: str  # HTML, since it may still hold clozes.
    answer: str
    hints: tuple[str, ...]
    typed: str  # The HTML of a field to type.


class Layout:
    """A template, ready to be filled many times."""

    def __init__(self, template: Template) -> None:
        self.front = Side(without_hidden(template.front))
        *above, below = _ANSWER_RULE.split(template.back, maxsplit=1)
        self._back = Side(_DIVIDE.join([*above, below]))
        self.clozed = {slot.field for slot in self.front.slots if _is_cloze(slot)}
        slots = self.front.slots + self._back.slots
        self.used = {slot.field for slot in slots} | self.front.conditions | self._back.conditions
        # With {{FrontSide}} and nothing else above the answer, there is no repetition to look for.
        shown_again = {s.field for s in self._back.slots} & {s.field for s in self.front.slots}
        self._may_repeat = bool(shown_again) or not above or above[0].strip() != "{{FrontSide}}"

    def face(self, fields: Mapping[str, str]) -> Face:
        hints, typed = [], []

        def on_front(slot: Slot, html: str) -> str:
            if "type" in slot.filters:
                typed.append("" if "cloze" in slot.filters else html)
            elif "hint" in slot.filters:
                hints.append(markdown_from_html(html))
            else:
                return html
            return ""

        front = self.front.render(fields, on_front)
        key = next(filter(None, typed), "")
        return Face(front, self._answer(fields), tuple(filter(None, hints)), key)

    def _answer(self, fields: Mapping[str, str]) -> str:
        def beside_the_question(slot: Slot, html: str) -> str:
            if "type" in slot.filters or (slot.field in self.clozed and has_clozes(html)):
                return _GAP_IN_THE_FLOW
            return without_clozes(html) if _is_cloze(slot) else html

        above, _, below = self._back.render(fields, beside_the_question).rpartition(_DIVIDE)
        answer = markdown_from_html(below)
        if not self._may_repeat:
            return trimmed(answer)
        question = markdown_from_html(self.front.render(fields, beside_the_question))
        if above:
            new = without(markdown_from_html(above), question)
            return joined(new, without(answer, new))
        return without(answer, question) or ("" if self.clozed else trimmed(answer))


def joined(*markdown: str) -> str:
    return "\n\n".join(filter(None, markdown))


def trimmed(markdown: str) -> str:
    """Without the rules that once set it off from something else."""
    if _RULE not in markdown:
        return markdown
    paragraphs = markdown.split("\n\n")
    kept = [index for index, paragraph in enumerate(paragraphs) if paragraph != _RULE]
    return "\n\n".join(paragraphs[kept[0] : kept[-1] + 1]) if kept else ""


def without(markdown: str, seen: str) -> str:
    """`markdown` without the opening lines and the paragraphs that only repeat `seen`."""
    for separator in ("\\\n", "\n\n"):
        markdown = markdown.removeprefix(seen + separator) if seen else markdown
    if "```" in markdown:
        return "" if markdown == seen else trimmed(markdown)
    known = set(seen.split("\n\n")) - {_RULE}
    return trimmed(joined(*(part for part in markdown.split("\n\n") if part not in known)))


def _is_cloze(slot: Slot) -> bool:
    return "cloze" in slot.filters
