"""The comment under a heading: `<!-- id: he-std; tags: he, exam -->`."""

import math
import re
from collections.abc import Callable, Collection
from typing import Any

from initquiz.deck.lines import Line
from initquiz.errors import Place, Problem, did_you_mean
from initquiz.language import tr

NOTE_KEYS = ("id", "tags", "kind", "was", "family", "points", "shuffle", "case")
TOPIC_KEYS = ("id", "tags", "lab", "traps")

_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_SETTING = re.compile(r"\s*([A-Za-z_-]+)\s*(?:[:=：](.*))?", re.DOTALL)
_SWITCHES = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_FIELDS = {"case": "case_matters"}


def read_settings(
    lines: list[Line], keys: Collection[str], file: str, problems: list[Problem]
) -> dict[str, Any]:
    """The settings in a block's comments, by the name of the field that each one fills."""
    comments = [line for line in lines if line.kind == "comment"]
    if not comments:
        return {}
    place = Place(file, comments[0].number)
    under_heading = next(line for line in lines if line.kind != "blank") is comments[0]
    settings: dict[str, Any] = {}
    for index, comment in enumerate(_COMMENT.findall("\n".join(c.text for c in comments))):
        entries = [_SETTING.fullmatch(entry) for entry in re.split("[;\n]", comment)]
        found = [(entry[1].lower(), entry[2]) for entry in entries if entry]
        found = [(key, value) for key, value in found if value is not None or key == "traps"]
        is_settings = bool(found) and found[0][0] in keys
        if not is_settings and not (under_heading and index == 0):
            continue
        for key, value in found:
            if key not in keys:
                problems.append(_unknown_key(key, keys, place, surely=is_settings))
                continue
            try:
                settings[_FIELDS.get(key, key)] = _READERS.get(key, str)((value or "").strip())
            except ValueError as error:
                message = tr("'{value}' is no value for '{key}'.", value=value.strip(), key=key)
                problems.append(Problem(place, message, str(error)))
    return settings


def _unknown_key(key: str, keys: Collection[str], place: Place, *, surely: bool) -> Problem:
    message = tr("'{key}' is not a setting.", key=key)
    guess = did_you_mean(key, keys)
    remedy = guess or tr("Use one of: {names}.", names=", ".join(keys))
    # On its own, it may be a remark such as "TODO: reword".
    return Problem(place, message, remedy, "error" if surely or guess else "warning")


def _list(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,、，]", text)))))


def _word(text: str) -> str:
    if not re.fullmatch(r"[^\s#,]+", text):
        raise ValueError(tr("Use one word, such as he-std, and put ';' between settings."))
    return text


def _switch(text: str) -> bool:
    if text.lower() not in _SWITCHES:
        raise ValueError(tr("Write yes or no."))
    return _SWITCHES[text.lower()]


def _points(text: str) -> float:
    if not re.fullmatch(r"[0-9]*[.,]?[0-9]+", text):
        raise ValueError(tr("Write a number above zero."))
    if not 0 < (points := float(text.replace(",", "."))) < math.inf:
        raise ValueError(tr("Write a number above zero."))
    return points


_READERS: dict[str, Callable[[str], object]] = {
    "id": _word,
    "kind": lambda text: _word(text).lower(),
    "tags": _list,
    "was": _list,
    "points": _points,
    "shuffle": _switch,
    "case": _switch,
}
