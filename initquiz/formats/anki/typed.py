"""What may be typed for a field. Anki compares with its plain text."""

import re
import unicodedata

from initquiz.formats.html.markup import plain_text

MAX_CHARACTERS = 120

_UNTYPABLE = re.compile(r"\\[(\[]|\[(?:\$|latex\])|<anki-mathjax|@\{", re.IGNORECASE)
_SOUND = re.compile(r"\[sound:[^\[\]]*\]")
_SUPERSCRIPT = re.compile(r"<sup\b", re.IGNORECASE)


def spellings(html: str) -> list[str]:
    """The first is the one to show. There are none if the field cannot be typed."""
    html = _SOUND.sub("", html)
    # Without its ^, the key 10^2 would be shown as 102.
    keys = [plain_text(_SUPERSCRIPT.sub(r"^\g<0>", html)), plain_text(html)]
    if not 0 < len(keys[-1]) <= MAX_CHARACTERS or _UNTYPABLE.search(html):
        return []
    return [*dict.fromkeys(unicodedata.normalize("NFC", key) for key in keys if key.strip())]
