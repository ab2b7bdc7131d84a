"""A cell's text as Markdown."""

import html
import re
from collections.abc import Callable, Mapping

from initquiz.deck.inline import math_spans
from initquiz.formats.html.markup import markdown_from_html
from initquiz.prose.escaping import escape

# A lone tag, as in "What does <b> do?", is more likely what the card is about.
_HTML = re.compile(r"<(\w+)\b[^<>]*>.{0,2000}?</\1>|\S<br ?/?>|<img [^<>]*src=|&nbsp;", re.I | re.S)
# So is a <br> that parts nothing, is called a tag, or stands in the middle of a question.
_SPACED_BREAK = re.compile(
    r"(?<=\S)\s++<br ?/?>(?=\s*+[^\s.,?])(?!\s*+(?:tag|element|태그|タグ|(?-i:[a-z])[^.<?]*+\?))",
    re.I,
)
_NO_PART_OF_MATH = re.compile(r"</\w+>|<br ?/?>|<img |\{\{c\d+::", re.I)
_ANKI_MATH = re.compile(r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]", re.DOTALL)


def converter(directives: Mapping[str, str]) -> Callable[[str], str]:
    if is_on(directives, "markdown"):
        return str
    if is_on(directives, "html"):
        return markdown_from_html
    return _from_anki_text if "html" in directives else _from_spreadsheet


def is_on(directives: Mapping[str, str], name: str) -> bool:
    return directives.get(name, "").lower() == "true"


def as_html(text: str, directives: Mapping[str, str]) -> str:
    if is_on(directives, "html"):
        return text
    return _text_as_html(text) if "html" in directives else _spreadsheet_as_html(text)


def _is_html(text: str) -> bool:
    return ("<" in text or "&" in text) and bool(_HTML.search(text) or _SPACED_BREAK.search(text))


def _text_as_html(text: str) -> str:
    return html.escape(text, quote=False).replace("\n", "<br>")


def _spreadsheet_as_html(text: str) -> str:
    """With its math between Anki's brackets, since a dollar sign in HTML is only that."""
    convert = str if _is_html(text) else _text_as_html
    pieces, copied_to = [], 0
    for start, end in _math_spans(text):
        dollars = 2 if text.startswith("$$", start) else 1
        opening, closing = (r"\[", r"\]") if dollars == 2 else (r"\(", r"\)")
        math = text[start + dollars : end - dollars]
        pieces += [convert(text[copied_to:start]), opening, math.replace("<", "&lt;"), closing]
        copied_to = end
    return "".join([*pieces, convert(text[copied_to:])])


def _from_spreadsheet(text: str) -> str:
    if _is_html(text):
        return markdown_from_html(_spreadsheet_as_html(text) if "$" in text else text)
    if "$" not in text:
        return _from_anki_text(text)
    return _around([(start, end, text[start:end]) for start, end in _math_spans(text)], text)


def _math_spans(text: str) -> list[tuple[int, int]]:
    return [(start, end) for start, end in math_spans(text) if _is_math(text[start:end])]


def _is_math(span: str) -> bool:
    """Not the stretch between two prices or shell variables."""
    if _NO_PART_OF_MATH.search(span):
        return False
    return bool(re.search(r"[\\^_={]|^\$\w\$$|^\$\$|^\$\w+ ?[-+*/<>] ?\w+\$$", span))


def _from_anki_text(text: str) -> str:
    if "\\" not in text:
        return escape(text)
    formulas = [
        (*match.span(), f"${match[1].strip()}$" if match[1] else f"$${match[2].strip()}$$")
        for match in _ANKI_MATH.finditer(text)
    ]
    return _around(formulas, text)


def _around(formulas: list[tuple[int, int, str]], text: str) -> str:
    """Escape `text`, but for the stretches that the formulas take the place of."""
    text = text.replace("\0", " ")
    for start, end, _ in reversed(formulas):
        text = f"{text[:start]}\0{text[end:]}"
    pieces = escape(text).split("\0")
    maths = [*(math for *_, math in formulas), ""]
    return "".join(piece + math for piece, math in zip(pieces, maths, strict=True))
