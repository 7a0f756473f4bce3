"""Detecting that a player has changed how they bow their strokes, or how long they take.

A run is a series of strokes that all miss the prediction on one side. It is a change point when
its residuals agree with one another too well for noise, by the likelihood ratio of a t-test. Wild
strokes agree with nothing, and a noisy player's runs are short or ragged.
"""

from typing import Self

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Floats
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.coefficients import COEFFICIENTS

HABITS: int = lib.PP_PATH_HABITS  # the bow and the speed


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
