"""The links from a collection's HTML to its media files, which may need other names here."""

import re
import unicodedata
from collections.abc import Mapping
from html import escape, unescape
from urllib.parse import quote, unquote

_LINK = re.compile(
    r"""\ssrc\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+))|\[sound:(?P<sound>[^\[\]]+)\]""",
    re.IGNORECASE,
)


def relinked(html: str, names: Mapping[str, str]) -> str:
    """`names` has the name here of each file, by its name in Anki."""

    def link(match: re.Match[str]) -> str:
        written = unescape("".join(match.groups("")))
        # Anki takes a name literally, but its early releases wrote it as an address.
        for spelling in (written, unquote(written)):
            if name := names.get(unicodedata.normalize("NFC", spelling)):
                return f"[sound:{escape(name)}]" if match["sound"] else f' src="{quote(name)}"'
        return match[0]

    return _LINK.sub(link, html) if names and ("<" in html or "[" in html) else html
