"""The forward and backward pass that every experiment shares. A row of x is one input."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from initquiz.lab.limits import PER_CALL, PER_MULTIPLICATION, PER_VALUE, Array
from initquiz.lab.neural.activations import Activation

NORM_EPSILON = 1e-5


class Layer(NamedTuple):
    weights: Array  # n_in rows, n_out columns
    act: Activation
    bias: Array | float = 0.0


class Trace(NamedTuple):
    """Each layer's pre-activations z, and the activations a, which start with the input."""

    z: list[Array]
    a: list[Array]


class Gradients(NamedTuple):
    """The loss's gradient with respect to each z and a of a trace."""

    z: list[Array]
    a: list[Array]


def forward(x: Array, layers: Sequence[Layer]) -> Trace:
    z, a = [], [x]
    for layer in layers:
        z.append(a[-1] @ layer.weights + layer.bias)
        a.append(layer.act.function(z[-1]))
    return Trace(z, a)


def backward(at_output: Array, layers: Sequence[Layer], trace: Trace) -> Gradients:
    # The chain rule, from the last layer to the first: the gradient meets the same weights.
    at_z: list[Array] = []
    at_a = [at_output]
    for layer, z in zip(reversed(layers), reversed(trace.z), strict=True):
        at_z.append(at_a[-1] * layer.act.derivative(z))
        at_a.append(at_z[-1] @ layer.weights.T)
    return Gradients(at_z[::-1], at_a[::-1])


def weight_gradients(trace: Trace, gradients: Gradients) -> list[Array]:
    # A weight's gradient is its input times the gradient at its output, summed over the batch.
    return [a.T @ at_z for a, at_z in zip(trace.a[:-1], gradients.z, strict=True)]


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def normalize(z: Array, axes: int | tuple[int, ...]) -> Array:
    centred: Array = z - z.mean(axis=axes, keepdims=True)
    variance: Array = np.mean(centred**2, axis=axes, keepdims=True)
    return centred / np.sqrt(variance + NORM_EPSILON)


def convolve(images: Array, kernels: Array, groups: int = 1) -> Array:
    # images: (batch, channels, rows, columns). kernels: (out, channels / groups, rows, columns).
    patches = sliding_window_view(images, kernels.shape[2:], axis=(2, 3))
    batch, _, rows, columns = patches.shape[:4]
    # Each output is one patch times one kernel, so the size of a patch is the fan-in.
    fan_in = kernels[0].size
    patches = patches.transpose(0, 1, 4, 5, 2, 3).reshape(batch, groups, fan_in, rows * columns)
    outputs: Array = kernels.reshape(groups, -1, fan_in) @ patches
    return outputs.reshape(batch, len(kernels), rows, columns)


def pass_work(widths: Sequence[int], batch: int) -> float:
    """The price of drawing layers of these widths, and of one pass through them."""
    return batch * widths[0] * PER_VALUE + sum(
        PER_CALL
        + (n_in + 2 * batch) * n_out * PER_VALUE
        + batch * n_in * n_out * PER_MULTIPLICATION
        for n_in, n_out in pairwise(widths)
    )
