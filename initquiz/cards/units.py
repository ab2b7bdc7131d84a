"""A card's unit and a typed one. pint is loaded only if they are not spelled alike."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from initquiz.cards.verdict import UnreadableError
from initquiz.expr.functions import CONSTANTS, SCALAR_FUNCTIONS
from initquiz.expr.tokens import normalize
from initquiz.language import tr

# m/s^2, m/s² and m / s2 are one unit, and so are N·m and N m.
_FILLER = r"[\s^()*]"
_FACTOR = re.compile(rf"{_FILLER}*+([^\W\d_]++|°){_FILLER}*+(-?[0-9]{{1,2}})?{_FILLER}*+")
_AFTER_A_NUMBER = re.compile(r"(?:(?<=[0-9)\]}])|(?<=pi\b))\s*+(?![eE][-+]?[0-9])(?=[^\W\d_]|°)")
_DEGREES_OF = re.compile(r"° ?([CF])\b")
_PER = re.compile(r"\bper\b")
_COUNTS_TURNS = re.compile("hertz|turn|revolution")
_LONGEST_UNIT = 40
_NO_UNITS = {*SCALAR_FUNCTIONS, *CONSTANTS} - {"min", "radians", "degrees", "sec"}


def without_unit(response: str, unit: str) -> str:
    """`response` without the unit at its end or, as with a currency, at its start."""
    text, unit = normalize(response).strip(), normalize(unit)
    letters = re.sub(_FILLER, "", unit)
    if not letters:
        return text
    text, taken = _as_written(unit, letters).subn("", text, count=1)
    if not taken:
        alike = (value for value, rest in with_a_unit(text) if _powers(rest) == _powers(unit))
        text = next(alike, text)
    if letters == "%" and "%" in text:
        raise UnreadableError(tr("The answer is in percent. Write '%' once at most, at the end."))
    return text


def is_same_unit(typed: str, unit: str) -> bool:
    return without_unit(f"1 {typed}", unit).strip() == "1"


def with_a_unit(response: str) -> Iterator[tuple[str, str]]:
    """Each way to part `response` into a number and what looks like a unit."""
    for number, rest in _splits(normalize(response).strip()):
        if (factors := _factors(rest)) and factors.keys().isdisjoint(_NO_UNITS):
            yield number, re.sub(r"\^\((-?[0-9]+)\)", r"^\1", rest)


def is_known(unit: str) -> bool:
    return _as_pint(unit) is not None


def converted(value: float, unit: str, wanted: str) -> float | None:
    """None if the two measure different things. Both must be known."""
    from pint import PintError

    try:
        result = float(_registry().Quantity(value, _as_pint(unit)).m_as(_as_pint(wanted)))
    except (PintError, ArithmeticError):
        return None
    # pint takes a radian for 1. Beside Hz or rpm, what is counted is whole turns.
    if _COUNTS_TURNS.search(f"{_as_pint(unit)} {_as_pint(wanted)}"):
        return result * math.tau ** (_angles_in(wanted) - _angles_in(unit))
    return result


@lru_cache(maxsize=256)
def _angles_in(unit: str) -> int:
    """The power of the radian in it."""
    return int(
        dict(_registry().Quantity(1, _as_pint(unit)).to_root_units().unit_items()).get("radian", 0)
    )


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


def _factors(unit: str) -> Counter[str] | None:
    """Each name with its power. None if it is no product of powers.

    pint's own parser would work out any arithmetic that is typed, such as m^9^9^9.
    """
    factors: Counter[str] = Counter()
    spelled = _PER.sub("/", _DEGREES_OF.sub(r"deg\1", normalize(unit)))
    for index, part in enumerate(spelled.split("/")):
        if part.strip() == "1" and index == 0:
            continue
        if not part or _FACTOR.sub("", part):
            return None
        for name, power in _FACTOR.findall(part):
            factors[name] += int(power or 1) * (-1 if index else 1)
    return factors


def _powers(unit: str) -> Counter[str] | None:
    """The same for m/s^2, m s^-2 and metres per second per second."""
    if not (factors := _factors(unit)):
        return None
    powers: Counter[str] = Counter()
    for name, power in factors.items():
        powers[_full_name(name) or name] += power
    return powers


@lru_cache(maxsize=256)
def _full_name(name: str) -> str:
    """The same for μF, uF and Microfarads. Empty if it is no unit."""
    from pint import PintError

    # Case tells mm from Mm, and not Ohm from ohm.
    spellings = [name, name.lower()] if len(name) > 2 else [name.replace("°", "degree")]
    for spelling in spellings:
        with suppress(PintError):
            return str(_registry().get_name(spelling))
    return ""


@lru_cache(maxsize=256)
def _as_pint(unit: str) -> Any:
    factors = _factors(unit)
    if not factors or not all(map(_full_name, factors)):
        return None
    return _registry().Unit(
        "*".join(f"{name}**{power}" for name, power in (_powers(unit) or {}).items())
    )


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
