"""A normal and a uniform distribution of equal variance."""

import math

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.limits import Array
from initquiz.lab.neural import knobs, theory
from initquiz.lab.neural.weight_chart import spread_marks, weight_histogram
from initquiz.lab.neural.weights import draw
from initquiz.language import tr, translatable


def sample_both(seed: int, std: float, draws: int) -> dict[str, Array]:
    rng = np.random.default_rng(seed)
    return {name: draw(rng, name, std, draws) for name in ("normal", "uniform")}


def report(
    seed: int, variance: float, std: float | None, bound: float | None, draws: int
) -> Result:
    if bound is not None:
        std = bound / math.sqrt(3)
    elif std is None:
        std = math.sqrt(variance)
    limit = math.sqrt(3) * std
    samples = sample_both(seed, std, draws)
    values = {"std": std, "bound": limit}
    for name, drawn in samples.items():
        cdf = theory.weight_cdf(name, std)
        values |= {
            f"{name}_std": drawn.std(),
            f"{name}_within_std": float(np.mean(np.abs(drawn) <= std)),
            f"{name}_within_std_theory": 2 * cdf(std) - 1,
            f"{name}_beyond_bound": float(np.mean(np.abs(drawn) > limit)),
            f"{name}_beyond_bound_theory": 2 - 2 * cdf(limit),
        }
    normal = weight_histogram(tr("normal"), samples["normal"], "normal", std)
    uniform = weight_histogram(tr("uniform"), samples["uniform"], "uniform", std)
    marks = spread_marks("normal", std) + spread_marks("uniform", std)
    return Result(
        Chart(
            "hist",
            tr("Drawn values"),
            (normal, uniform),
            marks=marks,
            subject=int(bound is not None),
        ),
        tr(
            "Both have a std of {std}; the uniform ends at ±{bound}, "
            "and {share} of the normal draws lie beyond that.",
            std=rounded(std, 3),
            bound=rounded(limit, 3),
            share=f"{values['normal_beyond_bound']:.1%}",
        ),
        series={"value": normal.x, "normal": normal.y, "uniform": uniform.y},
        values=values,
    )


EXPERIMENT = Experiment(
    translatable("Normal and uniform"),
    (knobs.scale("variance", 1), knobs.scale("std"), knobs.scale("bound"), knobs.draws(100_000)),
    report,
    shown=(sample_both, draw),
    order=80,
)
