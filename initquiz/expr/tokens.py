"""Text to tokens."""

import re
import unicodedata
from typing import Literal, NamedTuple, cast

from initquiz.expr.tree import ExpressionError
from initquiz.language import tr

MAX_CHARACTERS = 2000
MAX_TOKENS = 400

# A "value" is a name that is known to be no function, so that n(n + 1) is a product.
# A "function" is known to be one, so that sin x needs no brackets.
TokenKind = Literal["number", "name", "value", "function", "symbol", "word"]

QUOTED = re.compile(r'["“”]([^"“”]*)["“”]')

_TOKEN = re.compile(
    r"""(?P<space>\s*)(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<symbol>\*\*|//|\.[*/^]|\.T(?![a-z])|[<>=!]=|[-+*/^(),<>=!%√°@⊙'\[\]]|(?:and|or|not)\b)
      | (?P<name>[^\W\d]\w*)
      | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵀ]+")
_OTHER_SIGNS = {"**": "^", ".*": "⊙", "./": "/", ".T": "'"}
_FRACTION_GLYPH = re.compile("(?:([0-9]+) ?)?([¼-¾⅐-⅞])")
_LOOK_ALIKES = str.maketrans(
    {"−": "-", "–": "-", "ー": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/"}
    | {"。": ".", "、": ",", "≤": "<=", "≥": ">=", "≠": "!=", "π": " pi "}
    | {"‐": "-", "—": "-", "∗": "*", "∙": "*", "∕": "/", "’": "'", "\u200b": "", "\ufeff": ""}
    | {"≦": "<=", "≧": ">=", "⩽": "<=", "⩾": ">=", "′": "'", "∘": "⊙"}
)


class Token(NamedTuple):
    kind: TokenKind
    text: str
    after_space: bool = False


def normalize(text: str) -> str:
    """Spell full-width, raised and typographic characters the plain way."""
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    if text.isascii():
        return text
    # NFKC alone would turn 2² into 22, and 1½ into 11/2.
    text = _SUPERSCRIPTS.sub(r"^(\g<0>)", text)
    text = _FRACTION_GLYPH.sub(lambda m: f"({m[1]}+{m[2]})" if m[1] else f"({m[2]})", text)
    # With a subscript, π is a name and no factor.
    return unicodedata.normalize("NFKC", text).replace("π_", " pi_").translate(_LOOK_ALIKES)


def tokenize(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(normalize(text).rstrip()):
        if match["stray"] == "・":
            # It is a multiplication dot, and also what a Japanese input method makes of "/".
            raise ExpressionError(tr("'・' can mean divide or multiply. Type / or *."))
        if match["stray"]:
            raise ExpressionError(tr("'{text}' cannot be read here.", text=match["stray"]))
        kind = cast(TokenKind, match.lastgroup)
        spelling = _OTHER_SIGNS.get(match[kind], match[kind])
        tokens.append(Token(kind, spelling, bool(match["space"])))
    return within_limit(tokens)


def tokenize_with_words(text: str) -> list[Token]:
    """As an author writes. What stands in quotes stays exactly as it is."""
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    tokens = []
    for index, piece in enumerate(QUOTED.split(text)):
        tokens += [Token("word", f'"{piece}"')] if index % 2 else tokenize(piece)
    return within_limit(tokens)


def outside_quotes(text: str) -> str:
    """With each word blanked out, and every offset kept."""
    return QUOTED.sub(lambda word: '"' * len(word[0]), text)


def within_limit(tokens: list[Token]) -> list[Token]:
    if len(tokens) > MAX_TOKENS:
        raise too_long()
    return tokens


def too_long() -> ExpressionError:
    return ExpressionError(
        tr(
            "The expression is too long: the limit is {characters} characters and {tokens} terms.",
            characters=MAX_CHARACTERS,
            tokens=MAX_TOKENS,
        )
    )
