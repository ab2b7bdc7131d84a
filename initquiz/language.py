"""The interface language. Strings are written in English and looked up in data/strings/."""

import json
import locale
import os
from functools import cache

from initquiz.locations import DATA

LANGUAGES = {"en": "English", "ko": "한국어", "ja": "日本語"}

_current = "en"


def current_language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


def system_language() -> str:
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    # Two letters cover both "ko_KR.UTF-8" and Windows' "Korean_Korea".
    code = name[:2].lower()
    return code if code in LANGUAGES else "en"


def tr(text: str, /, **values: object) -> str:
    """Translate `text`, then fill in its {fields}."""
    translated = text if _current == "en" else _catalogue(_current).get(text, text)
    return translated.format(**values)


def tr_count(count: int, one: str, many: str, /, **values: object) -> str:
    """Translate a phrase about {count} things. Korean and Japanese need only the plural."""
    return tr(one if count == 1 and _current == "en" else many, count=f"{count:,}", **values)


def translatable(text: str) -> str:
    """Mark a constant for the catalogues; it goes through `tr` where it is shown."""
    return text


@cache
def _catalogue(code: str) -> dict[str, str]:
    strings: dict[str, str] = json.loads((DATA / "strings" / f"{code}.json").read_bytes())
    return strings
