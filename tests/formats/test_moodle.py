import re
from base64 import b64encode
from xml.etree.ElementTree import fromstring

import pytest

from initquiz.errors import UserError
from initquiz.expr.evaluate import evaluate
from initquiz.formats.bank.formulas import translate
from initquiz.formats.bank.question import UnsupportedError
from initquiz.prose.terminal import plain
from tests.formats.banks import answer, bring_in, datasets, prose, question, quiz, send_out
from tests.media import png

MOODLES_FRACTIONS = {0, 100, 90, 83.33333, 80, 75, 70, 66.66667, 60, 50, 40, 33.33333, 30, 25, 20}
MOODLES_FRACTIONS |= {16.66667, 14.28571, 12.5, 11.11111, 10, 5}


@pytest.fixture
def xml(learner):
    return lambda *questions: bring_in(learner, "bank.xml", quiz(*questions))


def picture(name, content):
    file = f'<file name="{name}" path="/" encoding="base64">{b64encode(content).decode()}</file>'
    return prose("generalfeedback", f'<img src="@@PLUGINFILE@@/{name.replace(" ", "%20")}">', file)


def test_a_question_keeps_its_points_tags_hints_and_feedback(xml):
    note = xml(
        question(
            "multichoice",
            "<p>Which <b>flies</b>?</p>",
            "<defaultgrade>2.5000000</defaultgrade><shuffleanswers>0</shuffleanswers>",
            "<idnumber>B.7</idnumber><tags><tag><text>birds</text></tag></tags>",
            prose("generalfeedback", "Owls do."),
            prose("correctfeedback", "<p>Your answer is correct.</p>"),
            prose("incorrectfeedback", "Read chapter 2."),
            prose("hint", "It hoots."),
            answer("Owl"),
            answer("Cod", 0, "It swims."),
        )
    ).note

    assert (note.id, note.points, note.tags, note.shuffle) == ("B.7", 2.5, ("birds",), False)
    assert (note.question, note.hints) == ("Which **flies**?", ("It hoots.",))
    assert note.quote == "Owls do.\n\n- **If wrong:** Read chapter 2."
    assert note.options[1].feedback == "It swims."


@pytest.mark.parametrize("words", [("false", "true"), ("Vrai", "Faux")])
def test_true_or_false_goes_by_the_words_or_else_their_order(xml, words):
    answers = (answer(word, 100 * (word in ("true", "Vrai"))) for word in words)

    assert xml(question("truefalse", "So?", *answers)).ask().shape.answer == "True"


def test_case_can_matter(xml):
    imported = xml(question("shortanswer", "Cobalt?", "<usecase>1</usecase>", answer("Co")))

    assert imported.takes("Co", "CO") == ["Co"]


def test_a_number_is_given_in_the_unit_whose_multiplier_is_one(xml):
    units = "".join(
        f"<unit><multiplier>{multiplier}</multiplier><unit_name>{name}</unit_name></unit>"
        for name, multiplier in (("cm", 100), ("m", 1.0))
    )
    imported = xml(
        question("numerical", "Far?", answer(2, tolerance=0.1), f"<units>{units}</units>")
    )

    assert imported.takes("2.1 m", "2", "2.2", "200") == ["2.1 m", "2"]
    assert imported.lost("other units are not accepted: cm")


def test_a_calculated_question_draws_its_stored_items_together(xml):
    imported = xml(
        question(
            "calculated",
            r"Is \(\frac{{a}}{x}\) {=2*{a}} by {b}?",
            answer("{a}*pow({b}, 2)", tolerance=0.01, tolerancetype=1),
            answer("{a}*{b}", 0, "Square {b}.", tolerance=0.01),
            datasets(a=[1.5, 2, 3], b=[-4, 5]),
        )
    )
    asked = {tuple(q.drawn.values()): q for q in map(imported.ask, range(20))}

    assert set(asked) == {(1.5, -4), (2, 5)}
    assert plain(asked[2, 5].prompt) == "Is 2/x 4 by 5?"
    assert [asked[2, 5].grade(typed).right for typed in ("50.5", "50.6")] == [True, False]
    assert asked[2, 5].grade("10").feedback == "Square 5."
    assert imported.losses == []


@pytest.mark.parametrize(
    ("kind", "right", "is_lossy"),
    [(1, ["5", "9.5", "15"], False), (2, ["9.5"], False), (3, ["5", "9.5", "15"], True)],
)
def test_each_type_of_tolerance_is_kept_or_listed(xml, kind, right, is_lossy):
    key = answer("{a}", tolerance=0.5, tolerancetype=kind)
    imported = xml(question("calculatedsimple", "{a}?", key, datasets(a=[10])))

    assert (imported.takes("5", "9.5", "15", "15.1"), bool(imported.losses)) == (right, is_lossy)


@pytest.mark.parametrize(("formula", "loss"), [("{a}-2", "is zero"), ("1/({a}-2)", "no value")])
def test_variants_that_cannot_be_asked_are_left_out(xml, formula, loss):
    key = answer(formula, tolerance=0.01)
    imported = xml(question("calculated", "{a}?", key, datasets(a=[2, 3])))

    assert imported.note.fence[0].value == "3"
    assert imported.lost(loss)


