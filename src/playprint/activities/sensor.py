"""From a series to signals, and from signals to fluents.

A flag is one fluent, and a category one for each value. A number has a fluent for each level
(SAX), and three for its shape: falling, steady and rising. Each tick needs only the two before
it, so the same code serves a table and a live stream.
"""

from collections.abc import Sequence
from functools import cached_property
from statistics import NormalDist
from typing import Self

import numpy as np

from playprint.activities.channels import CATEGORY, FLAG, Channels
from playprint.activities.intervals import Intervals
from playprint.activities.motion import Motion
from playprint.kernels import Bools, Floats, Ints, Singles, kernel
from playprint.storage.layout import Shape, expect, storable, stored

HISTORY = 2
LEVELS = {3: ("low", "medium", "high"), 5: ("very low", "low", "medium", "high", "very high")}
SHAPES = ("falling", "steady", "rising")
STEADY = 0.2  # A change below this share of a channel's mean change is none.
_SAMPLED_TICKS = 100_000
_NONE = -1


@storable
class Sensor:
    """Signals are the channels, the motion, and the change of each numeric channel.

    `breaks` part each numeric signal's levels. A signal that is not `used` never changed.
    """

    channels: Channels = stored("channels")
    motion: Motion = stored("motion")
    breaks: Floats = stored("breaks", Shape("signals", "breaks"))
    used: Bools = stored("used", Shape("signals"))

    @classmethod
    def fit(cls, channels: Channels, evens: Sequence[Floats], levels: int, derive: bool) -> Self:
        """With `derive`, motion is added, and breaks are quantiles: speeds are far from normal."""
        motion = Motion.find(channels) if derive else Motion.none()
        stride = 1 + sum(map(len, evens)) // _SAMPLED_TICKS
        signals = np.concatenate([_signals(channels, motion, even)[::stride] for even in evens])
        shares = np.arange(1, levels) / levels
        normal = np.array([NormalDist().inv_cdf(share) for share in shares])
        breaks, used = (
            np.zeros((signals.shape[1], levels - 1)),
            np.zeros(signals.shape[1], dtype=bool),
        )
        changes = signals.shape[1] - channels.numeric.sum()
        for at, column in enumerate(signals.T):
            known = column[~np.isnan(column)].astype(np.float64)
            if not len(known):
                continue
            used[at] = np.ptp(known) > 0 or len(known) < len(column) or at < len(channels.items)
            if at >= changes:
                breaks[at, :2] = np.array([-STEADY, STEADY]) * np.abs(known).mean()
            else:
                breaks[at] = (
                    np.quantile(known, shares) if derive else known.mean() + known.std() * normal
                )
        return cls(channels, motion, breaks, used)

    def signals(self, even: Floats) -> Singles:
        """Of rows one tick apart. The first `HISTORY` rows only lead up to the others."""
        return _signals(self.channels, self.motion, even)

    @cached_property
    def _fluents(self) -> list[list[str]]:
        levels = LEVELS[self.breaks.shape[1] + 1]

        def graded(name: str, grades: Sequence[str]) -> list[str]:
            return [f"{name} {grade}" for grade in grades]

        names = [
            [channel.name]
            if channel.type == FLAG
            else [f"{channel.name}={value}" for value in channel.categories]
            if channel.type == CATEGORY
            else graded(channel.name, levels)
            for channel in self.channels.items
        ]
        names += [graded(signal, levels) for signal in self.motion.signals]
        numbers = np.array(self.channels.names, dtype=object)[self.channels.numeric]
        names += [graded(name, SHAPES) for name in numbers]
        return [own if used else [] for own, used in zip(names, self.used, strict=True)]

    @cached_property
    def fluents(self) -> list[str]:
        return [name for own in self._fluents for name in own]

    @cached_property
    def discrete(self) -> Bools:
        """Which signals are flags or categories."""
        marks = np.zeros(len(self.used), dtype=bool)
        marks[: len(self.channels.items)] = ~self.channels.numeric
        return marks

    @property
    def placed(self) -> Bools:
        """Which signals say where bodies are, or which way they go, on the world's axes."""
        channels = np.isin(np.arange(len(self.channels.items)), self.motion.bodies)
        derived = [name.startswith(("x ", "y ")) for name in self.motion.signals]
        return np.concatenate([channels, derived, channels[self.channels.numeric]]).astype(bool)

    @property
    def placed_fluents(self) -> Bools:
        return self.placed.repeat([len(own) for own in self._fluents])

    @cached_property
    def _rules(self) -> Ints:
        """For each signal: how it is read, its first fluent, and how many it has."""
        counts = np.array([len(own) for own in self._fluents], dtype=np.int64)
        reading = np.where(self.discrete, _BY_INDEX, _BY_LEVEL)
        reading[np.flatnonzero([channel.type == FLAG for channel in self.channels.items])] = (
            _BY_TRUTH
        )
        reading[len(reading) - self.channels.numeric.sum() :] = _BY_SHAPE
        return np.column_stack([reading, np.cumsum(counts) - counts, counts])

    def holding(self, signals: Singles) -> Ints:
        """For each tick and signal, the fluent that holds, or -1."""
        return _holding(signals, self._rules, self.breaks)

    def intervals(self, signals: Singles, first: float, only: Bools | None = None) -> Intervals:
        """The runs of each fluent, of all signals or `only` of some."""
        holding = self.holding(signals)
        rows = (holding if only is None else holding[:, only]).T
        opens = np.ones(rows.shape, dtype=bool)
        opens[:, 1:] = rows[:, 1:] != rows[:, :-1]
        starts = np.flatnonzero(opens)
        fluents, lengths = rows.ravel()[starts], np.diff(starts, append=rows.size)
        ticks, held = first + starts % max(len(signals), 1), fluents != _NONE
        return Intervals.of(fluents[held], ticks[held], (ticks + lengths)[held])

    def sizes(self) -> dict[str, int]:
        channels, derived = self.channels, len(self.motion.signals) if self._sound() else 0
        signals = len(channels.items) + derived + int(channels.numeric.sum())
        return {"channels": len(channels.items), "signals": signals}

    def _sound(self) -> bool:
        pairs = self.motion.pairs
        return pairs.shape[1:] == (2,) and bool(
            ((pairs >= 0) & (pairs < len(self.motion.names))).all()
        )

    def check(self) -> None:
        expect(self.breaks.shape[1] + 1 in LEVELS, "three or five levels")


