"""LaTeX as MathML that holds nothing but mathematics."""

import re
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element

from initquiz.prose.math import MAX_LENGTH, one_line, words
from initquiz.prose.math.lettering import apply_variant
from initquiz.prose.math.packages import argument_at
from initquiz.prose.math.symbols import macro_atom
from initquiz.prose.math.text_mode import with_math_outside_words
from initquiz.prose.math.tree import Role

_TAG = re.compile(
    "m(ath|enclose|frac|i|multiscripts|n|o|over|padded|phantom|prescripts|root|row|space|sqrt"
    "|style|sub|subsup|sup|table|td|text|tr|under|underover)|none"
)
_ATTRIBUTE = re.compile(
    "accent(under)?|(column|row)(align|lines|spacing)|depth|display(style)?|fence|form|height"
    "|largeop|line(break|thickness)|[lr]space|math(color|size|variant)|(max|min)size"
    "|movablelimits|notation|scriptlevel|separator|stretchy|width|xmlns"
)
# A macro that is defined by other macros can grow without bound.
_DEFINITION = re.compile(r"\\(?:def|(?:re)?new(?:command|environment)|DeclareMathOperator)")
_CHARACTER_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]+;")
# Browsers space a slash, and a sign that follows a bracket or a relation, as they do a plus.
_TIGHT_OPERATOR = re.compile(r"<mo>(?=/)|(?<=[(\[,=≈]</mo>)<mo>(?=[−+±])")
# In a deck, a percent sign means percent and never starts a comment.
_BARE_PERCENT = re.compile(r"(?<!\\)%")
_NOT_SHOWN = re.compile(
    r"\\(?:(?:label|vspace)\{[^{}]*\}|(?:nonumber|notag|allowbreak)(?![A-Za-z]))"
)
_CHEMISTRY = re.compile(r"\\(?:ce|pu)(?![A-Za-z])")
# For each environment that latex2mathml lacks, one that it has.
_LIKE = {"aligned": "align*", "align": "align*", "eqnarray": "align*", "dcases": "cases"}
_LIKE |= dict.fromkeys(["gathered", "gather", "multline", "equation"], "matrix")
_ENVIRONMENT = re.compile(rf"\\(begin|end)\{{({'|'.join(_LIKE)})\*?\}}")
_SCRIPTED = ("msub", "msup", "msubsup")


@lru_cache(maxsize=1024)  # Each version of a paper, and each student, has the same formulas.
def to_mathml(source: str, *, display: bool) -> str:
    """Math that cannot be converted is given as readable text."""
    from latex2mathml.converter import convert_to_element

    if len(source) <= MAX_LENGTH and not _DEFINITION.search(source):
        try:
            math = convert_to_element(_prepared(source), display="block" if display else "inline")
            for element in math.iter():
                _mend(element)
            for row in list(math.iter("mrow")):
                _space_function_names(row)
            return _TIGHT_OPERATOR.sub('<mo lspace="0" rspace="0">', _written(math))
        except Exception:  # latex2mathml's errors share no base class.
            pass
    return f'<span class="math">{escape(one_line(source))}</span>'


def _prepared(source: str) -> str:
    """Without what the terminal reads and latex2mathml does not."""
    source = _BARE_PERCENT.sub(r"\\%", _NOT_SHOWN.sub("", source))
    source = with_math_outside_words(source, lambda text: _literal(words.text_atom(text).text))
    source = _ENVIRONMENT.sub(lambda match: rf"\{match[1]}{{{_LIKE[match[2]]}}}", source)
    while macro := _CHEMISTRY.search(source):
        formula, end = argument_at(source, macro.end())
        text = _literal(words.chemistry(formula).text)
        source = rf"{source[: macro.start()]}\text{{{text}}}{source[end:]}"
    return source


def _literal(text: str) -> str:
    text = text.replace(" ", "\N{NO-BREAK SPACE}")  # latex2mathml would close up "4 cm".
    return re.sub(r"[\\{}%&]", lambda match: f"&#x{ord(match[0]):X};", text)


def _mend(element: Element) -> None:
    text = _CHARACTER_REFERENCE.sub(lambda match: unescape(match[0]), element.text or "")
    if element.tag == "mi" and text.startswith("\\") and (atom := macro_atom(text[1:])):
        text = atom.text
        element.tag = "mo" if atom.kind in (Role.RELATION, Role.LARGE) else "mi"
    if element.tag == "mo" and len(element):
        element.tag = "mrow"  # An operator may hold only text.
    element.text = text
    # latex2mathml passes on a deck's links and styles.
    element.attrib = {name: value for name, value in element.items() if _ATTRIBUTE.fullmatch(name)}
    apply_variant(element)


def _space_function_names(row: Element) -> None:
    """Browsers run a function's name into its neighbours, as in mgsinθ."""
    for index, (left, right) in reversed(list(enumerate(pairwise(row), 1))):
        before_a_name = _is_function_name(right) and left.tag not in ("mo", "mspace")
        after_a_name = _is_function_name(left) and not _brings_its_own_space(right)
        if before_a_name or after_a_name:
            row.insert(index, Element("mspace", width="0.167em"))


def _is_function_name(element: Element) -> bool:
    base = element[0] if element.tag in _SCRIPTED and len(element) else element
    return base.tag == "mi" and bool(re.fullmatch("[a-z]{2,}", base.text or ""))


def _brings_its_own_space(element: Element) -> bool:
    first = element[0] if element.tag == "mrow" and len(element) else element
    return first.tag in ("mo", "mspace")


def _written(element: Element) -> str:
    """latex2mathml's own writer unescapes text."""
    tag = element.tag if _TAG.fullmatch(element.tag) else "mrow"
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items())
    inside = escape(element.text or "") + "".join(map(_written, element))
    return f"<{tag}{attributes}>{inside}</{tag}>"
