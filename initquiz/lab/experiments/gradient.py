"""The size of the gradient, layer by layer."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.neural import knobs, theory
from initquiz.lab.neural.activations import Activation, activation
from initquiz.lab.neural.network import backward, forward, rms, weight_gradients
from initquiz.lab.neural.weights import Weights, draw_network, width_caption
from initquiz.lab.series import curve
from initquiz.language import tr, translatable


def gradient_by_layer(
    seed: int, widths: list[int], weights: Weights, act: Activation, batch: int
) -> dict[str, list[float]]:
    rng = np.random.default_rng(seed)
    x, layers = draw_network(rng, widths, weights, act, batch)
    trace = forward(x, layers)
    # Start a gradient of size 1 at the output, and see what reaches the input.
    gradients = backward(rng.standard_normal(trace.a[-1].shape), layers, trace)
    return {
        "gradient": [rms(at_a) for at_a in gradients.a],
        "signal": [rms(a) for a in trace.a],
        "weight_gradient": [rms(at_w) / batch**0.5 for at_w in weight_gradients(trace, gradients)],
    }


def report(
    seed: int,
    act: str,
    slope: float,
    width: int,
    depth: int,
    widths: Sequence[int] | None,
    batch: int,
    **scale: Any,
) -> Result:
    sizes = knobs.layer_widths(width, depth, widths)
    network = sizes, Weights(**scale), activation(act, slope)
    sample, expected = gradient_by_layer(seed, *network, batch), theory.backward_rms(*network)
    series = (
        curve(tr("gradient"), sample["gradient"], expected),
        curve(tr("signal"), sample["signal"], theory.forward_rms(*network)),
    )
    chart = Chart("line", tr("Gradient RMS by layer"), series, tr("layer"), log=True)
    return Result(
        chart._replace(caption=width_caption(sizes)),
        _notice(expected[0]),
        series={**sample, "theory": expected},
        values={"at_input": sample["gradient"][0], "at_input_theory": expected[0]},
    )


def _notice(at_input: float) -> str:
    if not math.isfinite(at_input):
        return tr("The signal explodes until it overflows.")
    size = rounded(at_input, 2)
    if at_input < 0.8:
        return tr("Read from right to left: the gradient fades to {size} at the input.", size=size)
    if at_input > 1.25:
        return tr("Read from right to left: the gradient grows to {size} at the input.", size=size)
    return tr("Read from right to left: the gradient reaches the input at about its own size.")


EXPERIMENT = Experiment(
    translatable("Gradient by depth"),
    (*knobs.weights(fans_differ=True), *knobs.network(batch=64)),
    report,
    shown=(gradient_by_layer, forward, backward, weight_gradients),
    work=lambda settings: 2 * knobs.network_work(settings, settings["batch"]),
    order=20,
)
