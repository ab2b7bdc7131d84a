"""The index of cards, each with its cached memory."""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    and_,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    true,
    update,
)

from initquiz.deck.identity import precedence
from initquiz.schedule.memory import Memory
from initquiz.store.database import Transaction, batches, execute_many
from initquiz.store.schema import cards


class NewCard(NamedTuple):
    """What the index learns of a card from its file."""

    deck: int
    file: str
    line: int
    key: str
    family: str
    kind: str
    topic: str
    tags: str
    source: str


class CardRow(NamedTuple):
    number: int
    deck: int
    file: str
    line: int
    key: str
    family: str
    kind: str
    topic: str
    tags: str
    source: str
    memory: Memory


Outline = tuple[int, int, str, str]  # A card's number, line, topic and source.

ROWS = select(*(cards.c[name] for name in CardRow._fields[:-1] + Memory._fields))
IN_ORDER = (cards.c.file, cards.c.line, cards.c.number)

_KEYS: BindParameter[str] = bindparam("keys", expanding=True)
_IN_DECK = cards.c.deck == bindparam("deck")
_BY_KEY = ROWS.where(cards.c.key == bindparam("key"), cards.c.deck + 0 == bindparam("deck"))
_LAST_NUMBER = select(func.max(cards.c.number))
_ONE_BEGUN = (
    select(cards.c.number)
    .where(_IN_DECK, cards.c.file == bindparam("file"))
    .where((cards.c.reviews > 0) | cards.c.stability.is_not(None))
    .where(cards.c.line.between(bindparam("first"), bindparam("last")))
    .limit(1)
)


def row_of(values: Sequence[Any]) -> CardRow:
    """The card in a row of ROWS."""
    return CardRow._make((*values[:10], Memory._make(values[10:])))


def tags_text(tags: Sequence[str]) -> str:
    return f",{','.join(tags)}," if tags else ""


def tags_of(text: str) -> list[str]:
    return text.strip(",").split(",") if text else []


def has_tag(tag: str | None) -> ColumnElement[bool]:
    """Whether a card has `tag`, or one below it such as `tag::more`."""
    if not tag:
        return true()
    tags = func.lower(cards.c.tags)
    return or_(*(func.instr(tags, func.lower(f",{tag}{end}")) > 0 for end in (",", "::")))


class Scope(NamedTuple):
    """Which of a deck's cards are meant."""

    tag: str | None = None
    topics: tuple[str, ...] | None = None  # As the source file spells them.
    only_studied: bool = False
    but: "Scope | None" = None

    def conditions(self) -> list[ColumnElement[bool]]:
        found = [has_tag(self.tag)] if self.tag else []
        if self.topics is not None:
            found.append(cards.c.topic.in_(self.topics))
        if self.only_studied:
            found.append(cards.c.stability.is_not(None))
        if self.but is not None:
            found.append(~and_(true(), *self.but.conditions()))
        return found


EVERYTHING = Scope()


def find(tx: Transaction, deck: int, key: str) -> CardRow | None:
    # "deck + 0" keeps SQLite on the index of keys.
    rows = map(row_of, tx.execute(_BY_KEY, {"deck": deck, "key": key}).all())
    return min(rows, key=_precedence, default=None)


def in_deck(tx: Transaction, deck: int, scope: Scope = EVERYTHING) -> Iterator[CardRow]:
    query = ROWS.where(_IN_DECK, *scope.conditions()).order_by(*IN_ORDER)
    with tx.execute(query, {"deck": deck}) as rows:
        yield from map(row_of, rows)


def in_file(tx: Transaction, deck: int, file: str) -> list[CardRow]:
    query = ROWS.where(_IN_DECK, cards.c.file == file)
    return [row_of(row) for row in tx.execute(query, {"deck": deck})]


def last_number(tx: Transaction) -> int:
    return tx.scalar(_LAST_NUMBER) or 0


def numbered(tx: Transaction, numbers: Iterable[int]) -> list[CardRow]:
    queries = (ROWS.where(cards.c.number.in_(batch)) for batch in batches(numbers))
    return [row_of(row) for query in queries for row in tx.execute(query).all()]


def outline(tx: Transaction, deck: int, file: str) -> Sequence[Outline]:
    query = select(cards.c.number, cards.c.line, cards.c.topic, cards.c.source)
    query = query.where(_IN_DECK, cards.c.file == file).order_by(*IN_ORDER)
    return tx.execute(query, {"deck": deck}).all()


