"""The words around each gap of a text, which say briefly what it asks for."""

import re
from collections.abc import Sequence

from initquiz.formats.html.markup import plain_text, without_unseen
from initquiz.formats.stand_ins import MOODLE_GAPS

_WORDS_BEFORE, _WORDS_AFTER = 12, 6

_LINE_END = re.compile(r"</?(?:br|p|div|li|tr|pre|table|blockquote|h[1-6]|d[td])\b[^<>]*>", re.I)
_PREFORMATTED = re.compile(r"<pre\b(?:(?!<pre\b).)*?</pre>", re.IGNORECASE | re.DOTALL)
_CELL_END = re.compile(r"</t[dh]>", re.IGNORECASE)
_OTHER_TAG = re.compile(r"</?(?!(?:code|su[bp])\b)[A-Za-z][^<>]*>", re.IGNORECASE)
_WHOLE = r"\\\(.{0,500}?\\\)|\\\[.{0,500}?\\\]|<(code|su[bp])\b.{0,500}?</\1>"  # Never cut.
_WORD = re.compile(
    rf"(?>{_WHOLE}|[^\s。？！])++[。？！]?\s*|[。？！]\s*", re.IGNORECASE | re.DOTALL
)
_ENDS_A_SENTENCE = re.compile(r"(?:[?!。？！]|(?<!\.[^\W\d])\.)\s*\Z")  # Unlike "e.g."
_NUMBERS_A_LINE = re.compile(r"\w{1,2}\.\s*")
_GAP = re.compile(f"{MOODLE_GAPS[0]}[0-9]+{MOODLE_GAPS[1]}")

_Sentence = list[str]  # Its words, each with the space after it.


def excerpts(html: str) -> dict[str, str]:
    """As HTML, by each gap's stand-in. A gap with no words near it has none."""
    found = {}
    previous: _Sentence = []
    for sentence in _sentences(html):
        has_words = _has_words(sentence)
        words, offset = (sentence, 0) if has_words else (previous + sentence, len(previous))
        for place, word in enumerate(sentence, offset):
            for gap in _GAP.findall(word) if has_words or previous else ():
                found[gap] = _around(words, place)
        if has_words:
            previous = (
                [] if _GAP.search("".join(sentence)) else [*sentence[:-1], f"{sentence[-1]} "]
            )
    return found


def _sentences(html: str) -> list[_Sentence]:
    html = _PREFORMATTED.sub(lambda code: code[0].replace("\n", "<br>"), without_unseen(html))
    sentences: list[_Sentence] = []
    for line in _LINE_END.split(html):
        sentences.append([])
        for word in _WORD.finditer(_OTHER_TAG.sub("", _CELL_END.sub(" ", line))):
            is_a_number = not sentences[-1] and _NUMBERS_A_LINE.fullmatch(word[0])
            sentences[-1].append(word[0])
            if _ENDS_A_SENTENCE.search(word[0]) and not is_a_number:
                sentences.append([])
    return sentences


def _has_words(sentence: _Sentence) -> bool:
    return any(map(str.isalnum, plain_text(_GAP.sub("", "".join(sentence)))))


def _around(words: Sequence[str], place: int) -> str:
    start, end = max(place - _WORDS_BEFORE, 0), place + _WORDS_AFTER + 1
    return f"{'… ' * (start > 0)}{''.join(words[start:end])}{' …' * (end < len(words))}"
