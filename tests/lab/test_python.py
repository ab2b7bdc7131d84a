"""The interpreter of `code:` answers, against Python itself."""

import math
import random
import re
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.expr.tree import ExpressionError
from initquiz.lab import python
from initquiz.lab.limits import Budget
from initquiz.lab.python.interpreter import evaluate
from initquiz.lab.python.operands import Context
from initquiz.lab.python.runs import ENOUGH_VALUES, Scope, result_of, results_of
from initquiz.lab.python.syntax import BUILT_IN_NAMES, parse_line
from initquiz.lab.python.vocabulary import ATTRIBUTES, CONSTANTS, FUNCTIONS, METHODS

_rng = np.random.default_rng(5)
NAMES = {
    "n_in": 6,
    "n_out": 4,
    "k": 3,
    "p": 0.25,
    "act": "relu",
    "z": _rng.normal(size=(4, 3)),
    "x": _rng.normal(size=(5, 6)),
    "W": _rng.normal(size=(6, 4)),
    "b": _rng.normal(size=4),
    "y": np.array([0, 2, 1, 2]),
    "maps": _rng.normal(size=(2, 3, 4, 4)),
}
for _array in NAMES.values():
    if isinstance(_array, np.ndarray):
        _array.flags.writeable = False

LINES = """
rng.normal(0, np.sqrt(2/n_in), (n_in, n_out))
rng.normal(loc=0.0, scale=math.sqrt(2.0 / n_in), size=[n_in, n_out])
rng.normal(size=(n_out, n_in)).T * (2 / n_in) ** .5
rng.normal(0, 1, n_in * n_out).reshape(n_in, -1)
rng.normal(b, 0.1)
np.einsum('ij,jk->ik', x, W)
np.einsum("nchw, nchw -> c", maps, maps)
np.einsum('ij,j', W, b)
np.bincount(y, minlength=5).argmax()
rng.normal(b, abs(b), (2, 4))
rng.normal()
rng.standard_normal((n_in, n_out)) / np.sqrt(n_in)
rng.standard_normal(W.shape, dtype=np.float32) * 0.01
rng.standard_normal((n_out, n_in, k, k)) * np.sqrt(2 / (n_in * k**2))
rng.uniform(-np.sqrt(6/(n_in + n_out)), np.sqrt(6/(n_in + n_out)), (n_in, n_out))
rng.uniform(low=-1, high=1, size=(*W.shape, 2))
rng.uniform(size=3)
(rng.random((n_in, n_out)) * 2 - 1) * math.sqrt(3 / n_in)
x * (rng.random(x.shape) > p) / (1 - p)
x * rng.binomial(1, 1 - p, size=x.shape) / (1 - p)
(rng.random(x.shape) >= p).astype(np.float32)
rng.integers(0, 10, (2, 3))
rng.integers(5, size=4)
rng.integers(1, 6, 8, endpoint=True)
rng.choice([-1, 1], size=(n_in, n_out)) / np.sqrt(n_in)
rng.choice([0, 1], x.shape, p=[p, 1 - p])
rng.choice(10, 3, replace=False)
x[rng.choice(len(x), 2)]
rng.choice(x, 2)
x[rng.permutation(len(x))]
rng.permutation(b)
rng.laplace(0, 2, 3) + rng.exponential(2, 3) + rng.lognormal(0, 1, 3) + rng.poisson(4, 3)
np.clip(rng.normal(0, 1, 9), -1, 1)
np.random.randn(n_in, n_out) / np.sqrt(n_in / 2)
np.random.randn(*W.shape) * 0.01
np.random.randn()
np.random.rand(n_in, n_out) - 0.5
np.random.normal(0, 0.1, size=(n_in, n_out))
np.random.uniform(-1, 1, (2, 2))
np.random.random((2, 2)) + np.random.random_sample(2) + np.random.standard_normal(2)
np.random.randint(0, 3, size=4)
np.random.binomial(1, p, x.shape)
np.random.default_rng(0).normal(0, 1, 3)
numpy.zeros(3)
np.zeros((n_in, n_out))
np.zeros(n_out, dtype=int)
np.zeros(shape=(1, n_out), dtype="float32")
np.ones([2, 3], bool)
np.full((2, 2), 7)
np.full(n_out, -np.log((1 - p) / p))
np.zeros_like(W) + np.ones_like(b)
np.full_like(y, 0.5)
np.zeros_like(y, dtype=x.dtype)
np.eye(3)[y]
np.eye(n_in, n_out, k=1) * 2
np.identity(2, dtype=int)
np.arange(5)
np.arange(1, 10, 2) // 2
np.arange(0, 1, 0.25)
np.arange(6).reshape((2, 3)) % 4
np.linspace(0, 1, 5)
np.linspace(-1, 1, num=4, endpoint=False)
np.array([[1, 2], [3, 4]]) ** 2
np.array([1, 2], dtype=float) ** -1
np.asarray([b, b])
np.diag(b)
np.diag(z) + np.trace(z)
np.tril(np.ones((3, 3))) - np.triu(z[:3], 1)
7 // 2, -7 // 2, -7 % 3, 7.5 % 2, 2 ** -1, 2 ** 70, -2 ** 2, 7 / 2
(n_in - k + 2) // 2 + 1
True + True, not p, ~3, +k, 6 & 3, 6 | 1
y / 2
y * 2 - 1
y ** 2 // 3
2 ** y
2 ** 70 * b
x @ W + b
x.dot(W)
np.dot(x, W) + b[None, :]
np.dot(2, b)
np.dot(b, b)
np.dot(maps, z)
np.matmul(W.T, x.T)
maps @ b
b @ maps
maps @ maps
y @ y
W @ [1, 0, 0, 1]
np.outer(b, y)
np.maximum(0, x @ W + b)
np.minimum(np.maximum(z, 0), 6)
np.where(z > 0, z, 0.01 * z)
z * (z > 0)
(z > 0) & (z < 1) | ~(z > -1)
(z > 0).astype(float)
(z > 0).mean()
z.clip(0)
z.clip(min=0, max=1)
np.clip(z, None, 0.5)
np.clip(y, a_min=1, a_max=None)
1 / (1 + np.exp(-z))
1 - np.tanh(z) ** 2
np.log1p(np.exp(z)) - np.logaddexp(0, z)
0.5 * z * (1 + np.tanh(np.sqrt(2 / np.pi) * (z + 0.044715 * z ** 3)))
np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
np.exp(z - z.max(-1, keepdims=True)) / np.sum(np.exp(z - np.max(z, -1, keepdims=True)), 1)[:, None]
(np.exp(z).T / np.exp(z).sum(1)).T
np.exp(z) / np.exp(z).sum(axis=1).reshape(-1, 1)
z - np.log(np.exp(z).sum(axis=1))[:, np.newaxis]
-np.log(np.abs(z)[np.arange(len(y)), y]).mean()
-np.mean(z[range(4), y])
(z.argmax(axis=1) == y).mean()
np.argmin(z), z.argmax(0, keepdims=True)
(x - x.mean(axis=0)) / np.sqrt(x.var(axis=0) + 1e-5)
(x - np.mean(x, 1, keepdims=True)) / np.std(x, axis=1, ddof=1, keepdims=True)
maps.mean(axis=(0, 2, 3), keepdims=True)
maps.reshape(2, 3, 2, 2, 2, 2).max(axis=(3, 5))
maps.reshape(maps.shape[0], -1)
maps.transpose(0, 2, 3, 1)
maps.transpose((1, 0, 2, 3)).flatten()
np.transpose(z) + z.transpose() + np.swapaxes(z, 0, 1)
np.reshape(z, (2, 6)).ravel()
maps[0, ..., ::-1]
maps[:, 1:, ::2, -1]
z[z > 0]
z[y > 0, 1:]
z[[0, 2]][:, [1, 1]]
z[1, 2] * 2
z[0][-1].item()
np.expand_dims(b, 0).squeeze()
np.sqrt(np.mean(np.square(x)))
np.sqrt((W ** 2).sum())
W / np.linalg.norm(W, axis=0, keepdims=True)
np.linalg.norm(W), np.linalg.norm(W, 2), np.linalg.norm(b, ord=1), np.linalg.norm(W, "fro")
np.linalg.norm(b, np.inf)
W * min(1, 0.5 / np.linalg.norm(W))
np.prod(maps.shape[1:]), math.prod(maps.shape[1:])
W.shape[0], W.size, W.ndim, len(W), np.shape(W), np.size(W)
W.shape[::-1] + (1,)
(k,) * 2, 2 * [0], W.shape == (6, 4)
np.zeros((k,) * 2 + W.shape[:1])
sum(W.shape), max(W.shape), min(n_in, n_out), abs(-3), pow(2, 10), round(2.5), round(p, 1)
sum(z)
sum(b) / len(b), max(b), abs(b)
float(n_in), int(2.9), int(np.sqrt(17)), bool(0), list(y), tuple(W.shape)
math.log(8, 2), math.exp(1), math.pi, math.e, math.floor(-1.5), math.ceil(p), math.erf(1)
np.sign(z) * np.power(np.abs(z), 0.5)
np.float32(z) * 2.5
np.round(z, 2) + z.round() + np.floor(z)
np.cumsum(y), y.cumprod(), np.sort(b), np.argsort(b), np.median(z, axis=0)
np.any(z > 2), (z < 9).all(axis=0), np.count_nonzero(z > 0)
np.concatenate([z, z], axis=1)
np.stack((b, y)) + np.vstack([b, b])
np.hstack([x, np.ones((5, 1))])
np.tile(b, (2, 1)) + np.broadcast_to(b, (2, 4))
np.repeat(b[None], 3, axis=0), y.repeat(2), np.flip(z, 1)
np.sqrt(2 / n_in) if act == "relu" else np.sqrt(1 / n_in)
0 < p < 1, 1 < p < 2, p > 1 or k, p and k, act != "tanh"
np.log(z)
np.multiply(z, 2) + np.divide(z, 2) - np.mod(z, 2)
""".strip().splitlines()


