"""Anki's card templates: {{Field}}, {{filter:Field}}, {{#Field}}..{{/Field}} and {{^Field}}."""

import re
from collections.abc import Callable, Mapping
from html import escape
from typing import NamedTuple

from initquiz.formats.html.markup import plain_text, without_unseen

_TAG = re.compile(r"\{\{+([^{}]*)\}\}+")
_EMPTY = re.compile(r"(?>\s|</?(?:br|div) ?/?>)*+", re.IGNORECASE)
_READING = re.compile(r" ?(?<![^ >\]])([^ >\[\]]++)\[(?!sound:)([^\[\]]+)\]")
_READING_FILTERS = {"furigana": r"\1(\2)", "kanji": r"\1", "kana": r"\2"}
# A link with no field in its text, such as "Show hint" or "Look it up", is of no use here.
_FIXED_LINK = re.compile(r"<a\s[^<>]*>(?>[^<{]|<(?!/?a[\s>])[^<>]*>)*+</a>", re.IGNORECASE)
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class FieldTag(NamedTuple):
    """Where a field goes."""

    field: str
    filters: tuple[str, ...]


class _Step(NamedTuple):
    conditions: tuple[tuple[str, bool], ...]  # Fields, and whether each must be filled.
    content: str | FieldTag


class Side:
    """The front or the back of a template."""

    MAX_NESTING = 50

    def __init__(self, source: str) -> None:
        self._steps: list[_Step] = []
        self.conditions: set[str] = set()
        conditions: tuple[tuple[str, bool], ...] = ()
        for index, piece in enumerate(_TAG.split(_FIXED_LINK.sub("", without_unseen(source)))):
            tag = piece.strip()
            if index % 2 == 0:
                self._steps += [_Step(conditions, piece)] if piece else []
            elif tag.startswith(("#", "^")):
                self.conditions.add(tag[1:].strip())
                conditions = (*conditions[: self.MAX_NESTING], (tag[1:].strip(), tag[0] == "#"))
            elif tag.startswith("/"):
                conditions = conditions[:-1]
            else:
                *filters, field = map(str.strip, tag.split(":"))
                self._steps.append(_Step(conditions, FieldTag(field, tuple(reversed(filters)))))
        self.slots = [step.content for step in self._steps if isinstance(step.content, FieldTag)]

    def render(self, fields: Mapping[str, str], fill: Callable[[FieldTag, str], str]) -> str:
        """`fill` is given each slot with its field's HTML, and says what stands there."""
        pieces = []
        for conditions, content in self._steps:
            if conditions and any(is_filled(fields.get(n, "")) != must for n, must in conditions):
                continue
            if isinstance(content, FieldTag):
                content = fill(content, _filtered(fields.get(content.field, ""), content.filters))
            pieces.append(content)
        return "".join(pieces)


def is_filled(html: str) -> bool:
    return not _EMPTY.fullmatch(html)


def without_hidden(source: str) -> str:
    """A front may hide things for its scripts, and the answer is often among them."""
    if not _HIDING.search(source) and " hidden" not in source:
        return source
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(without_unseen(source), "html.parser")
    for element in [*soup.find_all(style=_HIDING), *soup.find_all(hidden=True)]:
        # Conditions stay, since one may end outside the element.
        element.replace_with("".join(re.findall(r"\{\{\s*[#^/][^{}]*\}\}", element.get_text())))
    return str(soup)


def _filtered(html: str, filters: tuple[str, ...]) -> str:
    for name in filters:
        if name == "text":
            html = escape(plain_text(html))
        elif name in _READING_FILTERS:
            html = _READING.sub(_READING_FILTERS[name], html.replace("&nbsp;", " "))
        elif name == "cloze-only" or name.startswith("tts"):
            return ""
    return html
