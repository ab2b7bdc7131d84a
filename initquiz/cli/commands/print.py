from pathlib import Path

import click

from initquiz.cards.seeds import fresh_seed
from initquiz.cli import options
from initquiz.cli.output import progress, say, tell
from initquiz.cli.session import chosen_decks, existing_or_temporary_library
from initquiz.cli.studying import tell_troubles
from initquiz.language import tr
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.selection import DEFAULT_QUESTIONS, MAX_QUESTIONS

_MOST_VERSIONS = 1000


@click.command("print", epilog="Example: initquiz print weight-init --out papers --versions 3")
@options.deck_argument
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="Where to write."
)
@click.option(
    "--versions",
    type=click.IntRange(1, _MOST_VERSIONS),
    default=1,
    metavar="N",
    help="How many papers, each with its own numbers and order.",
)
@click.option(
    "--questions",
    type=click.IntRange(1, MAX_QUESTIONS),
    metavar="N",
    help=f"How many; {DEFAULT_QUESTIONS} by default.",
)
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same papers.")
@options.tag_option
@options.force_option
@options.lang_option
def command(
    deck: str,
    out: Path,
    versions: int,
    questions: int | None,
    seed: int | None,
    tag: str | None,
    force: bool,
) -> None:
    """Write exam papers and their keys, as HTML to print from a browser."""
    from initquiz.study.exam.printing import Order, print_papers

    seed = fresh_seed() if seed is None else seed
    order = Order(out.expanduser(), seed, versions, questions, tag, force)
    with existing_or_temporary_library() as library:
        shelf = chosen_decks(library, deck)
        tell_troubles(shelf)
        with progress(tr("Writing the papers")) as report:
            printed = print_papers(library, shelf[0], order, report)
    for notice in printed.notices:
        tell(notice)
    for path in printed.files:
        say(str(path))
    tell(f"{exam_phrases.questions(printed.questions)} · {tr('seed {seed}', seed=order.seed)}")
