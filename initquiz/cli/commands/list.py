from collections.abc import Iterable

import click

from initquiz.cli import options
from initquiz.cli.output import print_json, print_table, tell
from initquiz.cli.session import chosen_decks, opened_library
from initquiz.cli.studying import tell_troubles
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.schedule.days import iso_date
from initquiz.study.phrases import state_name
from initquiz.study.viewing import Listed, list_cards


@click.command("list", epilog="Example: initquiz list weight-init")
@options.optional_deck_argument
@options.json_option
@options.lang_option
def command(deck: str | None, as_json: bool) -> None:
    """List cards, in deck order."""
    with opened_library() as library:
        shelf = chosen_decks(library, deck)
        cards = list_cards(library, shelf)
        if as_json:
            print_json([_entry(listed) for listed in cards])
        else:
            _print_rows(cards)
    tell_troubles(shelf)


def _entry(listed: Listed) -> dict[str, object]:
    card, question, tags, memory = listed
    return {
        "deck": card.deck.id,
        "id": card.id,
        "kind": card.note.kind,
        "tags": tags,
        "file": card.note.place.file,
        "line": card.note.place.line,
        "question": _question(listed),
        "answer": plain(question.shape.answer) if question else "",
        "state": memory.state,
        "due": iso_date(memory.due) if memory.due else None,
        "reviews": memory.reviews,
        "stability": memory.stability,
        "lapses": memory.lapses,
        "leech": memory.is_leech,
    }


def _print_rows(cards: Iterable[Listed]) -> None:
    rows = [
        (
            listed.card.deck.id,
            listed.card.id,
            state_name(listed.memory),
            iso_date(listed.memory.due) if listed.memory.due else "",
            _question(listed),
        )
        for listed in cards
    ]
    if rows:
        print_table([(tr("Deck"), tr("Card"), tr("State"), tr("Due"), tr("Question")), *rows])
    else:
        tell(tr("No cards were found."))


def _question(listed: Listed) -> str:
    return plain(listed.question.prompt if listed.question else listed.card.note.question)
