"""What one layer does to the signal going forward, and to the gradient coming back."""

from typing import Any

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.neural import knobs, theory
from initquiz.lab.neural.activations import Activation, activation
from initquiz.lab.neural.network import backward, forward, pass_work, rms
from initquiz.lab.neural.weights import Weights, as_run, draw_network, width_caption
from initquiz.lab.series import curve
from initquiz.language import tr, translatable

_BATCH = 128


def factors(seed: int, n_in: int, n_out: int, weights: Weights, act: Activation) -> list[float]:
    rng = np.random.default_rng(seed)
    x, layers = draw_network(rng, [n_in, n_out], weights, act, _BATCH)
    trace = forward(x, layers)
    # Each output sums n_in terms, and each input's gradient sums n_out.
    gradients = backward(rng.standard_normal(trace.a[-1].shape), layers, trace)
    # Both began with a second moment of 1.
    return [rms(trace.a[-1]) ** 2, rms(gradients.a[0]) ** 2]


def report(seed: int, act: str, slope: float, n_in: int, n_out: int, **scale: Any) -> Result:
    weights, function = Weights(**scale), activation(act, slope)
    ahead, back = factors(seed, n_in, n_out, weights, function)
    ahead_theory = theory.forward_rms([n_in, n_out], weights, function)[-1] ** 2
    back_theory = theory.backward_rms([n_in, n_out], weights, function)[0] ** 2
    series = curve(tr("sample"), (ahead, back), (ahead_theory, back_theory))
    names = (tr("forward"), tr("backward"))
    chart = Chart("bars", tr("Factor on the second moment"), (series,), names=names)
    return Result(
        chart._replace(caption=width_caption([n_in, n_out])),
        tr(
            "This layer multiplies the second moment by {forward} going forward "
            "and by {backward} going backward; 1 would preserve it.",
            forward=rounded(ahead_theory, 3),
            backward=rounded(back_theory, 3),
        ),
        series={},
        values={
            "forward": ahead,
            "forward_theory": ahead_theory,
            "backward": back,
            "backward_theory": back_theory,
        },
    )


EXPERIMENT = Experiment(
    translatable("One layer, both ways"),
    (
        *knobs.weights("xavier", fans_differ=True),
        knobs.act("identity"),
        knobs.SLOPE,
        *knobs.fans(256, 100),
    ),
    report,
    shown=(factors, forward, backward),
    work=lambda settings: 2 * pass_work(as_run([settings["n_in"], settings["n_out"]]), _BATCH),
    order=90,
)
