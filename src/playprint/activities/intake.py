"""Checked tables of intervals or series, turned into episodes."""

from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from playprint.activities.channels import Channels
from playprint.activities.episodes import Episode, Series
from playprint.activities.intervals import Intervals
from playprint.activities.labels import IntervalLabels, SampleLabels
from playprint.activities.sensor import Sensor, with_history
from playprint.errors import InputError, warn
from playprint.kernels import Bools, Floats, Ints
from playprint.messages import count_of, listing
from playprint.names import matches_fluent
from playprint.storage.layout import expect, storable, stored
from playprint.tables import Table, time_steps, warn_of_units

MAX_FLUENTS = 4096
MAX_CELLS = 200_000_000  # ticks times channels, of a series on its even clock
# A series with more ticks an activity than this is thinned out. That could lose a brief flag or
# category, so where there are any, and for the paper's method, it is the last resort.
SMOOTH_TICKS, MOST_TICKS = 150, 5000
# Training tables are seldom thinned out by this much, so such rows are on another clock.
_OTHER_UNIT = 20
_NOTHING = Intervals.of([], [], [])


@storable
class Intake:
    """The fluents that a model knows, and the seconds in a tick. Sensors are for a series."""

    tick: float = stored("tick")
    seen: tuple[str, ...] = stored("seen")
    hidden: tuple[str, ...] = stored("hidden")
    sensor: Sensor | None = stored("sensor")
    hidden_sensor: Sensor | None = stored("hidden_sensor")

    @classmethod
    def fit(cls, table: Table, *, levels: int, derive: bool) -> Self:
        _refuse_unmatched_hidden(table)
        warn_of_units(table)
        if table.kind == "intervals":
            names = table.frame["fluent"]
            hidden = set(names.filter(table.frame["hidden"])) if "hidden" in table.frame else set()
            hidden -= {name for name in hidden if matches_fluent(name, table.roles.ignore)}
            seen = tuple(
                sorted(
                    name for name in names.unique() if name not in hidden and _wanted(name, table)
                )
            )
            intake = cls(_tick_of_intervals(table), seen, tuple(sorted(hidden)), None, None)
        else:
            smooth = derive and all(
                table.frame.schema[n].is_float() for n in table.features if n not in table.hidden
            )
            tick = _tick_of_series(table, SMOOTH_TICKS if smooth else MOST_TICKS)
            observable = [name for name in table.features if name not in table.hidden]
            sensor, inner = (
                Sensor.fit(channels, _evens(table, channels, tick), levels, derives)
                for channels, derives in (
                    (Channels.fit(table, observable), derive),
                    (Channels.fit(table, table.hidden), False),
                )
            )
            intake = cls(tick, tuple(sensor.fluents), tuple(inner.fluents), sensor, inner)
        if not intake.seen:
            raise InputError(f"{table.source} has no observable fluent or channel to learn from")
        if (count := len(intake.seen) + len(intake.hidden)) > MAX_FLUENTS:
            raise InputError(
                f"{table.source} has {count:,} fluents, beyond the limit of {MAX_FLUENTS:,}; "
                "keep ids and raw numbers out of fluents' names, or --ignore some channels"
            )
        return intake

    @property
    def kind(self) -> str:
        return "series" if self.sensor else "intervals"

    def episodes(self, table: Table, *, training: bool = False) -> list[Episode]:
        """One for each key. Labels and hidden fluents are read only for `training`."""
        if table.kind != self.kind:
            raise InputError(f"{table.source} holds {table.kind}, but the model takes {self.kind}")
        if self.sensor and self.hidden_sensor:
            if not training:
                _warn_of_another_clock(table, self.tick)
            return self._of_series(table, self.sensor, self.hidden_sensor, training)
        return self._of_intervals(table, training)

    def _fluents(self, table: Table) -> tuple[Ints, Bools]:
        """Each row's place among the seen and then the hidden, or -1; and if it is observable."""
        frame, names = table.frame, (*self.seen, *self.hidden)
        codes = frame["fluent"].cast(pl.Enum(names), strict=False).to_physical()
        fluent = codes.cast(pl.Int64).fill_null(-1).to_numpy()
        marked = frame["hidden"].to_numpy() if "hidden" in frame else np.zeros(len(frame), bool)
        unknown = frame["fluent"].filter((fluent < 0) & ~marked).unique().sort()
        if strange := [name for name in unknown if _wanted(name, table)]:
            count = count_of(len(strange), "fluent")
            warn(f"{table.source}: left out {count} that the model never saw: {listing(strange)}")
        return fluent, (fluent >= 0) & (fluent < len(self.seen)) & ~marked

    def _of_intervals(self, table: Table, training: bool) -> list[Episode]:
        frame, (fluent, observable) = table.frame, self._fluents(table)
        start, end = (_in_ticks(frame[name].to_numpy(), self.tick) for name in ("start", "end"))
        labels = IntervalLabels(table, start, end, observable) if training else None
        offsets, columns = table.offsets(), (fluent, start, end)
        seen = _by_episode(columns, offsets, observable)
        hidden = [_NOTHING] * len(seen)
        if training and self.hidden:
            inner = fluent - len(self.seen)
            hidden = _by_episode((inner, start, end), offsets, inner >= 0)
        episodes = []
        for row, (low, high) in enumerate(pairwise(offsets.tolist())):
            # Only what can be observed may say how long an episode is.
            own = seen[row]
            starts, ends = (
                (own.start, own.end) if len(own.end) else (start[low:high], end[low:high])
            )
            first = float(starts.min())
            last = max(float(ends.max()), first + 1)
            activities = labels.of(low, high, first, last) if labels else ()
            episodes.append(Episode(row, first, last, own, hidden[row], activities))
        return episodes

    def _of_series(
        self, table: Table, sensor: Sensor, inner: Sensor, training: bool
    ) -> list[Episode]:
        ticks, offsets = _in_ticks(table.frame["t"].to_numpy(), self.tick), table.offsets()
        known = training and set(inner.channels.names) <= set(table.frame.columns)
        hidden_evens = _evens(table, inner.channels, self.tick) if known and self.hidden else []
        labels, episodes = SampleLabels(table, ticks) if training else None, []
        for row, even in enumerate(_evens(table, sensor.channels, self.tick)):
            series, first = Series(sensor, sensor.signals(even)), float(ticks[offsets[row]])
            last = first + len(series.signals)
            hidden = (
                inner.intervals(inner.signals(hidden_evens[row]), first)
                if hidden_evens
                else _NOTHING
            )
            activities = labels.of(offsets[row], offsets[row + 1], first, last) if labels else ()
            episodes.append(Episode(row, first, last, series, hidden, activities))
        return episodes

    def check(self) -> None:
        expect(self.tick > 0 and self.seen, "fluents, and a tick above zero")
        expect(
            len({*self.seen, *self.hidden}) == len(self.seen) + len(self.hidden) or self.sensor,
            "distinct fluents",
        )
        expect((self.sensor is None) == (self.hidden_sensor is None), "both sensors or none")
        for sensor, names in ((self.sensor, self.seen), (self.hidden_sensor, self.hidden)):
            expect(sensor is None or tuple(sensor.fluents) == names, "the sensors' own fluents")


