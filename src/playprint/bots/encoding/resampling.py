"""Tracks as unbroken clips with one row a tick, however unevenly they were logged."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from playprint.angles import unwrap
from playprint.errors import InputError
from playprint.kernels import Bools, Floats, Ints
from playprint.tables import Table, time_steps, track_pieces

# A longer silence, in the table's usual steps, is not bridged: anything may have happened in it.
LONGEST_GAP = 8
# Clocks round, so a step this near to a whole number of ticks is taken to be one.
_ROUNDING = 0.1


def usual_tick(table: Table) -> float:
    """The seconds between rows. The mean of the usual steps undoes a clock's rounding."""
    steps = time_steps(table)
    steps = steps[steps > 0]
    if not len(steps):
        raise InputError(f"{table.source}: no track has two rows at different times")
    middle = np.quantile(steps, 0.5, method="lower")
    return float(f"{np.mean(steps[np.abs(steps - middle) < middle / 4]):.9g}")


@dataclass(frozen=True)
class Resampler:
    """For each tick of each clip, the table's row before it, and how far it is to the next row."""

    offsets: Ints
    rows: Ints
    shares: Floats
    table: Table

    @classmethod
    def of(cls, table: Table, tick: float) -> Self:
        waits = np.diff(table.frame["t"].to_numpy())
        broken = waits > LONGEST_GAP * max(tick, usual_tick(table))
        broken[track_pieces(table)[1:-1] - 1] = True
        ticks = waits / tick
        whole = np.round(ticks)
        ticks = np.where((whole > 0) & (np.abs(ticks - whole) < _ROUNDING), whole, ticks)
        clock = np.r_[0.0, np.cumsum(np.where(broken, 1.0, ticks))]

        pieces = np.flatnonzero(np.r_[True, broken, True])
        firsts, lasts = pieces[:-1], pieces[1:] - 1
        lengths = np.floor(clock[lasts] - clock[firsts] + 1e-6).astype(np.int64) + 1
        firsts, lasts, lengths = (each[lengths > 1] for each in (firsts, lasts, lengths))
        if not len(lengths):
            raise InputError(f"{table.source} has no two rows of normal play in a row")
        offsets = np.r_[0, np.cumsum(lengths)]
        at = np.arange(offsets[-1]) + np.repeat(clock[firsts] - offsets[:-1], lengths)
        rows = np.searchsorted(clock, at + 1e-6, side="right") - 1
        spans = np.r_[np.diff(clock), 1.0][rows]
        inside = rows < np.repeat(lasts, lengths)
        shares = np.where(inside, np.maximum(at - clock[rows], 0) / np.maximum(spans, 1e-9), 0.0)
        return cls(offsets, rows, shares, table)

    @property
    def logged(self) -> Bools:
        """Which ticks fall on a row of the table."""
        return self.shares < _ROUNDING / LONGEST_GAP

    def held(self, cells: pl.Series) -> Floats:
        """A column's last known value at each tick."""
        return self._filled(cells)[self.rows]

    def interpolated(self, name: str, *, angle: bool = False) -> Floats:
        """A column's value at each tick, on the line between two rows."""
        values = self._filled(self.table.frame[name])
        values = unwrap(values) if angle else values
        return values[self.rows] + self.shares * np.diff(values, append=values[-1])[self.rows]

    def of_clips(self, name: str) -> pl.Series:
        """A text column's value for each clip, or "" where there is none."""
        frame = self.table.frame
        if name not in frame.columns:
            return pl.repeat("", len(self.offsets) - 1, eager=True).alias(name)
        return frame[name].gather(self.rows[self.offsets[:-1]]).fill_null("")

    def _filled(self, cells: pl.Series) -> Floats:
        cells = cells.cast(pl.Float64)
        if cells.has_nulls():
            frame = self.table.frame.select(*self.table.keys, cells.alias(" value"))
            filled = pl.col(" value").forward_fill().backward_fill()
            filled = filled.over(self.table.keys) if self.table.keys else filled
            cells = frame.select(filled.fill_null(pl.col(" value").median())).to_series()
        return cells.to_numpy()
