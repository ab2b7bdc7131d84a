"""A formula typed as LaTeX, in the expression language."""

import re
from functools import cache
from typing import Any

from pylatexenc import latex2text

from initquiz.expr.functions import OTHER_SPELLINGS, SCALAR_FUNCTIONS
from initquiz.expr.parser import MAX_DEPTH
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr

_WORD_IN_A_FONT = re.compile(r"\\(?:text|textrm|math(?:rm|it|bf|sf)|operatorname)\s*\{(\w+)\}")
_SHORT_FRACTION = re.compile(r"\\[dt]frac(?![A-Za-z])")
_MIXED_NUMBER = re.compile(r"(?<![\w.,^])([0-9]+) ?(\\frac(?:[0-9]{2}|\{[0-9]+\}\{[0-9]+\}))")
_BARE_PERCENT = re.compile(r"(?<!\\)%")
_MACRO = re.compile(r"\\([A-Za-z]+|[0-9.])")
_DOLLAR = re.compile(r"\\?\$")
_OPENING_BAR = re.compile(r"\\left\s*\||(?:\\left\s*)?\\lvert")
_CLOSING_BAR = re.compile(r"\\right\s*\||(?:\\right\s*)?\\rvert")
_SPACE_AFTER_A_FUNCTION = re.compile(r"(?<=[a-z]) +(?=[_(])")


def from_latex(text: str) -> str:
    text = _SHORT_FRACTION.sub(r"\\frac", _WORD_IN_A_FONT.sub(r"\1", _DOLLAR.sub("", text)))
    text = re.sub("-(?=-)", "- ", text.replace("{,}", ","))  # In LaTeX, -- is one dash.
    text = _CLOSING_BAR.sub(")", _OPENING_BAR.sub(" abs(", text))
    text = _BARE_PERCENT.sub(r"\\%", _MIXED_NUMBER.sub(r"(\1+\2)", text))
    unreadable = ExpressionError(tr("This LaTeX cannot be read. Type it plainly: sqrt(2/n)."))
    known = all(map(_context().get_macro_spec, _MACRO.findall(text)))
    if not known or text.count("{") != text.count("}") or text.count("\\") > MAX_DEPTH:
        raise unreadable
    converter = latex2text.LatexNodes2Text(
        _context(), keep_braced_groups=True, keep_braced_groups_minlen=0
    )
    try:
        plain = str(converter.latex_to_text(text, tolerant_parsing=False))
    except Exception:  # pylatexenc has no one error for a macro that lacks its arguments.
        raise unreadable from None
    return _SPACE_AFTER_A_FUNCTION.sub("", plain)


def _root(node: Any, l2tobj: Any) -> str:
    parts = node.nodeargd.argnlist
    degree, radicand = (l2tobj.nodelist_to_text([part]) if part else "" for part in parts)
    return f"(({radicand})^(1/({degree})))" if degree else f" sqrt({radicand})"


@cache
def _context() -> Any:
    spellings: dict[str, object] = {
        name: f" {name} " for name in (*SCALAR_FUNCTIONS, *OTHER_SPELLINGS, "det", "tr")
    }
    spellings |= {"frac": "((%s)/(%s))", "sqrt": _root, "left": "", "right": "", "cdot": "*"}
    spellings |= {"le": "≤", "ge": "≥", "ne": "≠", "lt": "<", "gt": ">", "land": "∧", "lor": "∨"}
    spellings |= {"intercal": "⊤", "|": "‖", "lVert": "‖", "rVert": "‖"}
    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, text) for name, text in spellings.items()]
    context.add_context_category("expression", prepend=True, macros=macros)
    return context
