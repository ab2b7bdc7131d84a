"""Times each experiment, its chart, a card's demo, and the refusal of oversized work.

Run it with `uv run python -m benchmarks.experiments`.
"""

from contextlib import suppress
from functools import partial

from benchmarks.timing import median_ms
from initquiz.charts.terminal.drawing import draw
from initquiz.expr.parser import parse
from initquiz.expr.tree import ExpressionError
from initquiz.lab.catalogue import load_experiments
from initquiz.lab.sampling import demo, measure

DEMOS = (
    "signal(std=answer, width=512)",
    "gradient(std=answer, width=512)",
    "layer(std=answer, n_in=1024, n_out=300)",
    "training(std=answer)",
    "hist(normal(0, answer, 20000))",
)
# Each is repeated until the budget runs out, which is the longest that a refusal can take.
COSTLY = (
    "normal(0, 1, 4000000)",
    "matmul(m, m)",
    "matmul(1e-160 * m, 1e-160 * m)",
    "matrix_power(m / 32, 15)",
    "sin(1e300 * m)",
    "erf(normal(0, 1, 10000))",
    "sort(m)",
    "orthogonal(500)",
    "singular_values(m)",
    "conv2d(ones(8, 64, 30, 30), ones(64, 64, 3, 3))",
    "backward(m, 0.03, 2, act=gelu)",
    "forward(ones(1, 1), 1, 1000)",
    "+".join(["ones(2)"] * 70),
)


def exhaust(text: str) -> None:
    samples = [("m", parse("normal(0, 1, 1000, 1000)")), ("s0", parse("0"))]
    samples += [(f"s{i + 1}", parse(f"s{i} + size({text})")) for i in range(500)]
    with suppress(ExpressionError):
        measure(samples, parse("s500"), {}, 0)


def main() -> None:
    print(f"{'experiment, in ms of CPU time':50}{'run':>8}{'38x10':>8}{'80x28':>8}")
    for name, experiment in load_experiments()[0].items():
        chart = experiment.run().chart
        small, large = (median_ms(partial(draw, chart, *size)) for size in ((38, 10), (80, 28)))
        print(f"{name:50}{median_ms(experiment.run):8.1f}{small:8.1f}{large:8.1f}")
    print("\ndemo, for both answers")
    for text in DEMOS:
        both = partial(demo, [], parse(text), {"answer": 0.0625}, 0, yours=0.04)
        print(f"{text:50}{median_ms(both):8.1f}")
    print("\nrefusal")
    for text in COSTLY:
        print(f"{text[:48]:50}{median_ms(partial(exhaust, text), runs=1):8.1f}")


if __name__ == "__main__":
    main()
