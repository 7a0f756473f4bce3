"""The spans in which fluents hold: what every method reads."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from playprint.kernels import Bools, Floats, Ints


class Intervals(NamedTuple):
    """One episode's intervals, sorted by end, then start, then fluent. `end` is exclusive.

    A fluent is an index into a list of names in alphabetical order. Times are in ticks.
    """

    fluent: Ints
    start: Floats
    end: Floats

    @classmethod
    def of(cls, fluent: ArrayLike, start: ArrayLike, end: ArrayLike) -> Self:
        """Sort intervals that come in any order."""
        fluents = np.asarray(fluent, dtype=np.int64)
        starts, ends = np.asarray(start, dtype=np.float64), np.asarray(end, dtype=np.float64)
        order = np.lexsort((fluents, starts, ends))
        return cls(fluents[order], starts[order], ends[order])

    def take(self, chosen: Bools) -> Self:
        return type(self)(self.fluent[chosen], self.start[chosen], self.end[chosen])

    def longest(self, fluents: Ints, count: int) -> Self:
        """The `count` longest intervals of each of these fluents."""
        own = self.take(np.isin(self.fluent, fluents))
        order = np.lexsort((own.start - own.end, own.fluent))
        rank = np.arange(len(order)) - np.searchsorted(own.fluent[order], own.fluent[order])
        return own.take(rank[np.argsort(order)] < count)

    def within(self, first: float, last: float) -> Self:
        """The part between two times."""
        inside = self.take((self.start < last) & ((self.end > first) | (self.start >= first)))
        return self.of(inside.fluent, inside.start.clip(min=first), inside.end.clip(max=last))
