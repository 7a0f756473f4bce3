"""Features of any unit, brought to one scale."""

from statistics import NormalDist
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Floats, kernel
from playprint.storage.layout import Shape, expect, storable, stored

# Standard scores end here, so that a value never seen in training cannot swamp the others.
MAX_SCORE = 4.0
# A deviation below this share of a column's size is rounding error, and the column constant.
CONSTANT = 1e-9
KNOTS = 33  # quantiles a column; odd, so that one is the median
_KNOT_SHARES = (np.arange(KNOTS) + 0.25) / (KNOTS - 0.5)
_KNOT_SCORES = np.array([NormalDist().inv_cdf(share) for share in _KNOT_SHARES])


@storable
class StandardScores:
    """Zero mean and unit deviation, clipped. A column that was constant always scores zero."""

    mean: Floats = stored("mean", Shape("columns"))
    gain: Floats = stored("gain", Shape("columns"))
    limit: float = stored("limit")

    @classmethod
    def fit(cls, rows: NDArray[Any]) -> Self:
        mean = rows.mean(axis=0, dtype=np.float64)
        deviation = rows.std(axis=0, dtype=np.float64)
        varies = deviation > CONSTANT * np.maximum(np.abs(mean), 1)
        return cls(mean, varies / np.where(varies, deviation, 1), MAX_SCORE)

    def apply(self, rows: NDArray[Any]) -> Floats:
        scores: Floats = (rows - self.mean) * self.gain
        np.minimum(scores, self.limit, out=scores)
        return np.maximum(scores, -self.limit, out=scores)


@storable
class NormalScores:
    """Each column mapped through its quantiles to a standard normal, which tames heavy tails."""

    knots: Floats = stored("knots", Shape("columns", "knots"))
    scores: Floats = stored("scores", Shape("knots"))

    @classmethod
    def fit(cls, rows: Floats) -> Self:
        """Values that are NaN are passed over."""
        ordered, known = np.sort(rows.T, axis=1), (~np.isnan(rows)).sum(axis=0)[:, None]
        positions = _KNOT_SHARES * np.maximum(known - 1, 0)
        low, high = (
            np.take_along_axis(ordered, way(positions).astype(int), 1)
            for way in (np.floor, np.ceil)
        )
        knots = np.nan_to_num(low + (high - low) * (positions % 1))
        return cls(np.ascontiguousarray(np.maximum.accumulate(knots, axis=1)), _KNOT_SCORES)

    @property
    def medians(self) -> Floats:
        return self.knots[:, len(self.scores) // 2]

    def apply(self, rows: Floats) -> Floats:
        if rows.shape[1] != len(self.knots):
            raise ValueError(f"expected {len(self.knots)} columns, not {rows.shape[1]}")
        return _interpolate(rows, self.knots, self.scores)

    def invert(self, scores: Floats) -> list[float]:
        """The values that have these scores, in the first columns."""
        pairs = zip(scores, self.knots, strict=False)
        return [float(np.interp(score, self.scores, knots)) for score, knots in pairs]

    def check(self) -> None:
        expect(len(self.scores) and (np.diff(self.knots) >= 0).all(), "quantiles in rising order")


@kernel
def _interpolate(rows: Floats, knots: Floats, scores: Floats) -> Floats:
    result = np.empty(rows.shape)
    for row in range(rows.shape[0]):
        for column in range(rows.shape[1]):
            value, own = rows[row, column], knots[column]
            slack = CONSTANT * abs(value)
            below = upto = 0
            for knot in own:
                below += knot < value - slack
                upto += knot <= value + slack
            if upto > below:  # A value that fills several quantiles gets the middle of them.
                result[row, column] = (scores[below] + scores[upto - 1]) / 2
            elif below == 0 or below == len(own):
                result[row, column] = scores[min(below, len(own) - 1)]
            else:
                share = (value - own[below - 1]) / (own[below] - own[below - 1])
                result[row, column] = scores[below - 1] * (1 - share) + scores[below] * share
    return result
