"""Activation functions and their derivatives."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from initquiz.lab.limits import Array

DEFAULT_SLOPE = 0.01

_SELU_SCALE = 1.0507009873554805
_SELU_ALPHA = 1.6732632423543772
_GELU_SCALE = math.sqrt(2 / math.pi)
_GELU_CUBIC = 0.044715


class Activation(NamedTuple):
    function: Callable[[Array], Array]
    derivative: Callable[[Array], Array]


def leaky_relu(slope: float) -> Activation:
    return Activation(
        lambda z: np.maximum(z, 0) + slope * np.minimum(z, 0),
        lambda z: (z > 0) + slope * (z <= 0).astype(float),
    )


def _sigmoid(z: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-z)))


def _selu(z: Array) -> Array:
    return _SELU_SCALE * (np.maximum(z, 0) + _SELU_ALPHA * np.expm1(np.minimum(z, 0)))


def _selu_derivative(z: Array) -> Array:
    return _SELU_SCALE * np.where(z > 0, 1, _SELU_ALPHA * np.exp(z))


def _gelu_gate(z: Array) -> Array:
    # numpy has no erf. This is GELU's usual tanh form, which is within 0.001 of the exact one.
    return np.asarray((1 + np.tanh(_GELU_SCALE * z * (1 + _GELU_CUBIC * z * z))) / 2)


def _gelu_derivative(z: Array) -> Array:
    gate = _gelu_gate(z)
    return gate + 2 * gate * (1 - gate) * _GELU_SCALE * z * (1 + 3 * _GELU_CUBIC * z * z)


IDENTITY = Activation(lambda z: z, np.ones_like)
RELU = Activation(lambda z: np.maximum(z, 0), lambda z: (z > 0).astype(float))

ACTIVATIONS = {
    "identity": IDENTITY,
    "relu": RELU,
    "leaky_relu": leaky_relu(DEFAULT_SLOPE),
    "tanh": Activation(np.tanh, lambda z: 1 - np.tanh(z) ** 2),
    "sigmoid": Activation(_sigmoid, lambda z: _sigmoid(z) * _sigmoid(-z)),
    "selu": Activation(_selu, _selu_derivative),
    "gelu": Activation(lambda z: z * _gelu_gate(z), _gelu_derivative),
    "silu": Activation(lambda z: z * _sigmoid(z), lambda z: _sigmoid(z) * (1 + z * _sigmoid(-z))),
}
ACTIVATION_ALIASES = {"linear": "identity", "swish": "silu"}


def activation(name: str, slope: float = DEFAULT_SLOPE) -> Activation:
    if name == "leaky_relu":
        return leaky_relu(slope)
    return ACTIVATIONS[ACTIVATION_ALIASES.get(name, name)]
