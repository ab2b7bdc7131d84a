import math
from contextlib import suppress

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import SCALAR_FUNCTIONS
from initquiz.expr.parser import parse
from initquiz.expr.spelling import exact, formatted, spell
from initquiz.expr.tex import as_tex
from initquiz.expr.tree import NEGATE, Call, ExpressionError, Name, Number
from initquiz.expr.typed import read_typed

PIECES = [*"0123456789.,+-*/^()[]{}%!=<>_ \\$exn√²⁻½×π０，", "**", " and ", "not ", "1e308", "10"]
PIECES += [r"\frac", r"\sqrt", r"\left(", r"\text{", *(f"{f}(" for f in SCALAR_FUNCTIONS)]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def value(text):
    return evaluate(parse(text), {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*3", 7),
        ("2^-10", 1 / 1024),
        ("2**3^2", 512),
        ("-2^2", -4),
        ("8/4/2", 1),
        ("2(3 + 1)", 8),
        ("2²", 4),
        ("1½", 1.5),
        ("5!", 120),
        ("log(e)", 1),
        ("log2(8) + log10(100)", 5),
        ("round(2.5) + round(0.125, 2)", 3.13),
        ("1 < 2 < 3 and not 2 > 3", 1),
        ("1 == 1 or 1/0", 1),
        ("where(0, 1/0, 2)", 2),
        ("sigmoid(-1000) + relu(-1)", 0),
        ("comb(52, 5)", 2598960),
    ],
)
def test_arithmetic_is_as_taught_in_school(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2 - 0.3", 0),
        ("cos(radians(90))", 0),
        ("sin(1e-30)", 1e-30),
        ("floor(0.3/0.1)", 3),
        ("0.1 + 0.2 <= 0.3", 1),
        ("0.1 + 0.2 == 0.3", 1),
        ("10^15 + 1 == 10^15", 0),
        ("(2^52 + 1) - 2^52", 1),
    ],
)
def test_binary_noise_decides_nothing(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "missing"),
        ("2+", "after '+'"),
        ("(2", "closing bracket"),
        ("1/0", "zero"),
        ("sqrt(-1)", "no real value"),
        ("tan(pi/2)", "no real value"),
        ("tan(radians(270))", "no real value"),
        ("sqr(4)", "Did you mean 'sqrt'?"),
        ("n % k", "mod(a, b)"),
        ("1,500*2", "no comma"),
        ("5!!", "'!'"),
        ("1/2n", "1/(2*n) or (1/2)*n"),
        ("e.real", "'.'"),
        ("__import__(1)", "no function"),
        ("9^9^9", "too large"),
        ("factorial(10^9)", "too large"),
        ("comb(10^300, 500)", "too large"),
        ("round(1, 10^300)", "too large"),
        ("(" * 100 + "1" + ")" * 100, "nested"),
        ("-" * 100 + "1", "nested"),
        ("1+" * 300 + "1", "too long"),
        ("e " * 399, "too long"),
        ("1" * 10**6, "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_what_has_no_value_is_refused_with_its_cause(text, cause):
    with pytest.raises(ExpressionError) as refusal:
        value(text)
    assert cause in str(refusal.value)


def test_the_longest_expression_can_be_evaluated_and_shown():
    node = parse("1 " + "e " * 200)
    assert evaluate(node, {}) == pytest.approx(math.e**200)
    assert spell(node).count("e") == as_tex(node).count("{e}") == 200


@pytest.mark.parametrize(
    ("number", "spec", "shown"),
    [
        (0.0625, ".3g", "0.0625"),
        (1234.5, ".3g", "1230"),
        (6.63e-34, ".2g", "6.6e-34"),
        (0.125, ".2f", "0.13"),
        (-0.001, ".2f", "0.00"),
        (0.256, ".1%", "25.6%"),
        (1024.0, ",", "1,024"),
        (2.5, "d", "3"),
    ],
)
def test_formats_round_halves_up_and_avoid_exponents(number, spec, shown):
    assert formatted(number, spec) == shown


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_shown_exactly_reads_back(number):
    assert value(exact(number)) == number


TREES = st.recursive(
    st.sampled_from([Name("a"), Name("b"), Number(2.0), Number(-3.0), Number(1e-7)]),
    lambda inner: (
        st.tuples(st.sampled_from("+-*/^"), st.tuples(inner, inner))
        | st.tuples(st.sampled_from([NEGATE, "abs"]), st.tuples(inner))
    ).map(lambda parts: Call(*parts)),
    max_leaves=6,
)


@given(TREES)
def test_an_expression_means_the_same_when_spelled_or_typeset(tree):
    point, symbols = {"a": 1.5, "b": 0.7}, {"a": "a", "b": "b"}
    try:
        expected = evaluate(tree, point)
    except ExpressionError:
        reject()
    assert evaluate(parse(spell(tree)), point) == pytest.approx(expected)
    assert evaluate(read_typed(f"${as_tex(tree)}$", symbols).node, point) == pytest.approx(expected)


@settings(max_examples=200)
@given(TEXTS, st.sampled_from([parse, lambda text: read_typed(text, {"n": "n"}).node]))
def test_any_text_gives_a_finite_value_or_a_refusal(text, reader):
    with suppress(ExpressionError):
        assert math.isfinite(evaluate(reader(text), {"n": 3.0}))
