from pathlib import Path

import click

from initquiz.cli import options
from initquiz.cli.output import print_json, progress, say
from initquiz.cli.session import deck_path
from initquiz.deck.files import source_of
from initquiz.errors import Problem
from initquiz.language import tr, tr_count
from initquiz.study.authoring.check.deck import Findings, check_deck


@click.command("check", epilog="Example: initquiz check ~/notes/physics.md")
@options.deck_argument
@options.json_option
@options.lang_option
@click.pass_context
def command(ctx: click.Context, deck: str, as_json: bool) -> None:
    """Find a deck's mistakes, each with its file, line and remedy.

    It tries each card's variants, runs its measurement and its demo, and compares translations with
    their source. The exit status is 1 if there is an error; warnings alone leave it 0.
    """
    path = source_of(deck_path(deck))
    with progress(tr("Checking the deck")) as report:
        findings = check_deck(path, report)
    if as_json:
        problems = [
            {**p.place._asdict(), "severity": p.severity, "message": p.text}
            for p in findings.problems
        ]
        print_json({"notes": findings.notes, "cards": findings.cards, "problems": problems})
    else:
        folder = _from_here(path if path.is_dir() else path.parent)
        for problem in findings.problems:
            say(_line(problem, folder))
        say(_summary(findings))
    ctx.exit(int(any(problem.severity == "error" for problem in findings.problems)))


def _from_here(folder: Path) -> Path:
    here = Path.cwd().resolve()
    return folder.relative_to(here) if folder.is_relative_to(here) else folder


def _line(problem: Problem, folder: Path) -> str:
    text = " ".join(problem.text.split())
    if problem.severity == "warning":
        text = tr("warning: {problem}", problem=text)
    return f"{folder / problem.place.file}:{problem.place.line}: {text}"


def _summary(findings: Findings) -> str:
    size = {
        "notes": tr_count(findings.notes, "{count} note", "{count} notes"),
        "cards": tr_count(findings.cards, "{count} card", "{count} cards"),
    }
    if not findings.problems:
        return tr("{notes}, {cards}: no problems.", **size)
    errors = sum(problem.severity == "error" for problem in findings.problems)
    return tr(
        "{notes}, {cards}: {errors}, {warnings}.",
        errors=tr_count(errors, "{count} error", "{count} errors"),
        warnings=tr_count(len(findings.problems) - errors, "{count} warning", "{count} warnings"),
        **size,
    )
