"""A timeline of the hidden fluents, from the observable ones alone."""

from collections.abc import Iterator

import numpy as np

from playprint.activities.live.ensemble import Ensemble
from playprint.activities.live.episodes import Episode, runs, step_count
from playprint.activities.live.intervals import Intervals
from playprint.activities.live.traces import STEPS_PER_ACTIVITY
from playprint.kernels import Bools, Floats, Ints, kernel
from playprint.storage.layout import Shape, expect, storable, stored

_REACH = 4  # deviations, beyond which a Gaussian is taken as zero


@storable
class HiddenStateDecoder:
    """Probabilities are smoothed over `smoothing` steps. A fluent then holds where it reaches
    `threshold`, unless a likelier one `excludes` it.
    """

    ensemble: Ensemble = stored("ensemble")
    excludes: Bools = stored("excludes", Shape("hidden", "hidden"))
    smoothing: float = stored("smoothing")
    threshold: float = stored("threshold")

    def infer(self, episode: Episode) -> Intervals:
        step, starts, states = self.ensemble.trace_filter.step, [], []
        for steps, probabilities in self._smoothed(episode):
            ranking = np.argsort(-probabilities, axis=1, kind="stable")
            holds = _choose(probabilities, ranking, self.excludes, self.threshold)
            changed = np.r_[True, (holds[1:] != holds[:-1]).any(axis=1)]
            starts.append(steps[changed])
            states.append(holds[changed])
        bounds = np.append(np.concatenate(starts), step_count(episode, step))
        return runs(np.concatenate(states), bounds, episode, step)

    def _smoothed(self, episode: Episode) -> Iterator[tuple[Ints, Floats]]:
        """The last steps of a block wait for the next one, which their smoothing reaches into."""
        radius, done = _radius(self.smoothing), 0
        steps, rows = np.zeros(0, dtype=np.int64), np.zeros((0, self.ensemble.outputs))
        for more_steps, more_rows in self.ensemble.probabilities(episode):
            if (ready := len(steps) - radius) > done + radius:
                yield steps[done:ready], gaussian_smoothed(rows, self.smoothing)[done:ready]
                steps, rows, done = steps[ready - radius :], rows[ready - radius :], radius
            steps, rows = np.concatenate([steps, more_steps]), np.concatenate([rows, more_rows])
        yield steps[done:], gaussian_smoothed(rows, self.smoothing)[done:]

    def check(self) -> None:
        expect(self.ensemble.outputs == len(self.excludes), "an output for each hidden fluent")
        expect(0 < self.smoothing <= STEPS_PER_ACTIVITY, "smoothing within an activity")
        expect(0 <= self.threshold <= 1, "a threshold from 0 to 1")


def gaussian_smoothed(rows: Floats, deviation: float) -> Floats:
    """Each column under a Gaussian filter, with the first and last rows repeated outwards."""
    radius = _radius(deviation)
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / deviation) ** 2)
    padded = np.pad(rows, ((radius, radius), (0, 0)), mode="edge")
    parts = (weight * padded[at : at + len(rows)] for at, weight in enumerate(weights))
    return np.asarray(sum(parts) / weights.sum())


def _radius(deviation: float) -> int:
    return int(_REACH * deviation + 0.5)


@kernel
def _choose(probabilities: Floats, ranking: Ints, excludes: Bools, threshold: float) -> Bools:
    """The likely fluents of each step, likeliest first, unless one that holds excludes it."""
    holds = np.zeros(probabilities.shape, dtype=np.bool_)
    for step in range(len(probabilities)):
        for place, fluent in enumerate(ranking[step]):
            if probabilities[step, fluent] < threshold:
                break
            holds[step, fluent] = True
            for other in ranking[step, :place]:
                if holds[step, other] and excludes[fluent, other]:
                    holds[step, fluent] = False
    return holds
