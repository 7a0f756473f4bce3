"""A long recording cut into activities."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Self

import numpy as np

from playprint.activities.episodes import Episode
from playprint.activities.timelines.committee import Committee, train_committee
from playprint.activities.timelines.joins import EFFORT, Pieces
from playprint.activities.verdicts import Verdicts
from playprint.kernels import Floats, Ints, kernel
from playprint.storage.layout import expect, storable, stored

# Steps are far from independent, so each counts as this much of an observation.
STEP_WEIGHT = 0.15
SWITCH_COST, SURE_BOUNDARY, NEAREST_BOUNDARIES = 2.0, 0.6, 10
# An activity that is cut short or drawn out is unfamiliar as a whole, but sure from step to step.
SURE_LABEL = 0.8
_FLOOR = 1e-3


@storable
class Segmenter:
    committee: Committee = stored("committee")

    @classmethod
    def fit(cls, pieces: Pieces, rng: np.random.Generator) -> Self:
        everything = range(len(pieces.labels))
        committee = train_committee(
            pieces.tracer,
            lambda member, rng: pieces.lessons(everything, rng),
            ahead=True,
            exclusive=pieces.classes,
            effort=EFFORT,
            rng=rng,
        )
        return cls(committee)

    def segment(
        self, episode: Episode, judge: Callable[[Sequence[Episode]], Verdicts]
    ) -> list[tuple[int, float, float]]:
        """Spans of (class, start, end). The class after the last one is "none".

        The networks place the boundaries. Each span then goes to the classifier of whole episodes,
        which has the second word on its label, and says whether it is like any activity at all.
        """
        read = self.committee.read(episode)
        odds, boundary = read[:, :-1], read[:, -1]
        entering = np.r_[0, np.maximum(boundary[1:] * boundary[:-1], 0) ** 0.5]
        path = _best_path(
            STEP_WEIGHT * np.log(odds + _FLOOR), np.log(entering + _FLOOR) - SWITCH_COST
        )
        cuts = _with_restarts(np.flatnonzero(np.diff(path)) + 1, entering)
        bounds = np.array([0, *cuts, len(path)])
        times, kept = np.unique(
            episode.time_of(bounds, self.committee.tracer.step), return_index=True
        )
        steps = bounds[kept].tolist()
        verdicts = judge([episode.within(start, end) for start, end in pairwise(times)])

        none, spans = odds.shape[1] - 1, list[tuple[int, float, float]]()
        for at, (low, high) in enumerate(pairwise(steps)):
            mean = odds[low:high].mean(axis=0)
            label = int(np.argmax((mean[:none] + _FLOOR) * (verdicts.probabilities[at] + _FLOOR)))
            if mean.argmax() == none or not (verdicts.familiar[at] or mean[label] > SURE_LABEL):
                label = none
            start = spans.pop()[1] if spans and spans[-1][0] == label else times[at]
            spans.append((label, start, times[at + 1]))
        return spans

    def check(self) -> None:
        whole = self.committee.outputs == self.committee.exclusive + 1
        expect(whole and self.committee.ahead, "a network for classes and boundaries")


def _with_restarts(cuts: Ints, entering: Floats) -> list[int]:
    """Add the sure boundaries between two activities of the same class."""
    taken = np.zeros(len(entering), dtype=bool)
    taken[[0, -1, *cuts]] = True
    sure = np.flatnonzero(entering > SURE_BOUNDARY)
    found = list(cuts)
    for step in sure[np.argsort(-entering[sure], kind="stable")]:
        if not taken[max(step - NEAREST_BOUNDARIES, 0) : step + NEAREST_BOUNDARIES].any():
            taken[step] = True
            found.append(step)
    return sorted(map(int, found))


@kernel
def _best_path(evidence: Floats, switching: Floats) -> Ints:
    """Viterbi's algorithm, where a change of class at a step has that step's log odds."""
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