def interpreted(text, seed=0):
    return evaluate(parse_line(text), NAMES, Context(np.random.default_rng(seed), Budget()))


class NumpyWithOneGenerator:
    """Real numpy, but its global draws come from the generator that the interpreter uses."""

    def __init__(self, rng):
        self.random, self._rng = Legacy(rng), rng

    def __getattr__(self, name):
        return getattr(np, name)


class Legacy:
    def __init__(self, rng):
        self.randn = lambda *shape: rng.standard_normal(shape or None)
        self.rand = lambda *shape: rng.random(shape or None)
        self.randint, self.random_sample = rng.integers, rng.random
        self.default_rng = lambda seed=None: rng
        self._rng = rng

    def __getattr__(self, name):
        return getattr(self._rng, name)


def in_python(text):
    rng = np.random.default_rng(0)
    module = NumpyWithOneGenerator(rng)
    with np.errstate(all="ignore"):
        return eval(text, {"np": module, "numpy": module, "math": math, "rng": rng, **NAMES})


def assert_same(found, wanted):
    assert type(found) is type(wanted)
    if isinstance(wanted, tuple | list):
        for pair in zip(found, wanted, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(found, wanted, strict=True)


@pytest.mark.parametrize("text", LINES)
def test_a_line_gives_what_python_gives(text):
    assert_same(interpreted(text), in_python(text))


ATOMS = st.sampled_from(["z", "y", "b", "k", "p", "2", "-1", "0", "z.T", "y[:, None]", "(z > 0)"])
SIGNS = st.sampled_from(["+", "-", "*", "/", "//", "%", "@", "<", "==", "&"])
FORMS = st.sampled_from(
    ["-{}", "np.exp({})", "np.sum({}, axis=0)", "np.abs({}) ** 2", "{}[0]", "{}.T", "np.max({})"]
)
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("({} {} {})".format, inner, SIGNS, inner)
        | st.builds(lambda form, x: f"({form.format(f'({x})')})", FORMS, inner)
    ),
    max_leaves=6,
)


