"""The HTML of other programs as deck Markdown. For Anki's {{c1::gaps}}, see clozes.py."""

import re
from functools import lru_cache
from html import unescape

from initquiz.formats.html import links, unfinished
from initquiz.formats.html.latex import with_latex_as_html
from initquiz.formats.html.unfinished import BREAK, Verbatim
from initquiz.formats.stand_ins import MARKDOWN_SYNTAX, Held, cleared
from initquiz.prose.escaping import escape

MAX_TAGS = 10_000  # With more, only the words are kept.

_USUAL_NESTING = 3
# The inside of a tag. A quoted value may hold a ">".
_ATTRIBUTES = r"""(?:[\s/](?>=\s*"[^"<]*+"|=\s*'[^'<]*+'|[^<>])*+)?"""
_TAG = re.compile(rf"</?[A-Za-z][\w:-]*+{_ATTRIBUTES}>")
_UNSEEN = re.compile(r"<(script|style|title)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_STYLING = re.compile(
    rf"</?(?:span|font|small|big|nobr){_ATTRIBUTES}>|</(b|i|u|strong|em)><\1>", re.I
)
_LINE_END = re.compile(rf"</?br{_ATTRIBUTES}>", re.I)
_PARAGRAPH = re.compile(rf"</?(?:div|p|center){_ATTRIBUTES}>", re.I)
_RULE = re.compile(rf"<hr{_ATTRIBUTES}>")
IMAGE_TAG = re.compile(rf"<img{_ATTRIBUTES}>")
_ATTRIBUTE = re.compile(r"""\s([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
_PHRASE = re.compile(rf"<(b|i|u|strong|em|sub|sup|mark){_ATTRIBUTES}>([^<]*)</\1>")
_SPACES = re.compile("  +")
# Each branch starts with a fixed character, so that the search can skip to those.
_MARKUP = re.compile(r"<|&|\t|\r|\n|\xa0|  |\\[(\[]|\$\$|\[(?i:\$|latex|sound:|tex)")

_MATH = {  # What opens it, what closes it, and whether it is displayed.
    r"\(": (r"\)", False),
    r"\[": (r"\]", True),
    "[$]": ("[/$]", False),
    "[$$]": ("[/$$]", True),
    "[tex]": ("[/tex]", False),
    "[latex]": ("[/latex]", True),
    "<anki-mathjax>": ("</anki-mathjax>", False),
    '<anki-mathjax block="true">': ("</anki-mathjax>", True),
    "$$": ("$$", True),
}
_OPENING = re.compile(
    "|".join([*map(re.escape, _MATH), r"\[sound:", r"<(?:pre|code)\b", _TAG.pattern]), re.I
)
_ENDS = {"[sound:": "]", "<pre": "</pre", "<code": "</code"} | {
    opening: closing for opening, (closing, _) in _MATH.items()
}
_CLOSING = {opening: re.compile(re.escape(end), re.I) for opening, end in _ENDS.items()}
_MAY_OPEN = re.compile(r"\\[(\[]|\$\$|\[(?:\$|latex|sound:|tex)|<anki-", re.I)


@lru_cache(maxsize=8)  # The sides of one note's cards are much alike.
def markdown_from_html(html: str, *, dollars: bool = False) -> str:
    """With `dollars`, $$...$$ is math too, as in Moodle. Media is linked to as media/NAME."""
    # A template often sets a field on a line of its own.
    if not _MARKUP.search(line if (line := html.strip("\n")).isprintable() else html):
        return escape(html.strip())
    held = unfinished.held_pieces()
    html = cleared(with_latex_as_html(without_unseen(html), {}), *MARKDOWN_SYNTAX)
    if _MAY_OPEN.search(html):
        html = _with_math_and_sound_held(html, held, dollars=dollars)
    html = _STYLING.sub("", html)
    simple = _without_parsing(html, held)
    return trimmed(unfinished.finished(_parsed(html, held) if simple is None else simple, held))


def trimmed(markdown: str) -> str:
    """Without the rules that once set it off from something else."""
    if "---" not in markdown:
        return markdown
    paragraphs = markdown.split("\n\n")
    kept = [index for index, paragraph in enumerate(paragraphs) if paragraph != "---"]
    return "\n\n".join(paragraphs[kept[0] : kept[-1] + 1]) if kept else ""


def without_unseen(html: str) -> str:
    """Without scripts, styles and comments."""
    return _UNSEEN.sub("", html)


def plain_text(html: str) -> str:
    """The words alone, on one line."""
    if "<" in html:
        html = _TAG.sub("", _PARAGRAPH.sub(" ", _LINE_END.sub(" ", without_unseen(html))))
    return " ".join(unescape(html).split())


def attributes_of(tag: str) -> dict[str, str]:
    return {key.lower(): unescape("".join(rest)) for key, *rest in _ATTRIBUTE.findall(tag)}


def unwrapped(html: str) -> str:
    """A lone paragraph needs no tags, and is easier to edit without them."""
    is_lone = html.startswith("<p>") and html.find("</p>") == len(html) - len("</p>")
    return html[len("<p>") : -len("</p>")] if is_lone else html


def _without_parsing(html: str, held: Held[Verbatim]) -> str | None:
    """Most cards have only lines, emphasis and images. A parser would take ten times as long."""

    def image(tag: re.Match[str]) -> str:
        return held.stand_in(Verbatim(links.image(attributes_of(tag[0]))))

    text = _PARAGRAPH.sub(BREAK * 2, _LINE_END.sub(BREAK, html.replace("\n", " ")))
    if "<" in text:
        text = _RULE.sub(lambda _: BREAK * 2 + held.stand_in(Verbatim("---")) + BREAK * 2, text)
        text = IMAGE_TAG.sub(image, text)
    for _ in range(_USUAL_NESTING):
        if "<" in text:
            text = _PHRASE.sub(lambda match: unfinished.phrase(match[1], match[2]), text)
    return None if "<" in text else _escaped_lines(text)


def _parsed(html: str, held: Held[Verbatim]) -> str:
    from initquiz.formats.html.elements import convert

    if html.count("<") <= MAX_TAGS:
        try:
            return convert(html, held)
        except RecursionError:
            pass
    return escape(plain_text(html))


def _escaped_lines(text: str) -> str:
    text = unescape(text).replace("\t", " ").replace("\r", " ").replace("\n", " ")
    lines = map(unfinished.plain_spaces, _SPACES.sub(" ", text).split(BREAK))
    return BREAK.join([unfinished.escaped(line.strip(" ")) for line in lines])


def _with_math_and_sound_held(html: str, held: Held[Verbatim], *, dollars: bool) -> str:
    pieces = []
    copied_to = position = 0
    # An opening that found no end is remembered, so that many of them take no quadratic time.
    endless = set() if dollars else {"$$"}
    while match := _OPENING.search(html, position):
        opening, position = match[0].lower(), match.end()
        if opening not in _CLOSING or opening in endless:
            continue
        end = _CLOSING[opening].search(html, position)
        if end is None:
            endless.add(opening)
            continue
        inside, position = html[position : end.start()], end.end()
        if opening not in ("<pre", "<code"):
            stand_in = held.stand_in(Verbatim(_enclosed(opening, inside)))
            pieces += [html[copied_to : match.start()], stand_in]
            copied_to = position
    return "".join([*pieces, html[copied_to:]])


def _enclosed(opening: str, html: str) -> str:
    text = plain_text(html)
    if opening == "[sound:":
        return links.sound(links.address(text, quoted=False))
    # A lone backslash at the end was a space, and would now escape the dollar sign.
    text = re.sub(r"(\\.)|(\$)|\\$", lambda match: match[1] or (r"\$" if match[2] else ""), text)
    fence = "$$" if _MATH[opening][1] else "$"
    return f"{fence}{text.strip()}{fence}" if text.strip() else ""
