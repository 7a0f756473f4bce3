"""Traces: exponential moving averages of each fluent, over the past and, offline, the future.

Time here is in *steps*, a hundredth of the typical activity, so that the same time constants
suit a pen stroke and a chase.
"""

import math
from collections.abc import Sequence

import numpy as np

from playprint.activities.live.episodes import Episode, raster, step_count
from playprint.activities.live.intervals import Intervals
from playprint.errors import InputError
from playprint.kernels import Floats, Ints, Singles, kernel
from playprint.storage.layout import Shape, expect, storable, stored

STEPS_PER_ACTIVITY = 100  # This is how finely boundaries are placed.
MAX_STEPS = 5_000_000  # This bounds the time for one episode.
SETTLED = 16  # time constants after a change; by 14, `advance` has rounded a trace to zero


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

    def inputs(self, shares: Singles, bidirectional: bool, kept: slice = slice(None)) -> Singles:
        """The networks' input, with a row for each of the `kept` steps."""
        past = _traces(shares, self.spans, self.recency)[kept]
        if not bidirectional:
            return self.features(past)
        future = _traces(shares[::-1].copy(), self.spans, self.recency)[::-1][kept]
        across = self.change_gain * np.abs(past[:, :2] - future[:, :2]).mean(axis=2)
        return np.concatenate([self.features(past), self.features(future), across], axis=1)

    def features(self, traces: Singles) -> Singles:
        """The traces side by side, and how fast they are changing."""
        change = self.change_gain * np.abs(traces[:, :2] - traces[:, 1:3]).mean(axis=2)
        return np.concatenate([traces.reshape(len(traces), -1), change], axis=1)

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


@kernel
def advance(traces: Singles, shares: Singles, steps: float, spans: Floats, recency: float) -> None:
    """Let so many steps pass, in which each fluent holds for its share of the time."""
    for trace, span in enumerate(spans):
        rate = 1 - math.exp(-steps / span)
        for fluent in range(len(shares)):
            value = traces[trace, fluent] + rate * (shares[fluent] - traces[trace, fluent])
            # Left alone, a trace would fade into subnormal numbers, which are slow.
            traces[trace, fluent] = value if value > 1e-6 else 0.0
    decay = math.exp(-steps / recency)
    for fluent in range(len(shares)):
        value = 1.0 if shares[fluent] > 0 else traces[-1, fluent] * decay
        traces[-1, fluent] = value if value > 1e-6 else 0.0


@kernel
def _traces(shares: Singles, spans: Floats, recency: float) -> Singles:
    traces = np.zeros((len(shares), len(spans) + 1, shares.shape[1]), dtype=np.float32)
    now = np.zeros((len(spans) + 1, shares.shape[1]), dtype=np.float32)
    for step in range(len(shares)):
        advance(now, shares[step], 1.0, spans, recency)
        for trace in range(len(spans) + 1):
            for fluent in range(shares.shape[1]):
                traces[step, trace, fluent] = now[trace, fluent]
    return traces
