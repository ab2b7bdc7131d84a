"""Whether a card can always be drawn, and then graded fairly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from initquiz.cards.card import Card, Question
from initquiz.cards.kinds.number import TypedNumber
from initquiz.cards.logic import ANSWER
from initquiz.cards.pose import derive, pose
from initquiz.cards.shapes import Typed
from initquiz.errors import Problem, ProblemError
from initquiz.language import tr
from initquiz.study.authoring.check.variants import (
    Trial,
    askable,
    choices,
    count_variants,
    thinned,
    try_values,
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
    problems += _zero_answer(card, questions, sampled=count_variants(card) > len(trials))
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


def _commonest_flaw(trials: Sequence[Trial]) -> tuple[Problem, dict[str, float]]:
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
    if idle := list(_idle_traps(card, questions)):
        return idle
    flaw = with_values(*_commonest_flaw(built))
    if not card.logic.parameters and questions and isinstance(questions[0].shape, Typed):
        return []  # A trap is near the key, yet each is graded as itself.
    return [flaw._replace(message=f"{tr('No variant works.')} {flaw.message}")]


def _idle_traps(card: Card, questions: Sequence[Question]) -> Iterator[Problem]:
    """The traps that nobody can fall into, since the key or an earlier trap always wins."""
    for trap in card.logic.traps if questions else ():
        winners = {_graded_as(question, trap.name) for question in thinned(questions, _GRADED)}
        remedy = tr("Change it, or the values drawn.")
        if winners == {None}:
            message = tr("The trap '{trap}' never differs from the answer.", trap=trap.name)
            yield with_values(Problem(trap.place, message, remedy), questions[0].drawn)
        elif len(winners) == 1 and (other := winners.pop()) not in (trap.name, ""):
            message = tr(
                "The trap '{trap}' never differs from '{other}'.", trap=trap.name, other=other
            )
            yield with_values(Problem(trap.place, message, remedy), questions[0].drawn)


def _graded_as(question: Question, trap: str) -> str | None:
    """The trap that the response for `trap` falls into, or None if it is right."""
    assert isinstance(question.shape, Typed)
    verdict = question.grade(question.shape.trap_responses[trap], exam=True)
    return None if verdict.right else verdict.trap


def _zero_answer(card: Card, questions: Sequence[Question], *, sampled: bool) -> list[Problem]:
    shapes = [(q.shape, q.drawn) for q in questions if isinstance(q.shape, TypedNumber)]
    if not shapes or not shapes[0][0].tolerance.relative or card.logic.number is None:
        return []
    zeros = [drawn for shape, drawn in shapes if shape.value == 0]
    if not zeros and sampled and len({shape.value > 0 for shape, _ in shapes}) == 2:
        # An answer that changes its sign may pass through zero between the sampled values.
        more = (drawn for drawn in choices(card, _SEARCH_FOR_ZERO) if _answer_is_zero(card, drawn))
        trials = [try_values(card, drawn) for drawn in islice(more, _PLENTY)]
        zeros = [question.drawn for question in askable(trials)]
    if not zeros:
        return []
    message = tr("The answer is 0, so a relative tolerance leaves no room.")
    remedy = tr("Add an absolute one, such as '+- 0.01'.")
    return [with_values(Problem(card.logic.number.place, message, remedy), zeros[0])]


def _answer_is_zero(card: Card, drawn: dict[str, float]) -> bool:
    try:
        return derive(card.logic, drawn)[ANSWER] == 0
    except ProblemError:
        return False
