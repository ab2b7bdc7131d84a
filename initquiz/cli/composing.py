"""The options by which `exam` and `print` choose their questions."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from initquiz.cli import options
from initquiz.deck.identity import visible_text
from initquiz.prose.spans import printable
from initquiz.study.decks.shelf import Shelved
from initquiz.study.decks.topics import find_topic
from initquiz.study.exam.request import LONGEST_NAME, MAX_MINUTES
from initquiz.study.exam.selection import DEFAULT_QUESTIONS, MAX_QUESTIONS
from initquiz.study.library import Library

Command = TypeVar("Command", bound=Callable[..., None])


def one_line(_ctx: click.Context, _: click.Parameter, text: str | None) -> str | None:
    if text is not None and not 0 < len(text := visible_text(printable(text))) <= LONGEST_NAME:
        raise click.BadParameter(f"it takes from 1 to {LONGEST_NAME} characters.")
    return text


def within_a_day(_ctx: click.Context, _: click.Parameter, minutes: float | None) -> float | None:
    if minutes is not None and not 0 < minutes <= MAX_MINUTES:
        raise click.BadParameter(f"an exam takes more than 0 minutes, and at most {MAX_MINUTES}.")
    return minutes


def _ids(_ctx: click.Context, _: click.Parameter, lists: Sequence[str]) -> tuple[str, ...] | None:
    ids = tuple(re.findall(r"[^\s,;，、]+", " ".join(lists)))
    if lists and not 0 < len(ids) <= MAX_QUESTIONS:
        raise click.BadParameter(f"list from 1 to {MAX_QUESTIONS} ids, with commas between them.")
    return ids or None


_OPTIONS = (
    click.option(
        "--cards",
        multiple=True,
        callback=_ids,
        metavar="A,B,C",
        help="These cards, by the ids that 'list' gives.",
    ),
    click.option(
        "--topic",
        "topics",
        multiple=True,
        metavar="NAME",
        help="Only the topic with this id or title. Repeat it for more.",
    ),
    options.tag_option,
    click.option(
        "--questions",
        type=click.IntRange(1, MAX_QUESTIONS),
        metavar="N",
        help=f"How many; {DEFAULT_QUESTIONS} by default, or all of --cards.",
    ),
    click.option(
        "--in-order",
        is_flag=True,
        help="Give everyone the order of --cards, or else of the deck.",
    ),
    click.option("--title", callback=one_line, metavar="TEXT", help="Such as 'Midterm'."),
)


def choice_of_questions(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def topic_titles(
    library: Library, shelf: Sequence[Shelved], names: Sequence[str]
) -> tuple[str, ...] | None:
    return tuple(sorted({find_topic(library, shelf, name) for name in names})) or None
