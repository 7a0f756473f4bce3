"""Detecting that a player has changed how they bow their strokes, or how long they take.

A run is a series of strokes that all miss the prediction on one side. It is a change point when
its residuals agree with one another too well for noise, by the likelihood ratio of a t-test. Wild
strokes agree with nothing, and a noisy player's runs are short or ragged.
"""

import math
from typing import Self

import numpy as np

from playprint.kernels import Floats, kernel
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.coefficients import COEFFICIENTS, DURATION, WAVES

BOW = 0  # the habit that stands for the whole shape
SPEED = 1  # the one for duration and timing
HABITS = 2


@storable(kw_only=True)
class ChangeSettings:
    """Chosen on validation parts of real strokes, and on simulated arcs."""

    # Fewer strokes than this may be a passing whim, however well they agree.
    min_run: int = stored("min_run", default=5)
    # What takes longer to show is a drift, which the filter follows by itself.
    max_run: int = stored("max_run", default=12)
    # The log of the likelihood ratio that a run must reach. At 7, real players raise false alarms.
    evidence: float = stored("evidence", default=9.0)
    # A residual this many times above or below a run's mean is no part of it.
    run_ratio: float = stored("run_ratio", default=3.0)
    # In typical residuals: the least change of the bow.
    min_bow_change: float = stored("min_bow_change", default=0.4)
    # The same for the log of the duration.
    min_speed_change: float = stored("min_speed_change", default=0.4)
    # For so many strokes a new speed is their mean, which soon undoes a false alarm.
    settling: int = stored("settling", default=60)

    def check(self) -> None:
        expect(min(vars(self).values()) > 0, "settings above zero")


@storable(frozen=False)
class Runs:
    """The current run of each habit. Residuals are from the `weights` as they were before it."""

    weights: Floats = stored("weights", Shape("personal", COEFFICIENTS))
    totals: Floats = stored("totals", Shape(COEFFICIENTS))
    # For each habit: the number of strokes, and the sum of their squared residuals.
    moments: Floats = stored("moments", Shape(HABITS, 2))
    # The strokes that a new speed rests on, or 0 once it has settled.
    settled: Floats = stored("settled", Shape(1))

    @classmethod
    def empty(cls, personal: int) -> Self:
        weights = np.zeros((personal, COEFFICIENTS))
        return cls(weights, np.zeros(COEFFICIENTS), np.zeros((HABITS, 2)), np.zeros(1))

    def check(self) -> None:
        expect(min(self.moments.min(), self.settled[0]) >= 0, "counts that are not negative")


@kernel
def follow_change(
    habit: int,
    design: Floats,
    offset: Floats,
    weights: Floats,
    runs: tuple[Floats, Floats, Floats],
    limits: tuple[float, float, float, float],
    min_change: float,
) -> int:
    """Add a stroke to the habit's run. Returns the run's length if it is a change point, else 0.

    At a change point `weights` are put back as they were before the run, since the filter has
    blamed part of it on the situations, and the constant weight takes the run's mean residual.
    """
    before, totals, moments = runs
    min_run, max_run, evidence, run_ratio = limits
    watched, first, last = (
        (WAVES, 0, DURATION) if habit == BOW else (DURATION, DURATION, COEFFICIENTS)
    )
    count, total = moments[habit, 0], totals[watched]
    scaled = count * _residual(design, offset, before, watched) * math.copysign(1.0, total)
    if count >= max_run or not abs(total) / run_ratio < scaled < abs(total) * run_ratio:
        count = moments[habit, 1] = 0.0
        for output in range(first, last):
            totals[output] = 0.0
            for feature in range(len(weights)):
                before[feature, output] = weights[feature, output]

    count += 1
    for output in range(first, last):
        totals[output] += _residual(design, offset, before, output)
    moments[habit, 0] = count
    moments[habit, 1] += _residual(design, offset, before, watched) ** 2
    mean, mean_square = totals[watched] / count, moments[habit, 1] / count
    ragged = mean_square - mean**2 > mean_square * math.exp(-2 * evidence / count)
    if count < min_run or abs(mean) < min_change or ragged:
        return 0

    for output in range(first, last):
        for feature in range(len(weights)):
            weights[feature, output] = before[feature, output]
        weights[0, output] += totals[output] / count
    moments[habit, 0] = 0.0
    return int(count)


@kernel
def settle_speed(
    design: Floats, offset: Floats, weights: Floats, strokes: float, max_residual: float
) -> None:
    """Make the constant weights of duration and timing a running mean of so many strokes.

    Residuals are clipped, so that a wild stroke counts little.
    The filter has one covariance for all coefficients. Raising it would unsettle the shape too.
    """
    size = abs(_residual(design, offset, weights, DURATION))
    gain = max_residual / max(size, max_residual) / strokes
    for output in range(DURATION, COEFFICIENTS):
        weights[0, output] += gain * _residual(design, offset, weights, output)


@kernel
def _residual(design: Floats, offset: Floats, weights: Floats, output: int) -> float:
    residual: float = offset[output]
    for feature in range(len(weights)):
        residual -= weights[feature, output] * design[feature]
    return residual
