"""One module per kind of card, named after it. Each answer type is a kind too."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from initquiz.cards.answers import answer_types, find_answer_type
from initquiz.cards.kind import Kind
from initquiz.cards.typed_kind import typed_kind
from initquiz.deck.model import STEPS, Note


@cache
def find_kind(name: str) -> Kind | None:
    if not name.isidentifier() or name.startswith("_"):
        return _typed(name)
    module = f"{__name__}.{name}"
    try:
        kind: Kind = import_module(module).KIND
    except ModuleNotFoundError as error:
        if error.name != module:
            raise  # The kind is there, but something that it imports is not.
        return _typed(name)
    return kind


def kind_named(name: str) -> Kind:
    kind = find_kind(name)
    assert kind is not None, "a card is only made of a note whose kind is known"
    return kind


def asked_as(note: Note) -> str:
    """The name of its kind, or of the one that it is asked like. A typed cloze is a text."""
    return kind_named(note.kind).asked_like(note) or note.kind


def grades_itself(note: Note) -> bool:
    return kind_named(asked_as(note)).grades_itself


def untyped_kind_names() -> list[str]:
    """Those whose cards cannot be asked for one typed answer. It loads no answer type."""
    return sorted(_module_names() - {STEPS})


def kind_names() -> list[str]:
    return sorted(_module_names() | {first.keywords[0] for first, *_ in answer_types().values()})


def _module_names() -> set[str]:
    return {module.name for module in iter_modules(__path__) if not module.name.startswith("_")}


def _typed(name: str) -> Kind | None:
    answer_type = find_answer_type(name)
    return answer_type and typed_kind(answer_type)
