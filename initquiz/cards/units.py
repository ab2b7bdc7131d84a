"""A card's unit, which the learner may type or leave out."""

import re
from collections import Counter

from initquiz.cards.verdict import UnreadableError
from initquiz.expr.functions import CONSTANTS, SCALAR_FUNCTIONS
from initquiz.expr.tokens import normalize
from initquiz.language import tr

# m/s^2, m/s² and m / s2 are one unit, and so are N·m and N m.
_FILLER = r"[\s^()*]"
_FACTOR = re.compile(rf"{_FILLER}*+([^\W\d_]++|°){_FILLER}*+(-?[0-9]{{1,2}})?{_FILLER}*+")
_AFTER_A_NUMBER = re.compile(r"(?<=[0-9)])\s*+(?![eE][-+]?[0-9])(?=[^\W\d_]|°)")
_PREFIX_NAMES = "nano:n micro:μ milli:m centi:c kilo:k mega:M giga:G"
_UNIT_NAMES = (
    "ohm:Ω meter:m metre:m second:s sec:s gram:g liter:L litre:L newton:N joule:J watt:W volt:V "
    "ampere:A amp:A farad:F hertz:Hz pascal:Pa kelvin:K mole:mol deg:° degree:°"
)
_PREFIXES, _UNITS = (
    dict(pair.split(":") for pair in names.split()) for names in (_PREFIX_NAMES, _UNIT_NAMES)
)
_SPELLED_OUT = re.compile(
    rf"(?P<prefix>(?i:{'|'.join(_PREFIXES)})|[nμmckMG])?(?P<unit>(?i:{'|'.join(_UNITS)}))s?"
)
_U_FOR_MICRO = re.compile(r"u(?=(?:[mgsLlFHAVWJCTNM]|mol|Ω|Pa|(?i:ohms?))$)")
_LONGEST_UNIT = 40
_NO_UNITS = {*SCALAR_FUNCTIONS, *CONSTANTS} - {"min", "radians", "sec"}


def without_unit(response: str, unit: str) -> str:
    """`response` without the unit at its end or, as with a currency, at its start."""
    text, unit = normalize(response).strip(), normalize(unit)
    letters = re.sub(_FILLER, "", unit)
    if not letters:
        return text
    text, taken = _as_written(unit, letters).subn("", text, count=1)
    if not taken and (powers := _powers(unit)):
        text = next((value for value, rest in _splits(text) if _powers(rest) == powers), text)
    if letters == "%" and "%" in text:
        raise UnreadableError(tr("The answer is in percent. Write '%' once at most, at the end."))
    return text


def is_same_unit(typed: str, unit: str) -> bool:
    return without_unit(f"1 {typed}", unit).strip() == "1"


def typed_unit(response: str) -> str:
    """What looks like a unit at the end of `response`, if anything does."""
    for _, rest in _splits(normalize(response).strip()):
        if (powers := _powers(rest)) and powers.keys().isdisjoint(_NO_UNITS):
            return re.sub(r"\^\((-?[0-9]+)\)", r"^\1", rest)
    return ""


def _as_written(unit: str, letters: str) -> re.Pattern[str]:
    """Finds the unit's letters in a response, whatever filler stands between them."""
    spelled = f"{_FILLER}*".join(map(re.escape, letters))
    if ")" in unit or unit[-1].isdigit():
        spelled += r"\)?"
    if not letters[0].isdigit():
        at_the_end = rf"(?<![^\W\d]){spelled}$"
        before_the_number = rf"(?:^|(?<=^-)){spelled}(?=\s*[-0-9.])"
        return re.compile(f"{at_the_end}|{before_the_number}")
    # The unit 1/s must not take the last digit of 21/s.
    endings = [rf"\s{spelled}"]
    if letters.startswith("1/"):
        endings.append(spelled.removeprefix(f"1{_FILLER}*"))
    return re.compile(f"(?:{'|'.join(endings)})$")


def _splits(text: str) -> list[tuple[str, str]]:
    """Each way to part a number from the letters after it."""
    gaps = _AFTER_A_NUMBER.finditer(text, max(len(text) - _LONGEST_UNIT, 0))
    return [(text[: gap.start()], text[gap.end() :]) for gap in gaps]


def _powers(unit: str) -> Counter[str] | None:
    """The same for m/s^2, m/s/s and m s^-2. None if it is no product of powers."""
    powers: Counter[str] = Counter()
    for index, part in enumerate(unit.split("/")):
        if not part or _FACTOR.sub("", part):
            return None
        for name, power in _FACTOR.findall(part):
            powers[_symbol(name)] += int(power or 1) * (-1 if index else 1)
    return powers


def _symbol(name: str) -> str:
    """The same for μF, uF and microfarads."""
    if _U_FOR_MICRO.match(name):
        name = f"μ{name[1:]}"
    if not (spelled := _SPELLED_OUT.fullmatch(name)):
        return name
    prefix = spelled["prefix"] or ""
    return _PREFIXES.get(prefix.casefold(), prefix) + _UNITS.get(spelled["unit"].casefold(), name)
