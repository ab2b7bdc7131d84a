import pytest

from initquiz.cards.figures import Figure
from initquiz.cards.lessons import lesson_pieces
from initquiz.cards.pose import pose
from initquiz.deck.reader import read_deck
from initquiz.deck.translation import translate_topics
from initquiz.lab.catalogue import experiment_names
from initquiz.language import set_language
from tests.author import ask, cards, only_field, quiz
from tests.figures import DIAGNOSE, LESSON, PACKS, STEPS
from tests.learner import read, run_json


def chart_of(*lines, seed=0):
    (figure,) = ask(quiz(*lines, "number: 1"), seed).figures
    return figure.chart()


def problems(learner, text):
    found = run_json("check", learner.write_deck(text))["problems"]
    return [(problem["line"], problem["message"]) for problem in found]


@pytest.mark.parametrize("name", [name for name in experiment_names() if name != "ten-layers"])
def test_a_figure_keeps_nothing_that_could_give_the_answer_away(name):
    chart = chart_of(f"figure: {name.replace('-', '_')}()")
    assert (chart.title, chart.caption, chart.marks) == ("", "", ())
    assert not any(series.theory for series in chart.series)
    labels = "".join(series.label for series in chart.series)
    assert labels in ("", "ABCDEF"[: max(len(chart.series), 2)])


def test_axes_keep_their_names_and_curves_get_letters():
    chart = chart_of("let t: [1, 2]", "let fast: 2*t", "figure: line(t, fast, t)")
    assert (chart.x_label, [series.label for series in chart.series]) == ("t", ["A", "B"])
    chart = chart_of("let age: [1, 2]", "let height: [3, 5]", "figure: scatter(age, height)")
    assert (chart.x_label, chart.y_label) == ("age", "height")


def test_a_seed_gives_one_figure():
    lines = ("sample z: normal(0, 1, 9)", "figure: line(z)")
    assert chart_of(*lines, seed=1) == chart_of(*lines, seed=1) != chart_of(*lines, seed=2)
    assert chart_of(*lines) == chart_of("sample other: normal(0, 1, 9)", *lines)


@pytest.mark.parametrize(
    ("values", "five", "outliers"),
    [
        ("[1, 2, 3, 4, 5]", (1, 2, 3, 4, 5), ()),
        ("[-20, 2, 3, 4, 7]", (2, 2, 3, 4, 7), (-20,)),
        ("[0, 0, 0, 100]", (0, 0, 0, 25, 25), (100,)),
        ("7", (7, 7, 7, 7, 7), ()),
    ],
)
def test_a_box_has_tukeys_whiskers(values, five, outliers):
    (series,) = chart_of(f"figure: box({values})").series
    assert (series.y, series.outliers) == (five, outliers)


def test_figures_are_numbered_through_the_parts_unless_there_is_one():
    question = pose(*cards(PACKS), 0)
    assert [len(each.figures) for each in (question, *question.fields)] == [1, 0, 1, 0]
    assert [figure.label for figure in question.figures_up_to(2)] == ["Figure 1", "Figure 2"]
    assert ask(DIAGNOSE).figures[0].label == ""


def test_with_its_steps_a_questions_figure_goes_to_the_stem():
    question = pose(*cards(STEPS), 0)
    led = question.with_steps()
    assert led.figures == question.fields[0].figures
    assert [len(field.figures) for field in led.fields] == [0, 1, 0]


def test_they_check_clean(learner):
    assert problems(learner, LESSON + DIAGNOSE + PACKS + STEPS) == []


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        (["figure: bars([1, answer])"], 4, "depends on 'answer'"),
        (["sample z: normal(answer, 1, 9)", "figure: hist(z)"], 5, "depends on 'answer'"),
        (["figure: histogram([1, 2])"], 4, "is no chart"),
        (["figure: line(y)"], 4, "'y' is not defined"),
        (["figure: scatter([1, 2], [1, 2, 3])"], 4, "x has 2 values and y has 3"),
        (["figure: scatter([1, 2])"], 4, "scatter(x, y)"),
        (["figure: box()"], 4, "box(x, y, …)"),
        (["figure: box(1, 2, 3, 4, 5, 6, 7)"], 4, "at most 6 arrays"),
        (["figure: line([0, -1], log=1)"], 4, "draws nothing"),
        (["figure: hist(normal(0, -1, 9))"], 4, "draws nothing"),
        (["vary n: 5, 0, 9", "figure: signal(depth=n, width=4)"], 5, "With n = 0"),
        (["sample z: normal(0, 1, 0.5)", "figure: hist(z)"], 4, "sample 'z'"),
        (["figure a: line([1, 2])"], 4, "'figure: …'"),
        (["figure: line([1, 2])"] * 7, 10, "at most 6 figures"),
    ],
)
def test_check_reports_a_bad_figure_once(learner, lines, line, words):
    ((found_at, message),) = problems(learner, quiz(*lines, "number: 1"))
    assert (found_at, words in message) == (line, True), message


