import pytest

from initquiz.cards.pose import pose
from initquiz.cards.working import Working
from initquiz.study.exam.history import past_exams
from initquiz.study.exam.request import Request
from initquiz.study.exam.sitting import Sitting, new_exam
from initquiz.tui.screens.exam.sitting import ExamScreen
from tests.author import ask, cards, quiz
from tests.learner import run_json
from tests.tui.driver import running

RULE = quiz("text: chain rule", "trap product-rule: product rule", quote="> - product-rule: No.")
GRADIENT = quiz("text: gradient descent")


def text(answer, settings=""):
    return ask(quiz(f"text: {answer}").replace("id: q", f"id: q; {settings}"))


@pytest.mark.parametrize(
    ("answer", "settings", "result", "responses"),
    [
        (
            "chain rule",
            "",
            "right",
            "chain rule.|chain-rule|The chain rule|a Chain Rule .|chainrule",
        ),
        ("chain rule", "", "again", "it is the chain rule|chain rule or product rule"),
        ("chain rule", "", "wrong", "chain|chian rule|chain rule!|rule chain"),
        ("the t-test", "", "right", "t test|The T-test."),
        ("the t-test", "", "wrong", "a t-test"),
        (
            "gradient descent",
            "",
            "again",
            "gradeint descent|gradient decent|gradients descent|gradient dessent",
        ),
        ("gradient descent", "", "wrong", "gradeint decent|gradient ascend"),
        ("x-y", "", "wrong", "xy"),
        ("123456", "", "wrong", "123457"),
        ("a", "", "wrong", "the|b"),
        ("atom", "", "right", "an atom"),
        ("연쇄 법칙", "", "again", "연쇄 법칙입니다"),
        ("chain rule", "strict: yes", "wrong", "chain rule.|chain-rule|the chain rule"),
        ("gradient", "strict: yes", "wrong", "gradeint"),
        ("café", "", "wrong", "cafe"),
        ("café", "accents: no", "right", "cafe|CAFÈ"),
        ("かぎ", "accents: no", "wrong", "かき"),
    ],
)
def test_grading(answer, settings, result, responses):
    field = text(answer, settings)
    found = {typed: field.grade(typed).result for typed in responses.split("|")}
    assert found == dict.fromkeys(found, result)


def test_a_text_takes_traps_and_so_does_its_translation(learner):
    assert ask(RULE).grade("The product rule").trap == "product-rule"
    deck = learner.write_deck(RULE)
    deck.with_name("deck.ko.md").write_text(
        quiz("text: 연쇄 법칙", "trap product-rule: 곱의 법칙"), encoding="utf-8"
    )
    assert run_json("check", deck)["problems"] == []
    assert (
        run_json("show", deck, "q", "--lang", "ko", "--answer", "곱의 법칙")["verdict"]["trap"]
        == "product-rule"
    )


@pytest.mark.parametrize(
    ("retry", "right"), [("gradient descent", True), ("gradient decent", False)]
)
def test_a_near_miss_is_asked_again_once_and_counts_as_a_hint(retry, right):
    working = Working(pose(cards(GRADIENT)[0], 0)).answered("gradeint descent")
    assert (working.is_finished, "Nearly" in working.objection) == (False, True)
    working = working.answered(retry)
    assert (working.verdict.right, working.had_help) == (right, True)


@pytest.mark.parametrize("is_handed_in", [False, True])
async def test_in_their_own_exam_a_learner_can_overrule_a_near_miss(learner, is_handed_in):
    learner.write_deck(GRADIENT)
    shelf = learner.shelf()
    exam = new_exam(learner.library, shelf, Request(name="Ann"))
    exam = exam._replace(save_to=str(learner.folder / "ann.json") * is_handed_in)
    async with running(
        learner.library, lambda: ExamScreen(Sitting(learner.library, shelf, exam))
    ) as app:
        await app.type("gradeint descent")
        await app.press("ctrl+s")
        assert "0 of 1 points" in app.text
        await app.press("enter", "o", "escape")
        assert f"{int(not is_handed_in)} of 1 points" in app.text
    assert [past.score for past in past_exams(learner.library, "deck")] == [(not is_handed_in, 1)]
