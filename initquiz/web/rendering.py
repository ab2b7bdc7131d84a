"""Fills the templates in data/web. Only what has been through `Prose` is markup."""

from functools import cache
from hashlib import sha256

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from initquiz.formats.printed import reports
from initquiz.language import current_language, tr, tr_count
from initquiz.locations import DATA
from initquiz.prose.terminal import plain
from initquiz.schedule.days import iso_date
from initquiz.schedule.model import Rating
from initquiz.study import card_phrases, home_phrases, phrases
from initquiz.study.classroom import phrases as class_phrases
from initquiz.study.exam import exam_phrases
from initquiz.web import responses

STATIC = DATA / "web" / "static"


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values, lang=current_language())


def compile_templates() -> None:
    """Or else the first answers would each compile them, side by side."""
    for name in _environment().list_templates():
        _environment().get_template(name)


@cache
def _static(name: str) -> str:
    """Its address changes with its content, so a browser may keep it for good."""
    return f"/static/{name}?{sha256((STATIC / name).read_bytes()).hexdigest()[:8]}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(DATA / "web" / "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "tr": tr,
        "tr_count": tr_count,
        "static": _static,
        "phrases": phrases,
        "home_phrases": home_phrases,
        "card_phrases": card_phrases,
        "exam_phrases": exam_phrases,
        "class_phrases": class_phrases,
        "responses": responses,
        "ratings": list(Rating),
    }
    environment.filters |= {"plain": plain, "iso_date": iso_date, "shown": reports.shown}
    environment.tests["share"] = lambda cell: isinstance(cell, reports.Share)
    return environment
