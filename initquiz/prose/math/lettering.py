"""Bold and other alphabets for browsers, of which Chromium ignores MathML's `mathvariant`."""

import re
import unicodedata
from functools import cache
from xml.etree.ElementTree import Element

_LETTER_NAME = re.compile(
    r"(?:MATHEMATICAL )?(.+?) (?:CAPITAL|SMALL|DIGIT|NABLA|PARTIAL|\w+ SYMBOL)"
)
_ALPHABET_CODES = (*range(0x1D400, 0x1D800), *range(0x2102, 0x2135))
_STYLES = {
    "bold": "font-weight:bold",
    "italic": "font-style:italic",
    "sans-serif": "font-family:sans-serif",
    "monospace": "font-family:monospace",
}


def apply_variant(element: Element) -> None:
    """Use Unicode's own letters for the variant, or else CSS."""
    variant = element.get("mathvariant", "normal")
    if variant == "normal":
        return
    del element.attrib["mathvariant"]
    alphabet, text = _alphabets().get(variant, {}), element.text or ""
    letters = [alphabet.get(unicodedata.normalize("NFKC", letter), "") for letter in text]
    if element.tag != "mtext" and all(letters):
        element.text = "".join(letters)
    elif styles := [style for word, style in _STYLES.items() if word in variant]:
        element.set("style", ";".join(styles))


@cache
def _alphabets() -> dict[str, dict[str, str]]:
    """For each variant, its form of each plain letter. Variants are named as Unicode names them."""
    alphabets: dict[str, dict[str, str]] = {}
    for letter in map(chr, _ALPHABET_CODES):
        if name := _LETTER_NAME.match(unicodedata.name(letter, "")):
            variant = name[1].lower().replace(" ", "-").replace("black-letter", "fraktur")
            alphabets.setdefault(variant, {}).setdefault(
                unicodedata.normalize("NFKC", letter), letter
            )
    return alphabets
