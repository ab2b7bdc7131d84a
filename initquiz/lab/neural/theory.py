"""What to expect of wide layers, whose pre-activations are normal."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from initquiz.lab.limits import Array
from initquiz.lab.neural.activations import Activation
from initquiz.lab.neural.weights import Weights

# Points evenly spaced in log |z| resolve both ReLU's kink and the thin middle of a saturated tanh.
_LOG_STEP = 0.1
_HALF = np.exp(np.arange(-35, 2.5, _LOG_STEP))
_POINTS = np.concatenate([-_HALF, _HALF])
_SHARES = _LOG_STEP * np.abs(_POINTS) * np.exp(-(_POINTS**2) / 2) / math.sqrt(2 * math.pi)


def mean_of(function: Callable[[Array], Array], std: float) -> float:
    """E[function(z)] for z ~ N(0, std²)."""
    return float(_SHARES @ function(std * _POINTS))


def rms_of(function: Callable[[Array], Array], std: float) -> float:
    return math.sqrt(mean_of(lambda z: function(z) ** 2, std))


def pre_activation_stds(widths: Sequence[int], weights: Weights, act: Activation) -> list[float]:
    stds, signal = [], 1.0
    for n_in, n_out in pairwise(widths):
        stds.append(math.sqrt(n_in) * weights.std_for(n_in, n_out) * signal)
        signal = rms_of(act.function, stds[-1])
    return stds


def forward_rms(widths: Sequence[int], weights: Weights, act: Activation) -> list[float]:
    """The RMS of each activation, starting with a standard-normal input."""
    return [1.0, *(rms_of(act.function, std) for std in pre_activation_stds(widths, weights, act))]


def backward_rms(widths: Sequence[int], weights: Weights, act: Activation) -> list[float]:
    """The RMS of the gradient at each activation, ending with a standard-normal one."""
    layers = zip(pairwise(widths), pre_activation_stds(widths, weights, act), strict=True)
    sizes = [1.0]
    for (n_in, n_out), std in reversed(list(layers)):
        factor = math.sqrt(n_out) * weights.std_for(n_in, n_out) * rms_of(act.derivative, std)
        sizes.append(sizes[-1] * factor)
    return sizes[::-1]


def normal_cdf(x: float, std: float) -> float:
    return (1 + math.erf(x / std / math.sqrt(2))) / 2 if std else float(x >= 0)


def weight_cdf(distribution: str, std: float) -> Callable[[float], float]:
    if distribution == "normal" or not std:
        return lambda x: normal_cdf(x, std)
    return lambda x: min(max(0.5 + x / (2 * math.sqrt(3) * std), 0), 1)
