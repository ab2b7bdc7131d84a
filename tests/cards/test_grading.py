from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.author import ask, cards, only_field, quiz

HE = ("number: sqrt(2/512)", "trap variance: 2/512")
FANS = ("symbol n_in | fan_in: 2..2000", "symbol n_out: 2..2000")
BINOMIAL = ("symbol n: 5..20", "symbol p: 0..1", "formula: comb(n, 2) * p^2")
SINE = ("symbol x: 0.1..3", "formula: 2*sin(x)^2")
COT = ("symbol c: 1..9", "symbol o: 1..9", "symbol t: 1..9", "formula: c*o*t")
ENERGY = ("symbol E: 1..3", "formula: E*exp(-E)")
ABOVE_TWO = ("symbol x: -10..10", "formula: x > 2")
ROOTS = ("symbol x: 1..9", "formula: x^2 <= 2")
EXAMPLES = Path(__file__).with_name("grading")
RIGHT_SIXTEENTHS = (
    "0.0625; .0625; 1/16; 6.25e-2; 6.25%; 2^-4; sqrt(2/512); √(2/512); 0,0625; ０．０６２５; "
    r"6.25×10^-2; 6.25 x 10⁻²; 6.25 E-2; 6,25 %; σ = 0.0625; SQRT(2/512); "
    r"\frac{1}{16}; ０。０６２５"
)

