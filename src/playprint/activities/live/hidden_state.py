"""A timeline of the hidden fluents, from the observable ones alone."""

import numpy as np

from playprint.activities.live.ensemble import Ensemble
from playprint.activities.live.episodes import Episode, runs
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
        probabilities = gaussian_smoothed(self.ensemble.probabilities(episode), self.smoothing)
        ranking = np.argsort(-probabilities, axis=1, kind="stable")
        holds = _choose(probabilities, ranking, self.excludes, self.threshold)
        return runs(holds, episode, self.ensemble.trace_filter.step)

    def check(self) -> None:
        expect(self.ensemble.outputs == len(self.excludes), "an output for each hidden fluent")
        expect(0 < self.smoothing <= STEPS_PER_ACTIVITY, "smoothing within an activity")
        expect(0 <= self.threshold <= 1, "a threshold from 0 to 1")


def gaussian_smoothed(rows: Floats, deviation: float) -> Floats:
    """Each column under a Gaussian filter, with the first and last rows repeated outwards."""
    radius = int(_REACH * deviation + 0.5)
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / deviation) ** 2)
    padded = np.pad(rows, ((radius, radius), (0, 0)), mode="edge")
    parts = (weight * padded[at : at + len(rows)] for at, weight in enumerate(weights))
    return np.asarray(sum(parts) / weights.sum())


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
