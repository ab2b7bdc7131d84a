import click

from initquiz.cli.output import print_table
from initquiz.cli.session import opened_library
from initquiz.language import tr
from initquiz.study.preferences import PREFERENCES, change, preference_named


@click.command("settings", epilog="Example: initquiz settings new-per-day 30")
@click.argument("name", required=False)
@click.argument("value", required=False)
def command(name: str | None, value: str | None) -> None:
    """Show the settings, or change one."""
    with opened_library() as library:
        shown = [preference_named(name)] if name else PREFERENCES
        if value is not None:
            change(library, shown[0], shown[0].parse(value))
        print_table((p.name, str(p.value(library)), tr(p.label)) for p in shown)
