"""An exam as it was set. It holds its notes, so that editing the deck cannot change it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

from initquiz.cards.card import Card
from initquiz.cards.kinds import kind_names
from initquiz.cards.making import translate_card
from initquiz.cards.question import Question
from initquiz.cards.seeds import fresh_seed
from initquiz.deck.files import deck_files, read_text
from initquiz.deck.identity import digest
from initquiz.deck.model import PARTS
from initquiz.errors import ProblemError, UserError
from initquiz.language import current_language, own_language, tr
from initquiz.store import cards
from initquiz.store.cards import EVERYTHING, Scope
from initquiz.store.database import Transaction
from initquiz.study.decks.following import row_or_heir
from initquiz.study.decks.rows import CardRef, card_of
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam.named_cards import named_cards
from initquiz.study.exam.request import MAX_MINUTES, Request
from initquiz.study.exam.selection import (
    Chosen,
    choose,
    posed_or_usual,
    seed_for,
    self_grading_kinds,
    shuffled,
    supply_of,
    variant,
)
from initquiz.study.library import Library

_MINUTES_FOR_A_QUESTION = 1.5


@dataclass(frozen=True)
class Slot:
    """All that it takes to pose one question again."""

    deck: str
    tolerance: str
    seed: int
    file: str
    line: int
    key: str
    topic: str
    source: str
    place: int = 0  # In the order that all students share, before theirs is shuffled.


@dataclass(frozen=True)
class Paper:
    request: Request
    seed: int
    minutes: float
    slots: Sequence[Slot]
    deck_version: str  # Only for a student with a name or an id, whose result may be handed in.
    drawn_from: tuple[str, ...] = ()  # The ids of the decks, sorted. Some may have no slot.

    @property
    def deck_ids(self) -> list[str]:
        return list(dict.fromkeys(slot.deck for slot in self.slots))

    def on_deck(self, deck_id: str) -> "Paper":
        """For a paper on one deck, which may have been given another id since."""
        return replace(self, slots=[replace(slot, deck=deck_id) for slot in self.slots])

    def answers_to(self, request: Request) -> bool:
        """Whether this is the exam that `request` asks for, as far as it says."""
        own = replace(self.request, minutes=self.minutes, seed=self.seed)
        said = (f.name for f in fields(request) if getattr(request, f.name) != f.default)
        return all(getattr(request, name) == getattr(own, name) for name in said)


@dataclass(frozen=True)
class ExamItem:
    slot: Slot
    ref: CardRef  # The card as it is known now.
    card: Card
    language: str
    papers_seed: int

    @cached_property
    def question(self) -> Question:
        """Posed when it is first wanted, since a whole class begins at the same moment."""
        with own_language(self.language):
            return posed_or_usual(self.card, self.slot.seed, self.papers_seed)


def usual_minutes(questions: int) -> int:
    return math.ceil(questions * _MINUTES_FOR_A_QUESTION)


def set_paper(library: Library, shelf: Sequence[Shelved], request: Request) -> Paper:
    if request.minutes is not None and not 0 < request.minutes <= MAX_MINUTES:
        raise UserError(
            tr("An exam takes more than 0 minutes, and at most {limit}.", limit=MAX_MINUTES)
        )
    if len(ids := sorted({shelved.id for shelved in shelf})) < len(shelf):
        raise UserError(
            tr("Two of these decks have the same id. Put 'deck: another-id' in one's front matter.")
        )
    seed = _seed_of(request)
    if not (request.cards or supply_of(library, shelf, request.scope).graded):
        request = replace(request, self_rated=True)
    chosen = cards_for(library, shelf, request, seed)
    if not chosen:
        raise UserError(nothing_to_ask(request.scope))
    if not {each.row.kind for each in chosen} <= set(self_grading_kinds()):
        request = replace(request, self_rated=True)
    slots = [_slot(each, place, seed, request.person) for place, each in enumerate(chosen)]
    slots = _in_own_order(slots, request, seed)
    used = {each.shelved.id: each.shelved for each in chosen}.values()
    version = digest(*map(_version_of, used)) if request.person else ""
    minutes = request.minutes or _minutes_for(chosen)
    return Paper(request, seed, minutes, slots, version, tuple(ids))


def personal_paper(library: Library, shelved: Shelved, paper: Paper) -> Paper:
    """A paper that was set for a class, for the student whom its request names.

    A note that has been edited since is taken as it is now, unless it no longer works.
    """
    with library.db.read() as tx:
        current = [_as_it_is_now(tx, shelved, slot, paper.seed) for slot in paper.slots]
    person = paper.request.person
    slots = [replace(s, seed=seed_for(s.key, s.deck, paper.seed, person)) for s in current]
    own = _in_own_order(slots, paper.request, paper.seed)
    return replace(paper, slots=own, deck_version=digest(*(slot.source for slot in slots)))


def _as_it_is_now(tx: Transaction, shelved: Shelved, slot: Slot, seed: int) -> Slot:
    row = cards.find(tx, shelved.number, slot.key)
    now = replace(slot, source=row.source, tolerance=shelved.deck.tolerance) if row else slot
    if now == slot or (card := card_of(now, shelved.deck)) is None:
        return slot
    try:
        return slot if variant(card, seed).is_self_rated else now
    except ProblemError:
        return slot


def _in_own_order(slots: list[Slot], request: Request, seed: int) -> list[Slot]:
    if not request.student or request.in_order:
        return slots
    return [slots[place] for place in shuffled(len(slots), seed, request.person)]


def cards_for(
    library: Library, shelf: Sequence[Shelved], request: Request, seed: int
) -> list[Chosen]:
    if request.cards is None:
        kinds = kind_names() if request.self_rated else self_grading_kinds()
        return choose(library, shelf, kinds, seed, count=request.questions, scope=request.scope)
    if request.scope != EVERYTHING:
        raise UserError(tr("Either list the cards, or choose them by topic, tag or history."))
    return named_cards(library, shelf, request.cards, seed, request.questions)


def _seed_of(request: Request) -> int:
    if request.seed is not None:
        return request.seed
    # Students who are given one command must get one exam.
    return 0 if request.person else fresh_seed()


def _minutes_for(chosen: Sequence[Chosen]) -> int:
    """Each part of a problem gets the time of a question."""
    notes = (each.card.note for each in chosen)
    return usual_minutes(sum(len(note.parts) if note.kind == PARTS else 1 for note in notes))


def nothing_to_ask(scope: Scope) -> str:
    if scope.only_studied:
        return tr("None of these cards has been studied yet, so there is nothing to ask.")
    if scope.tag and scope.topics:
        return tr("No card of these topics has the tag '{tag}'.", tag=scope.tag)
    return tr("There is no card to ask here. 'initquiz check' tells if any is broken.")


def items_of(library: Library, shelf: Sequence[Shelved], paper: Paper) -> list[ExamItem]:
    """The paper's questions, in the current language."""
    by_id = {shelved.id: shelved for shelved in shelf}
    with library.db.read() as tx:
        return [_item(tx, by_id[slot.deck], slot, paper.seed) for slot in paper.slots]


