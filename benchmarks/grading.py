"""Times the grading of each form of typed answer: the gallery's, and the largest that are allowed.

Run it with `uv run python -m benchmarks.grading`. `code_answers.py` times lines of numpy.
"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import median_ms
from initquiz.cards.pose import pose
from initquiz.cards.question import Field
from tests.author import ask, cards, quiz
from tests.test_manual import GALLERY, examples

POLYNOMIAL = " + ".join(f"{power}*x^{power}" for power in range(1, 40))
INTERVALS = " or ".join(f"{2 * n} < x < {2 * n + 1}" for n in range(8))
LARGEST = {
    "10 by 10 numbers": ["vary A: normal(0, 1, 10, 10)", "number: A", "trap t: transpose(A)"],
    "a set of 30": ["set: range(1, 30)", "trap t: range(2, 31)"],
    "a set of 30, in any unit": ["set: range(1, 30)", "unit: m/s", "form: any-unit"],
    "39 terms, expanded": ["symbol x: -2..2", f"formula: {POLYNOMIAL}", "form: expanded"],
    "eight intervals": ["symbol x: 0..20", f"formula: {INTERVALS}", "form: solved"],
    "20 by 20 matrices": ["symbol A: 20x20", "symbol B: 20x20", "formula: inv(A) @ B^T @ A"],
    "an equation in four symbols": [
        *(f"symbol {s}: 1..9" for s in "pVnT"),
        "formula: p*V == 8.314*n*T",
    ],
    "80 words": ["text: " + " ".join(f"word{n}" for n in range(80))],
}
LOADING = {
    "numpy": "import numpy",
    "pint": "import pint; pint.UnitRegistry()",
    "scipy.special": "import scipy.special",
}


def grading_ms(field: Field) -> Iterator[float]:
    """For the right response, and for one with a slip in it."""
    assert field.typed is not None
    right = field.typed.right_response
    for response in (right, right.replace("1", "7") if "1" in right else f"2 {right}"):
        yield median_ms(partial(field.grade, response))


def loading_ms(statement: str) -> float:
    timed = f"import time; t = time.process_time(); {statement}; print(time.process_time() - t)"
    return 1000 * float(subprocess.check_output([sys.executable, "-c", timed]))


def main() -> None:
    gallery = cards("\n".join(example for _, example in examples(GALLERY)))
    fields = (field for card in gallery for seed in range(5) for field in pose(card, seed).fields)
    times = sorted(ms for f in fields if f.typed and not f.card.logic.code for ms in grading_ms(f))
    print("In ms of CPU time")
    print(f"the gallery: median {times[len(times) // 2]:.2f}, slowest {times[-1]:.1f}")
    for name, lines in LARGEST.items():
        print(f"{name:30}{max(grading_ms(ask(quiz(*lines)))):7.1f}")
    for name, statement in LOADING.items():
        print(f"loading {name:22}{loading_ms(statement):7.0f}")


if __name__ == "__main__":
    main()
