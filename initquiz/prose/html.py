"""Deck Markdown as HTML, in which a deck's text can never become markup."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Literal

from markdown_it.token import Token

from initquiz.prose.inline import image_label
from initquiz.prose.inspection import linked_file
from initquiz.prose.markdown import image_description, image_path, parse, write_html
from initquiz.prose.math.mathml import to_mathml
from initquiz.prose.math.packages import in_standard_latex
from initquiz.prose.math.values import with_values_apart


def to_html(
    markdown: str,
    *,
    image_source: Callable[[str], str | None] = lambda path: None,
    math: Literal["mathml", "tex"] = "mathml",
    player: Callable[[str], str] | None = None,
) -> str:
    """`image_source` maps an image's path to its src, or to None to show its description.

    With `player`, a link to a file shows its words and no address, and then the HTML that
    `player` gives for its path.
    """
    tokens = parse(markdown)
    for block in tokens:
        if player:
            _unlink_files(block.children or [], player)
        for token in block.children or []:
            if token.type in ("math", "display_math"):
                write = to_mathml if math == "mathml" else _tex
                source = with_values_apart(in_standard_latex(token.content))
                _replace(token, write(source, display=token.type == "display_math"))
            elif token.type == "image":
                _replace(token, _image(token, image_source(image_path(token))))
    return write_html(tokens).replace("<p></p>\n", "").strip()


def _unlink_files(tokens: Sequence[Token], player: Callable[[str], str]) -> None:
    path = ""
    for token in tokens:
        if token.type == "link_open" and (path := linked_file(token)):
            _replace(token, "")
        elif token.type == "link_close" and path:
            _replace(token, player(path))


def _replace(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", html


def _tex(source: str, *, display: bool) -> str:
    text = escape(source, quote=False)
    return rf"\[{text}\]" if display else rf"\({text}\)"


def _image(image: Token, source: str | None) -> str:
    if source is None:
        return escape(image_label(image))
    width = f' width="{image.attrs["width"]}"' if "width" in image.attrs else ""
    return f'<img src="{escape(source)}" alt="{escape(image_description(image))}"{width}>'
