"""A vector that is multiplied by the same scaled identity again and again."""

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.arguments import Real
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.neural import knobs
from initquiz.lab.neural.activations import IDENTITY
from initquiz.lab.neural.network import Layer, forward
from initquiz.lab.series import curve, floats
from initquiz.language import tr, translatable


def lengths(factor: float, depth: int) -> list[float]:
    x = np.array([[0.6, 0.8]])  # Its length is 1.
    layer = Layer(factor * np.identity(2), IDENTITY)
    return [np.hypot(*a[0]) for a in forward(x, [layer] * depth).a]


def report(seed: int, factor: float, depth: int) -> Result:
    sample, expected = lengths(factor, depth), floats(abs(factor) ** np.arange(depth + 1.0))
    series = curve(tr("length"), sample, expected)
    return Result(
        Chart("line", tr("Length of the vector"), (series,), tr("layer"), log=True),
        tr(
            "Depth is an exponent: the length is multiplied by {factor}^{depth} = {total}.",
            factor=rounded(abs(factor)),
            depth=depth,
            total=rounded(expected[-1]),
        ),
        series={"length": sample, "theory": expected},
        values={"last": sample[-1], "last_theory": expected[-1]},
    )


EXPERIMENT = Experiment(
    translatable("Powers of a matrix"),
    (
        Real(
            "factor",
            translatable("Factor"),
            1.5,
            (0.1, 0.5, 0.9, 0.99, 1, 1.01, 1.1, 1.5, 2, 10),
            low=-knobs.LARGEST_SCALE,
            high=knobs.LARGEST_SCALE,
        ),
        knobs.depth(9),
    ),
    report,
    shown=(lengths, forward),
    is_random=False,
    order=50,
)
