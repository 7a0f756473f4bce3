"""An episode as the methods see it, whether it came as intervals or as a series."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playprint.activities.live.discretizer import Discretizer
from playprint.activities.live.intervals import Intervals
from playprint.kernels import Bools, Floats, Ints, Singles, kernel

NONE = "none"  # The answer for what is like no known activity, and the label of unlabelled time.


class Activity(NamedTuple):
    label: str | None
    start: float
    end: float


class Series(NamedTuple):
    """One row of signals a tick."""

    discretizer: Discretizer
    signals: Singles


@dataclass(frozen=True)
class Episode:
    """Times are ticks. Observable and hidden fluents are numbered apart, and never mixed.

    `row` is the episode's position among those of its table.
    """

    row: int
    first: float
    last: float
    observed: Intervals | Series
    hidden: Intervals
    activities: Sequence[Activity] = ()

    @property
    def ticks(self) -> float:
        return self.last - self.first

    @property
    def observable(self) -> Intervals:
        """All observable fluents. Those of a series are many, and so are not kept."""
        if isinstance(self.observed, Intervals):
            return self.observed
        return self.observed.discretizer.intervals(self.observed.signals, self.first)

    @property
    def discrete(self) -> Intervals:
        """The observable fluents that were not made from numbers."""
        if isinstance(self.observed, Intervals):
            return self.observed
        discretizer, signals = self.observed
        return discretizer.intervals(signals, self.first, discretizer.discrete)

    @property
    def label(self) -> str | None:
        """The label that holds longest."""
        longest = max(self.activities, key=lambda each: each.end - each.start, default=None)
        return longest.label if longest else None

    def time_of(self, steps: Ints, step: float) -> Floats:
        """The tick nearest to the start of each step."""
        times: Floats = np.minimum(self.first + np.round(steps * step), self.last)
        return np.where(steps * step > self.ticks - 1e-6, self.last, times)

    def within(self, first: float, last: float) -> "Episode":
        if first <= self.first and last >= self.last:
            return self
        observed: Intervals | Series
        if isinstance(self.observed, Intervals):
            observed = self.observed.within(first, last)
        else:
            low = min(max(round(first - self.first), 0), len(self.observed.signals) - 1)
            signals = self.observed.signals[low : max(round(last - self.first), low + 1)]
            first, observed = self.first + low, self.observed._replace(signals=signals)
            last = first + len(signals)
        activities = [
            Activity(label, max(start, first), min(end, last))
            for label, start, end in self.activities
            if start < last and end > first
        ]
        return Episode(self.row, first, last, observed, self.hidden.within(first, last), activities)

    def examples(self) -> list["Episode"]:
        """One episode for each labelled activity."""
        if len(self.activities) == 1:
            return [self] if self.activities[0].label is not None else []
        return [
            replace(self.within(activity.start, activity.end), activities=[activity])
            for activity in self.activities
            if activity.label is not None
        ]


def raster(
    episode: Episode, intervals: Intervals, fluents: int, step: float, part: slice | None = None
) -> Singles:
    """Steps by fluents: the share of each step in which each holds. An instant lasts a tick.

    It has all steps of the episode, or a `part` of them.
    """
    low, high, _ = (part or slice(None)).indices(step_count(episode, step))
    return _raster(*intervals, fluents, float(episode.first), float(step), low, high)


def normalised_raster(episode: Episode, intervals: Intervals, fluents: int, steps: int) -> Singles:
    """The raster of a whole episode, in so many steps however long it is."""
    return _raster(*intervals, fluents, float(episode.first), episode.ticks / steps, 0, steps)


def runs(holds: Bools, bounds: Ints, episode: Episode, step: float) -> Intervals:
    """The reverse of `raster`. Each row of `holds` lasts from one step of `bounds` to the next."""
    edges = np.diff(holds.T.astype(np.int8), prepend=0, append=0, axis=1)
    (fluent, opens), (_, closes) = np.nonzero(edges > 0), np.nonzero(edges < 0)
    start, end = (episode.time_of(bounds[at], step) for at in (opens, closes))
    return Intervals.of(fluent[end > start], start[end > start], end[end > start])


def step_count(episode: Episode, step: float) -> int:
    return max(math.ceil(episode.ticks / step - 1e-9), 1)


@kernel
def _raster(
    fluent: Ints,
    start: Floats,
    end: Floats,
    fluents: int,
    first: float,
    step: float,
    since: int,
    until: int,
) -> Singles:
    shares = np.zeros((until - since, fluents), dtype=np.float32)
    for index in range(len(fluent)):
        low = (start[index] - first) / step
        high = (end[index] - first + (end[index] == start[index])) / step
        if 0 <= fluent[index] < fluents:
            for at in range(max(int(low), since), min(int(high) + 1, until)):
                covered = max(min(high, at + 1) - max(low, at), 0.0)
                cell = (at - since, fluent[index])
                shares[cell] = min(shares[cell] + covered, 1.0)
    return shares
