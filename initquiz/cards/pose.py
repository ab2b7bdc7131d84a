"""A card and a seed to a question."""

from collections.abc import Mapping
from contextlib import suppress

from initquiz.cards.card import Card, Question, Variant
from initquiz.cards.kinds import kind_named
from initquiz.cards.logic import ANSWER, Logic, Rule, no_value, value_of
from initquiz.cards.parameters import draw
from initquiz.cards.placeholders import all_texts
from initquiz.cards.shapes import Arrange, Pick, Typed
from initquiz.errors import Problem, ProblemError, UserError, did_you_mean, one_of
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import CONSTANTS
from initquiz.expr.tree import ExpressionError, names_in
from initquiz.language import tr

MAX_DRAWS = 2000
_CHARACTERS_OF_WORK = 600_000
_FORMULA_COST = 30


def pose(card: Card, seed: int, fixed: Mapping[str, float] | None = None) -> Question:
    """Draw values until they make a fair question. `fixed` ones are taken as they are."""
    fixed = fixed or {}
    _refuse_unknown(fixed, card.logic)
    is_free = any(name not in fixed for name in card.logic.parameter_names)
    question, flaw = _best_draw(card, seed, fixed, draws_allowed(card) if is_free else 1)
    if flaw is None or fixed:
        return question
    # With nothing to redraw, a trap that is close to the key only loses to it.
    if not is_free and isinstance(question.shape, Typed) and _meets_requirements(question):
        return question
    raise ProblemError(flaw.place, f"{tr('No variant works.')} {flaw.message}", flaw.remedy)


def _best_draw(
    card: Card, seed: int, fixed: Mapping[str, float], draws: int
) -> tuple[Question, Problem | None]:
    """The first fair question, else the first that meets its requirements, else the first."""
    best: tuple[Question, Problem] | None = None
    failure: ProblemError | None = None
    for attempt in range(draws):
        try:
            question = build(card, seed, draw(card.logic.parameters, seed, attempt) | dict(fixed))
        except ProblemError as error:
            failure = failure or error
            continue
        if (flaw := flaw_of(question)) is None:
            return question, None
        if best is None or (_meets_requirements(question) and not _meets_requirements(best[0])):
            best = question, flaw
    if best is None:
        assert failure is not None
        raise failure
    return best


def build(card: Card, seed: int, drawn: Mapping[str, float]) -> Question:
    """The question with exactly these values, fair or not. Raises if one cannot be computed."""
    values = derive(card.logic, drawn)
    try:
        return kind_named(card.note.kind).ask(Variant(card, seed, values))
    except ExpressionError as error:
        raise no_value(card.note.place, error) from None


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
    known = values.keys() | CONSTANTS.keys()
    testable = (rule for rule in card.logic.requires if names_in(rule.node) <= known)
    return not all(_holds(rule, values) for rule in testable)


def _derivations(logic: Logic) -> list[tuple[str, Rule]]:
    symbolic = logic.symbolic_names if logic.symbols else ()
    lets = [(let.name, let) for let in logic.lets if let.name not in symbolic]
    return [*lets, (ANSWER, logic.number)] if logic.number else lets


def flaw_of(question: Question) -> Problem | None:
    """Why the question should be drawn again, if it should."""
    for rule in question.card.logic.requires:
        if not _holds(rule, question.values):
            return Problem(rule.place, tr("This 'require' does not hold."), tr("Loosen it."))
    place, flaw = question.card.note.place, ""
    if isinstance(shape := question.shape, Pick | Arrange):
        flaw = shape.flaw or _flaw_in_digits(question)
    elif isinstance(shape, Typed) and (clash := shape.clash):
        flaw = tr("'{trap}' is too close to '{other}'.", trap=clash.trap, other=clash.other)
        place = {trap.name: trap.place for trap in question.card.logic.traps}.get(clash.trap, place)
    return Problem(place, flaw, tr("Change it, or the values drawn.")) if flaw else None


def _flaw_in_digits(question: Question) -> str:
    """The options 1/2 and 0.5 are alike too."""
    card, values = question.card, question.values
    if not card.logic.expressions_for(values):
        return ""
    shape = (
        kind_named(card.note.kind).ask(Variant(card, question.seed, values, in_digits=True)).shape
    )
    return shape.flaw if isinstance(shape, Pick | Arrange) else ""


def _meets_requirements(question: Question) -> bool:
    return all(_holds(rule, question.values) for rule in question.card.logic.requires)


def _holds(rule: Rule, values: Mapping[str, float]) -> bool:
    try:
        return bool(evaluate(rule.node, values))
    except ExpressionError:
        return False


def draws_allowed(card: Card) -> int:
    """Long notes get fewer draws, so that a card with no good variant is refused quickly."""
    logic = sum(len(line.value) for line in card.note.fence if line.keyword != "vary")
    logic *= _FORMULA_COST if card.logic.formula else 1
    prose = sum(map(_cost_of_filling, all_texts(card.note)))
    return max(1, min(MAX_DRAWS, _CHARACTERS_OF_WORK // (logic + prose + 1)))


def _cost_of_filling(text: str) -> int:
    """In characters of logic that would take as long to evaluate."""
    return 5 + len(text) // 4 + 10 * text.count("@{")


def _refuse_unknown(fixed: Mapping[str, float], logic: Logic) -> None:
    names = logic.parameter_names if fixed else []
    for name in fixed.keys() - names:
        every = one_of(names)
        message = tr("This card has no parameter '{name}'.", name=name)
        raise UserError(f"{message} {did_you_mean(name, names, otherwise=every)}".strip())
