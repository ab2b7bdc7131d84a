"""Subscripts and superscripts on one line."""

import re

_LOWERED = str.maketrans(
    "0123456789+-−=()aehijklmnoprstuvxβγρφϕχ,",
    "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵩᵪ,",
)
_RAISED = str.maketrans(
    "0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφϕχ⊤⊺∘°′″*∗⋆†",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵠᵡᵀᵀ°°′″***†",
)
_ENCLOSED = r"\([^()]*\)|\[[^][]*\]"
# A subscript is usually a label, but the letters of an exponent are factors.
_WHOLE_SUBSCRIPT = re.compile(rf".|[^\W_]+|{_ENCLOSED}")
_WHOLE_EXPONENT = re.compile(rf".|[0-9]+(?:\.[0-9]+)?|{_ENCLOSED}")


def lowered(text: str) -> str:
    """In Unicode's small characters if every character has one, else after an underscore."""
    if all(ord(character) in _LOWERED for character in text):
        return text.translate(_LOWERED)
    return f"_{text}" if _WHOLE_SUBSCRIPT.fullmatch(text) else f"_({text})"


def raised(text: str) -> str:
    if all(ord(character) in _RAISED for character in text):
        return text.translate(_RAISED)
    return f"^{text}" if _WHOLE_EXPONENT.fullmatch(text) else f"^({text})"