def test_variables_get_names_that_are_free_and_draw_from_ranges_if_need_be(xml):
    values = datasets(**{"answer": [], "x-1": [], "pi": []})
    key = answer("{answer}+{x-1}+{pi}*pi()", tolerance=0.01)
    imported = xml(question("calculated", "{answer}, {x-1}, {pi}?", key, values))
    a, b, c = imported.ask().drawn.values()

    assert imported.ask().grade(f"{a} + {b} + {c}*pi").right
    assert imported.lost("drawn from its ranges")


def test_computed_options_are_rounded_as_in_moodle_and_never_equal(xml):
    shown = {"correctanswerformat": 1, "correctanswerlength": 2}
    options = [("{={a}/3} kg", 100), ("{={a}/3 + 0.0001} kg", 0), ("{={a}*3} kg", 0)]
    answers = (answer(text, fraction, **shown) for text, fraction in options)
    imported = xml(question("calculatedmulti", "{a}?", *answers, datasets(a=[2])))

    assert {option.text for option in imported.ask().shape.options} == {"0.67 kg", "6.00 kg"}


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("-{a}**2", -49),
        ("2**3**2", 512),
        ("2**-1 + 1/2*4", 2.5),
        ("{a}%4 + 7.9%2.9", -2),
        ("fmod({a}, 4)", -3),
        ("LOG(8, 2) + log(exp(1)) + log10(100)", 6),
        ("rad2deg(pi()) + round(-2.5) + round(1.25, 1)", 178.3),
        ("{a} > 0 || !({a} < 0) ? 1 : max(2, 3, .5e1)", 5),
    ],
)
def test_a_formula_has_the_value_that_php_gives_it(formula, value):
    assert evaluate(translate(formula, {"a": "a"}), {"a": -7.0}) == pytest.approx(value)


@pytest.mark.parametrize(
    "formula",
    ["2^3", "{b}", "2 3", "rand()", "1 +", "", "(" * 99 + "1", "fmod(" * 30 + "1" + ",2)" * 30],
)
def test_a_formula_that_we_cannot_match_is_refused(formula):
    with pytest.raises(UnsupportedError):
        translate(formula, {"a": "a"})


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        (r"[latex]Take {a} of \verb|x|.[/latex]", "Take 3 of `x`."),
        ('<img src="https://e.org/{a}.png?n={=2*{a}}">', "![](https://e.org/3.png?n=6)"),
        ('<a href="https://e.org/{a}">See</a>', "[See](https://e.org/3)"),
    ],
)
def test_a_variable_has_its_value_in_latex_and_in_an_address(xml, html, shown):
    imported = xml(question("calculated", html, answer("{a}"), datasets(a=[3])))

    assert imported.ask().prompt == shown


def test_a_file_that_is_chosen_by_a_variable_is_listed_as_missing(xml):
    html = '{a}? <img src="@@PLUGINFILE@@/fig{a}.png">'

    assert xml(question("calculated", html, answer("{a}"), datasets(a=[3]))).lost("fig@{a}.png")


@pytest.mark.parametrize(("kind", "tag"), [("gapselect", "selectoption"), ("ddwtos", "dragbox")])
def test_words_to_select_or_drag_become_gaps_that_offer_their_group(xml, kind, tag):
    words = [("owl", 1), ("hoots", 2), ("cod", 1), ("barks", 2)]
    choices = (f"<{tag}><text>{word}</text><group>{group}</group></{tag}>" for word, group in words)

    note = xml(question(kind, "The [[1]] [[2]].", *choices)).note

    assert note.question == "The [[1: owl | cod / owl]] [[2: hoots | barks / hoots]]."


def test_a_long_offer_is_listed_once_and_the_points_are_shared_among_the_gaps(xml):
    choices = (f"<dragbox><text>{letter * 60}</text></dragbox>" for letter in "ba")

    note = xml(question("ddwtos", "[[1]] [[2]]", "<defaultgrade>5</defaultgrade>", *choices)).note

    assert note.question.endswith(f"]]\n\n- {'a' * 60}\n- {'b' * 60}")
    assert ([gap.hint for gap in note.gaps], note.points) == (["", ""], 2.5)


def test_bullets_in_feedback_are_taken_for_no_hint_or_trap(xml):
    feedback = prose("generalfeedback", "<ul><li>int: 4</li><li>hint: none</li></ul>")

    note = xml(question("essay", "Sizes?", feedback)).note

    assert ("int: 4" in plain(note.quote), note.hints) == (True, ())


@pytest.mark.parametrize("values", [[1, 2], []])
def test_a_question_that_hides_a_value_which_its_answer_needs_is_skipped(xml, values):
    imported = xml(question("calculated", "Twice it?", answer("2*{a}"), datasets(a=values)))

    assert "does not show" in imported.skipped[0].reason


def test_a_range_never_draws_a_zero_answer_for_a_relative_tolerance(xml):
    key = answer("{a}-4.3", tolerance=0.01)
    imported = xml(question("calculated", "{a}?", key, datasets(a=[])))

    assert all(imported.ask(seed).shape.value for seed in range(200))


