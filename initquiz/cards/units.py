"""A card's unit, which the learner may type or leave out."""

import re

from initquiz.cards.shapes import UnreadableError
from initquiz.expr.tokens import normalize
from initquiz.language import tr

# m/s^2, m/s² and m / s2 are one unit, and so are N·m and N m.
_FILLER = r"[\s^()*]"


def without_unit(response: str, unit: str) -> str:
    """`response` without the unit at its end or, as with a currency, at its start."""
    text, unit = normalize(response).strip(), normalize(unit)
    letters = re.sub(_FILLER, "", unit)
    if not letters:
        return text
    pattern = f"{_FILLER}*".join(map(re.escape, letters))
    pattern += r"\)?" if ")" in unit or unit[-1].isdigit() else ""
    if letters[0].isdigit():
        # The unit 1/s must not take the last digit of 21/s.
        bare = "|" + pattern[1:].removeprefix(f"{_FILLER}*") if letters.startswith("1/") else ""
        found = rf"(?:\s{pattern}{bare})$"
    else:
        found = rf"(?<![^\W\d]){pattern}$|(?:^|(?<=^-)){pattern}(?=\s*[-0-9.])"
    text = re.sub(found, "", text, count=1)
    if letters == "%" and "%" in text:
        raise UnreadableError(tr("The answer is in percent. Write '%' once at most, at the end."))
    return text
