"""Views of an episode's fluents: how they relate, when they hold, and how much."""

import math
from collections.abc import Sequence

import numpy as np

from playprint.activities.live.episodes import Episode, normalised_raster
from playprint.kernels import Floats, Ints, Singles, kernel
from playprint.storage.layout import expect, storable, stored

AMOUNTS = 6  # the figures that `_measure` gives for each fluent
RELATION_KINDS = 7  # Allen's relations, without their inverses


@storable
class FluentFeatures:
    """Relations less than `window` ticks apart are counted, and hashed into `buckets` if there are
    more kinds than that. Occupancy is measured in so many `steps` of an episode.
    """

    fluents: int = stored("fluents")
    buckets: int = stored("buckets")
    window: float = stored("window")
    steps: int = stored("steps")

    @property
    def widths(self) -> list[int]:
        return [self.buckets, self.steps * self.fluents, AMOUNTS * self.fluents]

    def views(self, episodes: Sequence[Episode]) -> list[Singles]:
        """The bag of Allen relations, the occupancy over time, and the amounts of each fluent."""
        count, fluents = len(episodes), self.fluents
        relations = np.zeros((count, self.buckets), dtype=np.float32)
        occupancy = np.empty((count, self.steps, fluents), dtype=np.float32)
        amounts = np.zeros((count, fluents, AMOUNTS), dtype=np.float32)
        for row, episode in enumerate(episodes):
            intervals = episode.discrete
            by_start = np.argsort(intervals.start, kind="stable")
            _count_relations(*intervals, by_start, fluents, self.window, relations[row])
            occupancy[row] = normalised_raster(episode, intervals, fluents, self.steps)
            _measure(*intervals, episode.first, episode.last, amounts[row])
        np.sqrt(relations, out=relations)
        relations /= np.maximum(np.linalg.norm(relations, axis=1, keepdims=True), 1e-9)
        return [relations, occupancy.reshape(count, -1), amounts.reshape(count, -1)]

    def check(self) -> None:
        expect(min(self.fluents, self.buckets, self.steps, self.window) > 0, "sizes above zero")


@kernel
def _count_relations(
    fluent: Ints,
    start: Floats,
    end: Floats,
    by_start: Ints,
    fluents: int,
    window: float,
    counts: Singles,
) -> None:
    hashed = RELATION_KINDS * fluents * fluents > len(counts)
    for position in range(len(by_start)):
        one = by_start[position]
        for later in range(position + 1, len(by_start)):
            other = by_start[later]
            if start[other] - end[one] >= window:
                break
            # Among equal starts the order is by end, so `one` never starts after `other`.
            if start[other] == start[one]:
                relation = int(end[other] == end[one])
            elif start[other] >= end[one]:
                relation = 2 + int(start[other] == end[one])
            else:
                relation = 4 + int(end[other] >= end[one]) + int(end[other] > end[one])
            code = (fluent[one] * fluents + fluent[other]) * RELATION_KINDS + relation
            if hashed:
                code = (code * 2654435761 >> 13) % len(counts)  # Knuth's multiplicative hash
            counts[code] += 1


@kernel
def _measure(
    fluent: Ints, start: Floats, end: Floats, first: float, last: float, out: Singles
) -> None:
    """For each fluent: its count, total and longest time, how early, how late, and its share."""
    for index in range(len(fluent)):
        row, length = out[fluent[index]], max(end[index] - start[index], 1.0)
        row[0] += 1
        row[1] += length
        row[2] = max(row[2], length)
        row[3] = max(row[3], (last - start[index]) / (last - first))
        row[4] = max(row[4], (end[index] - first) / (last - first))
    for row in out:
        row[5] = math.sqrt(row[1] / (last - first))
        for column in range(3):
            row[column] = math.log1p(row[column])
