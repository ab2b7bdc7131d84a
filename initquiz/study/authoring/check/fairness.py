"""Whether a card can always be drawn, and then graded fairly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from initquiz.cards.card import Card
from initquiz.cards.logic import ANSWER, Logic
from initquiz.cards.parameters import values_at
from initquiz.cards.pose import derive, draws_allowed, has_only_close_traps, pose
from initquiz.cards.question import Field
from initquiz.cards.shapes import Pick
from initquiz.errors import Problem, ProblemError
from initquiz.expr.values import Value, entries_of
from initquiz.language import tr
from initquiz.study.authoring.check.variants import (
    FieldVariants,
    Trial,
    askable,
    by_field,
    choices,
    count_variants,
    thinned,
    try_indexes,
    with_values,
)

# With fewer good variants in a sample, the bounded redrawing may find none.
_PLENTY = 8
_SEEDS = 10
_GRADED = 20
_SEARCH_FOR_ZERO = 3000


def fairness_problems(card: Card, trials: Sequence[Trial]) -> list[Problem]:
    questions = askable(trials)
    allowed = [trial for trial in trials if not trial.ruled_out]
    problems = list(_no_value(allowed))
    if miscounted := list(_miscounted_options(allowed)):
        return problems + miscounted
    for variants in by_field(questions):
        problems += _zero_answer(variants, sampled=count_variants(card) > len(trials))
    if any(trial.flaw is None for trial in trials):
        if len(questions) < _PLENTY <= len(trials) and not _is_always_drawn(card):
            problems.append(_too_rare(trials))
    elif not (card.logic.parameters and _is_always_drawn(card)):
        problems += _never_fair(card, allowed or trials)
    return problems


def _is_always_drawn(card: Card) -> bool:
    try:
        for seed in range(_SEEDS):
            pose(card, seed)
    except ProblemError:
        return False
    return True


def _no_value(allowed: Sequence[Trial]) -> Iterator[Problem]:
    """Such variants are drawn again, so this is an error only if there are no others."""
    failed = [(t.flaw, t.drawn) for t in allowed if t.question is None and t.flaw]
    first_at_each_place = {flaw.place: (flaw, drawn) for flaw, drawn in reversed(failed)}
    for flaw, drawn in first_at_each_place.values():
        problem = with_values(flaw, drawn)
        yield problem if len(failed) == len(allowed) else problem._replace(severity="warning")


def _miscounted_options(allowed: Sequence[Trial]) -> Iterator[Problem]:
    """Such a variant is drawn again, but its conditions are surely not as the author meant."""
    for variants in by_field([trial.question for trial in allowed if trial.question]):
        shapes = (
            (field, field.shape) for field in variants.fields if isinstance(field.shape, Pick)
        )
        faults = ((f, s.miscount) for f, s in shapes if s.miscount and not s.many)
        for field, miscount in islice(faults, 1):
            place = next(iter(field.card.logic.conditions.values())).place
            remedy = tr("Change the conditions, or rule these values out with 'require:'.")
            yield with_values(Problem(place, miscount, remedy), field.drawn)


def _commonest_flaw(trials: Sequence[Trial]) -> tuple[Problem, dict[str, Value]]:
    flawed = [(trial.flaw, trial.drawn) for trial in trials if trial.flaw]
    places = Counter(flaw.place for flaw, _ in flawed)
    return max(flawed, key=lambda pair: places[pair[0].place])


def _too_rare(trials: Sequence[Trial]) -> Problem:
    flaw = with_values(*_commonest_flaw(trials))
    return flaw._replace(message=f"{tr('Too few variants work.')} {flaw.message}")


def _never_fair(card: Card, trials: Sequence[Trial]) -> list[Problem]:
    built = [trial for trial in trials if trial.question or trial.ruled_out]
    if not built:
        return []  # `_no_value` has told why.
    questions = [trial.question for trial in built if trial.question and not trial.ruled_out]
    if idle := [problem for variants in by_field(questions) for problem in _idle_traps(variants)]:
        return idle
    flaw = with_values(*_commonest_flaw(built))
    if not card.logic.parameters and questions and has_only_close_traps(questions[0]):
        return []  # A trap is near the key, yet each is graded as itself.
    return [flaw._replace(message=f"{tr('No variant works.')} {flaw.message}")]


def _idle_traps(variants: FieldVariants) -> Iterator[Problem]:
    """The traps that nobody can fall into, since the key or an earlier trap always wins."""
    fields = variants.fields
    for trap in variants.card.logic.traps:
        winners = {_graded_as(field, trap.name) for field in thinned(fields, _GRADED)}
        remedy = tr("Change it, or the values drawn.")
        if winners == {None}:
            message = tr("The trap '{trap}' never differs from the answer.", trap=trap.name)
            yield with_values(Problem(trap.place, message, remedy), fields[0].drawn)
        elif len(winners) == 1 and (other := winners.pop()) not in (trap.name, ""):
            message = tr(
                "The trap '{trap}' never differs from '{other}'.", trap=trap.name, other=other
            )
            yield with_values(Problem(trap.place, message, remedy), fields[0].drawn)


def _graded_as(field: Field, trap: str) -> str | None:
    """The trap that the response for `trap` falls into, or None if it is right."""
    assert field.typed is not None
    mark = field.grade(field.typed.trap_responses[trap], exam=True)
    return None if mark.right else mark.trap


def _zero_answer(variants: FieldVariants, *, sampled: bool) -> list[Problem]:
    fields, logic = variants.fields, variants.card.logic
    if (rule := logic.value_rule) is None or (rule.tolerance and not rule.tolerance.relative):
        return []
    signs = {next(entries_of(field.values[ANSWER]), 0) > 0 for field in fields}
    if sampled and len(signs) == 2 and not any(map(_lacks_margin, fields)):
        # An answer that changes its sign may pass through zero between the sampled values.
        draws = choices(variants.whole, min(_SEARCH_FOR_ZERO, 2 * draws_allowed(variants.whole)))
        zeros = islice((indexes for indexes in draws if _answer_is_zero(logic, indexes)), _PLENTY)
        trials = [try_indexes(variants.whole, indexes) for indexes in zeros]
        fields = list(map(variants.field_in, askable(trials)))
    message = tr("The answer is 0, so a relative tolerance leaves no room.")
    problem = Problem(rule.place, message, tr("Add an absolute one, such as '+- 0.01'."))
    return [with_values(problem, field.drawn) for field in fields if _lacks_margin(field)][:1]


def _lacks_margin(field: Field) -> bool:
    return field.typed is not None and field.typed.lacks_margin


def _answer_is_zero(logic: Logic, indexes: Sequence[int]) -> bool:
    try:
        return not any(entries_of(derive(logic, values_at(logic.parameters, indexes))[ANSWER]))
    except ProblemError:
        return False
