"""Traces: exponential moving averages of each fluent, over the past and, offline, the future.

Time here is in *steps*, a hundredth of the typical activity, so that the same time constants
suit a pen stroke and a chase.
"""

import math
from collections.abc import Sequence

import numpy as np

from playprint.activities.live.episodes import Episode, raster, step_count
from playprint.activities.live.intervals import Intervals
from playprint.core.library import ffi, lib, pointer
from playprint.errors import InputError
from playprint.kernels import Floats, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

STEPS_PER_ACTIVITY = 100  # This is how finely boundaries are placed.
MAX_STEPS = 5_000_000  # This bounds the time for one episode.
SETTLED = 16  # time constants after a change; by 14, the core has rounded a trace to zero


@storable
class TraceFilter:
    """Follows the `chosen` fluents. `step` is in ticks.

    Each of the `spans` is the time constant of one moving average, in steps. One more trace jumps
    to 1 whenever its fluent holds, and decays with the time constant `recency`.
    """

    step: float = stored("step")
    fluents: int = stored("fluents")
    chosen: Ints = stored("chosen", Shape("chosen", into="observable"))
    spans: Floats = stored("spans", Shape("spans"))
    recency: float = stored("recency")
    change_gain: float = stored("change_gain")

    @property
    def count(self) -> int:
        """How many traces each fluent has."""
        return len(self.spans) + 1

    def followed(self, episode: Episode) -> Intervals:
        """The intervals of the chosen fluents, which are numbered by their place among those."""
        observable, position = episode.observable, np.full(self.fluents, -1)
        position[self.chosen] = np.arange(len(self.chosen))
        own = observable._replace(fluent=position[observable.fluent])
        return own.take(own.fluent >= 0)

    def unsettled(self, episode: Episode, *timelines: Intervals) -> list[slice]:
        """The stretches of steps near a change in `timelines`, or near an end of the episode.

        Between two of them the traces stand still, so the step before a gap speaks for all of it.
        """
        steps = step_count(episode, self.step)
        if steps > MAX_STEPS:
            raise InputError(
                f"an episode lasts {steps // STEPS_PER_ACTIVITY:,} typical activities, beyond the "
                f"limit of {MAX_STEPS // STEPS_PER_ACTIVITY:,}; check --time-unit, or split it"
            )
        # An instant lasts for a tick, which may be many steps.
        reach = math.ceil(SETTLED * max(self.recency, *self.spans) + 1 / self.step)
        if steps <= 2 * reach:
            return [slice(0, steps)]
        times = np.concatenate([edges for each in timelines for edges in (each.start, each.end)])
        changes = np.r_[0, steps, (times - episode.first) / self.step].clip(0, steps)
        changes = np.unique(changes.astype(np.int64))
        gaps = np.flatnonzero(np.diff(changes) > 2 * reach)
        starts, stops = np.r_[0, changes[gaps + 1] - reach], np.r_[changes[gaps] + reach, steps]
        return list(map(slice, starts.tolist(), stops.tolist()))

    def shares(self, episode: Episode, parts: Sequence[slice] | None = None) -> Singles:
        """Steps by chosen fluents: how much of each step each holds.

        It has the steps of `parts`, which by default are the unsettled ones.
        """
        own, count = self.followed(episode), len(self.chosen)
        parts = parts or self.unsettled(episode, own)
        return np.concatenate([raster(episode, own, count, self.step, part) for part in parts])

    def inputs(self, shares: Singles, bidirectional: bool) -> Singles:
        """The networks' input at each step: the traces, and how fast they are changing."""
        counts = len(self.spans), len(self.chosen)
        own = ffi.new(
            "pp_trace_filter *", (pointer(self.spans), *counts, self.recency, self.change_gain)
        )
        shares = np.ascontiguousarray(shares)
        rows = np.empty((len(shares), self.width(bidirectional)), dtype=np.float32)
        lib.pp_trace_filter_rows(own, pointer(shares), len(rows), bidirectional, pointer(rows))
        return rows

    def width(self, bidirectional: bool) -> int:
        return (1 + bidirectional) * self.count * len(self.chosen) + 2 + 4 * bidirectional

    def sizes(self) -> dict[str, int]:
        return {"observable": self.fluents}

    def check(self) -> None:
        expect(
            self.step >= 1 / STEPS_PER_ACTIVITY and len(self.chosen),
            "fluents to follow, and a step of some length",
        )
        expect(len(self.spans) > 2 and min(*self.spans, self.recency) > 0, "spans above zero")
