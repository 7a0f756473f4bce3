"""Checked tables of intervals or series, turned into episodes."""

from itertools import pairwise

import numpy as np
import polars as pl

from playprint.activities.encoding.channels import table_values
from playprint.activities.encoding.labels import IntervalLabels, SampleLabels
from playprint.activities.live.channels import Channels
from playprint.activities.live.discretizer import BLOCK_TICKS, HISTORY, Discretizer
from playprint.activities.live.episodes import Episode, Series
from playprint.activities.live.intervals import Intervals
from playprint.errors import InputError, warn
from playprint.kernels import Bools, Floats, Ints, blocks
from playprint.messages import count_of, listing
from playprint.names import matches_fluent
from playprint.storage.layout import expect, storable, stored
from playprint.tables import Table

PAUSE_TICKS = 5000  # A series stands still in a longer gap, where interpolation would be invention.
MAX_CELLS = 200_000_000  # ticks times channels, of a series on its even clock
# Training tables are seldom downsampled by this much, so such rows are on another clock.
_OTHER_UNIT = 20
_NO_INTERVALS = Intervals.of([], [], [])


@storable
class Encoder:
    """The fluents that a model knows, and the seconds in a tick. A series needs discretizers."""

    tick: float = stored("tick")
    observable: tuple[str, ...] = stored("observable")
    hidden: tuple[str, ...] = stored("hidden")
    discretizer: Discretizer | None = stored("discretizer")
    hidden_discretizer: Discretizer | None = stored("hidden_discretizer")

    @property
    def kind(self) -> str:
        return "series" if self.discretizer else "intervals"

    def episodes(self, table: Table, *, training: bool = False) -> list[Episode]:
        """One for each key. Labels and hidden fluents are read only for `training`."""
        if table.kind != self.kind:
            raise InputError(f"{table.source} holds {table.kind}, but the model takes {self.kind}")
        if self.discretizer and self.hidden_discretizer:
            if not training:
                _warn_of_another_clock(table, self.tick)
            return self._of_series(table, self.discretizer, self.hidden_discretizer, training)
        return self._of_intervals(table, training)

    def labelled_episodes(self, table: Table) -> list[Episode]:
        """The episodes with their labels and hidden fluents, of which some must have a label."""
        require_labels(table)
        episodes = self.episodes(table, training=True)
        blank = sum(all(each.label is None for each in e.activities) for e in episodes)
        if blank == len(episodes):
            raise InputError(f"{table.source}: label is empty; to do without labels, use discover")
        if blank:
            warn(f"{table.source}: found no activity in {count_of(blank, 'unlabelled episode')}")
        return episodes

    def _fluents(self, table: Table) -> tuple[Ints, Bools]:
        """Each row's fluent (hidden ones come last, unknown is -1), and if it is observable."""
        frame, names = table.frame, (*self.observable, *self.hidden)
        codes = frame["fluent"].cast(pl.Enum(names), strict=False).to_physical()
        fluent = codes.cast(pl.Int64).fill_null(-1).to_numpy()
        marked = frame["hidden"].to_numpy() if "hidden" in frame else np.zeros(len(frame), bool)
        unknown = frame["fluent"].filter((fluent < 0) & ~marked).unique().sort()
        if unseen := [name for name in unknown if is_selected(name, table)]:
            count = count_of(len(unseen), "fluent")
            warn(f"{table.source}: left out {count} that the model never saw: {listing(unseen)}")
        return fluent, (fluent >= 0) & (fluent < len(self.observable)) & ~marked

    def _of_intervals(self, table: Table, training: bool) -> list[Episode]:
        frame, (fluent, observable) = table.frame, self._fluents(table)
        start, end = (in_ticks(frame[name].to_numpy(), self.tick) for name in ("start", "end"))
        labels = IntervalLabels(table, start, end, observable) if training else None
        offsets, columns = table.offsets(), (fluent, start, end)
        observed = _by_episode(columns, offsets, observable)
        hidden = [_NO_INTERVALS] * len(observed)
        if training and self.hidden:
            inner = fluent - len(self.observable)
            hidden = _by_episode((inner, start, end), offsets, inner >= 0)
        episodes = []
        for row, (low, high) in enumerate(pairwise(offsets.tolist())):
            # Only what can be observed may say how long an episode is.
            own = observed[row]
            starts, ends = (
                (own.start, own.end) if len(own.end) else (start[low:high], end[low:high])
            )
            first = float(starts.min())
            last = max(float(ends.max()), first + 1)
            activities = labels.of(low, high, first, last) if labels else ()
            episodes.append(Episode(row, first, last, own, hidden[row], activities))
        return episodes

    def _of_series(
        self, table: Table, discretizer: Discretizer, inner: Discretizer, training: bool
    ) -> list[Episode]:
        ticks, offsets = in_ticks(table.frame["t"].to_numpy(), self.tick), table.offsets()
        known = training and set(inner.channels.names) <= set(table.frame.columns)
        hidden_resampled = (
            resampled_episodes(table, inner.channels, self.tick) if known and self.hidden else []
        )
        labels, episodes = SampleLabels(table, ticks) if training else None, []
        for row, rows in enumerate(resampled_episodes(table, discretizer.channels, self.tick)):
            series, first = (
                Series(discretizer, discretizer.signals(rows)),
                float(ticks[offsets[row]]),
            )
            last = first + len(series.signals)
            hidden = (
                inner.intervals(inner.signals(hidden_resampled[row]), first)
                if hidden_resampled
                else _NO_INTERVALS
            )
            activities = labels.of(offsets[row], offsets[row + 1], first, last) if labels else ()
            episodes.append(Episode(row, first, last, series, hidden, activities))
        return episodes

    def check(self) -> None:
        expect(self.tick > 0 and self.observable, "fluents, and a tick above zero")
        expect(
            len({*self.observable, *self.hidden}) == len(self.observable) + len(self.hidden)
            or self.discretizer,
            "distinct fluents",
        )
        expect(
            (self.discretizer is None) == (self.hidden_discretizer is None),
            "both discretizers or none",
        )
        for discretizer, names in (
            (self.discretizer, self.observable),
            (self.hidden_discretizer, self.hidden),
        ):
            expect(
                discretizer is None or tuple(discretizer.fluents) == names,
                "the discretizers' own fluents",
            )


