"""What ReLU does to the moments of a normal input."""

import math

import numpy as np

from initquiz.lab.arguments import Real
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.neural import knobs
from initquiz.lab.series import curve
from initquiz.language import tr, translatable


def moments(seed: int, std: float, slope: float, draws: int) -> dict[str, float]:
    z = std * np.random.default_rng(seed).standard_normal(draws)
    a = np.maximum(z, 0) + slope * np.minimum(z, 0)
    return {
        "zeros": np.mean(a == 0),
        "mean": a.mean(),
        # This, and not the variance, is what the next layer responds to.
        "second_moment": np.mean(a**2),
        "variance": a.var(),
        "std": a.std(),
    }


def _expected(std: float, slope: float) -> dict[str, float]:
    mean = (1 - slope) * std / math.sqrt(2 * math.pi)
    second_moment = (1 + slope**2) * std**2 / 2
    return {
        "zeros": 0.5 * (slope == 0) if std else 1,
        "mean": mean,
        "second_moment": second_moment,
        "variance": second_moment - mean**2,
        "std": math.sqrt(second_moment - mean**2),
    }


def report(seed: int, std: float, variance: float | None, slope: float, draws: int) -> Result:
    std = std if variance is None else math.sqrt(variance)
    sample, expected = moments(seed, std, slope, draws), _expected(std, slope)
    names = {"mean": "E[a]", "second_moment": "E[a²]", "variance": "Var(a)", "std": "std(a)"}
    series = curve(tr("sample"), (sample[key] for key in names), (expected[key] for key in names))
    kept = _expected(1, slope)
    return Result(
        Chart("bars", tr("Moments after ReLU"), (series,), names=tuple(names.values())),
        tr(
            "It keeps {second} of the input's second moment and {variance} of its variance; "
            "the next layer responds to the second moment.",
            second=f"{kept['second_moment']:.0%}",
            variance=f"{kept['variance']:.0%}",
        ),
        series={},
        values=sample | {f"{key}_theory": value for key, value in expected.items()},
    )


EXPERIMENT = Experiment(
    translatable("What ReLU keeps"),
    (
        knobs.scale("std", 1),
        knobs.scale("variance"),
        Real("slope", knobs.SLOPE.label, 0, knobs.SLOPES, 0, 1),
        knobs.draws(200_000),
    ),
    report,
    shown=(moments,),
    order=100,
)