# The fence, a verdict, and the responses that get it.
TABLE = [
    (HE, "right", RIGHT_SIXTEENTHS),
    (HE, "right", "0.061875; 0.063125; 0.063; 0.062"),
    (HE, "wrong", "-0.0625; −0.0625; 0.00625; 0; 0.06; 0.0632; 6.25; 0.0039"),
    (HE, "again", "abc; 2+; 9^9^9; 1/0; ; 0.06 or 0.07; 0.06 0.07; 1 1/2; nan; 0.0625 m"),
    (["number: 1"], "again", "1 < 2; 2 == 2; not 0"),
    (["number: 0.125"], "again", "0.13; 0,13; 13%; 1.3e-1; 1.3*10**-1; 1.3×10⁻¹"),
    (["number: 0.125"], "wrong", "0.1; 0.130; 0.14; -0.13; 13/100"),
    (["number: 1024"], "right", "1,024; 2¹⁰; 1 024; 1'024; 1.024,0; １，０２４; 1{,}024$"),
    (["number: 1024"], "wrong", "1.024; 210; 10,24"),
    (["number: 1.25"], "again", "1,250"),
    (["number: 1.25"], "right", "1,25; 1¼; 1 ¼"),
    (["number: ln(1024)"], "right", "log(1,024); ln(1,024)"),
    (["number: 5"], "right", "max(2,5); max(2, 5)"),
    (["number: 6.6e-34"], "wrong", "0; 6.6e-35"),
    (["number: 6.6e-34"], "right", "6.63e-34"),
    (["number: -3"], "right", "-3; −3; ー３; -3.03"),
    (["number: -3"], "wrong", "3; (-3)^2"),
    (["number: 0.3 +- 0.1"], "right", "0.2; 0.4"),
    (["number: 0.3 ± 0,1"], "wrong", "0.19; 0.41"),
    (["number: 5*cos(pi/2)"], "right", "0"),
    (["integer: 1999"], "right", "1999; 1,999; 1999.0; 2000-1"),
    (["integer: 1999"], "wrong", "2000; 1998.9"),
    (["integer: 6.02e23"], "right", "6.02e23; 6.02*10^23"),
    (["integer: 10^15"], "wrong", "10^15 + 1"),
    (["number: 9.8", "unit: m/s^2"], "right", "9.8; 9.8 m/s^2; 9.8m/s²; 9.8 m / s2"),
    (["number: 9.8", "unit: m/s^2"], "again", "9.8 m/s; 9.8 km/s^2; m/s^2"),
    (["number: 9.8", "unit: m/s²"], "right", "9.8 m s^-2; 9.8 m·s⁻²; 9.8m/s/s; 98e-1 m s-2"),
    (["number: 9.8", "unit: m/s²"], "again", "9.8 m s^2; 9.8 ms^-2; 9.8 s^2/m; 9.8 m s^-1"),
    (["number: 4186", "unit: J/(kg·K)"], "right", "4186 J/kg/K; 4186 J K^-1 kg^-1"),
    (["number: 30", "unit: °"], "right", "30°; 30 deg; 30 degrees"),
    (["number: 5", "unit: N"], "right", "10 sin(30°); 10*cos(2*30°) N"),
    (["number: 30"], "again", "30°; sqrt(900°); sin(abs(1°))"),
    (["number: 5", "unit: m"], "again", "5 mm; 5 km; 5 m^2; 5 M"),
    (["number: 21", "unit: 1/s"], "right", "21/s; 21 1/s; 21"),
    (["number: 25", "unit: %"], "right", "25; 25%; 25 ％"),
    (["number: 75", "unit: %"], "again", "100% - 25%"),
    (["number: -1200", "unit: €"], "right", "-€1,200; €-1200; -1200 €"),
    (
        [*FANS, "formula: sqrt(2/n_in)"],
        "right",
        r"(2/n_in)^0.5; sqrt(2)/sqrt(fan_in); √(2/nin); \sqrt{\frac{2}{n_{in}}}; "
        r"1.4142/√N_IN; std = sqrt(2/n_in); $\sqrt{2/n_\text{in}}$",
    ),
    (
        [*FANS, "formula: sqrt(2/n_in)"],
        "wrong",
        "sqrt(2/(n_in + 1)); sqrt(2/(n_in + 0.01)); sqrt(2/n_out); 1.41/sqrt(n_in); 0",
    ),
    ([*FANS, "formula: 2/n_in"], "wrong", "2*n_in; 2n_in; 2/n_in + 1e-5; max(2/n_in, 0.00101)"),
    ([*FANS, "formula: 2/n_in"], "again", "1/2n_in; 2/m; 2/n_in +; 1/0; 2/n_in_e"),
    (["symbol k: 1..2", "symbol t: 1..3", "formula: exp(-k*t)"], "right", "e^(-kt); 1/e^(t k)"),
    (["symbol k: 1..2", "symbol t: 1..3", "formula: exp(-k*t)"], "again", "e^-kt; √kt; ke; k_t"),
    (["symbol x: -5..5", "formula: abs(x)"], "wrong", "x; sqrt(x)^2"),
    (["symbol x: -5..5", "formula: 2*abs(x)"], "right", r"2|x|; |x| + |-x|; \left|2x\right|"),
    (["symbol x: -5..5", "formula: abs(x)"], "again", "|x; ||; |x - |x|"),
    (["symbol x: -5..5", "formula: abs(x)"], "right", "|x - |x|| + x; |x||x|/|x|; |(|x|)|"),
    (SINE, "right", r"2sin^2(x); 2 SIN²(x); 2\sin^{2}(x); 2 - 2cos²((x)); sin^3(x)*2/sin(x)"),
    (SINE, "wrong", "2sin(x^2); 2sin^3(x)"),
    (SINE, "right", r"2sin²x; 1 - cos 2x; 2 sinx sinx; 2\sin^2 x; 1-\cos2x; 2/csc^2 x"),
    (SINE, "right", "2 tan x cos x sin x; 2 sin x/cosec x; 2cos²x/cot²x"),
    (SINE, "wrong", "2 sin x^2"),
    (SINE, "again", "sin x/2; sin x x; sin^-2(x); sin^x(x); sin; sin -x; sin2x; sqrt 2x; ln^-1 x"),
    (["symbol A: 1..3", "symbol t: 0..1", "formula: A*sin(t)"], "right", "Asin(t); Asint; asint"),
    (["symbol x: 2..9", "formula: arccosh(x)"], "right", r"cosh⁻¹x; ln(x + √(x²-1)); asech(1/x)"),
    (["symbol x: 1..9", "formula: log2(x)"], "right", r"\log_2 x; \log_{2}(x); ln x/ln 2"),
    (COT, "right", "cot; cot(1); toc"),
    (["symbol sec: 1..9", "formula: 2*sec"], "right", "sec(2); 2sec"),
    (ENERGY, "right", "E e^-E; Ee^(-E); e*exp(-e); E/e^E"),
    (["symbol E: 1..3", "formula: E^2"], "right", "e^2"),
    (["symbol x: 10..100", "formula: (x + 1)^3"], "wrong", "x^3 + 3x^2 + 3x; 1e30 - 1e30"),
    (["symbol x: 0..2", "formula: (x - 1)^4"], "right", "x^4 - 4x^3 + 6x^2 - 4x + 1"),
    (["symbol f: 1e14..1e15", "formula: f/10^34"], "wrong", "0; 2f/10^34"),
    (["symbol x: 1..9", "formula: x/sqrt(2)"], "right", "0.707x; 0,707x; x√2/2"),
    (["symbol x: 1..9", "formula: x*0.707"], "right", "x/sqrt(2)"),
    (ABOVE_TWO, "right", "2 < x; 3x > 6; not x <= 2; x^3 > 8; exp(x) > e^2; ln(x - 1) > 0"),
    (ABOVE_TWO, "right", "1/(x - 2) > 0; 0.1x + 0.1 > 0.3; x > 2 and x > 1"),
    (ABOVE_TWO, "wrong", "x > 2.01; x > 2.001; 2 < x < 100; x^2 > 4; x > 2 and x != 7.3; x; 1"),
    (ROOTS, "right", "|x| <= √2; -sqrt(2) <= x <= sqrt(2); |x| <= 1.414; 2 - x² ≥ 0"),
    (ROOTS, "wrong", "|x| < √2; x <= √2; |x| <= 1.41; |x| < 1.414"),
    (["symbol x: 0..6", "formula: sin(x) > 0"], "right", "0 < x < pi"),
    (["symbol x: 0..6", "formula: sin(x) > 0"], "wrong", "0 < x <= pi"),
    (["symbol x: 1..9", "symbol y: 1..9", "formula: x > y"], "right", "y - x < 0"),
    (
        ["number: 0.122"],
        "again",
        r"+-0.122; ±0.122; -+0.122; +/-0.122; \pm0.122; 0.122 +- 0; ∓0.122",
    ),
    (["number: -0.122"], "again", "+-0.122; + -0.122; +−0.122"),
    (["number: 1.2"], "again", r"(1,2); [1,2]; {1,2}; (1,2]; ((1,2)); x = (1,2); \{1,2\}; (1,2/1)"),
    (
        ["number: 1.2"],
        "right",
        r"1,2; (1.2); (0,6)*2; (2,4)/(2); 2 + -0.8; \frac{2,4}{2}; (max(1.2,1))",
    ),
    (["number: 25"], "again", r"\125"),
    (["number: 4.7", "unit: kΩ"], "right", "4.7 kohm; 4.7 kOhms; 4.7 kiloohm; 4.7kΩ"),
    (["number: 4.7", "unit: kΩ"], "again", "4.7 ohm; 4700 Ω; 4.7 Mohm"),
    (["number: 3", "unit: µm/s"], "right", "3 um/s; 3 micrometers/sec; 3 μm/s"),
    (["number: 3", "unit: uF"], "right", "3 µF; 3 microfarad"),
    (["number: 3", "unit: µF"], "again", "3 mF; 3 F; 3 uf"),
    (["number: 2.5"], "right", r"2\frac{1}{2}; 2\tfrac12; \dfrac5{2}; 5\cdot\frac{1}{2}"),
    (["symbol x: 0..5", "formula: x*exp(x)"], "right", "xe^x; x^2 e^x / x"),
    (["symbol x: 1..5", "formula: 1.25*x"], "again", "1,250x"),
    (["symbol n: 2..500", "formula: n*(n - 1)/2"], "right", "comb(n, 2); n(n-1)/2"),
    (["symbol n: 2..500", "formula: n*(n - 1)/2"], "wrong", "comb(n + 1, 2); n^2/2"),
    (["symbol n: 1..200", "formula: 2^n - 1"], "wrong", "2^n; 2^n + 1"),
    (["symbol x: 0..100", "formula: exp(x) - 1"], "wrong", "exp(x); exp(x) + 5"),
    (["symbol x: 1..9", "formula: 200*x"], "again", "2x10^2; 2 x 10^2"),
    (BINOMIAL, "right", "n(n-1)p^2/2"),
    (BINOMIAL, "wrong", "comb(n, 2) * p"),
    (["symbol m: 1..9", "symbol M: 1..9", "formula: m/M"], "wrong", "M/m"),
    (["symbol t: 1..9", "formula: 4.9*t^2", "unit: m"], "right", "4.9t² m; 4.9 t^2"),
    (["text: Glorot | Xavier Glorot"], "right", "glorot;  XAVIER  glorot ; Ｇｌｏｒｏｔ"),
    (["text: C++"], "wrong", "C; C+"),
    (["text: 분산"], "right", "\u1107\u116e\u11ab\u1109\u1161\u11ab"),
    (["text: 10²"], "wrong", "102"),
    (["text: ½"], "right", "1/2"),
    (["text: l’eau"], "right", "l'eau"),
]


