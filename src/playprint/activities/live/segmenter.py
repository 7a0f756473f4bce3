"""A long recording cut into activities."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from playprint.activities.live.ensemble import Ensemble
from playprint.activities.live.episodes import Episode
from playprint.activities.live.predictions import Predictions
from playprint.kernels import Floats, Ints, kernel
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

    def segment(
        self, episode: Episode, predict: Callable[[Sequence[Episode]], Predictions]
    ) -> list[tuple[int, float, float]]:
        """Spans of (class, start, end). The class after the last one is "none".

        The networks place the boundaries. Each span then goes to the classifier of whole episodes,
        which also votes on its label, and says whether it is like any activity at all.
        """
        outputs = self.ensemble.probabilities(episode)
        probabilities, boundary = outputs[:, :-1], outputs[:, -1]
        entering = np.r_[0, np.maximum(boundary[1:] * boundary[:-1], 0) ** 0.5]
        path = _viterbi(
            self.step_weight * np.log(probabilities + self.floor),
            np.log(entering + self.floor) - self.switch_cost,
        )
        cuts = _with_restarts(
            np.flatnonzero(np.diff(path)) + 1, entering, self.boundary_threshold, self.boundary_gap
        )
        bounds = np.array([0, *cuts, len(path)])
        times, kept = np.unique(
            episode.time_of(bounds, self.ensemble.trace_filter.step), return_index=True
        )
        steps = bounds[kept].tolist()
        predictions = predict([episode.within(start, end) for start, end in pairwise(times)])

        none, spans = probabilities.shape[1] - 1, list[tuple[int, float, float]]()
        for at, (low, high) in enumerate(pairwise(steps)):
            mean = probabilities[low:high].mean(axis=0)
            label = int(
                np.argmax((mean[:none] + self.floor) * (predictions.probabilities[at] + self.floor))
            )
            if mean.argmax() == none or not (
                predictions.familiar[at] or mean[label] > self.label_threshold
            ):
                label = none
            start = spans.pop()[1] if spans and spans[-1][0] == label else times[at]
            spans.append((label, start, times[at + 1]))
        return spans

    def check(self) -> None:
        whole = self.ensemble.outputs == self.ensemble.exclusive + 1
        expect(whole and self.ensemble.bidirectional, "a network for classes and boundaries")
        expect(min(self.step_weight, self.floor, self.boundary_gap) > 0, "settings above zero")
        expect(self.switch_cost >= 0, "a cost of switching from zero up")
        thresholds = (self.boundary_threshold, self.label_threshold)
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
def _viterbi(evidence: Floats, switching: Floats) -> Ints:
    """Viterbi's algorithm, where a change of class at a step has that step's log probability."""
    steps, classes = evidence.shape
    best, came_from = evidence[0].copy(), np.empty((steps, classes), dtype=np.int32)
    leader = 0
    for step in range(1, steps + 1):
        for label in range(classes):
            leader = label if best[label] > best[leader] else leader
        if step < steps:
            by_switching = best[leader] + switching[step]
            for label in range(classes):
                came_from[step, label] = leader if by_switching > best[label] else label
                best[label] = max(best[label], by_switching) + evidence[step, label]
    path = np.full(steps, leader)
    for step in range(steps - 1, 0, -1):
        path[step - 1] = came_from[step, path[step]]
    return path
