"""How a game's time is divided: into steps, at which it is observed, and into phases."""

from typing import Any, Self

import numpy as np

from playprint.kernels import Floats, Indices, Ints
from playprint.storage.layout import Shape, expect, storable, stored

# A long game is kept as about this many observations, besides those at which something was decided.
STEPS = 64
MOST_PHASES = 16
_EVEN_PHASES = 6
# A time at which this share of all changes of strategy happen is a point of decision.
_COMMON = 0.01
# A clock that is early by this share of a step still counts.
_EARLY = 0.05


@storable
class Timing:
    """`starts` has the time at which each phase begins. It is empty if the game logs its phases."""

    step: float = stored("step")
    classify_at: float = stored("classify_at")
    starts: Floats = stored("starts", Shape("starts"))

    @classmethod
    def fit(
        cls,
        lengths: Floats,
        usual_step: float,
        changes: Floats,
        logged: bool,
        classify_at: float | None,
    ) -> Self:
        """`changes` are the times at which strategies changed, and `logged` says if phases are."""
        step = usual_step * max(np.ceil(np.quantile(lengths, 0.9) / STEPS / usual_step), 1.0)
        starts = np.zeros(0) if logged else _phase_starts(lengths, usual_step, changes[changes > 0])
        # The paper classifies its opponents after a third of a mean game.
        usual = step * max(round(float(np.mean(lengths)) / 3 / step), 1)
        return cls(float(step), float(classify_at or usual), starts)

    def steps(self, t: Any) -> Any:
        """How many whole steps have passed."""
        return np.floor(t / self.step + _EARLY).astype(np.int64)

    def phases(self, t: Any) -> Ints:
        phases: Ints = np.searchsorted(self.starts, t + _EARLY * self.step, side="right") - 1
        return phases

    def phases_of_both(self, t: Floats) -> Indices:
        return np.repeat(self.phases(t)[:, None], 2, axis=1).astype(np.int32)

    def check(self) -> None:
        expect(self.step > 0 and self.classify_at > 0, "steps of some length")
        expect(not self.starts[:1].any() and (np.diff(self.starts) > 0).all(), "phases in order")


def _phase_starts(lengths: Floats, usual_step: float, changes: Floats) -> Floats:
    """The times at which most strategies changed, if there are such; else spans of equal play."""
    changes = np.sort(changes)
    _, firsts, counts = np.unique(
        np.round(changes / usual_step), return_index=True, return_counts=True
    )
    common = np.argsort(-counts, kind="stable")[: MOST_PHASES - 1]
    common = common[counts[common] >= _COMMON * len(changes)]
    if counts[common].sum() > 0.8 * len(changes):
        return np.unique(np.append(changes[firsts[common]], 0.0))
    spread = changes if len(changes) else np.outer(lengths, np.linspace(0, 1, 9))
    steps = np.round(np.quantile(spread, np.arange(_EVEN_PHASES) / _EVEN_PHASES) / usual_step)
    return np.unique(np.append(steps[1:] * usual_step, 0.0))