def _wanted(fluent: str, table: Table) -> bool:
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


def _refuse_unmatched_hidden(table: Table) -> None:
    """A slip of typing would otherwise hand the hidden state to the classifier."""
    for pattern in table.roles.hidden:
        names = table.frame["fluent"].unique() if table.kind == "intervals" else table.features
        known = [*names, *table.roles.columns.values()]
        if not any(matches_fluent(name, [pattern]) for name in known):
            raise InputError(
                f'{table.source}: --hidden "{pattern}" matches none of {listing(sorted(names))}'
            )


def _warn_of_another_clock(table: Table, tick: float) -> None:
    times, offsets = table.frame["t"].to_numpy(), table.offsets()
    samples, ticks = np.diff(offsets) - 1, (times[offsets[1:] - 1] - times[offsets[:-1]]) / tick
    if np.median(samples) > _OTHER_UNIT * max(np.median(ticks), 1):
        warn(
            f"{table.source}: an episode has about {np.median(samples) + 1:,.0f} rows, but lasts "
            f"only {np.median(ticks):,.3g} of the model's ticks; check --time-unit"
        )


def _in_ticks(seconds: Floats, tick: float) -> Floats:
    # Rounded, since Allen relations ask whether two times are equal.
    return np.round(seconds / tick, 5)


def _tick_of_intervals(table: Table) -> float:
    """The game's own tick if all times lie on one, else a short gap between two events."""
    gaps = np.diff(np.unique(np.r_[table.frame["start"].to_numpy(), table.frame["end"].to_numpy()]))
    gaps = gaps[gaps > 1e-9 * gaps.max(initial=0)]
    if not len(gaps):
        return 1.0
    multiples = np.round(gaps / gaps.min())
    if np.allclose(gaps / gaps.min(), multiples, rtol=1e-3, atol=0):
        return float(f"{gaps.sum() / multiples.sum():.12g}")
    lengths = (table.frame["end"] - table.frame["start"]).to_numpy()
    return float(np.quantile(lengths[lengths > 0] if lengths.any() else gaps, 0.05))


def _tick_of_series(table: Table, ticks_an_activity: int) -> float:
    times, offsets = table.frame["t"].to_numpy(), table.offsets()
    steps = time_steps(table)
    if not steps.any():
        return 1.0
    labels, usual = SampleLabels(table, times), float(np.median(steps[steps > 0]))
    lengths = [
        activity.end - activity.start
        for low, high in pairwise(offsets)
        for activity in labels.of(low, high, times[low], times[high - 1])
    ]
    return float(f"{usual * max(round(np.median(lengths) / ticks_an_activity / usual), 1):.9g}")


def _evens(table: Table, channels: Channels, tick: float) -> list[Floats]:
    """Each episode's channels, one row a tick, after the rows of `HISTORY`."""
    ticks, offsets = _in_ticks(table.frame["t"].to_numpy(), tick), table.offsets()
    counts = np.floor(ticks[offsets[1:] - 1] - ticks[offsets[:-1]] + 1e-3) + 1
    if (cells := counts.sum() * max(len(channels.items), 1)) > MAX_CELLS:
        raise InputError(
            f"{table.source} spans {counts.sum():,.0f} ticks of {tick:g} s, or {cells:,.0f} "
            f"values, beyond the limit of {MAX_CELLS:,}; check --time-unit, and split long gaps"
        )
    values = channels.of_table(table)
    return [
        with_history(
            channels.resample(ticks[low:high], values[low:high], ticks[low] + np.arange(count))
        )
        for low, high, count in zip(offsets, offsets[1:], counts, strict=False)
    ]
