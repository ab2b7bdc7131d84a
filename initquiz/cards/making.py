"""A note to its cards."""

import re
from collections.abc import Iterable

from initquiz.cards.card import Card, Kind
from initquiz.cards.fence import compile_logic
from initquiz.cards.kinds import find_kind, kind_named, kind_names
from initquiz.cards.logic import ANSWER, Logic, Rule
from initquiz.cards.placeholders import all_texts, parse_placeholder, written_placeholders
from initquiz.cards.scopes import rule_problems
from initquiz.deck.blocks import Block
from initquiz.deck.identity import card_key, digest, named_key, precedence
from initquiz.deck.model import Deck, Note
from initquiz.deck.reader import Contents
from initquiz.deck.translation import translate_note
from initquiz.errors import Place, Problem, ProblemError, did_you_mean, one_of
from initquiz.expr.spelling import formatted
from initquiz.expr.tree import ExpressionError, names_in
from initquiz.language import tr

MAX_OPTIONS = 200

_SHORT_ID = 12
_PLAIN_LABEL = re.compile(r"\w{1,24}")


def make_cards(
    deck: Deck, note: Note, problems: list[Problem], block: Block | None = None
) -> list[Card]:
    """The note's cards, or none if it is broken. What is wrong is added to `problems`.

    Given the note's `block`, a fault in the prose is placed at its own line.
    """
    known = len(problems)
    logic = _checked_logic(note, problems, block)
    if len(problems) > known:
        return []
    kind = kind_named(note.kind)
    labels = kind.labels(note)
    if note.id:
        note_id, note_key = note.id, named_key(deck.id, note.id)
    else:
        note_key = digest(*kind.wording(note, logic, ""))
        note_id = note_key[:_SHORT_ID]
    family = f"{deck.id}//{note.family}" if note.family else note_key
    cards = []
    for label in labels:
        card_id = note_id
        if label and (len(labels) > 1 or not note.id):
            card_id += f":{label if _PLAIN_LABEL.fullmatch(label) else digest(label)[:6]}"
        cards.append(Card(deck, note, logic, label, card_id, card_key(note_key, label), family))
    return cards


def _checked_logic(note: Note, problems: list[Problem], block: Block | None) -> Logic:
    known = len(problems)
    logic = compile_logic(note, problems)
    options = len(note.options) + len(note.pairs) + len(note.sequence)
    # With a broken fence, "no answer" would only repeat the fault.
    can_validate = len(problems) == known or options > 0
    kind = find_kind(note.kind)
    if note.fence:
        problems += _fence_problems(note, logic, kind, block)
    if kind is None:
        problems.append(_unknown_kind(note, block))
    elif can_validate:
        try:
            kind.validate(note, logic)
        except ProblemError as error:
            problems.append(error.problem)
    if not note.question:
        problems.append(Problem(note.place, tr("This note has no question."), tr("Write one.")))
    if options > MAX_OPTIONS:
        message = tr("This note has more than {limit} options.", limit=MAX_OPTIONS)
        problems.append(Problem(note.place, message, tr("Split it.")))
    return logic


def cards_of(contents: Contents) -> list[Card]:
    """All of a deck's cards, each once. What is wrong is added to `contents.problems`."""
    cards: dict[str, Card] = {}
    owners = owners_of_ids(contents.notes)
    for note in contents.notes:
        first = owners.get(note.id, note)
        if first is not note:
            contents.problems.append(duplicate_id(note.id, note.place, first.place))
            continue
        for card in make_cards(contents.deck, note, contents.problems):
            cards.setdefault(card.key, card)
    return list(cards.values())


def owners_of_ids(notes: Iterable[Note]) -> dict[str, Note]:
    named = (note for note in notes if note.id)
    return {n.id: n for n in sorted(named, key=lambda n: precedence(*n.place), reverse=True)}


def duplicate_id(note_id: str, place: Place, first: Place) -> Problem:
    message = tr("The id '{id}' is also used at {place}.", id=note_id, place=first)
    return Problem(place, message, tr("Give each note its own."))


def wording_of(card: Card) -> tuple[str, str]:
    """The card's question and answer as they are written."""
    return kind_named(card.note.kind).wording(card.note, card.logic, card.label)


def translate_card(card: Card, deck: Deck, language: str) -> Card:
    """The same card in other words. `deck` is its deck, already translated."""
    note = translate_note(deck, card.note, language)
    if note is card.note:
        return card._replace(deck=deck)
    problems: list[Problem] = []
    logic = compile_logic(note, problems)
    if note.fence and (problems or placeholder_problems(all_texts(note), note, logic)):
        return card._replace(deck=deck)
    return card._replace(deck=deck, note=note, logic=logic)


def placeholder_problems(
    texts: Iterable[str], note: Note, logic: Logic, block: Block | None = None
) -> list[Problem]:
    spellings = {spelling for symbol in logic.symbols for spelling in symbol.spellings}
    names = logic.declared - logic.array_names - logic.symbolic_names - spellings
    problems = []
    for written in dict.fromkeys(w for text in texts for w in written_placeholders(text)):
        try:
            placeholder = parse_placeholder(written)
            formatted(1.0, placeholder.spec)
            messages = _scope_messages(Rule(placeholder.node, note.place), names)
        except ExpressionError as error:
            messages = [str(error)]
        problems += [Problem(_place_of(written, note, block), f"{written}: {m}") for m in messages]
    return problems


def _scope_messages(rule: Rule, names: set[str]) -> list[str]:
    if ANSWER in names_in(rule.node) - names:
        return [tr("Only a 'number' or an 'integer' has a value to show. Write the answer out.")]
    return [problem.message for problem in rule_problems(rule, names)]


def _place_of(text: str, note: Note, block: Block | None) -> Place:
    return note.place._replace(line=block.line_of(text)) if block else note.place


def _fence_problems(
    note: Note, logic: Logic, kind: Kind | None, block: Block | None
) -> list[Problem]:
    problems = placeholder_problems([*all_texts(note), *logic.texts], note, logic, block)
    if logic.parameters and not note.id:
        remedy = tr("Put '<!-- id: some-name -->' under its heading.")
        problems.append(Problem(note.place, tr("A note with parameters needs an id."), remedy))
    if logic.traps and kind and not kind.takes_trap_lines and not _lost_its_answer(logic):
        message = tr("A 'trap' line needs a number or a formula to type.")
        remedy = tr("Under an option, write the trap's name as a bullet.")
        problems.append(Problem(logic.traps[0].place, message, remedy))
    return problems


def _lost_its_answer(logic: Logic) -> bool:
    """Whether its `number` line could not be read, which is already reported."""
    return ANSWER in logic.declared and logic.number is None


def _unknown_kind(note: Note, block: Block | None) -> Problem:
    names = kind_names()
    every = one_of(names)
    message = tr("'{kind}' is not a kind of card.", kind=note.kind)
    return Problem(
        _place_of("<!--", note, block), message, did_you_mean(note.kind, names, otherwise=every)
    )
