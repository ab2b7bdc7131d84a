"""What macros and characters stand for. pylatexenc knows most; these tables add the rest."""

import re
import unicodedata
from functools import cache

from pylatexenc.latex2text import fmt_math_text_style, get_default_latex_context_db

from initquiz.prose.math.tree import Atom, Role

_FUNCTION = re.compile(
    "(arc)?(sin|cos|tan|cot|sec|csc)h?|exp|ln|lg|log|lim(inf|sup)?|(arg)?(max|min)|sup|inf"
    "|arg|deg|det|dim|gcd|hom|ker|Pr|Re|Im"
)
_MORE_SYMBOLS = {
    "ne": "≠",
    "lt": "<",
    "gt": ">",
    "neg": "¬",
    "land": "∧",
    "lor": "∨",
    "bot": "⊥",
    "iff": "⇔",
    "implies": "⇒",
    "impliedby": "⇐",
    "gets": "←",
    "models": "⊨",
    # Terminal fonts draw the long arrows over their neighbours.
    "longrightarrow": "→",
    "longleftarrow": "←",
    "longleftrightarrow": "↔",
    "longmapsto": "↦",
    "Longrightarrow": "⇒",
    "Longleftarrow": "⇐",
    "Longleftrightarrow": "⇔",
    "coloneqq": "≔",
    "coloneq": "≔",
    "prime": "′",
    "degree": "°",
    "ddagger": "‡",
    "|": "‖",
    "lbrack": "[",
    "rbrack": "]",
    "lparen": "(",
    "rparen": ")",
    "%": "%",
    "triangle": "△",
    "Box": "□",
    "checkmark": "✓",
    "imath": "ı",
    "jmath": "ȷ",
    "cdotp": "·",
    "R": "ℝ",
    "N": "ℕ",
    "Z": "ℤ",
    "Q": "ℚ",
    "S": "§",
    "bigsqcup": "⨆",
    "oiint": "∯",
    "varGamma": "Γ",
    "varDelta": "Δ",
    "varPhi": "Φ",
    "varSigma": "Σ",
    "varOmega": "Ω",
}
_SPECIAL_ATOMS = {
    **dict.fromkeys([",", ":", ";", ">", " ", "space", "enspace"], Atom(" ", Role.SPACE)),
    **dict.fromkeys(["thinspace", "medspace", "thickspace"], Atom(" ", Role.SPACE)),
    **dict.fromkeys(["mod", "bmod"], Atom(" mod ", Role.SUM)),
    "quad": Atom("   ", Role.SPACE),
    "qquad": Atom("     ", Role.SPACE),
    "mid": Atom("|", Role.RELATION),
    "colon": Atom(":", Role.PUNCTUATION),
    "perp": Atom("⊥", Role.RELATION),
}
_TYPOGRAPHIC = {"-": "−", "'": "′", "∼": "~"}
_KINDS = {
    Role.SUM: re.compile("[+−±∓∪∩∨∧∖⊕⊖⊎⊔⊓⊻]"),
    Role.PRODUCT: re.compile("[×·⋅*∗∘∙⊗⊙⊘⋆÷⋉⋊]"),
    Role.SLASH: re.compile("/"),
    Role.RELATION: re.compile("[=<>:~∈-∍∝∣-∦∴-∷∼-⊋⊏-⊒⊢⊣⊧-⊵←-⇿⟵-⟿⩽-⫌]"),
    Role.LARGE: re.compile("[∑∏∐∫-∳⋀-⋃⨀-⨆]"),
    Role.PUNCTUATION: re.compile("[,;]"),
    Role.POSTFIX: re.compile("[!′%°.]"),
    Role.WORD: re.compile("[…⋯]"),
    Role.NUMBER: re.compile("[0-9]"),
}

ACCENTS = {
    "hat": "\u0302",
    "widehat": "\u0302",
    "tilde": "\u0303",
    "widetilde": "\u0303",
    "bar": "\u0304",
    "overline": "\u0305",
    "underline": "\u0332",
    "cancel": "\u0336",
    "dot": "\u0307",
    "ddot": "\u0308",
    "dddot": "\u20db",
    "mathring": "\u030a",
    "vec": "\u20d7",
    "overrightarrow": "\u20d7",
    "overleftarrow": "\u20d6",
    "check": "\u030c",
    "breve": "\u0306",
    "acute": "\u0301",
    "grave": "\u0300",
}
ALPHABETS = {
    **dict.fromkeys(["mathbb", "mathbbm", "Bbb"], "doublestruck"),
    **dict.fromkeys(["mathcal", "mathscr"], "script"),
    **dict.fromkeys(["mathbf", "boldsymbol", "bm", "pmb"], "bold"),
    "mathfrak": "fraktur",
}


def macro_atom(name: str) -> Atom | None:
    """What a macro without arguments shows, if it is known."""
    if name in _SPECIAL_ATOMS:
        return _SPECIAL_ATOMS[name]
    if _FUNCTION.fullmatch(name):
        return Atom(name, Role.FUNCTION)
    text = _MORE_SYMBOLS.get(name) or _library_symbols().get(name)
    return character_atom(text) if text else None


@cache
def character_atom(character: str) -> Atom:
    text = _TYPOGRAPHIC.get(character, character)
    kinds = (kind for kind, characters in _KINDS.items() if characters.fullmatch(text))
    return Atom(text, next(kinds, Role.OPERAND))


def in_alphabet(text: str, alphabet: str) -> str:
    if text == "1" and alphabet == "doublestruck":
        return "𝟙"
    styled = str(fmt_math_text_style(text, alphabet))
    # Terminal fonts have ℒ and ℜ, but draw a box for most other letters of these alphabets.
    is_rare = alphabet in ("script", "fraktur") and any(letter > "\uffff" for letter in styled)
    return text if is_rare else styled


def has_script_form(letter: str) -> bool:
    return in_alphabet(letter, "script") != letter


def with_mark(character: str, mark: str) -> str:
    return unicodedata.normalize("NFC", character + mark)


@cache
def _library_symbols() -> dict[str, str]:
    specs = get_default_latex_context_db().iter_macro_specs()
    texts = ((spec.macroname, spec.simplify_repl) for spec in specs)
    # Where a macro is listed twice, the first entry counts.
    return {
        name: text
        for name, text in reversed(list(texts))
        if isinstance(text, str) and len(text) == 1 and text.isprintable()
    }
