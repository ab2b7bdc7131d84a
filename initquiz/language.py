"""The interface language. Strings are written in English and looked up in data/strings/."""

import json
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

from initquiz.locations import DATA

LANGUAGES = {"en": "English", "ko": "한국어", "ja": "日本語"}


@dataclass(slots=True)
class _Choice:
    code: str


# It holds a cell and not the code, so that a change reaches the tasks that have copied the context.
_OF_THE_PROCESS = _Choice("en")
_choice = ContextVar("language", default=_OF_THE_PROCESS)


def current_language() -> str:
    return _choice.get().code


def set_language(code: str) -> None:
    """For the whole process, unless it is called within `own_language`."""
    _choice.get().code = code


@contextmanager
def own_language(code: str) -> Iterator[None]:
    """Lets one thread or task serve a learner whose language is not the others'."""
    token = _choice.set(_Choice(code))
    try:
        yield
    finally:
        _choice.reset(token)


def system_language() -> str:
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    # Two letters cover both "ko_KR.UTF-8" and Windows' "Korean_Korea".
    code = name[:2].lower()
    return code if code in LANGUAGES else "en"


def tr(text: str, /, **values: object) -> str:
    """Translate `text`, then fill in its {fields}."""
    code = current_language()
    translated = text if code == "en" else _catalogue(code).get(text, text)
    return translated.format(**values)


def tr_count(count: int, one: str, many: str, /, **values: object) -> str:
    """Translate a phrase about {count} things. Korean and Japanese need only the plural."""
    return tr(
        one if count == 1 and current_language() == "en" else many, count=f"{count:,}", **values
    )


def translatable(text: str) -> str:
    """Mark a constant for the catalogues; it goes through `tr` where it is shown."""
    return text


@cache
def _catalogue(code: str) -> dict[str, str]:
    strings: dict[str, str] = json.loads((DATA / "strings" / f"{code}.json").read_bytes())
    return strings
