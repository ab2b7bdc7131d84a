"""Each answer of the courses is proved by numpy, varies, and cannot be guessed."""

import re
from statistics import fmean

import pytest

from initquiz.cards.logic import ANSWER
from initquiz.cards.making import make_cards
from initquiz.cards.pose import build, pose
from initquiz.cards.tolerance import split_tolerance
from initquiz.errors import ProblemError
from initquiz.lab.arrays.workspace import names_behind
from initquiz.language import LANGUAGES
from initquiz.study.authoring.check.agreement import agreement_problems
from initquiz.study.authoring.check.variants import by_field
from tests.courses.courses import CARDS, FILES
from tests.courses.guessing import gains_over_chance
from tests.learner import run_json

ENOUGH_ANSWERS = 20
# A remark that says why the subject has no more.
FEW_ANSWERS = re.compile(r"<!-- Few answers, since \w+")

in_each_file = pytest.mark.parametrize("file", FILES)


def logics_of(card):
    return [card.logic, *card.logic.parts]


def lines_to_double(card):
    """The line of each calculated answer, and of each `let` that it uses."""
    for logic in logics_of(card):
        rule = logic.value_rule or logic.formula_rule
        if rule or logic.code:
            used = logic.inputs_of(rule.node) if rule else logic.names_behind(logic.code.names)
            yield logic.answer.place.line
            yield from (let.place.line for let in logic.lets if let.name in used)


def with_doubled(note, number):
    def doubled(line):
        value, tolerance = (
            split_tolerance(line.value) if line.keyword != "code" else (line.value, None)
        )
        rest = line.value[len(value) :] if tolerance else ""
        return line._replace(value=f"2 * ({value}) {rest}") if line.line == number else line

    parts = tuple(with_doubled(part, number) for part in note.parts)
    return note._replace(fence=tuple(map(doubled, note.fence)), parts=parts)


def answers_in(variants):
    return [field.shape.answer for field in variants.fields]


def goes_unnoticed(questions, line):
    """Whether the answers change, and the experiments that `check` runs still agree with them."""
    card = questions[0].card
    changed = make_cards(card.deck, with_doubled(card.note, line), [])
    try:
        doubled = [build(each, q.seed, q.drawn) for each in changed[:1] for q in questions]
    except ProblemError:
        return False  # It no longer even makes a question: the line is a word or a condition.
    pairs = zip(by_field(questions), by_field(doubled), strict=False)
    wrong = [after for before, after in pairs if answers_in(before) != answers_in(after)]
    return bool(wrong) and not any(p for each in wrong for p in agreement_problems(each.fields))


def has_enough_answers(card):
    answers = set()
    for seed in range(10 * ENOUGH_ANSWERS):
        answers.add(pose(card, seed).answer)
        if len(answers) == ENOUGH_ANSWERS:
            return True
    return False


@pytest.mark.parametrize("course", CARDS)
def test_it_checks_clean(course):
    assert run_json("check", course)["problems"] == []


@in_each_file
def test_check_notices_any_answer_or_let_that_is_doubled(file):
    unnoticed = []
    for card in FILES[file]:
        lines = sorted(set(lines_to_double(card)))
        questions = [pose(card, seed) for seed in range(4) if lines]
        unnoticed += [f"{card.id}, line {n}" for n in lines if goes_unnoticed(questions, n)]
    assert unnoticed == []


@in_each_file
def test_a_measurement_never_sees_the_answer_and_is_held_within_a_fifth(file):
    for card in FILES[file]:
        for logic in (logic for logic in logics_of(card) if logic.measure):
            assert ANSWER not in names_behind(logic.measure.node, logic.sample_nodes), card.id
        rules = (r for logic in logics_of(card) for r in (logic.measure, *logic.verifications) if r)
        shares = [r.tolerance.amount for r in rules if r.tolerance and r.tolerance.relative]
        assert max(shares, default=0) <= 0.2, card.id


@in_each_file
def test_a_card_with_fresh_numbers_has_twenty_answers_or_says_why_not(file):
    lines = (FILES[file][0].deck.folder / FILES[file][0].note.place.file).read_text("utf-8")
    excused = re.findall(r"<!-- id: ([\w-]+).*\n" + FEW_ANSWERS.pattern, lines)
    varying = (card for card in FILES[file] if card.logic.parameters and card.id not in excused)
    typed = (card for card in varying if any(field.typed for field in pose(card, 0).fields))
    assert [card.id for card in typed if not has_enough_answers(card)] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("course", CARDS)
def test_no_rule_that_ignores_the_subject_beats_chance_by_eight_points(course, language):
    points = {r: 100 * fmean(g.values()) for r, g in gains_over_chance(course, language).items()}
    assert {rule: round(gain, 1) for rule, gain in points.items() if gain >= 8} == {}
