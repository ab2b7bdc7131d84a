"""Chooses an exam's cards. The choice rests on the cards in scope and the seed, on nothing else."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.kinds import kind_named, kind_names
from initquiz.cards.pose import pose
from initquiz.cards.question import Question
from initquiz.cards.seeds import random_below
from initquiz.deck.identity import named_key
from initquiz.deck.model import PARTS
from initquiz.errors import ProblemError, UserError
from initquiz.language import tr, tr_count
from initquiz.store import cards, exams
from initquiz.store.cards import EVERYTHING, CardRow, Scope
from initquiz.store.database import Transaction
from initquiz.study.decks.lookup import require_tag
from initquiz.study.decks.rows import card_of
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library

DEFAULT_QUESTIONS = 20
MAX_QUESTIONS = 500


class Chosen(NamedTuple):
    shelved: Shelved
    row: CardRow
    card: Card  # In the language of its source.


class Supply(NamedTuple):
    """How many cards a mock exam can draw on."""

    graded: int
    self_rated: int
    has_problems: bool  # Those in parts, which take longer.


def self_grading_kinds() -> list[str]:
    return [name for name in kind_names() if kind_named(name).grades_itself]


def supply_of(library: Library, shelf: Sequence[Shelved], scope: Scope) -> Supply:
    by_kind: Counter[str] = Counter()
    with library.db.read() as tx:
        for shelved in _present(shelf):
            by_kind.update(exams.count_by_kind(tx, shelved.number, scope))
    graded = sum(by_kind[kind] for kind in self_grading_kinds())
    return Supply(graded, by_kind.total() - graded, PARTS in by_kind)


def exam_tags(library: Library, shelf: Sequence[Shelved], scope: Scope) -> list[str]:
    with library.db.read() as tx:
        texts = [text for s in _present(shelf) for text in exams.tag_texts(tx, s.number, scope)]
    return sorted({tag for text in texts for tag in cards.tags_of(text)})


def choose(
    library: Library,
    shelf: Sequence[Shelved],
    kinds: Sequence[str],
    seed: int,
    *,
    count: int | None = None,
    scope: Scope = EVERYTHING,
) -> list[Chosen]:
    """Up to `count` cards, in deck order. Siblings come in only to reach a given count."""
    if count is not None and not 0 < count <= MAX_QUESTIONS:
        raise UserError(tr("An exam has from 1 to {limit} questions.", limit=MAX_QUESTIONS))
    with library.db.read() as tx:
        topics = _topics(tx, _present(shelf), kinds, seed, scope)
        in_turn = _in_turn(topics, with_siblings=count is not None)
        usable = filter(None, (_usable(tx, candidate, seed) for candidate in in_turn))
        chosen = list(islice(usable, count or DEFAULT_QUESTIONS))
    if scope.tag and not chosen:
        require_tag(library, shelf, scope.tag)
    return sorted(chosen, key=lambda c: (c.shelved.id, c.row.file, c.row.line, c.row.number))


def shortfall(found: int, wanted: int | None) -> str:
    """What to tell someone who asked for more questions than there are cards."""
    if wanted is None or found >= wanted:
        return ""
    return tr_count(
        found,
        "You asked for {wanted} questions, but there is only {count} card to ask.",
        "You asked for {wanted} questions, but there are only {count} cards to ask. All are used.",
        wanted=wanted,
    )


def portable_key(key: str, deck_id: str) -> str:
    """A card's key without its deck's id, which changes when someone renames the file."""
    return key.removeprefix(named_key(deck_id, ""))


def shuffled(count: int, *labels: object) -> list[int]:
    """The places up to `count`, in an order that is fixed by `labels`."""
    return sorted(range(count), key=lambda place: random_below(1 << 64, *labels, place))


def variant(card: Card, seed: int, reader: str = "") -> Question:
    """The card with the numbers that this exam gives to one student, or to one version."""
    return posed_or_usual(card, seed_for(card.key, card.deck.id, seed, reader), seed)


def seed_for(key: str, deck_id: str, seed: int, reader: str = "") -> int:
    return random_below(1 << 31, seed, "numbers", portable_key(key, deck_id), reader)


def posed_or_usual(card: Card, own_seed: int, seed: int) -> Question:
    usual = seed_for(card.key, card.deck.id, seed)
    try:
        return pose(card, own_seed)
    except ProblemError:
        if own_seed == usual:
            raise
        # Few of its variants work, but the one for no reader did when the card was chosen.
        return pose(card, usual)


class _Candidate(NamedTuple):
    shelved: Shelved
    key: str
    family: str


def _present(shelf: Sequence[Shelved]) -> list[Shelved]:
    return [shelved for shelved in shelf if not shelved.missing]


def _topics(
    tx: Transaction, shelf: Sequence[Shelved], kinds: Sequence[str], seed: int, scope: Scope
) -> list[Iterator[_Candidate]]:
    """Each topic's cards. Both are shuffled by a hash, so that a new card displaces few others."""
    topics = []
    for shelved in shelf:
        by_topic: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for topic, key, family in exams.candidates(tx, shelved.number, kinds, scope):
            by_topic[topic][key] = family
        for topic, families in by_topic.items():
            rank = _rank(seed, topic), shelved.id
            topics.append((rank, _mixed(shelved, families, seed)))
    return [topic for _, topic in sorted(topics, key=lambda pair: pair[0])]


def _mixed(shelved: Shelved, families: dict[str, str], seed: int) -> Iterator[_Candidate]:
    deck_id = shelved.id
    for key in sorted(families, key=lambda key: _rank(seed, portable_key(key, deck_id))):
        yield _Candidate(shelved, key, families[key])


def _rank(seed: int, name: str) -> int:
    return random_below(1 << 64, seed, "choice", name)


def _in_turn(
    topics: Iterable[Iterator[_Candidate]], *, with_siblings: bool
) -> Iterator[_Candidate]:
    """A card from each topic, round after round. Siblings come last: they give each other away."""
    waiting = deque(topics)
    first_of_family: dict[str, str] = {}
    siblings: dict[str, _Candidate] = {}
    while waiting:
        topic = waiting.popleft()
        for candidate in topic:
            if candidate.family not in first_of_family:
                first_of_family[candidate.family] = candidate.key
                waiting.append(topic)
                yield candidate
                break
            if first_of_family[candidate.family] != candidate.key:
                siblings.setdefault(candidate.key, candidate)
    if with_siblings:
        yield from siblings.values()


def _usable(tx: Transaction, candidate: _Candidate, seed: int) -> Chosen | None:
    shelved = candidate.shelved
    row = cards.find(tx, shelved.number, candidate.key)
    if row is None or (card := card_of(row, shelved.deck)) is None:
        return None
    try:
        variant(card, seed)
    except ProblemError:
        return None
    return Chosen(shelved, row, card)
