# ruff: noqa: E501
from collections import Counter

import pytest

from initquiz.cards.grading import grade
from initquiz.cards.pose import pose
from initquiz.deck.writer import write_note
from initquiz.tui.screens.study import StudyScreen
from tests.author import ask, cards, made, only_field, only_note, quiz
from tests.learner import run, run_json
from tests.tui.driver import running

SIGN = (
    quiz("vary n: -2..2", question="The sign of @{n}?")
    + "- [if n < 0] minus\n- [if n == 0] none\n- [if n > 0] plus\n"
)
POOL = "## Which?\n<!-- id: q; pick: 3; kind: choice -->\n- [x] A\n- [x] B\n- [ ] c\n- [ ] d\n- [ ] e\n"
ORDER = "## Sort.\n<!-- kind: order -->\n1. one\n2. two\n3. three\n\n- blue\n"
ADAM = (
    "## Complete it.\n<!-- id: q; kind: cloze -->\n$$\\frac{[[1: \\hat m]]}{[[2: \\sqrt{|v|}]]}$$\n"
)
STEP = "## Complete it.\n<!-- id: q; kind: cloze; typed: yes -->\n```python\nopt.[[1: zero_grad]]()\nx[[[2: i[0]]]]\n```\n"


def problems(learner, text):
    return [p["message"] for p in run_json("check", learner.write_deck(text))["problems"]]


def test_an_option_is_right_when_its_condition_holds(learner):
    assert [ask(SIGN, n=n).shape.answer for n in (-1.0, 0.0, 2.0)] == ["minus", "none", "plus"]
    assert problems(learner, SIGN) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n > 0", "n >= 0", "With n = 0: 2 options are right."),
        ("n < 0", "n < -1", "With n = -1: No option is right."),
        ("n > 0", "m > 0", "'m' is not defined"),
        (" of @{n}", "", "does not show n"),
    ],
)
def test_check_finds_conditions_that_do_not_work(learner, old, new, message):
    (found,) = problems(learner, SIGN.replace(old, new))
    assert message in found


def test_a_decision_may_rest_on_data_that_is_shown_and_rounded(learner):
    lines = [
        "vary m: -5, 5",
        "vary z: normal(0, 1, 5)",
        "let x: round(m + z, 1)",
        "let t: mean(x)/3",
    ]
    options = "- [if t > 0] Yes\n- [if t <= 0] No\n"
    assert problems(learner, quiz(*lines, question="@{x}, @{t:.2f}") + options) == []


def test_several_conditions_may_hold_in_a_multi():
    field = ask(SIGN.replace("id: q", "id: q; kind: multi").replace("n > 0", "n >= 0"), n=0.0)
    assert sorted(field.shape.answer.split("\n")) == ["- none", "- plus"]


@pytest.mark.parametrize("fence", ["", "```quiz\nnumber: 1\n```\n"])
def test_without_a_fence_or_beside_an_answer_line_it_is_only_text(fence):
    assert only_note(f"## Q\n- [if a] one\n- [if b] two\n\n{fence}> A").options == ()


def test_a_decision_follows_from_the_learners_own_number():
    text = "## Test.\n<!-- kind: parts; shuffle: no -->\n### p?\n```quiz\nnumber p: 0.2\n```\n### So?\n- [if p < 0.05] Reject\n- [if p >= 0.05] Keep\n"
    question = pose(cards(text)[0], 0)
    assert [grade(question, [p, "1"], exam=True).marks[1].follows for p in ("0.01", "0.3")] == [
        True,
        False,
    ]


def test_a_translation_keeps_the_sources_conditions(learner):
    deck = learner.write_deck(SIGN)
    deck.with_name("deck.ko.md").write_text(
        "## @{n}의 부호?\n<!-- id: q -->\n- [ ] 음\n- [if n == 0] 없음\n- [ ] 양\n",
        encoding="utf-8",
    )
    assert run_json("check", deck)["problems"] == []
    assert run_json("show", deck, "q", "--lang", "ko", "--set", "n=2")["answer"] == "양"


def test_a_pool_shows_one_right_option_in_any_place():
    fields = [only_field(cards(POOL)[0], seed) for seed in range(300)]
    assert {(len(f.options), sum(text.isupper() for text in f.options)) for f in fields} == {(3, 1)}
    assert {text for field in fields for text in field.options} == set("ABcde")
    assert min(Counter(field.shape.right_response for field in fields).values()) > 75


def test_a_pool_of_a_multi_always_has_a_right_option():
    (card,) = cards(POOL.replace("; kind: choice", ""))
    counts = {sum(map(str.isupper, only_field(card, seed).options)) for seed in range(60)}
    assert counts == {1, 2}


def test_a_pool_needs_enough_options():
    _, (problem,) = made(POOL.replace("pick: 3", "pick: 5"))
    assert "needs more wrong options" in problem.message


async def test_steps_that_do_not_belong_are_left_out(learner):
    learner.write_deck(ORDER)
    async with running(learner.library, lambda: StudyScreen(learner.round())) as app:
        assert "Only 3 belong." in app.text
        digits = {row.split()[-1]: row.split()[0] for row in app.rows if "·" in row}
        await app.type(digits["one"] + digits["blue"] + "\r")
        assert "Give 3 numbers." in app.text
        await app.type(digits["three"] + "\r")
        assert "two   you left it out" in app.text


def test_a_numbered_gap_may_stand_in_math():
    first, second = map(only_field, cards(ADAM))
    assert first.prompt.endswith(r"$$\frac{{\boxed{?}}}{{\sqrt{|v|}}}$$")
    assert (first.shape.answer, second.shape.answer) == (r"$\hat m$", r"$\sqrt{|v|}$")


def test_beside_a_gap_in_prose_brackets_in_code_stay_code():
    (card,) = cards("## [[R]] has `x[[1: n]]`.\n<!-- kind: cloze -->")
    assert "`x[[1: n]]`" in only_field(card).prompt


def test_typed_gaps_are_graded_as_text_and_asked_in_exams(learner):
    first, second = map(only_field, cards(STEP))
    assert "opt.[…]()\nx[i[0]]" in first.prompt
    assert (first.grade("zero_grad").right, second.grade("i[0]").right) == (True, True)
    deck = learner.write_deck(STEP)
    assert problems(learner, STEP) == []
    assert "2 of 2 points" in run("exam", deck, "--questions", 2, input="zero_grad\ni[0]\n").stdout
    assert {card["kind"] for card in run_json("list", deck)} == {"cloze"}


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("[[`range(@{k})`]]", "range(3)"),
        ("[[*@{k}*]]", "3"),
        ("`x.reshape([[1: @{d}]])`", "[2, 3]"),
        ("`[[1: __init__]]()`", "__init__"),
    ],
)
def test_a_typed_gap_is_typed_as_it_would_be_shown(text, typed):
    note = f"## {text}\n<!-- kind: cloze; typed: yes -->\n```quiz\nlet k: 3\nlet d: [2, 3]\n```\n"
    assert ask(note).shape.right_response == typed


def test_a_gap_in_math_cannot_be_typed():
    _, (problem,) = made(ADAM.replace("cloze", "cloze; typed: yes"))
    assert "cannot be typed" in problem.message


@pytest.mark.parametrize("text", [SIGN, POOL, ORDER, ADAM, STEP])
def test_they_read_back_as_they_are_written(text):
    written = write_note(only_note(text))
    assert ask(written)[3:6] == ask(text)[3:6]
