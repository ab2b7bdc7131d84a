"""One module per type of typed answer. A new type is a new file here."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from initquiz.cards.kind import AnswerType


@cache
def answer_types() -> Mapping[str, list[AnswerType]]:
    """By their keywords."""
    found: dict[str, list[AnswerType]] = {}
    for module in iter_modules(__path__):
        answer_type: AnswerType = import_module(f"{__name__}.{module.name}").ANSWER_TYPE
        for keyword in answer_type.keywords:
            found.setdefault(keyword, []).append(answer_type)
    return found


def find_answer_type(keyword: str) -> AnswerType | None:
    """The one that reads a line with this keyword."""
    return next(iter(answer_types().get(keyword, ())), None)


def translated_keywords() -> list[str]:
    """Those of the answers that are words, which a translation gives too, with their traps."""
    return [keyword for keyword, (first, *_) in answer_types().items() if first.is_translated]