@given(EXPRESSIONS)
def test_any_mix_gives_what_python_gives_or_fails_as_it_does(text):
    try:
        with warnings.catch_warnings(action="ignore"):
            wanted = in_python(text)
    except (TypeError, ValueError, IndexError, AttributeError, ArithmeticError):
        with pytest.raises(ExpressionError):
            interpreted(text)
    else:
        assert_same(interpreted(text), wanted)


CALLABLES = [*FUNCTIONS, *(f"z.{name}" for name in METHODS)]
ARGUMENTS = [
    *("z", "y", "b", "maps", "0", "1", "-1", "3", "p", "None", "act", "(2, 3)", "[]", "()"),
    *("10**9", "10**30", "np", "float", "z[:0]", "np.inf", "[[1], [2, 3]]", "...", "y[0]"),
]
SCOPE = Scope((), {}, 0, frozenset())
SCOPE.names = NAMES


def assert_a_value_or_a_message(name, arguments):
    with suppress(ExpressionError), warnings.catch_warnings(action="error"):
        assert result_of(parse_line(f"{name}({', '.join(arguments)})"), SCOPE).array.dtype == float


@pytest.mark.parametrize("name", CALLABLES)
def test_each_function_gives_a_value_or_a_message(name):
    # Hypothesis would take longer to choose these than they take to run.
    several = (random.Random(f"{name}{n}").choices(ARGUMENTS, k=2 + n % 2) for n in range(36))
    for arguments in ([], *([each] for each in ARGUMENTS), *several):
        assert_a_value_or_a_message(name, arguments)


