"""Fills the templates in data/print. A page is one file, and loads nothing."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from initquiz.language import current_language
from initquiz.locations import DATA

_SIGNATURE = b'<meta name="generator" content="initquiz">'


def page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(lang=current_language(), **values)


def is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURE in file.read(500)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(DATA / "print"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["css_string"] = _css_string
    return environment


def _css_string(text: str) -> Markup:
    """A style sheet knows no entities, so each character goes by its number."""
    return Markup('"{}"').format("".join(f"\\{ord(character):x}" for character in text))
