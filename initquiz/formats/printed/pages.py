"""Fills the templates in data/print. A page is one file, and loads nothing."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from initquiz.formats.printed import checksum
from initquiz.language import current_language
from initquiz.locations import DATA


def page(template: str, **values: object) -> str:
    values |= {"lang": current_language(), "checksum": checksum.BLANK}
    return _environment().get_template(template).render(values)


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
