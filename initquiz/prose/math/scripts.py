"""Subscripts and superscripts on one line."""

import re

_LOWERED = dict(
    zip(
        "0123456789+-−=()aehijklmnoprstuvxβγρφϕχ,",
        "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵩᵪ,",
        strict=True,
    )
)
_RAISED = dict(
    zip(
        "0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφϕχ⊤⊺∘°′″‴*∗†",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵠᵡᵀᵀ°°′″‴**†",
        strict=True,
    )
)
_ENCLOSED = r"\([^()]*\)|\[[^][]*\]"
_WHOLE_SUBSCRIPT = re.compile(rf".|[^\W_]+|{_ENCLOSED}")
_WHOLE_EXPONENT = re.compile(rf".|\d+(?:\.\d+)?|{_ENCLOSED}")


def small_subscript(text: str) -> str | None:
    return _small(text, _LOWERED)


def small_superscript(text: str) -> str | None:
    return _small(text, _RAISED)


def lowered(text: str) -> str:
    small = small_subscript(text)
    if small is not None:
        return small
    return f"_{text}" if _WHOLE_SUBSCRIPT.fullmatch(text) else f"_({text})"


def raised(text: str) -> str:
    small = small_superscript(text)
    if small is not None:
        return small
    return f"^{text}" if _WHOLE_EXPONENT.fullmatch(text) else f"^({text})"


def _small(text: str, forms: dict[str, str]) -> str | None:
    """The text in Unicode's small characters, if every character has one."""
    if all(character in forms for character in text):
        return "".join([forms[character] for character in text])
    return None
