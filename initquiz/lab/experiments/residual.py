"""Each branch of a residual network adds its variance to the stream."""

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.arguments import Real, Whole
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.neural import knobs
from initquiz.lab.neural.activations import IDENTITY
from initquiz.lab.neural.network import forward
from initquiz.lab.neural.weights import Weights, draw_network, width_caption
from initquiz.lab.series import curve, floats
from initquiz.language import tr, translatable

_BATCH = 128


def variance_by_branch(seed: int, scale: float, branches: int, width: int) -> list[float]:
    rng = np.random.default_rng(seed)
    # With variance 1/width, a branch gives back as much variance as it was given.
    x, layers = draw_network(rng, [width] * (branches + 1), Weights("lecun"), IDENTITY, _BATCH)
    variances = [x.var()]
    for layer in layers:
        x = x + scale * forward(x, [layer]).a[-1]
        variances.append(x.var())
    return variances


def report(seed: int, scale: float, branches: int, width: int) -> Result:
    sample = variance_by_branch(seed, scale, branches, width)
    expected = floats((1 + scale**2) ** np.arange(branches + 1.0))
    series = curve(tr("sample"), sample, expected)
    chart = Chart("line", tr("Variance of the stream"), (series,), tr("branch"), log=True)
    return Result(
        chart._replace(caption=width_caption([width])),
        tr(
            "Each branch multiplies the variance by {factor}, which makes {total} in all; "
            "a scale of {safe} keeps it below e.",
            factor=rounded(1 + scale**2, 3),
            total=rounded(expected[-1], 4),
            safe=f"1/√{branches} = {rounded(branches**-0.5, 3)}",
        ),
        series={"variance": sample, "theory": expected},
        values={"last": sample[-1], "last_theory": expected[-1]},
    )


EXPERIMENT = Experiment(
    translatable("Residual stream"),
    (
        Real(
            "scale",
            translatable("Branch scale"),
            1,
            (0, 0.1, 0.2, 0.2887, 0.5, 0.7071, 1, 2),
            0,
            knobs.LARGEST_SCALE,
        ),
        Whole(
            "branches", translatable("Branches"), 12, (1, 2, 4, 8, 12, 24, 48), 1, knobs.MAX_DEPTH
        ),
        knobs.width(128),
    ),
    report,
    shown=(variance_by_branch,),
    work=lambda settings: knobs.network_work({**settings, "depth": settings["branches"]}, _BATCH),
    order=150,
)
