"""Links, images and sounds as Markdown."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from initquiz.deck.media import SOUND_SIGN, is_web_address
from initquiz.formats.html.unfinished import LINK_END, LINK_START
from initquiz.prose.escaping import escape


def link(words: str, target: str) -> str:
    """Between stand-ins, so that its brackets pass for no punctuation that emphasis may move."""
    return f"{LINK_START}[{words}]({target}){LINK_END}"


def sound(target: str) -> str:
    return link(SOUND_SIGN, target)


def image(attributes: Mapping[str, object]) -> str:
    description = _label(str(attributes.get("alt") or attributes.get("title") or ""))
    target = address(str(attributes.get("src", "")))
    return f"![{description}]({target}){LINK_END}" if target else description


def address(source: str, *, quoted: bool = True) -> str:
    """Where a link to an image or a sound leads: to the web, or into the deck's media."""
    if is_web_address(source):
        return quote(source, safe="/:?&=%#+,;@")
    if source.startswith("data:") or not source:
        return ""
    name = re.split(r"[/\\]", unquote(source) if quoted else source)[-1]
    return "media/" + re.sub(r"[^\w.+,=-]", lambda match: quote(match[0], safe=""), name)


def _label(text: str) -> str:
    """Plain text for the brackets of an image."""
    return escape(" ".join(text.replace("[", "(").replace("]", ")").split()))
