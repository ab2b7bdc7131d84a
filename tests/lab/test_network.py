import numpy as np
import pytest

from initquiz.lab.neural.activations import ACTIVATIONS, activation
from initquiz.lab.neural.network import Layer, backward, convolve, forward, weight_gradients


def finite_differences(loss, values, step=1e-6):
    gradient = np.empty_like(values)
    for index in np.ndindex(values.shape):
        values[index] += step
        above = loss()
        values[index] -= 2 * step
        gradient[index] = (above - loss()) / (2 * step)
        values[index] += step
    return gradient


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_the_backward_pass_agrees_with_finite_differences(name):
    draw = np.random.default_rng(0).standard_normal
    layers = [Layer(draw(fans), activation(name, 0.3), draw(fans[1])) for fans in [(3, 5), (5, 2)]]
    x, at_output = draw((4, 3)), draw((4, 2))
    trace = forward(x, layers)
    gradients = backward(at_output, layers, trace)

    def numeric(values):
        slopes = finite_differences(lambda: np.sum(forward(x, layers).a[-1] * at_output), values)
        return pytest.approx(slopes, abs=1e-6)

    assert gradients.a[0] == numeric(x)
    for index, at_weights in enumerate(weight_gradients(trace, gradients)):
        assert at_weights == numeric(layers[index].weights)
        assert gradients.z[index].sum(axis=0) == numeric(layers[index].bias)


def test_a_filter_sees_only_the_patch_of_its_own_group():
    draw = np.random.default_rng(0).standard_normal
    images, kernels = draw((2, 6, 5, 4)), draw((4, 3, 3, 2))
    outputs = convolve(images, kernels, groups=2)
    assert outputs.shape == (2, 4, 3, 3)
    for image, out, row, column in np.ndindex(outputs.shape):
        first = 3 * (out // 2)
        patch = images[image, first : first + 3, row : row + 3, column : column + 2]
        assert outputs[image, out, row, column] == pytest.approx(np.sum(patch * kernels[out]))