def keys_in(tx: Transaction, deck: int, keys: Iterable[str]) -> set[str]:
    """Those of `keys` that the deck has."""
    query = select(cards.c.key).where(cards.c.deck + 0 == deck)
    return {k for batch in batches(keys) for k in tx.scalars(query.where(cards.c.key.in_(batch)))}


def keys_elsewhere(tx: Transaction, deck: int, keys: Iterable[str]) -> set[str]:
    """Those of `keys` that another deck has."""
    query = select(cards.c.key).where(cards.c.deck != deck, cards.c.key.in_(_KEYS))
    return {key for batch in batches(keys) for key in tx.scalars(query, {"keys": batch})}


def twin_of(tx: Transaction, row: CardRow) -> CardRow | None:
    """The same card of the very same note, in a deck that was indexed later."""
    query = ROWS.where(cards.c.number > row.number, cards.c.source == row.source)
    twins = [twin for twin in map(row_of, tx.execute(query)) if twin.deck != row.deck]
    part = row.key.removeprefix(row.family) if len(twins) > 1 else ""
    return next((twin for twin in twins if twin.key.endswith(part)), None)


def repeated(tx: Transaction, deck: int, keys: Set[str]) -> list[str]:
    """Those of `keys` that several of the deck's notes have."""
    query = select(cards.c.key).where(cards.c.deck + 0 == deck)
    query = query.group_by(cards.c.key).having(func.count() > 1)
    if 4 * len(keys) > last_number(tx):  # Then it is quicker to read them all.
        return [key for key in tx.scalars(query) if key in keys]
    query = query.where(cards.c.key.in_(_KEYS))
    return [key for batch in batches(keys, 5000) for key in tx.scalars(query, {"keys": batch})]


def with_keys(
    tx: Transaction, deck: int, keys: Collection[str], scope: Scope = EVERYTHING
) -> list[CardRow]:
    """The deck's cards with these keys, in the order of the keys."""
    query = ROWS.where(cards.c.deck + 0 == deck, *scope.conditions())
    queries = (query.where(cards.c.key.in_(batch)) for batch in batches(keys))
    found = (row_of(row) for each in queries for row in tx.execute(each))
    rows = {row.key: row for row in sorted(found, key=_precedence, reverse=True)}
    return [rows[key] for key in keys if key in rows]


def mentioning(
    tx: Transaction, deck: int, word: str, *, file: str | None = None, limit: int = 1000
) -> list[CardRow]:
    query = ROWS.where(_IN_DECK, func.instr(cards.c.source, word) > 0).limit(limit)
    query = query if file is None else query.where(cards.c.file == file)
    return [row_of(row) for row in tx.execute(query, {"deck": deck})]


def any_tagged(tx: Transaction, deck: int, tag: str) -> bool:
    return bool(
        tx.scalar(select(cards.c.number).where(cards.c.deck == deck, has_tag(tag)).limit(1))
    )


def tags_in(tx: Transaction, deck: int) -> set[str]:
    texts = tx.scalars(select(cards.c.tags).where(cards.c.deck == deck).distinct())
    return {tag for text in texts for tag in tags_of(text)}


def count(tx: Transaction, deck: int) -> tuple[int, int]:
    """How many cards the deck has, and how many of them were right at their last answer."""
    every = select(func.count()).where(cards.c.deck == deck)
    learned = every.where(cards.c.last_day.is_not(None), ~cards.c.missed)
    return tx.scalar(every) or 0, tx.scalar(learned) or 0


def any_begun(tx: Transaction, deck: int, file: str, lines: range) -> bool:
    place = {"deck": deck, "file": file, "first": lines.start, "last": lines.stop - 1}
    return tx.scalar(_ONE_BEGUN, place) is not None


def add(tx: Transaction, new: Iterable[NewCard]) -> None:
    execute_many(tx, insert(cards), NewCard._fields, new)


def remove(tx: Transaction, numbers: Iterable[int]) -> None:
    for batch in batches(numbers):
        tx.execute(delete(cards).where(cards.c.number.in_(batch)))


def move_lines(tx: Transaction, lines_and_numbers: Iterable[tuple[int, int]]) -> None:
    statement = update(cards).where(cards.c.number == bindparam("card_number"))
    execute_many(tx, statement, ["line"], lines_and_numbers)


def _precedence(row: CardRow) -> tuple[int, str, int]:
    return precedence(row.file, row.line)
