"""What may be typed for a field. Anki compares with its plain text."""

import re
import unicodedata
from itertools import product

from initquiz.formats.html.markup import plain_text

MAX_CHARACTERS = 120
MAX_MIXED_ACCENTS = 3  # With more accented letters, a spelling has all their accents or none.

_UNTYPABLE = re.compile(r"\\[(\[]|\[(?:\$|latex\])|<anki-mathjax|@\{", re.IGNORECASE)
_SOUND = re.compile(r"\[sound:[^\[\]]*\]")
_SUPERSCRIPT = re.compile(r"<sup\b", re.IGNORECASE)


def spellings(html: str, *, accents_count: bool) -> list[str]:
    """The first is the one to show. There are none if the field cannot be typed."""
    html = _SOUND.sub("", html)
    # Without its ^, the key 10^2 would be shown as 102.
    keys = [plain_text(_SUPERSCRIPT.sub(r"^\g<0>", html)), plain_text(html)]
    if not 0 < len(keys[-1]) <= MAX_CHARACTERS or _UNTYPABLE.search(html):
        return []
    if not accents_count:
        keys += [spelling for key in keys for spelling in _with_fewer_accents(key)]
    return [*dict.fromkeys(unicodedata.normalize("NFC", key) for key in keys if key.strip())]


def _with_fewer_accents(key: str) -> list[str]:
    letters = unicodedata.normalize("NFC", key)
    choices = [dict.fromkeys([_without_accents(letter), letter]) for letter in letters]
    if sum(len(choice) > 1 for choice in choices) > MAX_MIXED_ACCENTS:
        return [_without_accents(key)]
    return list(map("".join, product(*choices)))


def _without_accents(text: str) -> str:
    parts = unicodedata.normalize("NFD", text)
    bare = "".join(part for part in parts if not unicodedata.category(part).startswith("M"))
    return unicodedata.normalize("NFC", bare)