def test_check_draws_the_figures_of_a_stem_and_of_each_part(learner):
    broken = PACKS.replace("box(x)", "box(y)").replace("bars(", "bras(")
    assert [line for line, _ in problems(learner, broken)] == [6, 16]


def test_a_parts_figure_cannot_show_an_earlier_answer(learner):
    leaking = PACKS.replace("figure: bars([3, 7, 2])", "let m: middle\nfigure: bars([m, 7])")
    ((_, message),) = problems(learner, leaking)
    assert "depends on 'middle'" in message


@pytest.mark.parametrize(
    ("lines", "is_shown"),
    [
        (["figure: bars([1, n])"], True),
        (["let twice: 2*n", "sample z: normal(twice, 1, 99)", "figure: hist(z)"], True),
        (["figure: bars([1, 2])"], False),
        (["let square: n^2", "figure: bars([1, square])"], False),
    ],
)
def test_a_value_is_shown_if_a_figure_uses_it(learner, lines, is_shown):
    found = problems(learner, quiz("vary n: -2, 2", *lines, "number: n"))
    assert ["does not show n" in message for _, message in found] == [True] * (not is_shown)


def test_a_steps_figure_shows_nothing_to_whoever_takes_no_steps(learner):
    text = STEPS.replace("number: 7", "vary n: 7, 8\nnumber: n").replace("first])", "n])")
    assert ["does not show n" in message for _, message in problems(learner, text)] == [True]


@pytest.mark.parametrize(
    ("line", "found_at", "words"),
    [
        ("number: 2", 6, "part of a note"),
        ("vary factor: 1, 2", 6, "part of a note"),
        ("let factor: nothing", 7, "'nothing' is not defined"),
        ("let factor: 1/0", 7, "zero"),
        ("let other: 2", 8, "'factor' is not defined"),
    ],
)
def test_check_reports_a_lessons_bad_fence(learner, line, found_at, words):
    ((at, message),) = problems(learner, LESSON.replace("let factor: 2", line))
    assert (at, words in message) == (found_at, True), message


def test_a_lessons_fence_without_a_figure_is_a_stray_note(learner):
    ((_, message),) = problems(learner, LESSON.replace("figure: powers(factor=factor)\n", ""))
    assert "part of a note" in message


def lesson(learner, translation="", source=LESSON):
    learner.write_deck(f"# 성장\n<!-- id: growth -->\n{translation}", "deck.ko.md")
    deck, topics, _, _ = read_deck(learner.write_deck(source))
    return lesson_pieces(deck, *translate_topics(deck, topics, "ko"))


def outline(pieces):
    return ["figure" if isinstance(piece, Figure) else piece for piece in pieces]


def test_a_lessons_figure_stands_in_its_place_with_title_and_theory(learner):
    before, figure, after = lesson(learner)
    assert (before, after) == ("Before the figure.", "After the figure.")
    chart = figure.chart()
    assert (chart.title, chart.series[0].theory[-1]) == ("Length of the vector", 512)


def test_fences_that_touch_are_two(learner):
    source = LESSON.replace(
        "```\n\nAfter", "```\n```quiz\nlet factor: 3\nfigure: bars(factor)\n```\nAfter"
    )
    assert outline(lesson(learner, source=source))[1:] == ["figure", "figure", "After the figure."]


FENCE = "```quiz\nlet factor: 2\nfigure: powers(factor=factor)\n```"


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("앞\n\n뒤", ["앞", "figure", "뒤"]),
        ("전부", ["전부", "figure"]),
        ("```\na\n\nb\n```\n\n뒤", ["```\na\n\nb\n```", "figure", "뒤"]),
        (f"{FENCE}\n앞\n\n뒤", ["figure", "앞\n\n뒤"]),
        (f"앞\n{FENCE}\n뒤\n{FENCE}", ["앞", "figure", "뒤"]),
    ],
)
def test_a_translated_lesson_keeps_the_sources_figures(learner, translation, expected):
    assert outline(lesson(learner, translation)) == expected
    assert run_json("check", learner.deck)["problems"] == []


def test_a_translation_cannot_change_a_figure(learner):
    (figure,) = lesson(learner, FENCE.replace("2", "3"))
    assert figure.values == (("factor", 2),)
    (problem,) = run_json("check", learner.deck)["problems"]
    assert "no effect in a translation" in problem["message"]


def test_a_translation_names_the_axes(learner):
    learner.write_deck("---\nage: 나이\nheight: 키\n---\n", "deck.ko.md")
    lines = ("let age: [1, 2]", "sample height: 2*age", "figure: scatter(age, height)", "number: 1")
    (card,), _ = read(learner.write_deck(quiz(*lines)))
    set_language("ko")
    chart = only_field(card).figures[0].chart()
    assert (chart.x_label, chart.y_label) == ("나이", "키")
