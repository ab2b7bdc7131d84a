"""A value as it stands in prose, math or code, with the brackets that its neighbours call for."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from initquiz.expr.matrices import in_notation
from initquiz.expr.python import as_python
from initquiz.expr.spelling import spell_with_signs
from initquiz.expr.tex import as_tex, digits_as_tex
from initquiz.expr.tidying import is_sum, sign_and_size
from initquiz.expr.tree import ATOM, Call, Node, precedence_of
from initquiz.expr.values import Show, Value, as_code, as_matrix, as_prose

# A ** with no number after it is more likely the end of bold text.
_POWER = re.compile(r" ?\^|[²³]|\*\*[0-9]| \*\* ")

_PROSE_BINDS_BEFORE = re.compile(r"(?:[/÷^√] ?|[A-Za-z0-9)}])\Z")
_PROSE_BINDS_AFTER = re.compile(r"[(A-Za-z0-9@]")
_PROSE_FACTOR_BEFORE = re.compile(r"\S ?[-−×·] ?\Z|[\w)] ?\* ?\Z")
_PROSE_FACTOR_AFTER = re.compile(r" ?[/÷×·]| \* |\*[\w(]")

_IN_A_PATH = re.compile(r"\]\([^\s()]*\Z")

_TEX_OPERATOR = re.compile(r"\\[A-Za-z]+|[-+=<>]")
_TEX_IN_WORDS = re.compile(r"\\(?:text(?!color)[a-z]*|[hm]box)\{(?:[^{}$]|@\{[^{}]*\})*\Z")
_TEX_SPACE = re.compile(r"\\[,;:! ]|\\q?quad|[\s~]")
_TEX_WANTS_AN_OPERAND = re.compile(
    r"(?:[-+−*/×·^_]|\\(?:cdot|times|div|pm|mp|sqrt|[dt]?frac(?:@?\{[^{}]*\})?))\Z"
)
_TEX_STARTS_A_TERM = re.compile(
    r"(?:[$=<>,:(\[{&^_]|\\begin\{\w+\*?\}"
    r"|\\(?:approx|[lg]eq?|neq?|\\|displaystyle|to|mapsto|iff|implies|Rightarrow|lvert))\Z"
)
_TEX_ENDS_A_TERM = re.compile(
    r"[-+$=<>,.;)\]}&]|\\(?:approx|[lg]eq?|neq?|right|\\|end|text|to|iff|implies|Rightarrow|rvert)"
)
_CODE_BINDS_BEFORE = re.compile(r"[-*/@%] *\Z")
_CODE_BINDS_AFTER = re.compile(r" *[*/@%]|[.\[]\w")
_CODE_POWER_BEFORE = re.compile(r"[*/][*/] *\Z|/ *\Z")
_TEX_BINDS_BEFORE = re.compile(r"(?:[0-9}/]|\\div)\Z")


class Shown(NamedTuple):
    digits: str
    expression: Node | None  # What stands in place of the digits, outside code.
    has_forced_sign: bool


def in_code(shown: Shown, _before: str, after: str) -> str:
    digits = shown.digits
    return f"({digits})" if _POWER.match(after) and _is_loose(digits) else digits


def in_prose(shown: Shown, before: str, after: str) -> str:
    if (node := shown.expression) is None:
        return in_code(shown, before, after)
    return _among_words(node, spell_with_signs, before, after, is_signed=shown.has_forced_sign)


def _among_words(
    node: Node, write: Callable[[Node], str], before: str, after: str, *, is_signed: bool
) -> str:
    text = write(node)
    if is_signed:
        sign, size = sign_and_size(node)
        return f"+({text})" if is_sum(node) else sign + write(size)
    binds = _PROSE_BINDS_BEFORE.search(before) or _PROSE_BINDS_AFTER.match(after)
    is_factor = _PROSE_FACTOR_BEFORE.search(before) or _PROSE_FACTOR_AFTER.match(after)
    is_bound = binds or _POWER.match(after) or (is_factor and is_sum(node))
    return f"({text})" if is_bound and precedence_of(node) < ATOM else text


def in_math(shown: Shown, before: str, after: str) -> str:
    """A value goes in braces, by which the layouts know to keep it in one piece."""
    if _TEX_IN_WORDS.search(before):
        return in_prose(shown, "", after).replace("%", r"\%")
    is_base = bool(_POWER.match(after))
    before, after = _TEX_SPACE.sub("", before), _TEX_SPACE.sub("", after)
    # Outside the braces a sign is an operator, if a term stands before it.
    is_operator = shown.has_forced_sign and not _TEX_WANTS_AN_OPERAND.search(before)
    plus = "+" if is_operator and not _TEX_STARTS_A_TERM.search(before) else ""
    if (node := shown.expression) is None:
        tex = digits_as_tex(shown.digits)
        if is_base and _is_loose(shown.digits):
            return f"{plus}({tex})"
        return f"{tex[0]}{{{tex[1:]}}}" if is_operator else f"{{{tex}}}"
    sign, size = sign_and_size(node)
    tex = sign.strip("+") + as_tex(size)
    if is_operator and not (is_base or is_sum(node)):
        return f"{sign}{{{as_tex(size)}}}"
    if (is_base and isinstance(node, Call)) or _runs_into_neighbours(node, before, after):
        tex = rf"\left({tex}\right)"
    return f"{plus}{{{tex}}}"


def array_in(setting: str, array: tuple[Value, ...], digits: Show) -> str:
    """`setting` is prose, math or code."""
    if setting == "math":
        return f"{{{as_matrix(array, lambda entry: digits_as_tex(digits(entry)))}}}"
    return as_code(array, digits) if setting == "code" else as_prose(array, digits)


def formula_in(setting: str, node: Node, before: str, after: str, *, is_signed: bool) -> str:
    """`setting` is prose, math or code."""
    if setting == "code":
        return _formula_in_code(node, before, after, is_signed=is_signed)
    node = in_notation(node)
    if setting == "math":
        return in_math(Shown("", node, is_signed), before, after)
    text = _among_words(node, _readable, before, after, is_signed=is_signed)
    is_in_a_table = "|" in before.rpartition("\n")[2] and "|" in after.partition("\n")[0]
    return text.replace("|", r"\|") if is_in_a_table else text


def _readable(node: Node) -> str:
    from initquiz.prose.math import one_line

    return one_line(as_tex(node))


def _formula_in_code(node: Node, before: str, after: str, *, is_signed: bool) -> str:
    is_factor = _CODE_BINDS_BEFORE.search(before) or _CODE_BINDS_AFTER.match(after)
    is_bound = _CODE_POWER_BEFORE.search(before) or _POWER.match(after) or after[:1] == "."
    needs_brackets = is_bound or (is_factor and is_sum(node))
    code = (
        f"({as_python(node)})" if needs_brackets and precedence_of(node) < ATOM else as_python(node)
    )
    return f"+{code}" if is_signed and not code.startswith("-") else code


def word_in(setting: str, word: str, translation: str, before: str, after: str) -> str:
    """It is Markdown in prose and LaTeX in math. In code and in a path it is never translated."""
    if setting == "code":
        return word
    if setting == "prose":
        return quote(word) if _IN_A_PATH.search(before) else translation
    if _TEX_OPERATOR.fullmatch(translation):  # In braces, it would lose its spacing.
        return translation + " " * after[:1].isalpha()
    return f"{{{translation}}}"


def _is_loose(digits: str) -> bool:
    """Squaring -2 must not read as -2²."""
    return digits[0] == "-" or "e" in digits or "/" in digits


def _runs_into_neighbours(node: Node, before: str, after: str) -> bool:
    starts_a_term = _TEX_STARTS_A_TERM.search(before)
    if is_sum(node):
        is_between_bars = before.endswith("|") and after.startswith("|")
        return not is_between_bars and not (starts_a_term and _TEX_ENDS_A_TERM.match(after))
    if sign_and_size(node)[0] == "-":
        return not starts_a_term
    # 3 and then 1/3 would read as a mixed number.
    return precedence_of(node) < ATOM and bool(_TEX_BINDS_BEFORE.search(before))
