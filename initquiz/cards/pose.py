"""A card and a seed to a question."""

from collections.abc import Mapping
from contextlib import suppress

from initquiz.cards.card import Card
from initquiz.cards.evaluation import array_functions_in, value_for
from initquiz.cards.kinds import grades_itself, kind_named
from initquiz.cards.logic import ANSWER, Logic, Rule, no_value, value_of
from initquiz.cards.parameters import RandomData, draw
from initquiz.cards.placeholders import all_texts
from initquiz.cards.question import Field, Question, label_of
from initquiz.cards.shapes import Arrange, Pick
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note
from initquiz.errors import Place, Problem, ProblemError, UserError, did_you_mean, one_of
from initquiz.expr.tree import ExpressionError, names_in
from initquiz.expr.values import Value, holds
from initquiz.language import tr

MAX_DRAWS = 2000
_CHARACTERS_OF_WORK = 600_000
_FORMULA_COST = 30
_ARRAY_COST = 250


def is_bare(note: Note) -> bool:
    """Whether it asks its question and reveals its quote, just as they are written."""
    return note.kind == "basic" and not (note.fence or note.hints)


def pose(card: Card, seed: int, fixed: Mapping[str, Value] | None = None) -> Question:
    """Draw values until they make a fair question. `fixed` ones are taken as they are."""
    if not (fixed or card.note.fence or card.note.parts or grades_itself(card.note)):
        # Nothing is drawn, and nothing can be unfair.
        return Question(card, seed, {}, (_asked(Variant(card, seed, {})),))
    fixed = fixed or {}
    _refuse_unknown(fixed, card.logic)
    is_free = any(name not in fixed for name in card.logic.parameter_names)
    question, flaw = _best_draw(card, seed, fixed, draws_allowed(card) if is_free else 1)
    if flaw is None or fixed:
        return question
    # With nothing to redraw, a trap that is close to the answer only loses to it.
    if not is_free and has_only_close_traps(question):
        return question
    raise ProblemError(flaw.place, f"{tr('No variant works.')} {flaw.message}", flaw.remedy)


def _best_draw(
    card: Card, seed: int, fixed: Mapping[str, Value], draws: int
) -> tuple[Question, Problem | None]:
    """The first fair question, else the first that meets its requirements, else the first."""
    best: tuple[Question, Problem] | None = None
    failure: ProblemError | None = None
    for attempt in range(draws):
        try:
            question = build(card, seed, draw(card.logic.parameters, seed, attempt, fixed))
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


def build(card: Card, seed: int, drawn: Mapping[str, Value]) -> Question:
    """The question with exactly these values, fair or not. Raises if one cannot be computed."""
    variant = Variant(card, seed, derive(card.logic, drawn))
    shared = {name: value for name, value in variant.values.items() if name != ANSWER}
    parts = [
        field_of(part, seed, shared)._replace(label=label_of(place))
        for place, part in enumerate(card.parts)
    ]
    if kind_named(card.note.kind).ask:
        steps = tuple(step._replace(points=0) for step in parts)
        return Question(card, seed, variant.values, (_asked(variant),), steps=steps)
    try:
        stem, explanation = variant.fill(card.note.question), variant.fill(card.note.quote)
        parts[0] = parts[0]._replace(hints=(*map(variant.fill, card.note.hints), *parts[0].hints))
    except ExpressionError as error:
        raise no_value(card.note.place, error) from None
    scale = card.note.points / card.note.implied_points
    fields = tuple(part._replace(points=part.points * scale) for part in parts)
    return Question(card, seed, variant.values, fields, stem, explanation, figures=variant.figures)


def field_of(part: Card, seed: int, given: Mapping[str, Value]) -> Field:
    """A part as it is asked with these values, which may include earlier answers."""
    return _asked(Variant(part, seed, derive(part.logic, given)))


def _asked(variant: Variant) -> Field:
    ask = kind_named(variant.card.note.kind).ask
    assert ask is not None
    try:
        return ask(variant)
    except ExpressionError as error:
        raise no_value(variant.card.note.place, error) from None


def derive(logic: Logic, given: Mapping[str, Value]) -> dict[str, Value]:
    """`given`, and each `let` and the answer that it does not hold yet."""
    values = dict(given)
    for name, rule in _derivations(logic):
        if name not in values:
            values[name] = value_of(rule, values)
    return values


