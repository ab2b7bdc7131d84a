import shlex
from pathlib import Path

import click

from initquiz.cli import options
from initquiz.cli.output import say
from initquiz.cli.session import existing_library
from initquiz.language import tr
from initquiz.study.authoring.starter import start_deck


@click.command("new", epilog="Example: initquiz new physics.md")
@click.argument("path", type=click.Path(path_type=Path))
@options.lang_option
def command(path: Path) -> None:
    """Start a deck that teaches the format by example. Nothing is ever overwritten.

    A PATH that ends in .md gives one file, and any other a folder.
    """
    path = path.expanduser()
    with existing_library():
        notes = start_deck(path)
    say(tr("Wrote {path}. Edit it, then:", path=notes))
    steps = {
        "preview": tr("see each note as you save it"),
        "check": tr("find its mistakes"),
        "add": tr("put it in your library"),
    }
    for name, purpose in steps.items():
        say(f"  initquiz {name:<7} {shlex.quote(str(path))}   # {purpose}")
