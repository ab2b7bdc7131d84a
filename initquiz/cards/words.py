"""Whether typed words are the right ones, or nearly."""

import re
import unicodedata
from typing import NamedTuple

from initquiz.deck.model import Note

_LOOK_ALIKES = str.maketrans("‘’“”‐–−⁄", "''\"\"---/", "\u200b\ufeff")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+")
_LETTER = r"[^\W\d_]"
# Between two single letters, it is a minus.
_HYPHEN = re.compile(rf"(?<={_LETTER}{{2}})-(?={_LETTER})|(?<={_LETTER})-(?={_LETTER}{{2}})")
_FULL_STOP = re.compile(r"(?<=[^.\s])\s*\.$")
_ARTICLE = re.compile(rf"(an?|the) +(?={_LETTER}|[0-9])", re.IGNORECASE)
_VOICING_MARKS = "\u3099\u309a"  # They make another Japanese syllable, and are no accents.
_WORD = re.compile(r"[^\W_]+|\S")
_WITHOUT_SPACES = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}")
_SHORTEST_WORD_WITH_A_SLIP = 6


class Comparison(NamedTuple):
    """What counts, as a note's settings have it. Spacing and width never do."""

    case_matters: bool = False
    accents_matter: bool = True
    is_strict: bool = False

    def is_same(self, typed: str, right: str) -> bool:
        """An article may be added or dropped, but not swapped."""
        (typed_article, given), (article, wanted) = self._parted(typed), self._parted(right)
        if _joined(typed_article, given) == _joined(article, wanted):
            return True
        is_swapped = typed_article and article and typed_article.casefold() != article.casefold()
        return _joined(given) == _joined(wanted) and not is_swapped

    def is_near(self, typed: str, right: str) -> bool:
        """With one slip in a long word, or among other words."""
        given, wanted = (_WORD.findall(self._parted(text)[1]) for text in (typed, right))
        if self.is_strict or not wanted or given == wanted:
            return False
        if len(given) == len(wanted):
            differing = [pair for pair in zip(given, wanted, strict=True) if pair[0] != pair[1]]
            if len(differing) == 1 and _has_one_slip(*differing[0]):
                return True
        if _WITHOUT_SPACES.fullmatch(_joined(*wanted)):
            return _joined(*wanted) in _joined(*given)
        has_more_words = sum(map(str.isalnum, given)) > sum(map(str.isalnum, wanted))
        return has_more_words and f" {' '.join(wanted)} " in f" {' '.join(given)} "

    def _parted(self, text: str) -> tuple[str, str]:
        """Its article, if it has one, and the rest, without what does not count."""
        # NFKC alone would make 10² the same as 102.
        text = unicodedata.normalize("NFKC", _SUPERSCRIPTS.sub(r"^\g<0>", text))
        text = " ".join(text.translate(_LOOK_ALIKES).split()).removesuffix("。")
        text = text if self.case_matters else text.casefold()
        text = text if self.accents_matter else _without_accents(text)
        if self.is_strict:
            return "", text
        text = _FULL_STOP.sub("", text)
        article = _ARTICLE.match(text)
        rest = text[article.end() :] if article else text
        return article[1] if article else "", _HYPHEN.sub(" ", rest)


def comparison_for(note: Note) -> Comparison:
    return Comparison(note.case_matters, note.accents_matter, note.is_strict)


def _without_accents(text: str) -> str:
    pieces = unicodedata.normalize("NFD", text)
    kept = (c for c in pieces if c in _VOICING_MARKS or not unicodedata.category(c).startswith("M"))
    return unicodedata.normalize("NFC", "".join(kept))


def _joined(*texts: str) -> str:
    return "".join("".join(texts).split())


def _has_one_slip(typed: str, word: str) -> bool:
    """One letter is added, missing or another, or two neighbours have changed places."""
    if len(word) < _SHORTEST_WORD_WITH_A_SLIP or not word.isalpha():
        return False
    start = next((i for i, letter in enumerate(word) if typed[i : i + 1] != letter), len(word))
    a, b = typed[start:], word[start:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
