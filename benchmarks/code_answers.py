"""Times the posing and grading of `code:` answers, and counts right answers that chance fails.

Run it with `uv run python -m benchmarks.code_answers [SEEDS]`.
"""

import sys
from functools import partial

from benchmarks.timing import median_ms
from initquiz.cards.pose import pose
from initquiz.cards.question import Field
from tests.author import ask, cards, only_field, quiz
from tests.decks import HE_CODE, SOFTMAX_CODE

SHAPES = ((2, 2), (12, 5), (200, 64), (500, 100), (784, 512), (2000, 2000))
RESPONSES = {
    "right": "np.random.randn(n_in, n_out) / np.sqrt(n_in / 2)",
    "with .T": "rng.normal(0, np.sqrt(2/n_in), (n_out, n_in)).T",
    "trap": "rng.normal(0, 2/n_in, (n_in, n_out))",
    "uniform": "rng.uniform(-1, 1, (n_in, n_out)) * np.sqrt(6/n_in)",
}
# Each is repeated until the budget runs out, which is the longest that a refusal can take.
COSTLY = (
    "rng.normal(size=(2000, 2000))",
    "rng.binomial(50, 0.4, (1000, 1000))",
    "rng.permutation(10**6)",
    "np.sin(1e300 * m)",
    "(1e300 * m[:200]) % 1e-300",
    "(1e-160 * m) @ (1e-160 * m)",
    "m[:400, :400].astype(int) @ m[:400, :400].astype(int)",
    "np.argsort(m, axis=None)",
    "np.linalg.norm(m[:500], 2)",
    "sum(m.ravel()[:20000])",
    "max(m.ravel()[:100000])",
    "np.stack([m[0, :1]] * 50000)",
    "np.array([[0] * 300] * 300)",
    "9 ** 9 ** 9",
)
# An answer, and another way to write it.
ALIKE = (
    ("rng.normal(0, 0.1, (200, 64))", "np.random.randn(200, 64) / 10"),
    ("rng.normal(0, 0.1, (2, 2))", "np.random.randn(2, 2) / 10"),
    ("rng.normal(0, 0.1, (2, 1))", "np.random.randn(1, 2).T / 10"),
    ("rng.uniform(-1, 1, (3, 2))", "2 * rng.random(6).reshape(3, 2) - 1"),
    ("rng.random((4, 3)) > 0.5", "rng.binomial(1, 0.5, (4, 3))"),
    ("rng.random((100, 100)) < 0.01", "rng.binomial(1, 0.01, (100, 100))"),
    ("rng.lognormal(0, 1, 50)", "np.exp(rng.normal(size=50))"),
    ("np.full((100, 100), rng.normal())", "np.ones((100, 100)) * rng.normal()"),
    ("x * (rng.random(x.shape) > 0.2) / 0.8", "x * rng.binomial(1, 0.8, x.shape) * 1.25"),
    ("x @ rng.normal(size=(6, 4))", "x @ np.random.randn(6, 4)"),
)


def refuse(field: Field, text: str) -> None:
    terms = " + ".join([f"np.size({text})"] * (380 // (len(text) // 2 + 4)))
    assert field.grade(terms).result == "again", text


def main(seeds: int) -> None:
    (card,) = cards(HE_CODE)
    softmax = ask(SOFTMAX_CODE)
    print(f"In ms of CPU time\nposing {median_ms(partial(pose, card, 0)):.2f}")
    print(f"softmax {median_ms(partial(softmax.grade, softmax.shape.right_response)):.1f}")
    print(f"\n{'He normal':16}" + "".join(f"{name:>9}" for name in RESPONSES))
    for n_in, n_out in SHAPES:
        field = only_field(card, 0, {"n_in": n_in, "n_out": n_out})
        times = (median_ms(partial(field.grade, text)) for text in RESPONSES.values())
        print(f"{(n_in, n_out)!s:16}" + "".join(f"{ms:9.0f}" for ms in times))
    print("\nrefusal")
    field = ask(quiz("sample m: normal(0, 1, 1000, 1000)", "code: 0"))
    for text in COSTLY:
        print(f"{text:56}{median_ms(partial(refuse, field, text), runs=1):6.0f}")
    print(f"\nright answers that are failed, of {seeds}")
    for answer, other in ALIKE:
        (card,) = cards(quiz("sample x: normal(0, 1, 8, 6)", f"code: {answer}"))
        failed = sum(not only_field(card, seed).grade(other).right for seed in range(seeds))
        print(f"{answer:56}{failed:6}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
