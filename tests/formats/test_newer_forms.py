"""Every form of answer goes out to each format, or is listed as a loss."""

import re
from zipfile import ZipFile

import pytest

from tests.author import quiz
from tests.cards.test_options_and_gaps import ADAM, ORDER, POOL, SIGN, STEP
from tests.formats import banks
from tests.formats.banks import answer, bring_in, question, send_out
from tests.learner import run


def comes_back(learner, text):
    xml, losses = send_out(learner, "out.xml", text)
    return bring_in(learner, "back.xml", xml), losses


@pytest.mark.parametrize(
    ("lines", "right", "wrong"),
    [
        (["integer: 3", "also: -3"], ["3", "-3"], ["0"]),
        (["number: pi", "form: decimals 2"], ["3.14"], ["3.15"]),
        (["number: 2/6", "form: fraction"], ["1/3"], ["2/6"]),
        (["text: chain rule", "also: Kettenregel"], ["chain rule", "kettenregel"], ["rule"]),
    ],
)
def test_moodle_grades_these_as_we_do(learner, lines, right, wrong):
    imported, losses = comes_back(learner, quiz(*lines))
    assert (imported.takes(*right, *wrong), losses) == (right, [])


def test_the_trap_of_a_text_goes_out_and_comes_back(learner):
    text = quiz("text: chain", "trap product: product", quote="> - product: **Product.** No.")
    field = comes_back(learner, text)[0].ask()
    assert field.feedback_on(field.grade("product")) == "**Product.** No."


@pytest.mark.parametrize(
    ("text", "loss"),
    [
        (quiz("set: 1, 2"), "so it is an essay"),
        (quiz("number: pi", "form: exact"), "so it is an essay"),
        (quiz("number: 5", "unit: m/s", "form: any-unit"), "names the unit"),
        (ORDER, "matched to their numbers"),
    ],
)
def test_what_moodle_cannot_grade_is_listed(learner, text, loss):
    (found,) = send_out(learner, "out.xml", text)[1]
    assert loss in found


@pytest.mark.parametrize("text", [SIGN, POOL])
def test_options_that_change_go_out_as_variants(learner, text):
    imported, losses = comes_back(learner, text)
    assert (len(imported.cards), losses) == (3, [])


def test_a_graded_unit_comes_in_as_any_unit(learner):
    units = "".join(
        f"<unit><multiplier>{factor}</multiplier><unit_name>{name}</unit_name></unit>"
        for factor, name in ((1, "m"), (100, "cm"))
    )
    rest = f"<units>{units}</units><unitgradingtype>1</unitgradingtype>"
    xml = banks.quiz(question("numerical", "How far?", answer(2, tolerance=0.1), rest))
    imported = bring_in(learner, "bank.xml", xml)
    assert (imported.takes("2 m", "200 cm", "2", "2 cm"), imported.losses) == (
        ["2 m", "200 cm"],
        [],
    )


@pytest.mark.parametrize(
    ("text", "cloze"),
    [(ADAM, r"\frac{{{c1::\hat m}}}{{{c2::\sqrt{|v|&#125;}}}"), (STEP, "opt.{{c1::zero_grad}}()")],
)
def test_gaps_in_math_and_code_are_ankis_clozes(learner, text, cloze):
    run("export", learner.write_deck(text), learner.folder / "out.apkg")
    with ZipFile(learner.folder / "out.apkg") as package:
        assert re.search(re.escape(cloze).encode(), package.read("collection.anki2"))
