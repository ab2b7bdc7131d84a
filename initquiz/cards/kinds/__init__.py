"""One module per kind of card, named after it. A new kind is a new file here."""

from functools import cache
from importlib import import_module

from initquiz.cards.card import Kind


@cache
def find_kind(name: str) -> Kind | None:
    if not (name.isascii() and name.isalpha()):
        return None
    try:
        kind: Kind = import_module(f"{__name__}.{name}").KIND
    except ModuleNotFoundError:
        return None
    return kind


def kind_named(name: str) -> Kind:
    kind = find_kind(name)
    assert kind is not None, "a card is only made of a note whose kind is known"
    return kind


def kind_names() -> list[str]:
    from pkgutil import iter_modules

    return [module.name for module in iter_modules(__path__)]
