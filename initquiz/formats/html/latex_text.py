"""LaTeX's text mode, with no comments and no macros of its own, as HTML."""

import logging
import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.latexwalker import (
    LatexCharsNode,
    LatexEnvironmentNode,
    LatexGroupNode,
    LatexMacroNode,
    LatexMathNode,
    LatexSpecialsNode,
    LatexWalker,
)
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from initquiz.formats.stand_ins import LITERALS, Held
from initquiz.prose.math import unknown_macros

Node = Any  # pylatexenc has no types.

# The tag for a macro's last argument, for all that follows a switch, and what stands for a macro.
_WRAPPERS = {
    **dict.fromkeys(["textbf", "section", "subsection", "subsubsection", "paragraph"], "b"),
    **dict.fromkeys(["textit", "textsl", "emph"], "i"),
    **dict.fromkeys(["underline", "uline"], "u"),
    **dict.fromkeys(["text", "textrm", "textsf", "textsc", "textup", "textnormal"], "span"),
    **dict.fromkeys(["mbox", "fbox", "textcolor", "colorbox", "multicolumn"], "span"),
    **dict.fromkeys(["texttt", "includegraphics"], "code"),
    "textsuperscript": "sup",
    "textsubscript": "sub",
    "sout": "s",
}
_LETTERS = {"ss", "aa", "AA", "ae", "AE", "oe", "OE"}
_HEADINGS = {"section", "subsection", "subsubsection"}
_SWITCHES = {"bf": "b", "bfseries": "b", "it": "i", "itshape": "i", "em": "i", "tt": "code"}
_FIXED = {
    **dict.fromkeys(["\\", "newline", "linebreak"], "<br>"),
    **dict.fromkeys(["par", "smallskip", "medskip", "bigskip", "vspace"], "<br><br>"),
    **dict.fromkeys(["hspace", "hfill", "quad", "qquad", " ", "\n", ",", ";"], " "),
    **dict.fromkeys(["color", "label", "setlength", "cline", "hline", "noindent", "-", "/"], ""),
    **dict.fromkeys(["tiny", "small", "large", "Large", "LARGE", "rm", "sf", "today"], ""),
    "dots": "…",
    "ldots": "…",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
}
# The arguments that pylatexenc does not know of.
_MACRO_ARGUMENTS = {
    **dict.fromkeys(["uline", "sout", "fbox", "textup", "textnormal", "cline"], "{"),
    "textsuperscript": "{",
    "textsubscript": "{",
    "multicolumn": "{{{",
    "paragraph": "*[{",
}
_ENVIRONMENT_ARGUMENTS = {"minipage": "[{", "multicols": "{", "tabular": "[{"}

_LISTS = {"itemize": "ul", "description": "ul", "compactitem": "ul"}
_LISTS |= {"enumerate": "ol", "compactenum": "ol"}
_ALIGNED = {"align", "alignat", "flalign", "eqnarray"}
_PLACED = {"figure", "table", "minipage", "multicols", "tabularx"}  # Their arguments are no words.
_DISPLAYED = {"equation", "displaymath"}
_ONLY_IN_MATH = re.compile(r"aligned|array|cases|split|\w*matrix|gather(ed)?|multline")

