"""Finding cards: a full-text index that catches up when it is asked, and filters."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, and_, column, func, literal_column, or_, select, table, true

from initquiz.schedule.memory import LEECH_LAPSES
from initquiz.store import local
from initquiz.store.cards import IN_ORDER, has_tag, last_number
from initquiz.store.database import Transaction
from initquiz.store.schema import cards

State = Literal["all", "due", "new", "learning", "review", "suspended", "leech"]

_BATCH = 4000
_INDEXED_UP_TO = local.Value("searchable", int)
_MOST_TERMS = 20
# Korean words carry their particles, and Japanese has no spaces. So each such character is a
# token, and a word is a phrase of them. Trigrams would miss every word of two characters.
_OWN_TOKEN = re.compile("([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)")

_words = table("card_words", column("rowid"))


class Filter(NamedTuple):
    terms: Sequence[str] = ()  # Each must begin a word of the note or of its topic's title.
    tag: str | None = None
    state: State = "all"


def backlog(tx: Transaction) -> int:
    """About how many cards are not yet in the index."""
    return last_number(tx) - (_INDEXED_UP_TO.get(tx) or 0)


def index_some(tx: Transaction) -> None:
    """Index a batch, so that the lock is soon free. Deleted cards drop out in the join."""
    query = select(cards.c.number, cards.c.topic + " " + cards.c.source).order_by(cards.c.number)
    done = _INDEXED_UP_TO.get(tx) or 0
    rows = tx.execute(query.where(cards.c.number > done).limit(_BATCH)).all()
    if rows:
        tokens = [(number, _tokens(text)) for number, text in rows]
        tx.exec_driver_sql("INSERT INTO card_words (rowid, text) VALUES (?, ?)", tokens)
        _INDEXED_UP_TO.put(tx, rows[-1][0])


def forget(tx: Transaction) -> None:
    """Empty the index. The next search fills it."""
    tx.exec_driver_sql("INSERT INTO card_words (card_words) VALUES ('delete-all')")
    _INDEXED_UP_TO.put(tx, None)


def matching(
    tx: Transaction, decks: Sequence[int], wanted: Filter, today: int, also: Sequence[str] = ()
) -> list[int]:
    """The numbers of the cards, in deck order. The notes keyed `also` count as having the terms."""
    terms = wanted.terms[:_MOST_TERMS]
    # With words to look up, "+ 0" keeps SQLite from walking the whole deck to save a sort.
    deck = cards.c.deck + 0 if any(map(_has_word, terms)) else cards.c.deck
    has_terms = _has_terms(terms)
    if also:
        # "#" and "$" are neighbours, so this takes in the key and all its parts.
        keyed = [
            cards.c.key.in_(also),
            *(cards.c.key.between(f"{k}#", f"{k}$") for k in also[:200]),
        ]
        has_terms = or_(has_terms, *keyed)
    query = select(cards.c.number).where(
        deck.in_(decks), has_terms, has_tag(wanted.tag), _is_in(wanted.state, today)
    )
    return list(tx.scalars(query.order_by(deck, *IN_ORDER)))


def _has_terms(terms: Sequence[str]) -> ColumnElement[bool]:
    # The index knows no punctuation, so that "C++" alone would find every word with a c.
    conditions: list[ColumnElement[bool]] = [
        func.instr(
            func.lower(func.replace(cards.c.source, "\\", "")), func.lower(t.replace("\\", ""))
        )
        > 0
        for t in terms
        if not re.fullmatch(r"[^\W_]+(?:[ -][^\W_]+)*", _tokens(t).strip().replace("  ", " "))
    ]
    phrases = ['"{}"*'.format(_tokens(t).replace('"', " ")) for t in terms if _has_word(t)]
    if phrases:
        found = select(_words.c.rowid).where(literal_column("card_words").match(" ".join(phrases)))
        conditions.append(cards.c.number.in_(found))
    return and_(true(), *conditions)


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
