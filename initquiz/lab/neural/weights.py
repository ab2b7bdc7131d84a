"""The ways to say how large weights are, and layers drawn that way."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from initquiz.lab.limits import Array
from initquiz.lab.neural.activations import Activation
from initquiz.lab.neural.network import Layer
from initquiz.language import tr

SCHEME_GAINS = {"he": math.sqrt(2), "xavier": 1.0, "lecun": 1.0, "torch": math.sqrt(1 / 3)}

# Drawing wider layers than this would keep the learner waiting.
WIDEST = 640


class Weights(NamedTuple):
    scheme: str = "he"
    mode: str = "fan_in"
    times: float = 1.0
    gain: float | None = None
    fan: float | None = None
    std: float | None = None
    variance: float | None = None
    bound: float | None = None
    factor: float | None = None

    def std_for(self, n_in: int, n_out: int) -> float:
        return self.times * self._plain_std(n_in, n_out)

    def distribution(self, otherwise: str = "normal") -> str:
        return otherwise if self.bound is None else "uniform"

    def _plain_std(self, n_in: int, n_out: int) -> float:
        if self.std is not None:
            return self.std
        if self.variance is not None:
            return math.sqrt(self.variance)
        if self.bound is not None:
            return self.bound / math.sqrt(3)
        if self.factor is not None:
            return math.sqrt(self.factor / n_in)
        gain = SCHEME_GAINS[self.scheme] if self.gain is None else self.gain
        return gain / math.sqrt(self.fan or self._scheme_fan(n_in, n_out))

    def _scheme_fan(self, n_in: int, n_out: int) -> float:
        if self.scheme == "xavier":
            return (n_in + n_out) / 2
        return n_in if self.mode == "fan_in" else n_out


def draw(rng: np.random.Generator, distribution: str, std: float, *shape: int) -> Array:
    if distribution == "normal":
        return std * rng.standard_normal(shape)
    # U(-B, B) has variance B²/3, so the bound is √3 stds.
    bound = math.sqrt(3) * std
    return bound * rng.uniform(-1, 1, shape)


def as_run(widths: Sequence[int]) -> list[int]:
    """Equal layers behave alike at any great width, as long as fan × variance is the same."""
    return [min(widths[0], WIDEST)] * len(widths) if len(set(widths)) == 1 else list(widths)


def width_caption(widths: Sequence[int]) -> str:
    """Empty unless `as_run` makes these layers narrower."""
    if as_run(widths) == list(widths):
        return ""
    return tr("Run at width {width}, scaled to match.", width=WIDEST)


def draw_network(
    rng: np.random.Generator, widths: Sequence[int], weights: Weights, act: Activation, batch: int
) -> tuple[Array, list[Layer]]:
    """A standard-normal input, and the layers that it will pass through."""
    run = as_run(widths)
    makes_up_for_width = math.sqrt(widths[0] / run[0])
    x = rng.standard_normal((batch, run[0]))
    layers = []
    for fans, shape in zip(pairwise(widths), pairwise(run), strict=True):
        std = weights.std_for(*fans) * makes_up_for_width
        layers.append(Layer(draw(rng, weights.distribution(), std, *shape), act))
    return x, layers