@pytest.mark.parametrize(("fence", "result", "responses"), TABLE)
def test_responses_get_the_verdict_that_a_teacher_would_give(fence, result, responses):
    question = ask(quiz(*fence))
    verdicts = {typed: question.grade(typed).result for typed in responses.split("; ")}
    assert verdicts == dict.fromkeys(verdicts, result)


@pytest.mark.parametrize("row", (EXAMPLES / "verdicts.tsv").read_text("utf-8").splitlines()[1:])
def test_each_example_gets_its_verdict(row):
    card_id, typed, result = row.split("\t")
    by_id = {card.id: card for card in cards((EXAMPLES / "deck.md").read_text("utf-8"))}
    assert only_field(by_id[card_id], 0).grade(typed).result == result


def test_a_trap_is_named_with_its_feedback_even_if_it_was_rounded():
    question = ask(quiz(*HE, quote="> - variance: **No root.** Take it."))
    for typed in ("2/512", "0.0039"):
        verdict = question.grade(typed)
        assert (verdict.trap, question.feedback_on(verdict)) == (
            "variance",
            "**No root.** Take it.",
        )
    assert question.grade("0.5").trap == ""


def test_a_formula_falls_into_a_trap_in_any_form():
    question = ask(quiz(*FANS, "formula: sqrt(2/n_in)", "trap fan-swap: sqrt(2/n_out)"))
    assert question.grade("(n_out/2)^-0.5").trap == "fan-swap"


