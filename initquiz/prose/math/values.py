"""Keeps the values in a formula apart from their neighbours, where others typeset it.

A value is put into math in braces, which show nothing: 3{7} would read as 37, and 3{-2} as 3 − 2.
"""

import re

from initquiz.prose.math.symbols import character_atom, macro_atom
from initquiz.prose.math.tree import Role

_TOKEN = re.compile(
    r"""\{ (?P<value> -? [0-9] (?>[0-9.]|\{,\})*+ (?P<power>[ ]\\times[ ]10\^\{-?[0-9]+\})?
                      (?:\\%)? ) \}
      | \\begin\{\w+\*?\} | \\[A-Za-z]+ | \\. | \S""",
    re.VERBOSE,
)
_STARTS_AFRESH = re.compile(r"[(\[{|&⟨⌊⌈‖]|\\[{\\]|\\begin.*")
_TWO_ARGUMENTS = re.compile(r"\\(?:\w*frac|[dt]?binom|(?:over|under)set|stackrel|textcolor)")
_BEFORE_A_TERM = (None, Role.RELATION, Role.PUNCTUATION)


def with_values_apart(source: str) -> str:
    before: Role | None = None
    arguments_due = [0]  # For each brace that is open.

    def rewritten(token: re.Match[str]) -> str:
        nonlocal before
        text = token[0]
        is_argument = arguments_due[-1] > 0
        arguments_due[-1] -= is_argument
        if token["value"]:
            text = text if is_argument else _apart(token, before)
            before = Role.OPERAND if is_argument else Role.NUMBER
            return text
        if text == "{":
            arguments_due.append(0)
        elif text == "}" and len(arguments_due) > 1:
            arguments_due.pop()
        arguments_due[-1] += _arguments_of(text)
        if (kind := _kind_of(text)) is not Role.SPACE:
            before = kind
        return text

    return _TOKEN.sub(rewritten, source)


def _apart(token: re.Match[str], before: Role | None) -> str:
    is_signed = token["value"].startswith("-") and before not in _BEFORE_A_TERM
    if is_signed or (token["power"] and before is Role.SLASH):
        return f"{{({token['value']})}}"
    return rf"\cdot{token[0]}" if before is Role.NUMBER else token[0]


def _arguments_of(token: str) -> int:
    """A macro that is no symbol is taken to have an argument."""
    if _TWO_ARGUMENTS.fullmatch(token):
        return 2
    is_command = token[0] == "\\" and token[1:].isalpha() and not macro_atom(token[1:])
    return int(is_command or token in ("^", "_"))


def _kind_of(token: str) -> Role | None:
    if _STARTS_AFRESH.fullmatch(token):
        return None
    atom = character_atom(token) if len(token) == 1 else macro_atom(token[1:])
    return atom.kind if atom else None
