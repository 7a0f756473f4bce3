"""From the labels of a table's rows to the activities of its episodes."""

from bisect import bisect_left, bisect_right

import numpy as np
import polars as pl

from playprint.activities.live.episodes import Activity
from playprint.kernels import Bools, Floats
from playprint.tables import Table

# Between two activities given as intervals, a gap shorter than this share of the first is its tail.
TAIL = 0.5


class SampleLabels:
    """An activity lasts from its first sample to the next one with another label, or with none."""

    def __init__(self, table: Table, times: Floats) -> None:
        self._cells, self._times = _cells(table), times
        self._changes = _changes(self._cells)

    def of(self, low: int, high: int, first: float, last: float) -> list[Activity]:
        """Of the episode in these rows, which lasts from `first` to `last`."""
        rows = [low, *_between(self._changes, low, high)]
        starts = [first, *(self._times[row] for row in rows[1:])]
        return _consecutive([self._cells[int(row)] for row in rows], starts, first, last)


class IntervalLabels:
    """An activity lasts as long as its labelled intervals do. Other intervals do not interrupt it.

    Hidden intervals have no say, since they would shape what the classifier sees.
    """

    def __init__(self, table: Table, start: Floats, end: Floats, observable: Bools) -> None:
        cells = _cells(table)
        self._rows = np.flatnonzero(observable & cells.is_not_null().to_numpy())
        self._cells, self._start, self._end = (
            cells.gather(self._rows),
            start[self._rows],
            end[self._rows],
        )
        self._changes = _changes(self._cells)

    def of(self, low: int, high: int, first: float, last: float) -> list[Activity]:
        low, high = self._rows.searchsorted((low, high)).tolist()
        rows = [low, *_between(self._changes, low, high)] if high > low else []
        labels: list[str | None] = [None]
        starts = [first]
        for row, until in zip(rows, [*rows[1:], high], strict=False):
            start, end = float(self._start[row]), float(self._end[row:until].max())
            following = self._start[until] if until < high else last
            labels.append(self._cells[row])
            starts.append(first if row == low and start - first <= TAIL * (end - start) else start)
            if following - end > max(TAIL * (end - start), 1):
                labels.append(None)
                starts.append(end)
        return _consecutive(labels, starts, first, last)


def _cells(table: Table) -> pl.Series:
    if "label" in table.frame.columns:
        return table.frame["label"]
    return pl.Series(dtype=pl.String).extend_constant(None, len(table))


def _changes(cells: pl.Series) -> list[int]:
    return cells.ne_missing(cells.shift()).arg_true().to_list()


def _between(changes: list[int], low: int, high: int) -> list[int]:
    return changes[bisect_right(changes, low) : bisect_left(changes, high)]


def _consecutive(
    labels: list[str | None], starts: list[float], first: float, last: float
) -> list[Activity]:
    """Each lasts until the next starts. Those of no length go, and equal neighbours join."""
    bounds = [float(min(max(start, first), last)) for start in (*starts, last)]
    activities: list[Activity] = []
    for label, start, end in zip(labels, bounds, bounds[1:], strict=False):
        if activities and activities[-1].label == label:
            activities[-1] = activities[-1]._replace(end=end)
        elif end > start:
            activities.append(Activity(label, start, end))
    return activities
