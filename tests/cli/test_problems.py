"""Problems in parts and steps, through each command."""

import json

import pytest

from tests.decks import BOUND, CONV
from tests.learner import run, run_json

SMALL = ["--set", "c_in=3", "--set", "c_out=20", "--set", "k=5"]
KOREAN = """
## `Conv2d(@{c_in}, @{c_out}, kernel_size=@{k})` 뒤에 ReLU가 옵니다.
<!-- id: conv -->

### 가중치의 모양은?

### 팬인은?
> - channels-only: 채널마다 @{k} × @{k} 창이 있습니다.

### 표준편차는?
"""


@pytest.fixture
def deck(learner):
    return learner.write_deck(CONV + BOUND)


def answers(*texts):
    return [word for text in texts for word in ("--answer", text)]


def messages(learner, text):
    return [
        (p["line"], p["message"]) for p in run_json("check", learner.write_deck(text))["problems"]
    ]


def test_they_check_clean(deck):
    assert run_json("check", deck) == {"notes": 2, "cards": 2, "problems": []}


def test_show_grades_all_parts_at_once(deck):
    shown = run_json("show", deck, "conv", *SMALL, *answers("20,3,5,5", "3", "sqrt(2/3)"))
    assert (shown["verdict"]["result"], shown["verdict"]["credit"]) == ("wrong", 0.75)
    assert [part["answer"] for part in shown["parts"]][:2] == [[20, 3, 5, 5], 75]
    assert [part["verdict"]["follows"] for part in shown["parts"]] == [False, False, True]


def test_a_missing_answer_is_wrong_and_one_too_many_is_refused(deck):
    assert run_json("show", deck, "conv", *SMALL, *answers("20,3,5,5"))["verdict"]["credit"] == 0.25
    assert "takes 3 answers" in run("show", deck, "conv", *answers(*"1234")).stderr


def test_show_takes_an_answer_to_the_question_alone_or_to_its_steps_too(deck):
    command = ["show", deck, "bound", "--set", "n_in=100", "--set", "n_out=50"]
    alone = run_json(*command, *answers("0.2"))
    assert (alone["kind"], alone["verdict"]["result"]) == ("steps", "right")
    assert [(step["key"], step["verdict"]) for step in alone["steps"]] == [
        ("0.01333", None),
        ("B^2/3", None),
    ]
    stepped = run_json(*command, *answers("1", "B^2/3", "0.2"))
    assert [step["verdict"]["result"] for step in stepped["steps"]] == ["wrong", "right"]


def test_a_part_is_found_by_its_words(deck):
    (found,) = run_json("list", deck, "--search", "fan-in")
    assert (found["id"], found["kind"]) == ("conv", "parts")


def test_parts_are_translated_in_order_and_found_so(deck):
    deck.with_name("deck.ko.md").write_text(KOREAN, encoding="utf-8")
    assert run_json("check", deck)["problems"] == []
    part = run_json("show", deck, "conv", "--lang", "ko", *SMALL, *answers("1", "3"))["parts"][1]
    assert part["question"] == "팬인은?"
    assert "5 × 5 창" in part["verdict"]["feedback"]
    assert len(run_json("list", deck, "--lang", "ko", "--search", "팬인")) == 1


def test_a_translation_with_other_parts_is_reported(deck):
    deck.with_name("deck.ko.md").write_text(KOREAN.partition("### 표준")[0], encoding="utf-8")
    assert "parts differ" in run("check", deck).stdout


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("the std of", "the std for @{fan} of", 24, "gives an earlier answer away"),
        ("the std of", "the std for @{c_in * k^2} of", 24, "gives an earlier answer away"),
        ("kernel_size=@{k}", "", 10, "does not show k"),
        ("trap channels-only", "trap channel-only", 20, "has no feedback"),
        ("sqrt(2/fan)\n", "sqrt(2/fan)\nmeasure: 2\n", 28, "the measurement gives 2"),
        ("c_in * k^2\n", "c_in * k^2\nrequire: fan < 0\n", 20, "No variant works"),
    ],
)
def test_check_finds_the_fault_of_a_part_at_its_line(learner, old, new, line, message):
    found = messages(learner, CONV.replace(old, new))
    assert [at for at, text in found if message in text][:1] == [line], found


def test_a_value_is_shown_if_an_earlier_answer_gives_it(learner):
    assert messages(learner, CONV.replace("sqrt(2/fan)", "sqrt(2/(c_in * k^2))")) == []


def test_a_paper_has_every_part_and_only_its_key_has_the_steps(deck, tmp_path):
    run("print", deck, "--out", tmp_path)
    paper, key = ((tmp_path / f"{n}-1.html").read_text(encoding="utf-8") for n in ("paper", "key"))
    assert paper.count('class="box answer-box"') == 4
    assert ("What variance" in paper, "What variance" in key) == (False, True)
    assert "their own answers: sqrt(2/(b))" in key


def test_an_exam_gives_credit_by_part_and_the_report_tells_them_apart(learner, tmp_path):
    deck = learner.write_deck(
        CONV.replace("3, 16, 32, 48", "3").replace("20, 64, 128", "20").replace("k: 3, 5", "k: 5")
    )
    for name, typed in (("Ann", "20 3 5 5\n3\nsqrt(2/3)\n"), ("Bo", "3 20 5 5\n\n2/75\n")):
        options = ["--seed", 1, "--name", name, "--save", tmp_path / f"{name}.json"]
        output = run("exam", deck, *options, input=typed).stdout
    assert "0 of 4 points" in output
    ann = json.loads((tmp_path / "Ann.json").read_bytes())
    assert (ann["earned"], ann["points"]) == (3, 4)
    assert [part["follows"] for part in ann["questions"][0]["parts"]] == [False, False, True]

    report = " ".join(run("report", tmp_path / "Ann.json", tmp_path / "Bo.json").stdout.split())
    assert "1(b) 0% 1 What is its fan-in?" in report
    assert all(
        f"{trap} Q1({part})" in report
        for trap, part in (("in-before-out", "a"), ("variance-for-std", "c"))
    )


def test_an_integer_is_a_number_in_lists_and_exams(learner):
    deck = learner.write_deck("## Six times seven?\n```quiz\ninteger: 42\n```\n")
    assert [card["kind"] for card in run_json("list", deck)] == ["number"]
    assert "1 of 1 points" in run("exam", deck, input="42\n").stdout
