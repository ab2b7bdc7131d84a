from pathlib import Path

import click

from initquiz.cli import composing, options
from initquiz.cli.output import progress, say, tell
from initquiz.cli.session import chosen_decks, existing_or_temporary_library
from initquiz.cli.studying import tell_troubles
from initquiz.deck.files import read_text
from initquiz.language import tr
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.request import Request

_MOST_VERSIONS = 1000


def _text_or_file(_ctx: click.Context, _: click.Parameter, text: str | None) -> str | None:
    if text is None or not text.lower().endswith((".md", ".txt")):
        return text
    if not (file := Path(text).expanduser()).is_file():
        raise click.BadParameter(f"there is no file {text}.")
    return read_text(file, text).body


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
@composing.choice_of_questions
@click.option(
    "--instructions",
    callback=_text_or_file,
    metavar="TEXT|FILE",
    help="Markdown to head each paper, or a .md or .txt file of it.",
)
@click.option(
    "--minutes", type=float, callback=composing.within_a_day, metavar="M", help="The time allowed."
)
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same papers.")
@options.force_option
@options.lang_option
def command(
    deck: str,
    out: Path,
    versions: int,
    cards: tuple[str, ...] | None,
    topics: tuple[str, ...],
    tag: str | None,
    questions: int | None,
    in_order: bool,
    title: str | None,
    instructions: str | None,
    minutes: float | None,
    seed: int | None,
    force: bool,
) -> None:
    """Write exam papers and their keys, as HTML to print from a browser."""
    from initquiz.study.exam.printing import Order, print_papers

    with existing_or_temporary_library() as library:
        shelf = chosen_decks(library, deck)
        tell_troubles(shelf)
        request = Request(
            questions,
            minutes,
            seed,
            tag,
            topics=composing.topic_titles(library, shelf, topics),
            cards=cards,
            in_order=in_order,
            title=title,
        )
        order = Order(out.expanduser(), request, versions, instructions, force)
        with progress(tr("Writing the papers")) as report:
            printed = print_papers(library, shelf[0], order, report)
    for notice in printed.notices:
        tell(notice)
    for path in printed.files:
        say(str(path))
    tell(f"{exam_phrases.questions(printed.questions)} · {tr('seed {seed}', seed=printed.seed)}")
