"""From scores to probabilities that mean what they say."""

from bisect import bisect_left
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Floats, Ints

_Float = TypeVar("_Float", np.float32, np.float64)
_TEMPERATURES = np.geomspace(0.05, 200, 80)
# Odds below e^-40 make no difference, and would be slow subnormal numbers in single precision.
_FAINTEST = -40


def softmax(scores: NDArray[_Float]) -> NDArray[_Float]:
    odds: NDArray[_Float] = np.exp(np.maximum(scores - scores.max(-1, keepdims=True), _FAINTEST))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def sigmoid(scores: NDArray[_Float]) -> NDArray[_Float]:
    odds: NDArray[_Float] = 1 / (1 + np.exp(-np.clip(scores, _FAINTEST, -_FAINTEST)))
    return odds


def fit_temperature(scores: Floats, truths: Ints) -> float:
    """The divisor of held-out `scores` that gives the least log loss; 1 if there are none.

    As in Platt's scaling, the targets stop one example short of certainty, so a few examples that
    are all right do not make every later answer sure.
    """
    if not len(scores) or scores.shape[1] < 2:
        return 1.0
    smoothing = 1 / (len(scores) + 2)
    rivals = scores.copy()
    rivals[np.arange(len(scores)), truths] = -np.inf
    pairs = np.column_stack([truths, rivals.argmax(axis=1)])
    below_best = scores - scores.max(axis=1, keepdims=True)
    aimed_at = float(
        np.take_along_axis(below_best, pairs, 1).mean(axis=0) @ (1 - smoothing, smoothing)
    )

    def loss(at: int) -> float:
        odds = np.exp(np.maximum(below_best / _TEMPERATURES[at], _FAINTEST))
        return float(np.log(odds.sum(axis=1)).mean() - aimed_at / _TEMPERATURES[at])

    # The loss has one minimum, which is where it first rises.
    best = bisect_left(range(len(_TEMPERATURES) - 1), True, key=lambda at: loss(at + 1) > loss(at))
    return float(_TEMPERATURES[best])