def require_labels(table: Table) -> None:
    table.require("label", why="to find activities without labels, use discover")


def is_selected(fluent: str, table: Table) -> bool:
    """Whether the roles `features` and `ignore` let this fluent in."""
    features, ignore = table.roles.features, table.roles.ignore
    picked = features is None or matches_fluent(fluent, features)
    return picked and not (ignore and matches_fluent(fluent, ignore))


def _by_episode(
    columns: tuple[Ints, Floats, Floats], offsets: Ints, chosen: Bools
) -> list[Intervals]:
    """The chosen rows of each episode, as `Intervals` sorts them."""
    episode = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))[chosen]
    fluent, start, end = columns[0][chosen], columns[1][chosen], columns[2][chosen]
    # The table is in order of start and fluent already, and the sort is stable.
    order = np.lexsort((end, episode))
    fluent, start, end = fluent[order], start[order], end[order]
    bounds = np.searchsorted(episode, np.arange(len(offsets))).tolist()
    return [Intervals(fluent[a:b], start[a:b], end[a:b]) for a, b in pairwise(bounds)]


def _warn_of_another_clock(table: Table, tick: float) -> None:
    times, offsets = table.frame["t"].to_numpy(), table.offsets()
    samples, ticks = np.diff(offsets) - 1, (times[offsets[1:] - 1] - times[offsets[:-1]]) / tick
    if np.median(samples) > _OTHER_UNIT * max(np.median(ticks), 1):
        warn(
            f"{table.source}: an episode has about {np.median(samples) + 1:,.0f} rows, but lasts "
            f"only {np.median(ticks):,.3g} of the model's ticks; check --time-unit"
        )


def in_ticks(seconds: Floats, tick: float) -> Floats:
    # Rounded, since Allen relations ask whether two times are equal.
    return np.round(seconds / tick, 5)


def resampled_episodes(table: Table, channels: Channels, tick: float) -> list[Floats]:
    """Each episode's channels, one row a tick, after the rows of `HISTORY`."""
    ticks, offsets = in_ticks(table.frame["t"].to_numpy(), tick), table.offsets()
    counts = np.floor(ticks[offsets[1:] - 1] - ticks[offsets[:-1]] + 1e-3) + 1
    if (cells := counts.sum() * max(len(channels.items), 1)) > MAX_CELLS:
        raise InputError(
            f"{table.source} spans {counts.sum():,.0f} ticks of {tick:g} s, or {cells:,.0f} "
            f"values, beyond the limit of {MAX_CELLS:,}; check --time-unit, and split long gaps"
        )
    values = table_values(channels, table)
    return [
        _resampled(channels, ticks[low:high], values[low:high], int(count))
        for low, high, count in zip(offsets, offsets[1:], counts, strict=False)
    ]


def _resampled(channels: Channels, ticks: Floats, values: Floats, count: int) -> Floats:
    rows = np.empty((HISTORY + count, len(channels.items)))
    pauses = np.diff(ticks, append=ticks[-1]) > PAUSE_TICKS
    for block in blocks(count, BLOCK_TICKS):
        grid = ticks[0] + np.arange(block.start, block.stop)
        before = np.searchsorted(ticks, grid + 1e-3, side="right") - 1
        grid = np.where(pauses[before], ticks[before], grid)
        rows[HISTORY:][block] = channels.resample(ticks, values, grid)
    # The series stood still before its first tick.
    rows[:HISTORY] = rows[HISTORY]
    return rows
