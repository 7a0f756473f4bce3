"""How a game's time is divided: into steps, at which it is observed, and into phases."""

from typing import Any

import numpy as np

from playprint.kernels import Floats, Indices, Ints
from playprint.storage.layout import Shape, expect, storable, stored


@storable
class Timing:
    """`starts` has the time at which each phase begins. It is empty if the game logs its phases.

    A clock that is early by `tolerance`, as a share of a step, still counts.
    """

    step: float = stored("step")
    classify_at: float = stored("classify_at")
    starts: Floats = stored("starts", Shape("starts"))
    tolerance: float = stored("tolerance")

    def steps(self, t: Any) -> Any:
        """How many whole steps have passed."""
        return np.floor(t / self.step + self.tolerance).astype(np.int64)

    def phases(self, t: Any) -> Ints:
        phases: Ints = (
            np.searchsorted(self.starts, t + self.tolerance * self.step, side="right") - 1
        )
        return phases

    def phases_of_both(self, t: Floats) -> Indices:
        return np.repeat(self.phases(t)[:, None], 2, axis=1).astype(np.int32)

    def check(self) -> None:
        expect(self.step > 0 and self.classify_at > 0, "steps of some length")
        expect(0 <= self.tolerance < 1, "a tolerance below one step")
        expect(not self.starts[:1].any() and (np.diff(self.starts) > 0).all(), "phases in order")
