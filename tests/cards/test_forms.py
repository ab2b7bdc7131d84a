"""Number forms, units, other right answers and sets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.errors import ProblemError
from tests.author import ask, made, quiz
from tests.learner import run_json

SPEED = "number: 25; unit: m/s; form: any-unit"
TABLE = [
    ("integer: 17*23; form: decimal", "right", "391|391.0|3.91e2"),
    ("integer: 17*23; form: decimal", "again", "17*23|17 × 23|400 - 9"),
    ("integer: 17*23; form: decimal", "wrong", "390|17*22"),
    ("number: pi; form: decimals 2", "right", "3.14|3,14"),
    ("number: pi; form: decimals 2", "again", "3.142|3.1|pi|22/7|314/100"),
    ("number: pi; form: decimals 2", "wrong", "3.15|3.13|4"),
    ("number: 2.675; form: decimals 2", "right", "2.68"),
    ("number: -0.001; form: decimals 1", "right", "0.0"),
    ("number: 1234.5; form: figures 3", "right", "1230|1.23e3|1.23×10^3"),
    ("number: 1234.5; form: figures 3", "again", "1234|1.2e3|1234.5"),
    ("number: 1234.5; form: figures 3", "wrong", "1240"),
    ("number: 2.4999; form: figures 3", "right", "2.50"),
    ("number: 2.4999; form: figures 3", "again", "2.5"),
    ("number: 1/3 + 1/6; form: fraction", "right", r"1/2|½|\frac{1}{2}|(1/2)"),
    ("number: 1/3 + 1/6; form: fraction", "again", "3/6|0.5|1/3 + 1/6|50%|-1/-2"),
    ("number: -1/3; form: fraction", "right", "-1/3|-(1/3)"),
    ("number: 1/3; form: fraction", "wrong", "333/1000|2/3"),
    ("number: 6/3; form: fraction", "right", "2"),
    ("number: 6/3; form: fraction", "again", "2/1|6/3"),
    ("number: sqrt(0.5); form: exact", "right", "sqrt(2)/2|1/√2|sin(pi/4)"),
    ("number: sqrt(0.5); form: exact", "again", "0.7071|sqrt(0.5)"),
    ("number: sqrt(0.5); form: exact", "wrong", "707/1000|sqrt(2)"),
    (
        SPEED,
        "right",
        "25 m/s|90 km/h|90km/h|55.9 mph|2500 cm s^-1|90 kilometers per hour|180/2 km/hr",
    ),
    (SPEED, "again", "25|25 blorps|km/h|25 m^9^9^9"),
    (SPEED, "wrong", "25 km/h|25 m|25 m/s^2|25 kg"),
    ("number: 300 +- 0.5; unit: K; form: any-unit", "right", "26.85 °C|80.3 °F|300 kelvin"),
    ("number: 300 +- 0.5; unit: K; form: any-unit", "wrong", "300 °C|28 °C"),
    ("number: 1234; unit: m; form: figures 2, any-unit", "right", "1.2 km|1200 m"),
    ("number: 1234; unit: m; form: figures 2, any-unit", "again", "1.234 km"),
    ("number: [1/2, 2/3]; form: fraction", "right", "1/2, 2/3"),
    ("number: [1/2, 2/3]; form: fraction", "again", "0.5, 2/3"),
    ("number: [3, 4]; unit: m; form: any-unit", "right", "300 cm, 4 m|(300, 400) cm"),
    ("number: 3; unit: T", "right", "3 T|3 tesla|3 Teslas"),
    ("number: 3; unit: km/h", "right", "3 kilometres per hour|3 km/hr"),
    ("number: 3; unit: J", "again", "3 N m|3000 mJ"),
    ("number: 3; unit: widgets", "right", "3 widgets"),
    ("number: 3; also: -3", "right", "3|-3|-6/2"),
    ("number: 3; also: -3", "wrong", "0|9"),
    ("number: 1 +- 0.1; also: 5; also: 9", "right", "5.1|8.9"),
    ("number: 3; also: 0.125", "again", "0.13|±3"),
    ("integer: [1, 0]; also: [-1, 0]", "right", "-1, 0"),
    (
        "set: 3, -3",
        "right",
        r"-3, 3|{3, -3}|±3|x = 3 or x = -3|3 -3|x = \pm 3|+-3|3; -3; 3|x1 = 3, x2 = -3|x ∈ {3, -3}",
    ),
    ("set: 3, -3", "wrong", "3|3, -3, 0|{}|3 - 3"),
    ("set: 3, -3", "again", "3,|three, -3"),
    ("set: (1 + sqrt(5))/2, (1 - sqrt(5))/2", "right", "(1 ± √5)/2|1.618, -0.618|0.5 +- 1.118"),
    ("set: (1 + sqrt(5))/2, (1 - sqrt(5))/2; form: exact", "again", "1.618, -0.618"),
    ("integer: [2, 1]", "right", "x = 2, y = 1|x_1 = 2, x_2 = 1|v = (2, 1)"),
    ("integer: [2, 1]", "again", "y = 2, x = 1|a = 2, v = 1"),
    ("number: [[1, 2], [3, 4]]; unit: %", "right", "[1, 2; 3, 4] %"),
    ('let u: "mA"; number: 3; unit: @{u}', "right", "3 mA"),
    ("set: 100, 100.5", "wrong", "100|100.2"),
    ("set: 0, 1, 2; unit: m; form: any-unit", "right", "200 cm, 0 m, 1 m"),
    ("set: 0, 1, 201", "wrong", "1, 201"),
    ("set: 2, -2; unit: m/s", "right", "±2 m/s|2 m/s, -2 m/s|{2, -2} m/s|2 -2 m/s"),
    ("set: 2, -2; unit: m; form: any-unit", "right", "±200 cm|2 m, -200 cm"),
    ("set: 2, -2; unit: m; form: any-unit", "again", "2, -2"),
    ('set: "1,2-diol", "ketone"', "right", "ketone, 1,2-diol"),
    ('set: "Smith, J", "Doe, A"', "right", "Doe, A; Smith, J"),
    ('set: "*E. coli*", "yeast"', "right", "E. coli, yeast"),
    ('let w: "*E. coli*"; text: @{w}', "right", "E. coli"),
    ("text: gradient; also: derivative", "again", "derivatve"),
    ("number: 25; unit: m/s; form: any-unit, decimals 1", "right", "90.0 km/h|55.9 mph"),
    ("number: 25; unit: m/s; form: any-unit, decimals 1", "again", "0.0 km/s"),
    ("number: 50; unit: Hz; form: any-unit", "right", "3000 rpm|314 rad/s|50 s^-1|0.05 kHz"),
    ("number: 50; unit: Hz; form: any-unit", "wrong", "477.5 rpm|50 rad/s"),
    ("number: 10*pi; unit: rad/s; form: any-unit", "right", "300 rpm|1800 deg/s|31.4 s^-1"),
    ("number: pi; unit: rad; form: any-unit, exact", "right", "π rad|180°"),
    ("set: 1.5, 2.5", "again", "1,5; 2,5"),
    ("let r: 2; set: r, 2, 0", "right", "0, 2"),
    ("let v: [1, 2]; set: v", "right", "2, 1"),
    ("set: {}", "right", "{}|∅|none"),
    ('set: "N", "H", "W"', "right", "h, w, n|H W N|{N, H and W}"),
    ('set: "N", "H", "W"', "wrong", "H, W|N, C, H, W"),
    ('set: "salt and pepper", "olive oil"', "right", "olive oil, salt and pepper"),
]


def field_with(fence, **options):
    return ask(quiz(*fence.split("; "), **options))


@pytest.mark.parametrize(("fence", "result", "responses"), TABLE)
def test_grading(fence, result, responses):
    field = field_with(fence)
    found = {text: field.grade(text).result for text in responses.split("|")}
    assert found == dict.fromkeys(found, result)
    assert field.grade(field.shape.right_response, exam=True).right


@pytest.mark.parametrize(
    ("fence", "typed"),
    [
        ("number: 1/2; form: fraction", "0.5"),
        ("number: pi; form: decimals 2", "3.142"),
        (SPEED, "25"),
    ],
)
def test_the_right_value_in_another_form_is_wrong_in_an_exam(fence, typed):
    mark = field_with(fence).grade(typed, exam=True)
    assert (mark.result, bool(mark.feedback)) == ("wrong", True)


@pytest.mark.parametrize(
    ("fence", "answer", "guidance"),
    [
        ("number: 1/6 + 1/7; form: fraction", "13/42", "a fraction in lowest terms"),
        ("number: 3.1; form: decimals 2", "3.10", "2 decimal places"),
        ("number: 1.2e-7; form: figures 3", "1.20e-7", "3 significant digits"),
        (
            "vary a: 0.5; let r: sqrt(a); number: r; form: exact",
            r"$\sqrt{\frac{1}{2}}$",
            "an exact value, with no decimals",
        ),
        (SPEED, "25 m/s", "with a unit, within 1%"),
        ("number: 3; also: -3", "3 or -3", "within 1%"),
    ],
)
def test_the_input_names_the_form_and_the_answer_is_shown_in_it(fence, answer, guidance):
    field = field_with(fence)
    assert (field.shape.answer, field.guidance(), field.unit) == (answer, guidance, "")


def test_traps_work_in_any_unit_and_in_sets():
    speed = field_with(f"{SPEED}; trap doubled: 50", quote="> - doubled: No.")
    assert (speed.grade("180 km/h").trap, speed.grade("180 km/h").value) == (
        "doubled",
        pytest.approx(50),
    )
    axes = field_with('set: "N", "H", "W"; trap instance: "H", "W"', quote="> - instance: No.")
    assert axes.grade("w, h").trap == "instance"
    assert axes.grade("n, c").feedback == "Not among them: c. 2 are missing."


@pytest.mark.parametrize(
    ("fence", "message"),
    [
        ("number: pi; form: fraction", "cannot be written as a fraction"),
        ("number: 1/3; form: fraction, decimals 2", "cannot be written"),
        ("number: 1; form: any-unit", "needs a 'unit' line"),
        ("number: 1; unit: widgets; form: any-unit", "known unit"),
        ('set: 1, "a"', "numbers, or as many words"),
    ],
)
def test_an_answer_that_cannot_meet_its_form_is_an_error(fence, message):
    with pytest.raises(ProblemError, match=message):
        field_with(fence)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["number: 1", "form: fractoin"], "Did you mean 'fraction'?"),
        (["number: 1", "form: decimals"], "Did you mean 'decimals N'?"),
        (["text: a", "form: exact"], "takes no 'form' line"),
        (["number: 1", "also: b"], "'b' is not defined"),
    ],
)
def test_a_line_that_does_not_fit_is_told_with_a_remedy(lines, message):
    _, (problem,) = made(quiz(*lines))
    assert (problem.place.line, message in problem.text) == (5, True)


@pytest.mark.parametrize(
    ("question", "lines", "warns"),
    [
        ("Compute @{a} × 23.", ["integer: a*23"], True),
        (r"Compute $\frac{@{a}}{7}$.", ["number: a/7"], True),
        ("Compute @{a} × 23.", ["integer: a*23", "form: decimal"], False),
        ("A layer has @{a} inputs. What is its fan-in?", ["integer: a"], False),
        ("Factorise $x^2 - @{a^2}$.", ["symbol x: 1..9", "formula: (x - a)(x + a)"], True),
    ],
)
def test_check_warns_if_the_question_answers_itself(learner, question, lines, warns):
    deck = learner.write_deck(quiz("vary a: 11..19", *lines, question=question))
    found = [p["message"] for p in run_json("check", deck)["problems"]]
    assert ["would be graded right" in message for message in found] == [True] * warns


numbers = st.fractions(-1000, 1000, max_denominator=60).filter(bool)


@given(numbers, st.sampled_from(["decimal", "decimals 3", "figures 4", "fraction", "exact"]))
def test_an_answer_is_right_in_its_form_and_another_value_is_not(number, form):
    field, other = (field_with(f"number: {n}; form: {form}") for n in (number, number * 2))
    assert field.grade(field.shape.right_response).right
    assert field.grade(other.shape.right_response).result == "wrong"


@given(st.lists(st.integers(-30, 30), min_size=1, max_size=5, unique=True), st.data())
def test_a_set_is_right_in_any_order_and_wrong_with_one_member_changed(members, data):
    field = field_with(f"set: {str(members)[1:-1]}")
    mixed = data.draw(st.permutations(members))
    for separator in (", ", "; ", " ", " or x = "):
        assert field.grade(separator.join(map(str, mixed))).right
    assert field.grade(str([*mixed[1:], 99])).result == "wrong"
