"""Words, random data, fractions and distributions."""

import pytest

from initquiz.cards.making import wording_of
from initquiz.errors import ProblemError
from tests.author import ask, cards, made, only_field, quiz
from tests.learner import run, run_json
from tests.media import PNG

ACTS = 'vary act: "ReLU", "leaky ReLU", "tanh"'


def shown(question, *lines, **fixed):
    return ask(quiz(*lines, "number: 1", question=question), **fixed).prompt


def value_of(expression, *lines):
    return ask(quiz(*lines, f"number: {expression}")).values["answer"]


def test_words_are_drawn_compared_and_chosen():
    lines = [ACTS, 'let scheme: where(act != "tanh", "He", "Xavier")', "text: @{scheme}"]
    (card,) = cards(quiz(*lines, question="@{act}"))
    asked = {(f.prompt, f.shape.answer) for f in (only_field(card, seed) for seed in range(30))}
    assert asked == {("ReLU", "He"), ("leaky ReLU", "He"), ("tanh", "Xavier")}


@pytest.mark.parametrize(
    ("word", "question", "expected"),
    [
        ("*a*, b: 1..2 +- x[0]", "@{w}", "*a*, b: 1..2 +- x[0]"),
        (r"\sin", "$@{w}x + @{w}(y)$", r"$\sin x + \sin(y)$"),
        ("2n", "$x^@{w}$", "$x^{2n}$"),
        ("x²", "`@{w}`", "`x²`"),
        ("leaky ReLU", "![@{w}](@{w}.png)", "![leaky ReLU](leaky%20ReLU.png)"),
    ],
)
def test_a_word_is_shown_to_suit_its_place(word, question, expected):
    assert shown(question, f'vary w: "{word}"') == expected


@pytest.mark.parametrize(
    "line",
    ["number: act", "number: 2*act", "number: [1, act]", "number: act == 1", "number: sum(act)"],
)
def test_a_word_is_no_number(line):
    with pytest.raises(ProblemError, match=r"word|not a number"):
        ask(quiz(ACTS, line))


def test_a_word_chooses_an_experiments_setting(learner):
    deck = learner.write_deck(quiz(ACTS, "number: 1", "demo: signal(act=act, depth=2, width=8)"))
    assert run_json("check", deck)["problems"] == []


def test_a_translation_changes_words_where_they_are_shown_or_typed(learner):
    question = '@{act} `@{act}` @{act == "leaky ReLU"}'
    deck = learner.write_deck(quiz(ACTS, "text: @{act}", question=question))
    deck.with_name("deck.ko.md").write_text("---\nleaky ReLU: 리키 렐루\n---\n", encoding="utf-8")
    for typed in ("리키 렐루", "leaky relu"):
        card = run_json(
            "show", deck, "q", "--lang", "ko", "--set", "act=leaky ReLU", "--answer", typed
        )
        assert (card["question"], card["verdict"]["result"]) == ("리키 렐루 leaky ReLU 1", "right")
        assert card["values"] == {"act": "leaky ReLU"}


def test_check_looks_for_the_picture_of_every_word(learner):
    deck = learner.write_deck(quiz(ACTS, "text: @{act}", question="![A curve](@{act}.png)"))
    for name in ("ReLU", "leaky ReLU"):
        deck.with_name(f"{name}.png").write_bytes(PNG)
    (problem,) = run_json("check", deck)["problems"]
    assert "'tanh.png' is not in" in problem["message"]


def test_a_seed_gives_the_same_data_in_every_release():
    lines = [
        "vary x: round(normal(160, 10, 3), 1)",
        "vary W: integers(-4, 4, 2, 2)",
        "vary u: uniform(0, 1)",
        "vary c: choice([2, 3, 5], 3, weights=[1, 1, 2])",
    ]
    assert ask(quiz(*lines, "number: 1"), seed=7).drawn == {
        "x": (157.8, 149.9, 161.5),
        "W": ((-4.0, -4.0), (-2.0, 2.0)),
        "u": 0.46812870848,
        "c": (5.0, 2.0, 5.0),
    }


def test_random_data_has_its_distribution_and_may_use_earlier_parameters():
    lines = ["vary n: 900", "vary x: normal(5, 2, n)", "vary d: integers(1, 3, n)"]
    size, mean, std, low, high = value_of("[size(x), mean(x), std(x), min(d), max(d)]", *lines)
    assert (size, low, high) == (900, 1, 3)
    assert (mean, std) == (pytest.approx(5, abs=0.2), pytest.approx(2, abs=0.15))


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("vary v: [1, 2]", {1, 2}),
        ("vary v: [1..2]", {1, 2}),
        ("vary v: [1, 2], [3, 4]", {(1, 2), (3, 4)}),
        ("vary v: [[1, 0], [0, 1]]", {((1, 0), (0, 1))}),
    ],
)
def test_one_flat_list_still_lists_choices(line, values):
    (card,) = cards(quiz(line, "number: 1"))
    assert {only_field(card, seed).drawn["v"] for seed in range(20)} == values


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("vary x: normal(0, 1, 1001)", "too large"),
        ("vary x: normal(0, m, 3)", "'m' is not defined"),
    ],
)
def test_data_that_cannot_be_drawn_is_reported_at_its_line(learner, line, message):
    (problem,) = run_json("check", learner.write_deck(quiz(line, "number: 1")))["problems"]
    assert (problem["line"], problem["severity"]) == (4, "error")
    assert message in problem["message"]


def test_only_vary_and_the_experiments_draw():
    _, (problem,) = made(quiz("let x: normal(0, 1, 3)", "number: 1"))
    assert "'normal' works only in" in problem.message


