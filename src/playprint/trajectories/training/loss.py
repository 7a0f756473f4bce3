"""The ACD of predicted shapes from real paths, and its gradient: the loss of every stage."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Bools, Floats, Ints, Singles
from playprint.trajectories.live.coefficients import CHECKED, CHECKED_POINTS, SINES
from playprint.trajectories.live.geometry import STRAIGHT

DECODER = np.kron(np.eye(2), SINES[:, CHECKED]).astype(np.float32)
# Gaps well below the typical one count as squared errors, which keeps the gradient continuous.
SOFTNESS = 0.05
SMALLEST_GAP = 1e-4  # The typical gap is a divisor, and is zero on straight lines.


@dataclass(frozen=True)
class Residuals:
    """How far real paths lie from a prediction, point by point: all along, then all across."""

    gaps: Singles
    typical: float

    @classmethod
    def of_straight_line(cls, paths: Floats) -> Self:
        gaps = (paths[:, CHECKED, 1:] - STRAIGHT[CHECKED]).transpose(0, 2, 1)
        return cls._of(gaps.reshape(len(paths), -1).astype(np.float32))

    @classmethod
    def _of(cls, gaps: Singles) -> Self:
        return cls(gaps, max(float(np.median(_sizes(gaps).mean(axis=1))), SMALLEST_GAP))

    def after(self, shapes: NDArray[Any]) -> Self:
        """The residuals that remain once `shapes` are added to the prediction."""
        return self._of(self.gaps - shapes.astype(np.float32) @ DECODER)

    def take(self, rows: Ints | Bools) -> "Residuals":
        return Residuals(self.gaps[rows], self.typical)

    def mean(self) -> float:
        return float(_sizes(self.gaps).mean(dtype=np.float64))

    def gradient(self, shapes: NDArray[Any], rows: Ints | slice = slice(None)) -> Singles:
        """The gradient of each row's ACD by the `shapes` that are added to its prediction."""
        errors = shapes.astype(np.float32) @ DECODER - self.gaps[rows]
        sizes = _sizes(errors, SOFTNESS * self.typical)
        errors[:, :CHECKED_POINTS] /= sizes
        errors[:, CHECKED_POINTS:] /= sizes
        return np.asarray(errors @ DECODER.T / CHECKED_POINTS, dtype=np.float32)

    def step(self) -> tuple[Singles, Singles]:
        """Each row's pull on the shape, and its weight.

        Over any rows, mean pull / mean weight is a step of Weiszfeld's algorithm towards their
        geometric median.
        """
        closeness = 1 / _sizes(self.gaps, SOFTNESS * self.typical)
        pull = (self.gaps * np.tile(closeness, 2)) @ DECODER.T / CHECKED_POINTS
        return pull, closeness.mean(axis=1)


def _sizes(gaps: Singles, softness: float = 0.0) -> Singles:
    along, across = gaps[:, :CHECKED_POINTS], gaps[:, CHECKED_POINTS:]
    sizes: Singles = np.sqrt(along * along + across * across + softness**2)
    return sizes
