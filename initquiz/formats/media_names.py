"""Names for media files that Linux, macOS and Windows can all hold, since decks get synced."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from posixpath import splitext
from urllib.parse import quote

from initquiz.deck.identity import digest

MAX_BYTES = 120  # Anki's limit, which also leaves room in a path on Windows.

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|[^\S ]|  |^ |[. ]\Z')
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|\Z)", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[^\w.,+=-]+")
_MAX_SUFFIX_CHARACTERS = 8


def is_portable(name: str) -> bool:
    if _FORBIDDEN.search(name) or _DEVICE.match(name):
        return False
    return len(name.encode()) <= MAX_BYTES and unicodedata.is_normalized("NFC", name)


def is_plain(name: str) -> bool:
    """Whether it is portable, and needs no escape in an address or in HTML."""
    return is_portable(name) and not _PUNCTUATION.search(name)


def plain_name(path: str) -> str:
    """A name like that of `path`, which no other path gets."""
    stem, suffix = splitext(unicodedata.normalize("NFC", path).rpartition("/")[2].rstrip(". "))
    mark = digest(quote(path, errors="surrogatepass"))[:8]
    ending = f"-{mark}{_PUNCTUATION.sub('', suffix)[:_MAX_SUFFIX_CHARACTERS].rstrip('.')}"
    stem = _PUNCTUATION.sub("_", stem)
    stem = f"_{stem}" if "." in stem and _DEVICE.match(stem) else stem
    return stem.encode()[: MAX_BYTES - len(ending.encode())].decode(errors="ignore") + ending


def portable_names(names: Collection[str]) -> dict[str, str]:
    """What to call each of the files of one folder, in which case may not count."""
    uses = Counter(name.casefold() for name in names)
    return {
        name: name if is_portable(name) and uses[name.casefold()] == 1 else plain_name(name)
        for name in names
    }
