from functools import partial

import click

from initquiz.cli import options
from initquiz.cli.output import json_items, print_json_items, print_table, progress, tell
from initquiz.cli.session import chosen_decks, opened_library
from initquiz.cli.studying import tell_troubles
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.schedule.days import iso_date
from initquiz.study.decks.browse import Browser, catch_up, filter_of
from initquiz.study.decks.lookup import Listed
from initquiz.study.decks.personal_remarks import all_remarks
from initquiz.study.phrases import state_name


@click.command("list", epilog="Example: initquiz list weight-init --search variance")
@options.optional_deck_argument
@click.option("--search", metavar="TEXT", help='Words, "a phrase" or tag:NAME.')
@options.tag_option
@options.json_option
@options.lang_option
def command(deck: str | None, search: str | None, tag: str | None, as_json: bool) -> None:
    """List cards, in deck order."""
    with opened_library() as library:
        shelf = chosen_decks(library, deck)
        wanted = filter_of(search or "", tag)
        if wanted.terms:
            with progress(tr("Indexing for search")) as report:
                catch_up(library, report)
        with progress(tr("Reading the cards")) as report:
            cards = Browser(library, shelf).listing(wanted, report)
            if as_json:
                pieces = json_items(map(partial(_entry, all_remarks(library)), cards))
            else:
                rows = list(map(_row, cards))
    if as_json:
        print_json_items(pieces)
    elif rows:
        print_table([(tr("Deck"), tr("Card"), tr("State"), tr("Due date"), tr("Question")), *rows])
    else:
        tell(tr("No cards were found."))
    tell_troubles(shelf)


def _entry(remarks: dict[str, str], listed: Listed) -> dict[str, object]:
    card, question, tags, memory = listed
    return {
        "deck": card.deck.id,
        "id": card.id,
        "kind": card.note.kind,
        "tags": tags,
        "file": card.note.place.file,
        "line": card.note.place.line,
        "question": plain(listed.prompt),
        "answer": plain(question.answer) if question else "",
        "state": memory.state,
        "due": iso_date(memory.due) if memory.due else None,
        "reviews": memory.reviews,
        "stability": memory.stability,
        "lapses": memory.lapses,
        "leech": memory.is_leech,
        "remark": remarks.get(card.key, ""),
    }


def _row(listed: Listed) -> tuple[str, ...]:
    card, _, _, memory = listed
    due = iso_date(memory.due) if memory.due else ""
    return card.deck.id, card.id, state_name(memory), due, plain(listed.prompt)
