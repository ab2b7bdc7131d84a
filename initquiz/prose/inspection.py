"""What a piece of Markdown refers to."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from initquiz.deck.media import is_address, is_media_name, is_sound_name

if TYPE_CHECKING:
    from markdown_it.token import Token


class Image(NamedTuple):
    description: str
    path: str


def images(markdown: str) -> list[Image]:
    if "![" not in markdown:
        return []
    from initquiz.prose.markdown import image_description, image_path

    found = _tokens(markdown, "image")
    return [Image(image_description(image), image_path(image)) for image in found]


def sounds_in(markdown: str) -> list[str]:
    """Their paths, in order. A sound is a link to a file in the deck's folder."""
    return list(filter(is_sound_name, _linked_files(markdown)))


def media_in(markdown: str) -> list[str]:
    """The paths of the pictures that it shows, and then of the media that it links to."""
    shown = [image.path for image in images(markdown)]
    return [*shown, *filter(is_media_name, _linked_files(markdown))]


def linked_file(link: "Token") -> str:
    """The path that it leads to, or none if it leads to the web."""
    address = unquote(str(link.attrs["href"]))
    return "" if is_address(address) else address


def unknown_macros(markdown: str) -> list[str]:
    """The macros in its math that would be shown as written, each once, with their backslash."""
    if "$" not in markdown or "\\" not in markdown:
        return []
    from initquiz.prose import math

    formulas = _tokens(markdown, "math", "display_math")
    names = (name for formula in formulas for name in math.unknown_macros(formula.content))
    return list(dict.fromkeys(names))


def unreadable_math(markdown: str) -> list[str]:
    """The formulas that would be shown as their source, as with a brace that is never closed."""
    if "$" not in markdown:
        return []
    from initquiz.prose import math

    sources = (formula.content for formula in _tokens(markdown, "math", "display_math"))
    return [source.strip() for source in sources if not math.is_readable(source)]


def _linked_files(markdown: str) -> Iterator[str]:
    return map(linked_file, _tokens(markdown, "link_open") if "](" in markdown else ())


def _tokens(markdown: str, *types: str) -> Iterator["Token"]:
    from initquiz.prose.markdown import parse

    for block in parse(markdown):
        yield from (token for token in block.children or [] if token.type in types)
