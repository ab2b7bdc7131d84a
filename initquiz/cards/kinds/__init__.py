"""One module per kind of card, named after it. A new kind is a new file here."""

from functools import cache
from importlib import import_module

from initquiz.cards.card import Kind


@cache
def find_kind(name: str) -> Kind | None:
    if not name.isidentifier() or name.startswith("_"):
        return None
    module = f"{__name__}.{name}"
    try:
        kind: Kind = import_module(module).KIND
    except ModuleNotFoundError as error:
        if error.name != module:
            raise  # The kind is there, but something that it imports is not.
        return None
    return kind


def kind_named(name: str) -> Kind:
    kind = find_kind(name)
    assert kind is not None, "a card is only made of a note whose kind is known"
    return kind


def kind_names() -> list[str]:
    from pkgutil import iter_modules

    return [module.name for module in iter_modules(__path__) if not module.name.startswith("_")]