def is_ruled_out(card: Card, drawn: Mapping[str, Value]) -> bool:
    """Whether a `require` excludes these values, even if not all can be computed from them."""
    for logic in (card.logic, *card.logic.parts):
        values: dict[str, Value] = dict(drawn)
        for name, rule in _derivations(logic):
            with suppress(ExpressionError):
                values[name] = value_for(rule.node, values)
        missing = logic.declared - values.keys()
        testable = (rule for rule in logic.requires if missing.isdisjoint(names_in(rule.node)))
        if not all(_holds(rule, values) for rule in testable):
            return True
    return False


def _derivations(logic: Logic) -> list[tuple[str, Rule]]:
    symbolic = logic.symbolic_names if logic.symbols else ()
    lets = [(let.name, let) for let in logic.lets if let.name not in symbolic]
    rule = logic.value_rule
    return [*lets, *((name, rule) for name in logic.answer_names)] if rule else lets


def flaw_of(question: Question) -> Problem | None:
    """Why the question should be drawn again, if it should."""
    if rule := _unmet_requirement(question):
        return Problem(rule.place, tr("This 'require' does not hold."), tr("Loosen it."))
    flaws = (_alike_options(f) or _close_trap(f) for f in question.steps_and_fields)
    return next(filter(None, flaws), None)


def has_only_close_traps(question: Question) -> bool:
    """Whether it has no other flaw."""
    alike = map(_alike_options, question.steps_and_fields)
    return _meets_requirements(question) and not any(alike)


def _alike_options(field: Field) -> Problem | None:
    if not isinstance(field.shape, Pick | Arrange):
        return None
    flaw = field.shape.flaw
    if not flaw and field.card.logic.expressions_for(field.values):
        # The options 1/2 and 0.5 are alike too.
        shape = _asked(Variant(field.card, field.seed, field.values, in_digits=True)).shape
        flaw = shape.flaw if isinstance(shape, Pick | Arrange) else ""
    return _to_redraw(field.card.note.place, flaw) if flaw else None


def _close_trap(field: Field) -> Problem | None:
    if field.typed is None or (clash := field.typed.clash) is None:
        return None
    places = {trap.name: trap.place for trap in field.card.logic.traps}
    flaw = tr("'{trap}' is too close to '{other}'.", trap=clash.trap, other=clash.other)
    return _to_redraw(places.get(clash.trap, field.card.note.place), flaw)


def _to_redraw(place: Place, flaw: str) -> Problem:
    return Problem(place, flaw, tr("Change it, or the values drawn."))


def _meets_requirements(question: Question) -> bool:
    return _unmet_requirement(question) is None


def _unmet_requirement(question: Question) -> Rule | None:
    parts = question.fields if question.stem else question.steps
    all_asked: list[Question | Field] = [question, *parts]
    for asked in all_asked:
        for rule in asked.card.logic.requires:
            if not _holds(rule, asked.values):
                return rule
    return None


def _holds(rule: Rule, values: Mapping[str, Value]) -> bool:
    try:
        return holds(value_for(rule.node, values))
    except ExpressionError:
        return False


def draws_allowed(card: Card) -> int:
    """Long notes get fewer draws, so that a card with no good variant is refused quickly."""
    cost = _cost_of(card.note, card.logic)
    for part in card.parts:
        cost += _cost_of(part.note, part.logic) + _FORMULA_COST * len(part.logic.lets)
    return max(1, min(MAX_DRAWS, _CHARACTERS_OF_WORK // (cost + 1)))


def _cost_of(note: Note, logic: Logic) -> int:
    """In characters of logic that would take as long to evaluate."""
    characters = sum(len(line.value) for line in note.fence if line.keyword != "vary")
    characters *= _FORMULA_COST if logic.formula_rule else 1
    rules = [*(rule for _, rule in _derivations(logic)), *logic.requires]
    has_data = any(isinstance(parameter, RandomData) for parameter in logic.parameters)
    if has_data or any(array_functions_in(rule.node) for rule in rules):
        characters += _ARRAY_COST * (len(rules) + len(logic.traps) + has_data)
    return characters + sum(map(_cost_of_filling, all_texts(note)))


def _cost_of_filling(text: str) -> int:
    return 5 + len(text) // 4 + 10 * text.count("@{")


def _refuse_unknown(fixed: Mapping[str, Value], logic: Logic) -> None:
    names = logic.parameter_names if fixed else []
    for name in fixed.keys() - names:
        every = one_of(names)
        message = tr("This card has no parameter '{name}'.", name=name)
        raise UserError(f"{message} {did_you_mean(name, names, otherwise=every)}".strip())
