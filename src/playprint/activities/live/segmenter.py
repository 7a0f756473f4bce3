"""A long recording cut into activities."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from playprint.activities.live.ensemble import Ensemble
from playprint.activities.live.episodes import Episode, step_count
from playprint.activities.live.predictions import Predictions
from playprint.kernels import Floats, Ints, Singles, kernel
from playprint.storage.layout import expect, storable, stored


@storable
class Segmenter:
    """The numbers are explained where they are set, in training/timelines.py."""

    ensemble: Ensemble = stored("ensemble")
    step_weight: float = stored("step_weight")
    switch_cost: float = stored("switch_cost")
    boundary_threshold: float = stored("boundary_threshold")
    boundary_gap: int = stored("boundary_gap")
    label_threshold: float = stored("label_threshold")
    floor: float = stored("floor")
    none_threshold: float = stored("none_threshold", default=0.0)

    def segment(
        self, episode: Episode, predict: Callable[[Sequence[Episode]], Predictions]
    ) -> list[tuple[int, float, float]]:
        """Spans of (class, start, end). The class after the last one is "none".

        The networks place the boundaries. Each span then goes to the classifier of whole episodes,
        which also votes on its label, and says whether it is like any activity at all.
        """
        starts, outputs = map(
            np.concatenate, zip(*self.ensemble.probabilities(episode), strict=True)
        )
        step = self.ensemble.trace_filter.step
        # The row before a settled stretch counts for all of its steps.
        starts = np.append(starts, step_count(episode, step))
        lengths = np.diff(starts)
        probabilities, boundary = outputs[:, :-1], outputs[:, -1].astype(np.float64)
        entering = np.r_[0, np.maximum(boundary[1:] * boundary[:-1], 0) ** 0.5]
        path = _viterbi(
            probabilities,
            self.floor,
            self.step_weight * lengths,
            np.log(entering + self.floor) - self.switch_cost,
        )
        cuts = _with_restarts(
            np.flatnonzero(np.diff(path)) + 1, entering, self.boundary_threshold, self.boundary_gap
        )
        bounds = np.array([0, *cuts, len(path)])
        times, kept = np.unique(episode.time_of(starts[bounds], step), return_index=True)
        rows = bounds[kept].tolist()
        predictions = predict([episode.within(start, end) for start, end in pairwise(times)])

        none, spans = probabilities.shape[1] - 1, list[tuple[int, float, float]]()
        for at, (low, high) in enumerate(pairwise(rows)):
            mean = np.einsum("s,sc->c", lengths[low:high], probabilities[low:high])
            mean /= starts[high] - starts[low]
            label = int(
                np.argmax((mean[:none] + self.floor) * (predictions.probabilities[at] + self.floor))
            )
            vetoed = mean.argmax() == none and mean[none] > self.none_threshold
            if vetoed or not (predictions.familiar[at] or mean[label] > self.label_threshold):
                label = none
            start = spans.pop()[1] if spans and spans[-1][0] == label else times[at]
            spans.append((label, start, times[at + 1]))
        return spans

    def check(self) -> None:
        whole = self.ensemble.outputs == self.ensemble.exclusive + 1
        expect(whole and self.ensemble.bidirectional, "a network for classes and boundaries")
        expect(min(self.step_weight, self.floor, self.boundary_gap) > 0, "settings above zero")
        expect(self.switch_cost >= 0, "a cost of switching from zero up")
        thresholds = (self.boundary_threshold, self.label_threshold, self.none_threshold)
        expect(all(0 <= each <= 1 for each in thresholds), "thresholds from 0 to 1")


def _with_restarts(cuts: Ints, entering: Floats, threshold: float, gap: int) -> list[int]:
    """Add the sure boundaries between two activities of the same class."""
    taken = np.zeros(len(entering), dtype=bool)
    taken[[0, -1, *cuts]] = True
    sure = np.flatnonzero(entering > threshold)
    found = list(cuts)
    for step in sure[np.argsort(-entering[sure], kind="stable")]:
        if not taken[max(step - gap, 0) : step + gap].any():
            taken[step] = True
            found.append(step)
    return sorted(map(int, found))


@kernel
def _viterbi(probabilities: Singles, floor: float, weights: Floats, switching: Floats) -> Ints:
    """Viterbi's algorithm, where a change of class at a step has that step's log probability."""
    steps, classes = probabilities.shape
    best, switched = np.zeros(classes), np.zeros((steps, classes), dtype=np.bool_)
    leaders, leader = np.empty(steps, dtype=np.int64), 0
    for step in range(steps):
        by_switching = best[leader] + switching[step] if step else -np.inf
        for label in range(classes):
            switched[step, label] = by_switching > best[label]
            evidence = weights[step] * math.log(probabilities[step, label] + floor)
            best[label] = max(best[label], by_switching) + evidence
        for label in range(classes):
            leader = label if best[label] > best[leader] else leader
        leaders[step] = leader
    path = np.full(steps, leader)
    for step in range(steps - 1, 0, -1):
        path[step - 1] = leaders[step - 1] if switched[step, path[step]] else path[step]
    return path
