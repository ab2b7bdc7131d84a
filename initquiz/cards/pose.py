"""A card and a seed to a question."""

from collections.abc import Mapping
from contextlib import suppress

from initquiz.cards.card import Card, Question, Variant
from initquiz.cards.kinds import kind_named
from initquiz.cards.logic import ANSWER, Logic, Rule
from initquiz.cards.parameters import draw
from initquiz.cards.placeholders import all_texts
from initquiz.cards.shapes import Reveal, Typed
from initquiz.errors import Place, Problem, ProblemError, UserError, did_you_mean
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import CONSTANTS
from initquiz.expr.tree import ExpressionError, names_in
from initquiz.language import tr

MAX_DRAWS = 2000
# Long notes get fewer draws, so that a card with no good variant is refused quickly.
_CHARACTERS_OF_WORK = 600_000
_FORMULA_COST = 30


def pose(card: Card, seed: int, fixed: Mapping[str, float] | None = None) -> Question:
    """Draw values until they make a fair question. `fixed` ones are taken as they are."""
    fixed = fixed or {}
    _refuse_unknown(fixed, card.logic)
    is_free = bool(card.logic.parameters) and bool(set(card.logic.parameter_names) - set(fixed))
    flawed: list[tuple[Question, Problem]] = []
    failure: ProblemError | None = None
    for attempt in range(draws_allowed(card) if is_free else 1):
        try:
            question = build(card, seed, draw(card.logic.parameters, seed, attempt) | dict(fixed))
        except ProblemError as error:
            failure = failure or error
            continue
        if (flaw := flaw_of(question)) is None:
            return question
        if not flawed or (meets_requirements(question) and not meets_requirements(flawed[0][0])):
            flawed = [(question, flaw)]
    if not flawed:
        assert failure is not None
        raise failure
    question, flaw = flawed[0]
    # With nothing to redraw, a trap that is close to the key only loses to it.
    key_wins = not is_free and isinstance(question.shape, Typed) and meets_requirements(question)
    if fixed or key_wins:
        return question
    raise ProblemError(flaw.place, f"{tr('No variant works.')} {flaw.message}", flaw.remedy)


def build(card: Card, seed: int, drawn: Mapping[str, float]) -> Question:
    """The question with exactly these values, fair or not. Raises if one cannot be computed."""
    values = derive(card.logic, drawn)
    try:
        return kind_named(card.note.kind).ask(Variant(card, seed, values))
    except ExpressionError as error:
        raise _no_value(card.note.place, error) from None


def derive(logic: Logic, given: Mapping[str, float]) -> dict[str, float]:
    """`given`, and each `let` and the answer that it does not hold yet."""
    values = dict(given)
    for name, rule in _derivations(logic):
        if name not in values:
            values[name] = value_of(rule, values)
    return values


def is_ruled_out(card: Card, drawn: Mapping[str, float]) -> bool:
    """Whether a `require` excludes these values, even if not all can be computed from them."""
    values = dict(drawn)
    for name, rule in _derivations(card.logic):
        with suppress(ExpressionError):
            values[name] = evaluate(rule.node, values)
    testable = (
        r for r in card.logic.requires if names_in(r.node) - CONSTANTS.keys() <= set(values)
    )
    return not all(_holds(rule, values) for rule in testable)


def _derivations(logic: Logic) -> list[tuple[str, Rule]]:
    symbolic = logic.symbolic_names if logic.symbols else ()
    lets = [(let.name, let) for let in logic.lets if let.name not in symbolic]
    return [*lets, (ANSWER, logic.number)] if logic.number else lets


def value_of(rule: Rule, values: Mapping[str, float]) -> float:
    try:
        return evaluate(rule.node, values)
    except ExpressionError as error:
        raise _no_value(rule.place, error) from None


def _no_value(place: Place, error: ExpressionError) -> ProblemError:
    remedy = tr("Change the expression, or rule these values out with 'require:'.")
    return ProblemError(place, str(error), remedy)


def flaw_of(question: Question) -> Problem | None:
    """Why the question should be drawn again, if it should."""
    for rule in question.card.logic.requires:
        if not _holds(rule, question.values):
            return Problem(rule.place, tr("This 'require' does not hold."), tr("Loosen it."))
    if isinstance(question.shape, Reveal) or not (flaw := question.shape.flaw):
        return None
    return Problem(_place_of(flaw, question.card), flaw, tr("Change it, or the values drawn."))


def meets_requirements(question: Question) -> bool:
    return all(_holds(rule, question.values) for rule in question.card.logic.requires)


def _holds(rule: Rule, values: Mapping[str, float]) -> bool:
    try:
        return bool(evaluate(rule.node, values))
    except ExpressionError:
        return False


def _place_of(flaw: str, card: Card) -> Place:
    named = (trap.place for trap in reversed(card.logic.traps) if f"'{trap.name}'" in flaw)
    return next(named, card.note.place)


def draws_allowed(card: Card) -> int:
    size = sum(len(line.value) for line in card.note.fence if line.keyword != "vary")
    size *= _FORMULA_COST if card.logic.formula else 1
    size += sum(5 + len(text) // 4 + 10 * text.count("@{") for text in all_texts(card.note))
    return max(1, min(MAX_DRAWS, _CHARACTERS_OF_WORK // (size + 1)))


def _refuse_unknown(fixed: Mapping[str, float], logic: Logic) -> None:
    names = logic.parameter_names if fixed else []
    for name in fixed.keys() - names:
        every = tr("Use one of: {names}.", names=", ".join(names)) if names else ""
        message = tr("This card has no parameter '{name}'.", name=name)
        raise UserError(f"{message} {did_you_mean(name, names, otherwise=every)}".strip())