def test_the_key_wins_over_a_close_trap_where_nothing_can_be_redrawn():
    assert ask(quiz("number: 100", "trap near: 100.5")).grade("100.5").right


@pytest.mark.parametrize(
    ("fence", "typed", "told"),
    [
        (["number: 1.25"], "1,250", "1250 or 1.25"),
        (["number: 0.125"], "0.13", "more digits"),
        (["number: 5", "unit: m"], "500 cm", "Answer in m."),
        (["number: 2", "unit: m/s²"], "200 cm/s²", "'cm/s^2' is not the unit here. Answer in m/s²"),
        (["number: 2", "unit: m"], "4 sin 30", "with brackets"),
        ([*FANS, "formula: 2/n_in"], "2/k", "n_in, n_out"),
    ],
)
def test_being_asked_again_names_the_cause(fence, typed, told):
    assert told in ask(quiz(*fence)).grade(typed).feedback


@pytest.mark.parametrize(("key", "typed"), [("1.25", "1,250"), ("0.125", "0.13")])
def test_an_exam_never_asks_again_because_of_the_key(key, typed):
    assert ask(quiz(f"number: {key}")).grade(typed, exam=True).result == "wrong"


@pytest.mark.parametrize("key", ["1024", "1.024", "7"])
def test_the_echo_does_not_depend_on_the_key(key):
    echoes = [ask(quiz(f"number: {key}")).shape.echo(text) for text in ("1,024", "0,75", "2¹⁰")]
    assert echoes == ["= 1024", "= 0.75", "2^10 = 1024"]


def test_a_notes_tolerance_comes_before_the_decks():
    header = "---\ntolerance: 10%\n---\n"
    assert ask(header + quiz("number: 100")).grade("109").right
    assert not ask(header + quiz("number: 100 +- 2%")).grade("109").right


def test_case_matters_only_if_the_note_says_so():
    question = ask("## Sodium?\n<!-- case: yes -->\n```quiz\ntext: Na\n```")
    assert [question.grade(typed).result for typed in ("Na", "NA")] == ["right", "wrong"]


@given(st.floats(-1e30, 1e30), st.sampled_from(["", "+- 0.001%", "+- 0", "+- 0.5"]))
def test_the_key_as_it_is_shown_is_right(number, tolerance):
    question = ask(quiz(f"number: {number!r} {tolerance}"))
    assert question.grade(question.shape.right_response).right


@given(st.text(max_size=12), st.text(max_size=5).filter(str.isprintable))
def test_any_response_to_any_unit_gets_a_verdict(typed, unit):
    for fence in (["number: 2"], ["symbol x: 1..2", "formula: x"]):
        question = ask(quiz(*fence, f"unit: {unit}"))
        assert question.grade(typed).result in ("right", "wrong", "again")


@pytest.mark.parametrize(
    ("typed", "result"),
    [
        ("約０。０６２５倍です。", "right"),
        ("약 0.0625배", "right"),
        ("16分の1", "right"),
        ("16분의 1", "right"),
        ("１・１６", "again"),
    ],
)
def test_a_number_may_be_written_as_korean_and_japanese_say_it(typed, result):
    assert ask(quiz(*HE)).grade(typed).result == result