def with_history(even: Floats) -> Floats:
    """Let a series have stood still before its first tick."""
    return np.concatenate([even[:1]] * HISTORY + [even])


def _signals(channels: Channels, motion: Motion, even: Floats) -> Singles:
    changes = channels.shortest(even[HISTORY:] - even[HISTORY - 1 : -1])[:, channels.numeric]
    parts = [even[HISTORY:], motion.derive(np.ascontiguousarray(even)), changes]
    return np.ascontiguousarray(np.concatenate(parts, axis=1), dtype=np.float32)


_BY_LEVEL, _BY_SHAPE, _BY_TRUTH, _BY_INDEX = range(4)


@kernel
def _holding(signals: Singles, rules: Ints, breaks: Floats) -> Ints:
    holding = np.full(signals.shape, _NONE)
    for tick in range(signals.shape[0]):
        for signal in range(signals.shape[1]):
            value, reading = signals[tick, signal], rules[signal, 0]
            if np.isnan(value):
                continue
            if reading == _BY_LEVEL:
                # A value that fills several levels, as a speed of zero may, gets the middle one.
                twice = 0
                for limit in breaks[signal]:
                    twice += int(value > np.float32(limit)) + int(value >= np.float32(limit))
                state = twice // 2
            elif reading == _BY_SHAPE:
                state = int(value >= breaks[signal, 0]) + int(value > breaks[signal, 1])
            else:
                state = int(value) if reading == _BY_INDEX else int(value != 0) - 1
            if 0 <= state < rules[signal, 2]:
                holding[tick, signal] = rules[signal, 1] + state
    return holding
