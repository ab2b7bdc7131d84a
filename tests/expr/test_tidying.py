import math
import re

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from initquiz.expr.evaluate import evaluate, value_at
from initquiz.expr.polynomials import expanded, is_collected, is_multiplied_out
from initquiz.expr.python import as_python
from initquiz.expr.spelling import spell
from initquiz.expr.tex import as_tex
from initquiz.expr.tidying import tidy
from initquiz.expr.tree import NEGATE, Call, Name, Number
from initquiz.expr.typed import read_typed

POINT = {"x": 1.37, "y": -0.61}
LEAVES = st.sampled_from([Name("x"), Name("y"), *map(Number, (0.0, 1.0, -1.0, 2.0, -3.0, 0.5))])


def trees(operators, functions):
    def calls(inner):
        binary = st.tuples(st.sampled_from(operators), st.tuples(inner, inner))
        return binary | st.tuples(st.sampled_from(functions), st.tuples(inner))

    return st.recursive(LEAVES, lambda inner: calls(inner).map(lambda c: Call(*c)), max_leaves=8)


@given(trees("+-*/^", [NEGATE, "sqrt", "abs"]))
def test_tidying_keeps_the_value_in_each_notation_and_leaves_nothing_idle(tree):
    if (value := value_at(tree, POINT)) is None:
        reject()
    tidied, expected = tidy(tree, POINT.keys()), pytest.approx(value, abs=1e-9)
    assert evaluate(tidied, POINT) == expected
    assert evaluate(read_typed(f"${as_tex(tidied)}$", {"x": "x", "y": "y"}).node, POINT) == expected
    assert eval(as_python(tidied), {"sqrt": math.sqrt, **POINT}) == expected
    assert not re.search(r"[-+] (-|0(?![.\d]))|(?<![/\d.])1\*|\^1(?![.\d])", spell(tidied))


@given(trees("+-*", [NEGATE]), st.integers(1, 3))
def test_expanding_keeps_the_value_and_gives_the_form(base, power):
    tree = Call("^", (base, Number(float(power))))
    result = expanded(tree, list(POINT))
    assert evaluate(result, POINT) == pytest.approx(evaluate(tree, POINT), abs=1e-9)
    assert is_multiplied_out(result, list(POINT))
    assert is_collected(result)
