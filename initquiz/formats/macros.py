"""The TeX macros of a hashcards collection or an Anki note type, which a deck must spell out."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from initquiz.deck.inline import math_spans
from initquiz.deck.notes import MAX_NOTE_CHARACTERS
from initquiz.formats.text import read_text

_LINE = re.compile(r"^[ \t]*(\\[A-Za-z]+)(?:\{?#\d\}?)*[ \t]+(\S.*)", re.MULTILINE)
_DEFINITION = re.compile(
    r"""\\(?P<command> (?:new|renew|provide)command | DeclareMathOperator | def ) \b \*? \s*+
        \{? \s*+ (?P<name> \\[A-Za-z]+ ) \s*+ \}? \s*+
        (?: \[ (?P<count> \d ) \] \s*+ (?: \[ (?P<default> [^\[\]]* ) \] \s*+ )?
          | (?: \# (?P<last> \d ) )+ )?
        (?= \{ )""",
    re.VERBOSE,
)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|\S")
_OPTION = re.compile(r"\[([^\[\]]*)\]")
_MAX_EXPANSIONS = 200  # In one piece of TeX, since a macro may call itself.


class Macro(NamedTuple):
    body: str
    arguments: int
    default: str | None = None  # Of the first argument, if that is optional.


Macros = Mapping[str, Macro]


def read_macros(path: Path) -> Macros:
    """Each line of the file is a name and what it stands for, which is taken as a group."""
    return {name: _grouped(body) for name, body in _LINE.findall(read_text(path))}


def split_definitions(tex: str) -> tuple[Macros, str]:
    """The macros that `tex` defines, and the rest of it."""
    macros: dict[str, Macro] = {}
    rest, position = [], 0
    while match := _DEFINITION.search(tex, position):
        rest.append(tex[position : match.start()])
        group, position = _argument(tex, match.end(), len(tex))
        if not group:
            return macros, "".join(rest) + tex[match.start() :]
        is_operator = match["command"] == "DeclareMathOperator"
        body = rf"\operatorname{group}" if is_operator else group[1:-1]
        count = int(match["count"] or match["last"] or 0)
        macros[match["name"]] = Macro(body, count, match["default"])
    return macros, "".join(rest) + tex[position:]


def expanded(markdown: str, macros: Macros) -> str:
    """With the macros spelled out in its math."""
    for start, end in reversed(math_spans(markdown) if macros else []):
        markdown = markdown[:start] + expanded_tex(markdown[start:end], macros) + markdown[end:]
    return markdown


def expanded_tex(original: str, macros: Macros) -> str:
    tex, start = original, 0
    for _ in range(_MAX_EXPANSIONS):
        call = next((match for match in _COMMAND.finditer(tex, start) if match[0] in macros), None)
        if call is None:
            return tex
        start = call.start()
        body, end = _called(macros[call[0]], tex, call.end())
        tex = _joined(_joined(tex[:start], body), tex[end:])
        if len(tex) > MAX_NOTE_CHARACTERS:
            break
    return original


def _grouped(body: str) -> Macro:
    return Macro(f"{{{body.strip()}}}", int(max(re.findall(r"#(\d)", body), default=0)))


def _called(macro: Macro, tex: str, position: int) -> tuple[str, int]:
    """The macro's body with the arguments that follow `position`, and where they end."""
    body = macro.body
    for number in range(1, macro.arguments + 1):
        if number > 1 or macro.default is None:
            argument, position = _argument(tex, position, len(tex.rstrip("$")))
        elif option := _OPTION.match(tex, position):
            argument, position = f"{{{option[1]}}}", option.end()
        else:
            argument = f"{{{macro.default}}}"
        # More uses than these would pass the limit anyway.
        most_uses = MAX_NOTE_CHARACTERS // max(len(argument), 1) + 1
        body = body.replace(f"#{number}", argument, most_uses)
    return body, position


def _joined(before: str, after: str) -> str:
    """A letter must not lengthen the name of the command that it follows."""
    touches = after[:1].isalpha() and re.search(r"\\[A-Za-z]+\Z", before[-100:])
    return f"{before} {after}" if touches else before + after


def _argument(tex: str, position: int, end: int) -> tuple[str, int]:
    """The token or the group in braces that comes next, and where it ends."""
    depth = 0
    for token in _TOKEN.finditer(tex, position, end):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0:
            return tex[position : token.end()].strip(), token.end()
    return "", position
