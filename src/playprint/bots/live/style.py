"""Keeping to a player's way of moving: their shares of each speed, turn rate and strafe angle.

Following a player's clips does not do it alone. The clips that fit are not a fair sample of their
play, and corrections blur it. So a bot counts what it really does, and prefers the clips that
have more of whatever it has had too little of.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playprint.angles import wrap_radians
from playprint.bots.live.body import Body, MotionScales
from playprint.kernels import Floats, Indices, Ints, kernel

BINS = 10  # of each measure; few enough for a minute of play to fill them
_PRIOR_SECONDS = 4.0  # a new bot counts as having played like everyone for this long
_MEMORY_SECONDS = 30.0  # the time constant of its counts
_LOOKAHEAD_SECONDS = 0.8  # a clip is judged by this much of it
_SAMPLES = 8  # of the rows in that time
_FLOOR = 0.02  # is added to each share, so that a rare bin has no great price
_CONTRAST = 2.5  # how much the price also stresses what sets the player apart from everyone


@dataclass(frozen=True, eq=False)
class StyleIndex:
    """The `edges` of each measure's bins, the `bins` of each row, and `everyone`'s shares."""

    edges: Floats
    bins: Indices
    everyone: Floats

    def shares(self, rows: slice) -> Floats:
        return shares_of(self.bins[rows])


def measures(step: Any, turn: Any, heading: Any) -> tuple[Any, Any, Any]:
    """Of one step or of arrays of them. `heading` is the one after the turn."""
    return abs(step), abs(turn), wrap_radians(np.angle(step) - heading) * (step != 0)


def shares_of(bins: Indices) -> Floats:
    return np.array([np.bincount(each, minlength=BINS) / len(bins) for each in bins.T])


class StyleKeeper:
    """`own` are the player's rows, and `weight` is the mismatch that a price of 1 is worth."""

    def __init__(
        self, index: StyleIndex, last: Ints, scales: MotionScales, own: slice, weight: float
    ) -> None:
        self._index, self._last, self._weight = index, last, weight
        self._stride = max(scales.ticks(_LOOKAHEAD_SECONDS) // _SAMPLES, 1)
        self._keep = 1 - 1 / scales.ticks(_MEMORY_SECONDS)
        wanted, usual = np.log(index.shares(own) + _FLOOR), np.log(index.everyone + _FLOOR)
        self._wanted = wanted + _CONTRAST * (wanted - usual)
        self._counts = index.everyone * scales.ticks(_PRIOR_SECONDS)

    def observe(self, body: Body) -> None:
        if not body.teleported:
            self._counts *= self._keep
            for at, value in enumerate(measures(body.velocity, body.turning, body.heading)):
                self._counts[at, self._index.edges[at].searchsorted(value)] += 1

    def costs(self, rows: Ints) -> Floats:
        prices = np.log(self._counts / self._counts[0].sum() + _FLOOR) - self._wanted
        prices -= (prices * self._index.everyone).sum(axis=1, keepdims=True)
        return _mean_prices(self._weight * prices, self._index.bins, self._last, rows, self._stride)


@kernel
def _mean_prices(prices: Floats, bins: Indices, last: Ints, rows: Ints, stride: int) -> Floats:
    costs = np.zeros(len(rows))
    for at, row in enumerate(rows):
        for sample in range(_SAMPLES):
            later = min(row + sample * stride, last[row])
            for measure in range(len(prices)):
                costs[at] += prices[measure, bins[later, measure]] / _SAMPLES
    return costs