@given(st.sampled_from(CALLABLES), st.lists(st.sampled_from(ARGUMENTS), max_size=3))
def test_any_call_gives_a_value_or_a_message(name, arguments):
    assert_a_value_or_a_message(name, arguments)


REFUSED = [
    ("import os", "'import'"),
    ("np.einsum('a,b,c,d->', *[np.ones(999)] * 4)", "second of work"),
    ("np.einsum('...', z)", "letters"),
    ("np.bincount([10**12])", "too"),
    ("import numpy as np; np.zeros(3)", "'import'"),
    ("__import__('os')", "'__import__'"),
    ("open('notes.txt')", "'open'"),
    ("eval('1')", "'eval'"),
    ("getattr(np, 'load')", "'getattr'"),
    ("().__class__.__bases__", "'.__class__'"),
    ("z.__class__", "'.__class__'"),
    ("z.tofile('z.bin')", "'.tofile'"),
    ("z.ctypes", "'.ctypes'"),
    ("z.dtype.type", "'.type'"),
    ("z.sort()", "np.sort"),
    ("np.load('z.npy')", "'np.load'"),
    ("np.__dict__", "'np.__dict__'"),
    ("np.exp.__call__(1)", "np.exp(…)"),
    ("np.fft.fft(z)", "'np.fft'"),
    ("np.linalg.svd(z)", "'np.linalg.svd'"),
    ("np.random.seed(0)", "'np.random.seed'"),
    ("rng.bit_generator", "'rng.bit_generator'"),
    ("'{0.__class__}'.format(z)", "'.format'"),
    ("f'{z}'", "not available"),
    ("(lambda: 1)()", "'lambda'"),
    ("[i for i in range(9)]", "'for'"),
    ("sum(i for i in z)", "'for'"),
    ("while True: pass", "'while"),
    ("(e := z) + e", "':='"),
    ("{1: 2}", "not available"),
    ("np.zeros(**z)", "'**z'"),
    ("z[0] = 1", "one expression"),
    ("1; 2", "one expression"),
    ("1 << 9", "'<<'"),
    ("z ^ 2", "'**'"),
    ("z²", "'**'"),
    ("1j", "'1j'"),
    ("np.exp(z, z)", "np.exp(x)"),
    ("np.add(z, z, out=z)", "np.add(x1, x2)"),
    ("z.sum(dim=1)", ".sum(axis, keepdims=)"),
    ("z.astype('O')", "dtype must be"),
    ("np.zeros(3, 'U999999999')", "dtype must be"),
    ("np.array([np, z.dtype])", "number or an array"),
    ("np.zeros(3, float * 10**8)", "number or an array"),
    ("[np.ones((10**6, 1))] == [np.ones(10**6)]", "number or an array"),
    ("np.linalg.norm(z * np.inf, 2)", "too large"),
    ("z[:0].mean()", "empty"),
    ("z.std(axis=1, ddof=3)", "ddof"),
    ("act * 10**9", "number or an array"),
    ("'%999999999d' % 1", "number or an array"),
    ("np.zeros((10**6, 10**6))", "too large"),
    ("np.zeros((10**9, 0)).sum(1)", "too large"),
    ("np.zeros(0).reshape(10**9, 0).sum(1)", "too large"),
    ("np.random.randn(10**5, 10**5)", "too large"),
    ("np.arange(10**12)", "too large"),
    ("np.arange(0, 1, 1e-12)", "too large"),
    ("np.linspace(0, 1, 10**10)", "too large"),
    ("np.eye(10**6)", "too large"),
    ("np.diag(np.ones(10**6))", "too large"),
    ("np.ones(10**6)[:, None] + np.ones(10**6)", "too large"),
    ("np.outer(np.ones(10**6), np.ones(10**6))", "too large"),
    ("np.ones((10**6, 1)) @ np.ones((1, 10**6))", "too large"),
    ("z[np.zeros((10**6, 1), int), np.zeros(10**6, int)]", "too large"),
    ("np.ones((1, 10**6))[np.zeros(10**6, int)]", "too large"),
    ("np.tile(z, (10**5, 10**5))", "too large"),
    ("np.repeat(z, 10**10)", "too large"),
    ("np.broadcast_to(1, (10**6, 10**6)).sum()", "too large"),
    ("rng.choice(10**12)", "too large"),
    ("rng.choice(np.ones((2, 10**6)), 10**6)", "too large"),
    ("rng.permutation(10**10)", "too large"),
    ("sum(range(10**12))", "too large"),
    ("np.ones((2000, 2000), int) @ np.ones((2000, 2000), int)", "second of work"),
    ("np.concatenate([np.ones(10**6)] * 1000)", "second of work"),
    ("[0] * 10**10", "second of work"),
    ("[[[[]] * 1000] * 1000] * 1000", "second of work"),
    ("sum(np.ones(10**6 * 2))", "second of work"),
    ("np.zeros((1,) * 9)", "6 axes"),
    ("9 ** 9 ** 9", "too large"),
    ("pow(9, 9 ** 9)", "too large"),
    ("2.0 ** 10 ** 9", "too large"),
    ("math.prod([10 ** 300] * 1000)", "too large"),
    ("round(5, -10 ** 9)", "too large"),
    ("1 / 0", "divides by zero"),
    ("(-8) ** 0.5", "no real root"),
    ("-" * 500 + "1", "nested"),
    ("(" * 300 + "1" + ")" * 300, "not Python"),
    ("[" + "1," * 500 + "]", "too long"),
    ("1" * 3000, "too long"),
    ("np.exp(z", "never closed"),
    ("z\0", "cannot be read"),
    ("sqrt(2)", "'np.sqrt'"),
    ("np.randn(2)", "'np.random.randn'"),
    ("rng.randn(2)", "'np.random.randn'"),
    ("np.zeroes(2)", "'zeros'"),
    ("z.exp()", "'np.exp'"),
    ("z.sum", ".sum(…)"),
    ("z.shape()", "no function"),
    ("n_inn", "'n_in'"),
    ("torch.randn(2)", "The names are"),
    ("2(k)", "To multiply"),
    ("np.zeros(2, 3)", "one tuple"),
    ("np.random.randn((2, 3))", "integer"),
    ("np.zeros(n_in / 2)", "integer"),
    ("max(0, z)", "single numbers"),
    ("rng.normal(0, -1)", "scale < 0"),
    ("z.sum(axis=2)", "out of bounds"),
    ("z + b", "(4, 3), (4,)"),
    ("z @ z", "do not fit"),
]


