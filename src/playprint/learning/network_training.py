"""Training a network on any loss, by AdamW.

scikit-learn's networks know squared error and log loss only, and the models here are scored on
distances, for which squared error gives the wrong answer.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Ints, Singles
from playprint.learning.network import Layer, Network

Gradient = Callable[[Singles, Ints], Singles]
"""Given the outputs for some rows, and those rows' indices, the loss's gradient by the outputs."""

BATCH = 128
LEARNING_RATE = 4e-3
WARM_UP_STEPS = 30
# Adam's two averaging rates. The second is quicker than usual, as runs here are short.
MOMENTUM_RATE, VARIANCE_RATE = 0.1, 0.01


def train_network(
    rows: NDArray[Any],
    gradient: Gradient,
    *,
    widths: Sequence[int],
    steps: int,
    decay: float,
    noise: float,
    rng: np.random.Generator,
) -> Network:
    """Train layers of `widths` (the last is the output), which start by answering zero.

    `rows` should be standardised. `decay` is AdamW's weight decay, and `noise` the deviation of
    the Gaussian noise that is added to the inputs.
    """
    rows = np.asarray(rows, dtype=np.float32)
    jitter: list[Singles] = []

    def draw() -> tuple[Singles, Callable[[Singles], Singles]]:
        if not jitter:
            jitter.append(noise * rng.standard_normal((16 * BATCH, rows.shape[1]), np.float32))
        batch = rng.integers(len(rows), size=BATCH)
        offset = rng.integers(len(jitter[0]) - BATCH)
        return rows[batch] + jitter[0][offset : offset + BATCH], lambda out: gradient(out, batch)

    return train_on_batches(draw, [rows.shape[1], *widths], steps=steps, decay=decay, rng=rng)


def train_on_batches(
    draw: Callable[[], tuple[Singles, Callable[[Singles], Singles]]],
    widths: Sequence[int],
    *,
    steps: int,
    decay: float,
    rng: np.random.Generator,
) -> Network:
    """`draw` gives each step's inputs, and the loss's gradient as a function of their outputs.

    `widths` begin with the inputs'. The weights are drawn before the first batch is.
    """
    shapes = list(pairwise(widths))
    # One flat vector holds all parameters, so a step of Adam is a few NumPy calls in all.
    size = sum((fan_in + 1) * fan_out for fan_in, fan_out in shapes)
    parameters, slopes, momentum, variance, decays = np.zeros((5, size), dtype=np.float32)
    network, slope_layers = Network(_as_layers(parameters, shapes)), _as_layers(slopes, shapes)
    for layer in network.layers[:-1]:
        layer.weights[:] = rng.normal(0, len(layer.weights) ** -0.5, layer.weights.shape)
    for layer in _as_layers(decays, shapes):
        layer.weights[:] = decay

    for step in range(1, steps + 1):
        inputs, gradient = draw()
        levels = network.activations(inputs)
        slope = gradient(levels[-1])
        for depth in reversed(range(len(shapes))):
            np.matmul(levels[depth].T, slope, out=slope_layers[depth].weights)
            slope.sum(axis=0, out=slope_layers[depth].bias)
            if depth:
                slope = (slope @ network.layers[depth].weights.T) * (levels[depth] > 0)
        # Idle units would decay into subnormal numbers, on which processors are very slow.
        slopes += 1e-12
        momentum += MOMENTUM_RATE * (slopes - momentum)
        variance += VARIANCE_RATE * (slopes * slopes - variance)
        spread = np.sqrt(variance / (1 - (1 - VARIANCE_RATE) ** step)) + 1e-8
        rate = LEARNING_RATE * min(1, step / WARM_UP_STEPS) * (1 - (step - 1) / steps)
        parameters -= rate * (momentum / spread + decays * parameters)
    return Network(_as_layers(parameters.copy(), shapes))


def _as_layers(flat: Singles, shapes: Sequence[tuple[int, int]]) -> tuple[Layer, ...]:
    layers, start = [], 0
    for fan_in, fan_out in shapes:
        block = flat[start : start + (fan_in + 1) * fan_out].reshape(fan_in + 1, fan_out)
        layers.append(Layer(block[:-1], block[-1]))
        start += block.size
    return tuple(layers)
