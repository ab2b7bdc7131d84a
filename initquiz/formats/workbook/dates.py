"""A count of days as a spreadsheet shows it, under a format code such as d mmm yyyy or h:mm."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from initquiz.formats.workbook.numbers import general, literal

_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[-+]|am/pm|a/p|(?<=s)\.0+|([a-z])\1*|.', re.IGNORECASE
)
_FIELD = re.compile(r"[ymdhs]+|\[[hms]+\]")
# Eras, Asian weekdays, and the names of months and days in a language other than English.
_NOT_ENGLISH = re.compile(r"g+|e+|a{3,}")
_OTHER_LANGUAGE = re.compile(r"\[\$-(?!en|x-sys|f[48]00|[0-9a-f]*09\])[^\]]*\].*(?:mmm|ddd)", re.I)
_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_NAMES = {"mmm": "%b", "mmmm": "%B", "mmmmm": "%b", "ddd": "%a", "dddd": "%A"}


@lru_cache
def is_date_format(code: str) -> bool:
    return any(_FIELD.fullmatch(token.lower()) for token in _tokens(code))


def shown_date(days: float, code: str, first_day: int = 0) -> str:
    """`first_day` is for workbooks that count from 1904."""
    tokens = _tokens(code)
    words = [token.lower() for token in tokens]
    decimals = max((len(word) - 1 for word in words if word.startswith(".0")), default=0)
    try:
        seconds = round(days * 86_400, decimals)
        moment = _DAY_ZERO + timedelta(days=first_day, seconds=seconds)
    except OverflowError:
        return general(days)
    if _OTHER_LANGUAGE.search(code) or any(map(_NOT_ENGLISH.fullmatch, words)):
        return moment.date().isoformat()
    fields = _fields(moment, has_half_days="am/pm" in words or "a/p" in words)
    minutes = _places_of_minutes(words)
    pieces = []
    for index, word in enumerate(words):
        if index in minutes:
            pieces.append(f"{moment.minute:0{len(word)}}")
        elif word.startswith("[") and _FIELD.fullmatch(word):
            pieces.append(f"{int(seconds / _SECONDS[word[1]]):0{len(word) - 2}}")
        elif word in _NAMES:
            pieces.append(moment.strftime(_NAMES[word]))
        else:
            pieces.append(fields.get(word) or literal(tokens[index]))
    return "".join(pieces).strip()


@lru_cache
def _tokens(code: str) -> list[str]:
    """Those of its first section."""
    tokens = [match[0] for match in _TOKEN.finditer(code)]
    return tokens[: tokens.index(";")] if ";" in tokens else tokens


def _fields(moment: datetime, *, has_half_days: bool) -> dict[str, str]:
    hour = (moment.hour % 12 or 12) if has_half_days else moment.hour
    half = "AM" if moment.hour < 12 else "PM"
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    return {
        **{letter * n: f"{number:0{n}}" for letter, number in numbers.items() for n in (1, 2)},
        **{"." + "0" * n: f".{moment.microsecond:06}"[: n + 1] for n in (1, 2, 3)},
        **dict.fromkeys(["y", "yy"], f"{moment.year % 100:02}"),
        **dict.fromkeys(["yyy", "yyyy"], str(moment.year)),
        "am/pm": half,
        "a/p": half[0],
    }


def _places_of_minutes(words: list[str]) -> set[int]:
    """An m is the month, unless it follows hours or comes before seconds."""
    places = [index for index, word in enumerate(words) if _FIELD.fullmatch(word)]
    units = ["", *(words[index].lstrip("[")[0] for index in places), ""]
    return {
        index
        for index, before, after in zip(places, units, units[2:], strict=False)
        if words[index] in ("m", "mm") and (before == "h" or after == "s")
    }
