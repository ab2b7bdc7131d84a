"""What the writers do to be quick gives what the general way gives."""

import csv
import io
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import genanki
from hypothesis import given
from hypothesis import strategies as st

from initquiz.cards.making import make_cards
from initquiz.cards.pose import build, flaw_of, is_bare, pose
from initquiz.deck.blocks import Block
from initquiz.deck.model import Deck
from initquiz.deck.notes import parse_note
from initquiz.formats.anki import database
from initquiz.formats.anki.fields import bare_fields, plain_fields
from initquiz.formats.anki.note_types import CLOZE, PLAIN
from initquiz.formats.cells import as_cell, quoted_line
from initquiz.prose.html import to_html

PIECES = [*"a분 \"',\t\r\n=*$", "[[gap]]", "@{n}", "\n> ", "\n> - hint: Think."]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
values = st.sampled_from(["", "text", "{{c1::a}}", "{{c3::a}} {{c2::b}}"])
notes = st.sampled_from([PLAIN, CLOZE]).flatmap(
    lambda kind: st.tuples(st.just(kind), st.tuples(*[values] * len(kind.fields)).map(list))
)


@given(st.lists(texts, min_size=1, max_size=4), st.sampled_from(",\t"))
def test_a_row_is_written_as_the_csv_module_writes_it(row, separator):
    written = io.StringIO(newline="")
    csv.writer(written, delimiter=separator, quoting=csv.QUOTE_ALL).writerow(map(as_cell, row))

    assert quoted_line(row, separator) == written.getvalue()


@given(texts, texts, st.sampled_from(["basic", "reversed", "cloze"]))
def test_a_note_without_values_is_asked_as_any_other_is(front, back, kind):
    source = f"## Q [[one]]{front}\n<!-- kind: {kind} -->\n> A{back}"
    note = parse_note(Block(False, 1, source), "deck.md", [])

    for card in make_cards(Deck("deck", Path()), note, []) if note else ():
        question = build(card, 0, {})
        assert (pose(card, 0), flaw_of(question)) == (question, None)
        if is_bare(note):
            filled = {name: text for name, text in plain_fields(question, to_html).items() if text}
            assert bare_fields(note, to_html) == filled


def rows_of(connection):
    return [
        connection.execute(query).fetchall()
        for query in (
            "SELECT guid, mid, usn, tags, flds, sfld, csum, flags, data FROM notes ORDER BY id",
            "SELECT id - nid, did, ord, usn, type, queue, due, ivl, data FROM cards ORDER BY id",
            "SELECT decks, json_remove(value, '$.mod') FROM col, json_each(models) ORDER BY key",
        )
    ]


@given(st.lists(notes, max_size=4))
def test_a_collection_has_the_rows_that_genanki_gives_it(added):
    with closing(sqlite3.connect(":memory:")) as ours, closing(sqlite3.connect("")) as theirs:
        collection, deck = database.NewCollection(ours), genanki.Deck(2, "Deck", "About")
        collection.add_deck(2, "Deck", "About")
        for position, (kind, fields) in enumerate(added, 1):
            collection.add_note(2, kind, str(position), "a b", fields)
            model = database._model(kind)
            deck.add_note(genanki.Note(model, fields, None, ["a", "b"], str(position), position))
        collection.finish()
        genanki.Package(deck).write_to_db(theirs.cursor(), 0, count(1))

        assert rows_of(ours) == rows_of(theirs)
