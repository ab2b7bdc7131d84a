import click

from initquiz.cli import options
from initquiz.cli.output import print_json, say
from initquiz.cli.session import deck_path
from initquiz.study.check.deck import check_deck


@click.command("check", epilog="Example: initquiz check ~/notes/physics.md")
@options.deck_argument
@options.json_option
@options.lang_option
@click.pass_context
def command(ctx: click.Context, deck: str, as_json: bool) -> None:
    """Find a deck's mistakes, each with its file, line and remedy."""
    findings = check_deck(deck_path(deck))
    if as_json:
        problems = [
            {**p.place._asdict(), "severity": p.severity, "message": p.text}
            for p in findings.problems
        ]
        print_json({"notes": findings.notes, "cards": findings.cards, "problems": problems})
    else:
        for problem in findings.problems:
            say(str(problem))
    ctx.exit(any(problem.severity == "error" for problem in findings.problems))
