import pytest

from tests.author import ask, cards, made, only_field, quiz

MULTI = "## Even?\n<!-- shuffle: no -->\n- [x] 2\n- [x] 4\n- [ ] 5\n  - Odd.\n- [ ] 7\n"
MATCH = "## Pair\n<!-- kind: match -->\n| a | b |\n|--|--|\n"
MATCH += "| 2 | even |\n| 3 | odd |\n| 4 | even |\n| | none |"
ORDER = "## Sort\n<!-- kind: order -->\n1. one\n2. two\n3. three\n"


def cloze(text):
    return cards(f"## {text}\n<!-- kind: cloze -->")


def test_a_reversed_note_asks_both_ways_and_keeps_the_plain_cards_history():
    forward, back = cards("## perro\n<!-- kind: reversed -->\n> dog")
    assert [(only_field(c, 0).prompt, only_field(c, 0).shape.answer) for c in (forward, back)] == [
        ("perro", "dog"),
        ("dog", "perro"),
    ]
    assert forward.key == cards("## perro\n> dog")[0].key
    assert forward.family == back.family


def test_a_gap_hides_its_answer_and_shows_its_hint():
    oslo, norway = (only_field(card, 0) for card in cloze("[[Oslo | a city]] is in [[Norway]]."))
    assert oslo.prompt == r"<mark>\[a city\]</mark> is in Norway."
    assert (oslo.shape.answer, norway.shape.answer) == ("Oslo", "Norway")


def test_gaps_with_one_number_or_one_text_share_a_card():
    found = cloze("[[1: a]] [[2: b]] [[1: c]] [[d]] [[d]] [[1]] [[12:30]]")
    assert [only_field(card, 0).shape.answer for card in found] == [
        "a, c",
        "b",
        "d, d",
        "1",
        "12:30",
    ]


def test_a_gaps_card_is_not_known_by_its_position():
    (norway,) = cloze("Oslo is in [[Norway]].")
    assert cloze("[[Oslo]] is in [[Norway | a land]].")[1].key == norway.key


def test_tex_and_code_neither_end_nor_make_a_gap():
    found = cloze(r"[[$\frac{1}{r^{2}}$]], [[$|n|!$]], $\sqrt[3]{8}$, `a[[0]]`, \[[b]], [[x[i]]]")
    assert [only_field(c, 0).shape.answer for c in found] == [
        r"$\frac{1}{r^{2}}$",
        "$|n|!$",
        "x[i]",
    ]


def test_a_stray_sign_hides_no_gap_in_another_paragraph():
    found = cards("## A ` and a $x\n<!-- kind: cloze -->\n[[one]]\n\ny$ and ` [[two]]")
    assert [card.label for card in found] == ["one", "two"]


def test_options_are_shuffled_by_the_seed_and_graded_as_shown():
    questions = [ask("## Q\n- [x] a\n- [ ] b\n- [ ] c", seed) for seed in range(20)]
    assert {question.shape.right_response for question in questions} == {"1", "2", "3"}
    for question in questions:
        assert question.shape.options[int(question.shape.right_response) - 1].text == "a"
        assert question.grade(question.shape.right_response).right


def test_a_bullet_that_names_a_trap_gives_that_traps_feedback():
    traps = "# T\n<!-- traps -->\n- slip: **A slip.** Mind it.\n"
    question = ask(traps + "## Q\n<!-- shuffle: no -->\n- [x] a\n- [ ] b\n  - slip")
    assert question.feedback_on(question.grade("2")) == "**A slip.** Mind it."


@pytest.mark.parametrize(
    ("typed", "result", "credit"),
    [
        ("2 1", "right", 1),
        ("１，２", "right", 1),
        ("1", "wrong", 0.5),
        ("1 2 3", "wrong", 0.5),
        ("1 2 3 4", "wrong", 0),
        ("5", "again", 0),
        ("two", "again", 0),
    ],
)
def test_picking_all_that_apply_earns_partial_credit(typed, result, credit):
    verdict = ask(MULTI).grade(typed)
    assert (verdict.result, verdict.credit) == (result, credit)


def test_a_match_has_distractors_and_may_repeat_an_item():
    question = ask(MATCH)
    assert sorted(question.shape.items) == ["even", "none", "odd"]
    assert [question.shape.items[i] for i in question.shape.solution] == ["even", "odd", "even"]
    assert question.grade(question.shape.right_response[0] * 3).credit == pytest.approx(2 / 3)


@pytest.mark.parametrize("note", [MATCH, ORDER], ids=["match", "order"])
def test_no_setting_leaves_the_items_in_an_order_that_gives_the_key_away(note):
    unshuffled = note.replace(" -->", "; shuffle: no -->")
    assert len({ask(unshuffled, seed).shape.right_response for seed in range(20)}) > 1


def test_steps_are_never_shown_in_their_order():
    for seed in range(30):
        question = ask(ORDER, seed)
        assert question.grade(question.shape.right_response).right
        assert question.grade("1 2 3").result == "wrong"
    assert question.grade("1 1 2").result == "again"


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("## Q\nNo quote.", 1, "no answer"),
        ("## A [[gap]]", 1, "kind: cloze"),
        ("## Q\n> a\n\nmore", 1, "Text follows its quote"),
        ("##\n> a", 1, "no question"),
        ("## Q\n- [ ] a\n- [ ] b", 1, "[x]"),
        ("## Q\n<!-- kind: close -->\n[[a]]", 1, "Did you mean 'cloze'?"),
        ("## [[a]] and [[b\n<!-- kind: cloze -->", 1, "never closed"),
        ("## Q\n- [x] a\n" + "- [ ] b\n" * 200, 1, "more than 200"),
        ("## @{n}\n```quiz\nvary n: 1, 2\nnumber: n\n```", 1, "needs an id"),
        (quiz("numbr: 1", "trap t: 2"), 4, "Did you mean 'number'?"),
        (quiz("vray n: 1, 2", "number: n", question="@{n}"), 4, "Did you mean 'vary'?"),
        (quiz("# a remark", "number: 1"), 4, "no comments"),
        (quiz("answer: 1"), 4, "'number:'"),
        (quiz("number: 1", "tolerance: 2%"), 5, "+- 2%"),
        (quiz("formula: x^2"), 4, "symbol x"),
        (quiz("number: 1", "text: one"), 5, "one answer"),
        (quiz("vary n: 2-12", "number: n"), 4, "2..12"),
        (quiz("vary n: 1,000, 2,000", "number: n"), 4, "Commas"),
        (quiz("vary n: 0.1..0.5", "number: n"), 4, "step"),
        (quiz("vary n: 1..1e300", "number: n"), 4, "too many"),
        (quiz("vary n: " + "1, " * 30_000, "number: n"), 4, "at most 2000"),
        (quiz("vary a, b: (1, 2), (3)", "number: a"), 4, "one value for each"),
        (quiz("let a: b", "let b: 1", "number: a"), 4, "'b' is not defined"),
        (quiz("number: 1 +- 100%"), 4, "no tolerance"),
        (quiz("integer: 3 +- 1"), 4, "exact"),
        (quiz("symbol n | m: 1..2", "formula: m"), 5, "'m' is not defined"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_broken_note_has_no_card_and_one_report(text, line, told):
    found, (problem,) = made(text)
    assert (found, problem.place.line) == ([], line)
    assert told in problem.text
