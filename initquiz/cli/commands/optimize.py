import click

from initquiz.cli.output import progress, say
from initquiz.cli.session import opened_library
from initquiz.language import tr
from initquiz.study.progress import optimize


@click.command("optimize", epilog="Example: initquiz optimize")
@click.option("--reset", is_flag=True, help="Return to the default parameters.")
def command(reset: bool) -> None:
    """Fit the scheduler to how you remember.

    It learns from your earlier reviews, and is kept only if it predicts the latest fifth better.
    """
    with opened_library() as library:
        if not reset:
            with progress(tr("Fitting")) as report:
                outcome = optimize.optimize(library, report)
            say("\n".join(optimize.account_of(outcome)))
        elif optimize.reset(library):
            say(tr("The scheduler is back to its default parameters."))
        else:
            say(tr("The scheduler already has its default parameters."))