def test_an_array_is_fixed_like_a_number_and_check_misses_one_that_is_not_shown(learner):
    deck = learner.write_deck(quiz("vary x: integers(1, 9, 3)", "number: sum(x)"))
    assert run_json("show", deck, "q", "--set", "x=[1, 2, 3]")["answer"] == 6
    assert "does not show x" in run("check", deck).stdout


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("@{6/8:fraction} @{-4/2:fraction}", "3/4 -2"),
        ("$@{6/8:fraction}$", r"${\frac{3}{4}}$"),
        ("$x @{-1/3:+fraction}$", r"$x -{\frac{1}{3}}$"),
        ("`@{1/3:fraction}**2`", "`(1/3)**2`"),
    ],
)
def test_a_fraction_is_shown_in_lowest_terms(question, expected):
    assert shown(question) == expected


# As the usual statistical tables print them.
@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("normpdf(0)", "0.3989"),
        ("normpdf(110, 100, 10)", "0.02420"),
        ("normcdf(1.96)", "0.9750"),
        ("normcdf(85, 100, 15)", "0.1587"),
        ("norminv(0.95)", "1.645"),
        ("tinv(0.975, 8)", "2.306"),
        ("tinv(0.995, 1)", "63.657"),
        ("tcdf(1.812, 10)", "0.950"),
        ("chi2inv(0.95, 10)", "18.307"),
        ("chi2inv(0.05, 5)", "1.145"),
        ("chi2cdf(3.841, 1)", "0.950"),
        ("chi2cdf(-1, 3)", "0.000"),
        ("finv(0.95, 3, 10)", "3.71"),
        ("fcdf(4.10, 2, 10)", "0.95"),
        ("binopdf(5, 10, 0.5)", "0.2461"),
        ("binopdf(0, 10, 0)", "1.000"),
        ("binopdf(11, 10, 0.5)", "0.000"),
        ("binocdf(2, 10, 0.3)", "0.3828"),
        ("binocdf(12, 10, 0.3)", "1.000"),
        ("poisspdf(2, 3)", "0.2240"),
        ("poisspdf(2.5, 3)", "0.000"),
        ("poisscdf(4, 2)", "0.9473"),
    ],
)
def test_distributions_agree_with_the_tables(expression, printed):
    assert f"{value_of(expression):.{len(printed.partition('.')[2])}f}" == printed


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("det([[1, 2, 3], [4, 5, 6], [7, 8, 9]])", 0),
        ("det([[0.1, 0.2], [0.3, 0.6]])", 0),
        ("trace(inv([[2, 0], [0, 4]]))", 0.75),
        ("dot([1, 2], [3, 4])", 11),
        ("eigenvalues([[1, 2], [2, 1]])", (3, -1)),
        ("eigenvalues([[3, 1], [-1, 1]])", (2, 2)),
        ("eigenvalues([[0, 1, 0], [0, 0, 1], [1, -3, 3]])", (1, 1, 1)),
        ("eigenvalues([[1, 0], [0, 1.0005]])", (1.0005, 1)),
        ("at(inv([[1e7, 0], [0, 1e-7]]), 0, 0)", 1e-7),
        ("at([[1, 2], [3, 4]], 1, 0)", 3),
        ("sum(tril(ones(3, 3))) + at(triu([[1, 2], [3, 4]]), 1, 0)", 6),
        ("concatenate(linspace(0, 1, 3), 7)", (0, 0.5, 1, 7)),
        ("at(cross([1, 0, 0], [0, 1, 0]), 2)", 1),
        ("var([1, 2, 3], ddof=1)", 1),
        ("corr([1, 2, 3], [6, 4, 2])", -1),
    ],
)
def test_linear_algebra_and_samples(expression, value):
    assert value_of(expression) == pytest.approx(value, abs=0)


@pytest.mark.parametrize(
    "expression",
    [
        "inv([[1, 2], [2, 4]])",
        "eigenvalues([[0, 1], [-1, 0]])",
        "eigenvalues([[1, 0.0005], [-0.0005, 1]])",
        "norminv(2)",
        "binopdf(1, 2, 3)",
        "std([1], ddof=1)",
    ],
)
def test_what_has_no_value_is_refused(expression):
    with pytest.raises(ProblemError):
        value_of(expression)


@pytest.mark.parametrize("typed", ["normcdf(0)", "mean(0.5)"])
def test_a_learner_may_not_type_them(typed):
    assert ask(quiz("number: normcdf(0)")).grade(typed).result == "again"


def test_a_translations_title_is_no_word(learner):
    deck = learner.write_deck(quiz('vary w: "title"', "number: 1", question="@{w}"))
    deck.with_name("deck.ko.md").write_text("---\ntitle: 덱\n---\n", encoding="utf-8")
    assert run_json("show", deck, "q", "--lang", "ko")["question"] == "title"


def test_choosing_another_word_changes_the_answer():
    first, second = (cards(quiz(f'let w: "{word}"', "text: @{w}"))[0] for word in ("He", "Xavier"))
    assert wording_of(first) != wording_of(second)


def test_a_transpose_that_is_written_as_a_power_has_a_remedy():
    _, (problem,) = made(quiz("let A: [[1, 2], [3, 4]]", "number: A^T"))
    assert "transpose(…)" in problem.text


def test_a_translations_title_is_no_name_in_a_chart(learner):
    lines = ["sample title: range(1, 3)", "figure: line(title, title)", "number: 1"]
    deck = learner.write_deck(quiz(*lines))
    deck.with_name("deck.ko.md").write_text("---\ntitle: 덱\n---\n", encoding="utf-8")
    assert run_json("show", deck, "q", "--lang", "ko")["figures"][0]["x_label"] == "title"
