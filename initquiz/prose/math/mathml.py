"""LaTeX as MathML that holds nothing but mathematics."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from initquiz.prose.math import MAX_LENGTH, one_line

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


def to_mathml(source: str, *, display: bool) -> str:
    """Math that cannot be converted is given as readable text."""
    from latex2mathml.converter import convert_to_element

    if len(source) <= MAX_LENGTH and not _DEFINITION.search(source):
        try:
            return _written(convert_to_element(source, display="block" if display else "inline"))
        except Exception:  # latex2mathml's errors share no base class.
            pass
    return f'<span class="math">{escape(one_line(source))}</span>'


def _written(element: Element) -> str:
    """latex2mathml's own writer unescapes text, and it passes on links and styles."""
    tag = element.tag if _TAG.fullmatch(element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in element.items()
        if _ATTRIBUTE.fullmatch(name)
    )
    text = _CHARACTER_REFERENCE.sub(lambda match: unescape(match[0]), element.text or "")
    return f"<{tag}{attributes}>{escape(text)}{''.join(map(_written, element))}</{tag}>"
