"""The tokens of one line with simple markup, as on most cards. The parser takes far longer."""

import re

from markdown_it.token import Token

from initquiz.deck.inline import INLINE_MATH
from initquiz.prose.syntax import TAG, may_open_a_block

_WORDS = r"(?>[^\\`*$<&~_\]]++|\](?!\()|&(?=[ ]))"
# Between letters or digits, asterisks open and close whatever stands outside them.
_PIECE = re.compile(
    rf"""(?P<words> {_WORDS}++ )
      | (?P<math> {INLINE_MATH.pattern} ) (?!\$)
      | ` (?P<code> (?![ ]) [^`]++ (?<![ ]) ) ` (?!`)
      | (?P<stars> \*\*?+ ) (?P<stressed> (?=[^\W_]) {_WORDS}++ (?<=[^\W_]) ) (?P=stars) (?!\*)
      | \\ (?P<escaped> [!-/:-@\[-`{{-~] )
    """,
    re.VERBOSE,
)


def sentence_tokens(source: str) -> list[Token] | None:
    """As the parser would give them, or None if it is needed. `source` is printable."""
    if not source or "\n" in source or source != source.strip() or may_open_a_block(source):
        return None
    tokens: list[Token] = []
    position = 0
    while position < len(source):
        if piece := _PIECE.match(source, position):
            _add(tokens, piece)
        elif piece := TAG.match(source, position):
            tokens.append(_tag(piece))
        else:
            return None
        position = piece.end()
    return [
        Token("paragraph_open", "p", 1, block=True),
        Token("inline", "", 0, level=1, children=tokens, content=source, block=True),
        Token("paragraph_close", "p", -1, block=True),
    ]


def _tag(tag: re.Match[str]) -> Token:
    return Token("tag", tag[2].lower(), 0, markup=tag[0]) if tag[2] else Token("hardbreak", "br", 0)


def _add(tokens: list[Token], piece: re.Match[str]) -> None:
    match piece.lastgroup:
        case "math":
            tokens.append(Token("math", "", 0, content=piece["math"][1:-1].strip()))
        case "code":
            tokens.append(Token("code_inline", "code", 0, content=piece["code"]))
        case "stressed":
            tag = "em" if piece["stars"] == "*" else "strong"
            text = Token("text", "", 0, content=piece["stressed"])
            tokens += [Token(f"{tag}_open", tag, 1), text, Token(f"{tag}_close", tag, -1)]
        case _ if tokens and tokens[-1].type == "text":
            tokens[-1].content += piece["words"] or piece["escaped"]
        case _:
            tokens.append(Token("text", "", 0, content=piece["words"] or piece["escaped"]))
