import click

from initquiz import locations
from initquiz.cli.output import progress, say
from initquiz.cli.session import begin_despite_damage
from initquiz.language import tr
from initquiz.study.history import rebuilding


@click.command("rebuild", epilog="Example: initquiz rebuild")
def command() -> None:
    """Compute every cache afresh, and mend a damaged database.

    The schedule and the statistics come from the log of your answers, and the index from your
    decks. Of a damaged database, all that can be read is kept, and the newest good backup gives
    the rest.
    """
    begin_despite_damage()
    with progress(tr("Rebuilding")) as report:
        rebuilt = rebuilding.rebuild(locations.home(), report)
    say("\n".join(rebuilding.summary_of(rebuilt)))
