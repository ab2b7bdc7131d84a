"""Anki's [latex], [$] and [$$] tags, which it has LaTeX itself draw, as HTML with math."""

import re
from html import unescape

from initquiz.deck.notes import MAX_NOTE_CHARACTERS
from initquiz.formats.macros import Macros, expanded_tex, split_definitions

_OPENING = re.compile(r"\[(latex|\$\$?)\]|<(pre|code)\b", re.IGNORECASE)
_LINE_END = re.compile(r"<(?:br|div|p|li)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
# What is kept as it is written, or else a comment, which takes its line end along.
_COMMENT = re.compile(
    r"""( \\begin\{(verbatim|lstlisting)\} .*? (?: \\end\{\2\} | \Z )
        | \\verb\*? ([^\sA-Za-z]) [^\n]*? (?: \3 | $ )
        | \\(?:url|href) \{ [^{}]* \}
        | \\. )
      | % [^\n]* (?: \n [ \t]*+ (?!\n) )?""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def preamble_macros(preamble: str) -> Macros:
    return split_definitions(_without_comments(preamble))[0]


def with_latex_as_html(html: str, macros: Macros) -> str:
    if "[/" not in html:
        return html
    pieces = []
    copied_to = position = 0
    endless = set()  # Remembered, so that many openings with no end take no quadratic time.
    while match := _OPENING.search(html, position):
        closing, position = f"[/{match[1]}]" if match[1] else f"</{match[2]}", match.end()
        if closing.lower() in endless:
            continue
        end = re.compile(re.escape(closing), re.IGNORECASE).search(html, position)
        if end is None:
            endless.add(closing.lower())
            continue
        inside, position = html[position : end.start()], end.end()
        if match[1] and len(inside) <= MAX_NOTE_CHARACTERS:
            pieces += [html[copied_to : match.start()], _html(match[1], inside, macros)]
            copied_to = position
    return "".join([*pieces, html[copied_to:]])


def _html(tag: str, inside: str, macros: Macros) -> str:
    from initquiz.formats.html.latex_text import html_from_latex, math_html

    source = unescape(_TAG.sub("", _LINE_END.sub("\n", inside))).replace("\xa0", " ")
    if "$" in tag:
        # On the last line, a comment would take the end of the math along, so none is meant.
        lines, line_end, last = source.rpartition("\n")
        source = lines + line_end + re.sub(r"(?<!\\)%", r"\\%", last)
    own, source = split_definitions(_without_comments(source))
    source = expanded_tex(source, {**macros, **own})
    return math_html(source, display=tag == "$$") if "$" in tag else html_from_latex(source)


def _without_comments(source: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", source) if "%" in source else source
