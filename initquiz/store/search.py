"""Finding cards: a full-text index that catches up when it is asked, its ranking, and filters."""

import json
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    and_,
    case,
    column,
    exists,
    func,
    literal_column,
    or_,
    select,
    table,
    true,
)

from initquiz.schedule.memory import LEECH_LAPSES
from initquiz.store import local
from initquiz.store.cards import IN_ORDER, ROWS, CardRow, has_tag, last_number, row_of
from initquiz.store.database import Transaction
from initquiz.store.schema import cards

State = Literal["all", "due", "new", "learning", "review", "suspended", "leech"]

_BATCH = 4000
_INDEXED_UP_TO = local.Value("searchable", int)
_MOST_TERMS = 20
_LONGEST_START = 1000
_MOST_STARTING = 20
_MOST_WHOLE = 5000  # Of the matches of whole words, only the shortest are put ahead.
# Korean words carry their particles, and Japanese has no spaces. So each such character is a
# token, and a word is a phrase of them. Trigrams would miss every word of two characters.
_OWN_TOKEN = re.compile("([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)")

_AFTER_THE_QUESTION = re.compile(r"\n(?:>|```quiz|[-*+] \[)")
_SETTINGS = re.compile(r"\n<!--.*")

# A card has two rows in the index: its question, and its whole note. A row's id is
# (is a question, length of the text, card's number), so a search gives the shortest first without
# reading a card or sorting. bm25 would score every match, on every key that is typed.
_words = table("card_words", column("rowid", Integer))
_PER_CHARACTER = 2**40
_FIRST_QUESTION = 2**60
_NUMBER = _words.c.rowid % _PER_CHARACTER
_IS_QUESTION = _words.c.rowid >= _FIRST_QUESTION


class Filter(NamedTuple):
    terms: Sequence[str] = ()  # Each must begin a word of the note or of its topic's title.
    tag: str | None = None
    state: State = "all"


def backlog(tx: Transaction) -> int:
    """About how many cards are not yet in the index."""
    return last_number(tx) - (_INDEXED_UP_TO.get(tx) or 0)


def index_some(tx: Transaction) -> None:
    """Index a batch, so that the lock is soon free. Deleted cards drop out in the join."""
    query = select(cards.c.number, cards.c.topic, cards.c.source).order_by(cards.c.number)
    done = _INDEXED_UP_TO.get(tx) or 0
    rows = tx.execute(query.where(cards.c.number > done).limit(_BATCH)).all()
    if rows:
        notes = [_entry(number, f"{topic} {source}") for number, topic, source in rows]
        questions = [_entry(_FIRST_QUESTION + n, question_in(source)) for n, _, source in rows]
        # FTS5 writes out all that it holds whenever an id is less than the one before.
        entries = sorted(notes + questions)
        tx.exec_driver_sql("INSERT INTO card_words (rowid, text) VALUES (?, ?)", entries)
        _INDEXED_UP_TO.put(tx, rows[-1][0])


def forget(tx: Transaction) -> None:
    """Empty the index. The next search fills it."""
    tx.exec_driver_sql("INSERT INTO card_words (card_words) VALUES ('delete-all')")
    _INDEXED_UP_TO.put(tx, None)


def starting_with(tx: Transaction, start: str) -> list[CardRow]:
    """Some of the cards whose source starts like this, in any case. It needs no index."""
    pattern = re.sub("[/%_]", r"/\g<0>", start[:_LONGEST_START]) + "%"
    query = ROWS.where(cards.c.source.like(pattern, escape="/")).limit(_MOST_STARTING)
    return list(map(row_of, tx.execute(query)))


def has_note(tx: Transaction, deck: int, key: str) -> bool:
    query = select(cards.c.number).where(cards.c.deck + 0 == deck, _is_among([key]))
    return tx.scalar(query.limit(1)) is not None


def question_in(source: str) -> str:
    """A note's lines before its answer, found without parsing it."""
    return _SETTINGS.sub("", _AFTER_THE_QUESTION.split(source, maxsplit=1)[0])


def matching(
    tx: Transaction, decks: Sequence[int], wanted: Filter, today: int, also: Sequence[str] = ()
) -> list[int]:
    """The numbers of the cards, in deck order. The notes keyed `also` count as having the terms."""
    deck: ColumnElement[int] = cards.c.deck
    has_terms = _has_signs(wanted.terms)
    if phrases := _phrases(wanted.terms):
        deck += 0  # It keeps SQLite from walking the whole deck to save a sort.
        notes = select(_NUMBER).where(_has(_as_starts(phrases)), ~_IS_QUESTION)
        has_terms &= cards.c.number.in_(notes)
    has_terms = or_(has_terms, _is_among(also)) if also else has_terms
    query = select(cards.c.number).where(deck.in_(decks), has_terms, _passes(wanted, today))
    return list(tx.scalars(query.order_by(deck, *IN_ORDER)))