# pylatexenc would read LaTeX into these. A drawing is shown as its source.
_LITERAL = re.compile(
    r"""\\begin\{(?P<name> verbatim|lstlisting|tikzpicture|tikzcd|picture )\}
            (?P<block> .*? ) (?: \\end\{(?P=name)\} | \Z )
      | \\verb\*? (?P<fence> [^\sA-Za-z] ) (?P<code> [^\n]*? ) (?: (?P=fence) | $ )
      | \\url \{ (?P<url> [^{}]* ) \}
      | \\href \{ [^{}]* \}
      | (?P<escaped> \\[^A-Za-z] )""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_MATH_IN_TEXT = re.compile(r"(?<!\\)\$([^$]+)\$")
_UNSHOWN = re.compile(r"\\label\{[^{}]*\}|\\(?:nonumber|notag|ensuremath)\b")
_TWO_WORDS = re.compile(r"[^\W\d_]{2} +[^\W\d_]{2}")
_BLANK_LINE = re.compile(r"\n *\n")
# pylatexenc takes a missing argument in any of these ways.
_MALFORMED = (latexwalker.LatexWalkerError, RecursionError, LookupError, AttributeError, TypeError)


def html_from_latex(source: str) -> str:
    literals: Held[str] = Held(LITERALS)
    own = literals.pattern.sub("", source)
    held = _LITERAL.sub(lambda m: m["escaped"] or literals.stand_in(_literal(m)), own)
    try:
        nodes = LatexWalker(held, _context(), tolerant_parsing=False).get_latex_nodes()[0]
        is_formula = not literals and _is_bare_formula(nodes)
        html = math_html(source, display=True) if is_formula else _html(nodes)
    except _MALFORMED:
        return f"<pre>{_text(source)}</pre>"  # LaTeX itself would have failed.
    return literals.restored(html)


def math_html(source: str, *, display: bool) -> str:
    block = ' block="true"' if display else ""
    # A deck's math ends at a dollar sign, so \text{if $a$} becomes \text{if }a\text{}.
    source = _MATH_IN_TEXT.sub(r"}\1\\text{", _UNSHOWN.sub("", source))
    return f"<anki-mathjax{block}>{escape(source)}</anki-mathjax>"


@cache
def _context() -> Any:
    context = latexwalker.get_default_latex_context_db()
    macros = [MacroSpec(*pair) for pair in _MACRO_ARGUMENTS.items()]
    environments = [EnvironmentSpec(*pair) for pair in _ENVIRONMENT_ARGUMENTS.items()]
    context.add_context_category("more", macros, environments, prepend=True)
    return context


@cache
def _symbols() -> Callable[[Sequence[Node]], str]:
    """Gives the characters for accents, dashes, quotes and named symbols."""
    logging.getLogger("pylatexenc").setLevel(logging.ERROR)  # It warns of each missing argument.
    to_text: Callable[[Sequence[Node]], str] = LatexNodes2Text().nodelist_to_text
    return to_text


def _literal(match: re.Match[str]) -> str:
    if match["name"]:
        is_code = match["name"] in ("verbatim", "lstlisting")
        return f"<pre>{_text(match['block'] if is_code else match[0])}</pre>"
    return f"<code>{_text(match['code'])}</code>" if match["fence"] else _text(match["url"] or "")


def _is_bare_formula(nodes: Sequence[Node]) -> bool:
    """A preamble may open math mode, so that a formula needs no dollar signs."""
    text = "|".join(node.chars for node in nodes if isinstance(node, LatexCharsNode))
    if _TWO_WORDS.search(text) or any(
        isinstance(node, LatexMathNode | LatexEnvironmentNode) for node in nodes
    ):
        return False
    names = {node.macroname for node in nodes if isinstance(node, LatexMacroNode)}
    names -= {*_WRAPPERS, *_SWITCHES, *_FIXED, *_LETTERS}
    has_symbol = any(len(name) > 1 and not unknown_macros(f"\\{name}{{a}}{{b}}") for name in names)
    return has_symbol or "^" in text or "_" in text


def _text(text: str) -> str:
    """No later reader of the HTML may find math or a tag of Anki's in it."""
    return escape(text).replace("\\", "&#92;").replace("[", "&#91;")


def _html(nodes: Sequence[Node]) -> str:
    pieces, closings = [], []
    for node in nodes:
        if isinstance(node, LatexMacroNode) and (tag := _SWITCHES.get(node.macroname)):
            pieces.append(f"<{tag}>")
            closings.append(f"</{tag}>")
        elif node is not None:
            pieces.append(_node(node))
    return "".join([*pieces, *reversed(closings)])


def _node(node: Node) -> str:
    if isinstance(node, LatexCharsNode):
        return _BLANK_LINE.sub("<br><br>", _text(node.chars))
    if isinstance(node, LatexGroupNode):
        return _html(node.nodelist)
    if isinstance(node, LatexMathNode):
        return math_html(_source(node.nodelist), display=node.displaytype == "display")
    if isinstance(node, LatexEnvironmentNode):
        return _environment(node)
    return _macro(node) if isinstance(node, LatexMacroNode) else _text(_symbols()([node]))


def _macro(node: Node) -> str:
    name, arguments = node.macroname, _arguments(node)
    if name in _FIXED:
        return _FIXED[name]
    if tag := _WRAPPERS.get(name):
        html = f"<{tag}>{_html(arguments[-1:])}</{tag}>"
        return f"<p>{html}</p>" if name in _HEADINGS else html
    if name == "footnote":
        return f" ({_html(arguments[-1:])})"
    if name == "ensuremath" or (arguments and name.startswith(("frac", "sqrt", "math"))):
        return math_html(node.latex_verbatim(), display=False)
    return _text(_symbols()([node])) or _html(arguments)


def _environment(node: Node) -> str:
    name, source = node.environmentname.rstrip("*"), _source(node.nodelist)
    if name in _LISTS:
        return _list(_LISTS[name], node.nodelist)
    if name == "tabular":
        return _table(node.nodelist)
    if name in _ALIGNED:
        return math_html(rf"\begin{{aligned}}{source}\end{{aligned}}", display=True)
    if name in _DISPLAYED or name == "math":
        return math_html(source, display=name in _DISPLAYED)
    if _ONLY_IN_MATH.fullmatch(name):
        return math_html(node.latex_verbatim(), display=True)
    title = "" if name in _PLACED else _html(_arguments(node))
    return f"<div>{title and f'<b>{title}</b> '}{_html(node.nodelist)}</div>"


def _list(tag: str, nodes: Sequence[Node]) -> str:
    starts = [node for node in nodes if _is_macro(node, "item")]
    before, *bodies = _split(nodes, lambda node: _is_macro(node, "item"))
    items = []
    for start, body in zip(starts, bodies, strict=True):
        label = _html(_arguments(start))
        items.append(f"<li>{label and f'<b>{label}</b> '}{_html(body).strip()}</li>")
    return f"{_html(before)}<{tag}>{''.join(items)}</{tag}>"


def _table(nodes: Sequence[Node]) -> str:
    rows = []
    for row in _split(nodes, lambda node: _is_macro(node, "\\")):
        cells = (f"<td>{_html(cell).strip()}</td>" for cell in _split(row, _is_ampersand))
        rows += [f"<tr>{html}</tr>"] if (html := "".join(cells)) != "<td></td>" else []
    return f"<table>{''.join(rows)}</table>"


def _split(nodes: Sequence[Node], is_separator: Callable[[Node], bool]) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if is_separator(node):
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def _is_macro(node: Node, name: str) -> bool:
    return isinstance(node, LatexMacroNode) and node.macroname == name


def _is_ampersand(node: Node) -> bool:
    return isinstance(node, LatexSpecialsNode) and node.specials_chars == "&"


def _arguments(node: Node) -> list[Node]:
    return list(filter(None, node.nodeargd.argnlist)) if node.nodeargd else []


def _source(nodes: Sequence[Node]) -> str:
    return "".join(node.latex_verbatim() for node in nodes)