def _slot(chosen: Chosen, place: int, seed: int, reader: str) -> Slot:
    shelved, row, card = chosen
    stored = (row.file, row.line, row.key, row.topic, row.source)
    own_seed = seed_for(card.key, shelved.id, seed, reader)
    return Slot(shelved.id, shelved.deck.tolerance, own_seed, *stored, place)


def _item(tx: Transaction, shelved: Shelved, slot: Slot, seed: int) -> ExamItem:
    deck = shelved.deck._replace(tolerance=slot.tolerance)
    card = card_of(slot, deck)
    if card is None:
        raise UserError(tr("This exam was set by another version of initquiz. Discard it."))
    now = row_or_heir(tx, shelved.number, slot.key)
    # The translation of an edited note may have other options, or the same in another order.
    if now and now.source == slot.source:
        card = translate_card(card, deck, current_language())
    ref = CardRef(shelved.number, (now or slot).key)
    return ExamItem(slot, ref, card, current_language(), seed)


def _version_of(shelved: Shelved) -> str:
    """Equal for two copies of a deck, whatever their names, line ends and translations."""
    texts = [shelved.deck.tolerance]
    for name, file in deck_files(shelved.deck.path).items():
        try:
            texts.append(read_text(file, name).body)
        except ProblemError:
            texts.append("")
    return digest(*texts)