def test_an_essay_with_a_model_answer_is_a_plain_card_and_other_types_are_named(xml):
    imported = xml(
        question("essay", "Why?", prose("graderinfo", "Because.")),
        question("essay", "Discuss.", name="open"),
        question("ddmarker", "Where?", name="map"),
    )

    assert (imported.note.kind, imported.note.quote) == ("basic", "Because.")
    assert imported.skipped[0].where == "question 2, line 4"
    assert "'ddmarker'" in imported.skipped[1].reason


def test_images_of_one_name_are_kept_apart_and_missing_ones_are_listed(xml):
    imported = xml(
        question("essay", "One?", picture("my plot.png", png("one")), name="a"),
        question("essay", "Two?", picture("my plot.png", png("two")), name="b"),
        question("essay", '<img src="@@PLUGINFILE@@/gone.png">', picture("../x.png", png("3"))),
    )
    paths = [re.fullmatch(r"!\[\]\((media/[^/]+)\)", card.note.quote)[1] for card in imported.cards]

    assert [(imported.report.path / path).read_bytes() for path in paths] == [
        png("one"),
        png("two"),
        png("3"),
    ]
    assert imported.lost("gone.png")


@pytest.mark.parametrize(
    "content",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        lambda text: f"\ufeff\r\n\r\n{text}".encode(),
        lambda text: text.replace("<![CDATA[", "").replace("]]>", "").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(learner, content):
    text = quiz(question("shortanswer", "Où est <b>ça</b> ?", answer("là")))

    assert bring_in(learner, "bank.xml", content(text)).note.question == "Où est **ça** ?"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (quiz(question("essay", "Why?"))[:-30], "bank.xml:3: This file ends too soon"),
        ("\n" + quiz("<question>", "</answer>"), "bank.xml:5: This is not well-formed"),
        ("<html><body/></html>", "bank.xml:1: This is not Moodle XML"),
        ('<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "bank.xml:1: .* entities"),
        ("<quiz>" + "<a>" * 500, "bank.xml:1: .* nested"),
    ],
)
def test_a_damaged_or_wrong_file_is_refused_with_the_line(learner, text, message):
    with pytest.raises(UserError, match=message):
        bring_in(learner, "bank.xml", text)


@pytest.mark.parametrize("keys", [1, 3, 7, 11, 19, 20])
def test_the_marks_are_shared_in_fractions_that_moodle_accepts(learner, keys):
    options = "".join(f"- [x] key {number}\n" for number in range(keys))
    text, _ = send_out(learner, "out.xml", f"## Which?\n<!-- kind: multi -->\n{options}- [ ] no\n")
    fractions = [float(element.get("fraction")) for element in fromstring(text).iter("answer")]

    assert set(map(abs, fractions)) <= MOODLES_FRACTIONS
    assert sum(fractions[:-1]) == pytest.approx(100, abs=0.001)
    assert fractions[-1] < 0


def test_a_star_goes_out_as_no_wildcard(learner):
    text, _ = send_out(learner, "out.xml", "## Twice x?\n```quiz\ntext: 2*x\n```")

    assert fromstring(text).findtext(".//answer/text") == r"2\*x"


@pytest.mark.parametrize("name", ["out.xml", "out.gift"])
def test_a_parametrized_note_goes_out_as_variants_with_its_traps(learner, name):
    text, _ = send_out(
        learner,
        name,
        "## Square of @{n}?\n<!-- id: sq -->\n"
        "```quiz\nvary n: 3..9\nnumber: n^2\ntrap twice: 2*n\n```\n"
        "> - twice: **Doubled.** That is 2 × @{n}.",
    )
    imported = bring_in(learner, f"back-{name}", text)

    assert len({card.note.question for card in imported.cards}) == 3
    for card in imported.cards:
        asked = imported._replace(cards=[card]).ask()
        n = int(re.search("[0-9]", asked.prompt)[0])
        assert [asked.grade(str(n * n * share)).right for share in (1.01, 1.011)] == [True, False]
        assert asked.feedback_on(asked.grade(str(2 * n))) == f"**Doubled.** That is 2 × {n}."


@pytest.mark.parametrize("name", ["out.xml", "out.gift"])
def test_an_image_goes_out_and_comes_back(learner, name):
    (learner.folder / "my plot.png").write_bytes(png("dots"))
    text, losses = send_out(learner, name, "## What?\n> ![plot](my%20plot.png) ![](../far.png)")
    imported = bring_in(learner, f"back-{name}", text)

    assert [path.read_bytes() for path in imported.report.path.glob("media/*")] == [png("dots")]
    assert ["far.png" in loss for loss in losses] == [True]


@pytest.mark.parametrize("name", ["out.xml", "out.gift"])
def test_a_gap_that_cannot_be_typed_still_goes_out(learner, name):
    deck = "## It falls as [[$\\frac{1}{r^{2}}$]].\n<!-- kind: cloze -->"
    text, _ = send_out(learner, name, deck)

    assert r"$\frac{1}{r^{2}}$" in bring_in(learner, f"back-{name}", text).note.quote