@pytest.mark.parametrize(("text", "said"), REFUSED, ids=[text[:50] for text, _ in REFUSED])
def test_anything_else_is_refused_by_name(text, said):
    with pytest.raises(ExpressionError, match=re.escape(said)):
        interpreted(text)


@pytest.mark.parametrize("text", ["w = z * 2", "self.W = z * 2  # doubled", "z *= 2", "ｚ × ２"])
def test_what_surrounds_the_expression_does_not_count(text):
    assert_same(interpreted(text), NAMES["z"] * 2)


def test_the_package_runs_no_text_and_looks_up_no_attribute():
    source = "".join(path.read_text("utf-8") for path in Path(python.__file__).parent.glob("*.py"))
    assert not re.findall(r"(?<![\w.])(?:eval|exec|compile|getattr|__import__)\(", source)


def test_the_names_that_need_no_numpy_are_those_of_the_tables():
    assert {name for name in (*FUNCTIONS, *CONSTANTS) if "." not in name} == BUILT_IN_NAMES


def test_the_manual_lists_every_name():
    page = (Path(__file__).parents[2] / "docs" / "code-answers.md").read_text("utf-8")
    names = {name.rpartition(".")[2] for name in (*FUNCTIONS, *CONSTANTS, *METHODS, *ATTRIBUTES)}
    assert names - set(re.findall(r"\w+", page)) == set()


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("rng.normal()", ()),
        ("np.random.randn(2, 3) * 0.1", (2, 3)),
        ("np.where(rng.random(3) < p, z, 0).astype(np.float32)", (4, 3)),
        ("rng.normal(0, 1, (200, 64)).T", (64, 200)),
    ],
)
def test_a_line_is_run_until_there_are_enough_values(text, shape):
    results = results_of(parse_line(text), SCOPE, shape, "")
    assert (results.shape[1:], results.size >= ENOUGH_VALUES) == (shape, True)


@pytest.mark.parametrize(
    "text",
    [
        "rng.normal(size=3) * np.ones((3, 3))",
        "rng.normal(size=(3, 1)) + z[:3]",
        "rng.normal(size=(3, 3)).cumsum(axis=0)",
        "rng.normal(size=(3, 3))[::-1] * [1, 2, 3]",
        "np.array([rng.normal(size=3)] * 3)",
        "rng.integers(3, 4) * [[1, 2, 3]] + z[:3]",
        "((rng.random() < 2) + (rng.random() < 2)) * z[:3]",
        "rng.normal(rng.normal(size=3), 0, (3, 3))",
    ],
)
def test_runs_that_are_made_at_once_are_those_that_are_made_in_turn(text, monkeypatch):
    line = parse_line(text)
    at_once = results_of(line, SCOPE, (3, 3), "")
    monkeypatch.setattr("initquiz.lab.python.runs._all_at_once", lambda *_: None)
    in_turn = results_of(line, SCOPE, (3, 3), "")
    np.testing.assert_array_equal(at_once[: len(in_turn)], in_turn)
