"""Moodle's four kinds of text as HTML, which is then converted like anyone else's."""

import re
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING

from initquiz.formats.bank.question import Prose

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_TAGS = (
    "a|audio|b|big|blockquote|br|caption|center|code|col|colgroup|dd|del|div|dl|dt|em|figcaption"
    "|figure|font|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|pre|s|samp|script|small|source|span|strike"
    "|strong|style|sub|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|video"
)
_TAG = rf"</?(?:{_TAGS})(?:\s[^<>=]*+=[^<>]*+|\s*/?)>"
# Preformatted text or a known tag, which stay; else a stray "<"; else a line end.
_LOOSE = re.compile(rf"(<pre\b(?:(?!<pre\b).)*?</pre>|\s*+{_TAG}\n?)|(<)|\n", re.I | re.DOTALL)
# Such as the <String> of List<String>.
_UNKNOWN_TAG = re.compile(rf"<(?!(?:{_TAGS}|wbr|input)[ >])([A-Z]\w*+)[\w., ]*+>", re.IGNORECASE)
# Such as the "<" of a<b, which no ">" follows.
_NEVER_ENDED = re.compile(r"""<(?=[A-Za-z][^<>"']*+(?:<|\Z))""")
_EMPTY_PARAGRAPH = re.compile(r"<p\b[^<>]*>(?>\s|&nbsp;|<br\s*/?>)++</p>")
_CODE = r"<(?:pre|code)\b(?:(?!<(?:pre|code)\b).)*?</(?:pre|code)>"
# These two match code and escapes as well, to step over them. Only math fills the group `tex`.
_DOLLARS = re.compile(rf"{_CODE}|\$\$(?P<tex>(?>[^$]|\$(?!\$))++)\$\$", re.I | re.DOTALL)
_SINGLE_DOLLARS = re.compile(
    rf"{_CODE}|`[^`]*`|\$\$[^$]*\$\$|\\\$|\$(?![\s$])(?P<tex>[^$\n]++)(?<!\s)\$(?!\w)", re.DOTALL
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEX = re.compile(r"\\[A-Za-z]{2,}|\w\^[\w{]")
_LINE_START = re.compile(r"(?:\A|<(?:br|p|div)\b[^<>]*>|</(?:p|div)>)\s*\Z", re.IGNORECASE)
_LINE_END = re.compile(r"[\s.,]*(?:\Z|</?(?:br|p|div)\b)", re.IGNORECASE)
# Markdown eats one backslash, so authors write \\( as well as \(.
_MATH_IN_MARKDOWN = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`++)[^`].*?(?P=ticks))"
    r"|(?P<doubled>\\\\[(\[](?:(?!\\[(\[]).)+?\\\\[)\]])"
    r"|\\\((?:(?!\\\().)+?\\\)|\$\$[^$]+\$\$",
    re.DOTALL,
)


def as_html(prose: Prose) -> str:
    """HTML in which all math stands between \\( and \\), or \\[ and \\]."""
    text = prose.text.strip()
    if "$" in text and prose.markup != "plain":
        text = _with_single_dollars_as_math(text)
    if prose.markup == "plain":
        text = _with_indents(escape(text, quote=False)).replace("\n", "<br>")
    elif prose.markup == "moodle" and ("<" in text or "\n" in text):
        text = _LOOSE.sub(_tightened, text)
    elif prose.markup == "html" and "<" in text:
        text = _without_false_tags(_EMPTY_PARAGRAPH.sub("<p></p>", text))
    elif prose.markup == "markdown":
        text = _markdown().render(_MATH_IN_MARKDOWN.sub(_protected, text))
    return _DOLLARS.sub(_bracketed, text) if "$$" in text else text


def one_line(text: str) -> str:
    return " ".join(text.split())


def legal_in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def is_blank(prose: Prose) -> bool:
    """Whether it shows nothing, like the empty paragraph that an editor leaves."""
    text = prose.text
    if prose.markup != "plain" and ("<" in text or "&" in text):
        text = unescape(re.sub(r"</?(?:p|br|div|span)\b[^<>]*>", "", text))
    return not text.strip()


def _with_single_dollars_as_math(text: str) -> str:
    """Some sites turn $...$ on. It is taken for math only in a text that plainly has TeX there."""
    if not any(_TEX.search(match["tex"] or "") for match in _SINGLE_DOLLARS.finditer(text)):
        return text
    return _SINGLE_DOLLARS.sub(lambda m: rf"\({m['tex']}\)" if m["tex"] else m[0], text)


def _without_false_tags(html: str) -> str:
    """Files made by hand leave the '<' of a<b and of List<String> as it is."""
    html = _NEVER_ENDED.sub("&lt;", html)
    closed = set(re.findall(r"</(\w+)", html))
    return _UNKNOWN_TAG.sub(lambda tag: tag[0] if tag[1] in closed else escape(tag[0]), html)


def _with_indents(text: str) -> str:
    return re.sub("(?m)^ {2,}", lambda indent: "\xa0" * len(indent[0]), text)


def _tightened(match: re.Match[str]) -> str:
    """A '<' that opens no tag is text, as in <stdio.h>, and a line end away from a tag counts."""
    return match[1] or ("&lt;" if match[2] else "<br>")


def _protected(match: re.Match[str]) -> str:
    if match["code"]:
        return match[0]
    tex = re.sub(r"\\([\\_*{}()\[\]])", r"\1", match[0]) if match["doubled"] else match[0]
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", one_line(tex))


def _bracketed(match: re.Match[str]) -> str:
    """Older banks have no other math than $$...$$, so it is displayed only on a line of its own."""
    if match["tex"] is None:
        return match[0]
    html, (start, end) = match.string, match.span()
    is_alone = _LINE_START.search(html, max(start - 200, 0), start) and _LINE_END.match(html, end)
    return rf"\[{match['tex']}\]" if is_alone else rf"\({match['tex']}\)"


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
