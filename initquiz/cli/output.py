"""Results go to stdout and messages to stderr. No one's text can steer the terminal."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice

import click

from initquiz.prose.spans import cells, printable

_PATIENCE_SECONDS = 0.7
_ITEMS_AT_ONCE = 1000
# The controls, line ends and changes of direction that JSON itself lets through.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    click.echo(printable(text))


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


def ask(request: str) -> str:
    """A line from the terminal. Python would put the request on stderr, which may lead to a log."""
    click.echo(f"{printable(request)} ", nl=False)
    return input()


def print_json(value: object) -> None:
    click.echo(_as_json(value))


def json_items(values: Iterable[object]) -> list[str]:
    """The inside of a JSON list, in pieces. They take far less memory than the values."""
    remaining = iter(values)
    batches = iter(lambda: list(islice(remaining, _ITEMS_AT_ONCE)), [])
    return [_as_json(batch)[1:-1] for batch in batches]


def print_json_items(pieces: Iterable[str]) -> None:
    click.echo("[", nl=False)
    for number, piece in enumerate(pieces):
        click.echo(f", {piece}" if number else piece, nl=False)
    click.echo("]")


def _as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_number(value: float) -> float:
    """512 rather than 512.0."""
    return int(value) if float(value).is_integer() and abs(value) < 2**53 else value


def print_table(rows: Iterable[Sequence[str]]) -> None:
    """Left-aligned columns, measured in cells. The last may be of any width."""
    table = [[" ".join(printable(cell).split()) for cell in row] for row in rows]
    widths = [max(map(cells, column)) for column in zip(*table, strict=True)][:-1]
    lines = (
        "".join([c + " " * (w + 2 - cells(c)) for c, w in zip(row, widths, strict=False)]) + row[-1]
        for row in table
    )
    click.echo("\n".join(line.rstrip() for line in lines))


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function of (done, total). A bar appears only if the work turns out to be slow."""
    started = time.monotonic()

    with ExitStack() as stack:

        @cache
        def bar() -> Callable[[int, int], None]:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            task = stack.enter_context(display).add_task(escape(printable(description)))
            return lambda done, total: display.update(task, completed=done, total=total)

        def report(done: int, total: int) -> None:
            if time.monotonic() - started > _PATIENCE_SECONDS and sys.stderr.isatty():
                bar()(done, total)

        yield report