def ranked(
    tx: Transaction, decks: Sequence[int], wanted: Filter, today: int, also: Sequence[str] = ()
) -> list[int]:
    """The same cards, best first. `also` is best first too.

    A match in the question comes before one in the rest of the note. Then the words side by side
    come before whole words, and those before the starts of words. Then the shorter comes first.
    """
    phrases = _phrases(wanted.terms)
    if not phrases:
        return matching(tx, decks, wanted, today, also)
    passes = (cards.c.deck + 0).in_(decks) & _passes(wanted, today)
    has_card = exists().where(cards.c.number == _NUMBER, passes, _has_signs(wanted.terms))
    # The starts of words are slow to look up, so both sorts of row come from one search.
    rows = select(case((_IS_QUESTION, -_NUMBER), else_=_NUMBER))
    starts = _fetched(tx, rows.where(_has(_as_starts(phrases)), _IS_QUESTION | has_card))
    first_question = bisect_left(starts, True, key=lambda number: number < 0)
    notes = starts[:first_question]
    translated = _numbers_of(tx, also, passes)

    def whole_words(rows: ColumnElement[bool]) -> Iterator[int]:
        for search in dict.fromkeys([" + ".join(phrases), " ".join(phrases)]):
            yield from _fetched(tx, select(_NUMBER).where(_has(search), rows).limit(_MOST_WHOLE))

    ranks = chain(
        whole_words(_IS_QUESTION),
        map(abs, starts[first_question:]),
        translated,
        whole_words(~_IS_QUESTION),
        notes,
    )
    return list(filter({*notes, *translated}.__contains__, dict.fromkeys(ranks)))


def _entry(number: int, text: str) -> tuple[int, str]:
    return len(text) * _PER_CHARACTER + number, _tokens(text)


def _fetched(tx: Transaction, query: Select[int]) -> list[int]:
    """One row that holds all the numbers comes several times as fast as a row for each."""
    (number,) = query.subquery().c
    numbers: list[int] = json.loads(tx.scalar(select(func.json_group_array(number))) or "[]")
    return numbers


def _passes(wanted: Filter, today: int) -> ColumnElement[bool]:
    return and_(has_tag(wanted.tag), _is_in(wanted.state, today))


def _is_among(notes: Sequence[str]) -> ColumnElement[bool]:
    note = func.json_each(json.dumps(notes)).table_valued("value").c.value
    card = cards.alias().c
    # "#" and "$" are neighbours, so this takes in the key and all its parts.
    is_of_note = (card.key == note) | card.key.between(note.concat("#"), note.concat("$"))
    return cards.c.number.in_(select(card.number).where(is_of_note))


def _numbers_of(tx: Transaction, notes: Sequence[str], passes: ColumnElement[bool]) -> list[int]:
    """Those of the cards of the notes with these keys, in the order of the keys."""
    if not notes:
        return []
    places = {key: place for place, key in enumerate(notes)}
    rows = tx.execute(select(cards.c.key, cards.c.number).where(_is_among(notes), passes))
    return [n for _, n in sorted((places.get(key.partition("#")[0], 0), n) for key, n in rows)]


def _has_signs(terms: Sequence[str]) -> ColumnElement[bool]:
    """The index knows no punctuation, so that "C++" alone would find every word with a c."""
    source = func.lower(func.replace(cards.c.source, "\\", ""))
    conditions = (
        func.instr(source, func.lower(t.replace("\\", ""))) > 0
        for t in terms[:_MOST_TERMS]
        if not re.fullmatch(r"[^\W_]+(?:[ -][^\W_]+)*", _tokens(t).strip().replace("  ", " "))
    )
    return and_(true(), *conditions)


def _phrases(terms: Sequence[str]) -> list[str]:
    return [
        '"{}"'.format(_tokens(t).replace('"', " ")) for t in terms[:_MOST_TERMS] if _has_word(t)
    ]


def _as_starts(phrases: Sequence[str]) -> str:
    return " ".join(f"{phrase}*" for phrase in phrases)


def _has(search: str) -> ColumnElement[bool]:
    return literal_column("card_words").match(search)


def _is_in(state: State, today: int) -> ColumnElement[bool]:
    active, seen = ~cards.c.suspended, cards.c.stability.is_not(None)
    return {
        "all": true(),
        "due": active & (cards.c.due <= today),
        "new": active & ~seen,
        "learning": active & cards.c.missed,
        "review": active & seen & ~cards.c.missed,
        "suspended": ~active,
        "leech": cards.c.lapses >= LEECH_LAPSES,
    }[state]


def _has_word(term: str) -> bool:
    return any(map(str.isalnum, term))


def _tokens(text: str) -> str:
    if text.isascii():
        return text.replace("\0", " ")
    pieces = _OWN_TOKEN.split(unicodedata.normalize("NFKC", text).replace("\0", " "))
    pieces[1::2] = map(" ".join, pieces[1::2])
    return " ".join(pieces)
