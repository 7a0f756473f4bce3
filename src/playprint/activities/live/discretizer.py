"""From a series to signals, and from signals to fluents.

A flag is one fluent, and a category one for each value. A number has a fluent for each level
(SAX), and three for its shape: falling, steady and rising. Each tick needs only the two before
it, so the same code in the core serves a table and a live stream.
"""

from collections.abc import Sequence
from dataclasses import field

import numpy as np

from playprint.activities.live.channels import CATEGORY, FLAG, Channels
from playprint.activities.live.intervals import Intervals
from playprint.activities.live.motion import Motion
from playprint.core.library import ffi, lib, pointer
from playprint.kernels import Bools, Floats, Ints, Singles, blocks
from playprint.storage.layout import Shape, expect, storable, stored

HISTORY: int = lib.PP_SERIES_HISTORY  # ticks before the present one
LEVELS = {3: ("low", "medium", "high"), 5: ("very low", "low", "medium", "high", "very high")}
SHAPES = ("falling", "steady", "rising")
BLOCK_TICKS = 8192  # A long series is worked through in blocks, to bound the memory.
_NONE = lib.PP_NONE  # No fluent of this signal holds.


@storable
class Discretizer:
    """Signals are the channels, the motion, and the change of each numeric channel.

    `breaks` separate each numeric signal's levels. A signal that is not `used` never changed.
    """

    channels: Channels = stored("channels")
    motion: Motion = stored("motion")
    breaks: Floats = stored("breaks", Shape("signals", "breaks"))
    used: Bools = stored("used", Shape("signals"))
    fluents: list[str] = field(init=False)
    discrete: Bools = field(init=False)  # Which signals are flags or categories.
    # For each signal: how it is read, its first fluent, and how many it has.
    rules: Ints = field(init=False)

    def __post_init__(self) -> None:
        names, channels = self._fluent_names(), self.channels
        counts = np.array([len(own) for own in names], dtype=np.int64)
        reading = np.full(len(names), lib.PP_SIGNAL_BY_LEVEL)
        reading[np.flatnonzero(~channels.numeric)] = lib.PP_SIGNAL_BY_INDEX
        reading[np.flatnonzero(channels.types == lib.PP_CHANNEL_FLAG)] = lib.PP_SIGNAL_BY_TRUTH
        reading[len(reading) - channels.numeric.sum() :] = lib.PP_SIGNAL_BY_SHAPE
        vars(self).update(
            fluents=[name for own in names for name in own],
            discrete=np.isin(reading, (lib.PP_SIGNAL_BY_INDEX, lib.PP_SIGNAL_BY_TRUTH)),
            rules=np.column_stack([reading, np.cumsum(counts) - counts, counts]),
        )

    def signals(self, rows: Floats) -> Singles:
        """Of rows one tick apart. The first `HISTORY` rows only lead up to the others."""
        return derive_signals(self.channels, self.motion, rows)

    @property
    def absolute(self) -> Bools:
        """Which signals say where bodies are, or which way they go, on the world's axes."""
        channels = np.isin(np.arange(len(self.channels.items)), self.motion.bodies)
        derived = [name.startswith(("x ", "y ")) for name in self.motion.signals]
        return np.concatenate([channels, derived, channels[self.channels.numeric]]).astype(bool)

    @property
    def absolute_fluents(self) -> Bools:
        return self.absolute.repeat(self.rules[:, 2])

    def _fluent_names(self) -> list[list[str]]:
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

    def active(self, signals: Singles) -> Ints:
        """For each tick and signal, the fluent that holds, or -1."""
        arrays = pointer(self.rules), pointer(self.breaks)
        levels = ffi.new("pp_signal_levels *", (*arrays, *self.breaks.shape))
        signals, active = np.ascontiguousarray(signals), np.empty(signals.shape, dtype=np.int64)
        lib.pp_signal_fluents(levels, pointer(signals), len(signals), pointer(active))
        return active

    def intervals(self, signals: Singles, first: float, only: Bools | None = None) -> Intervals:
        """The runs of each fluent, of all signals or `only` of some."""
        found, count = [], len(self.rules) if only is None else int(only.sum())
        before = np.full(count, _NONE - 1)
        for block in blocks(len(signals), BLOCK_TICKS):
            active = self.active(signals[block])
            active = active if only is None else active[:, only]
            ticks, signal = np.nonzero(active != np.vstack([before, active[:-1]]))
            found.append((signal, block.start + ticks, active[ticks, signal]))
            before = active[-1]
        signal, starts, fluents = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(signal, kind="stable")
        starts, fluents = starts[order], fluents[order]
        # A run lasts until its signal's next one. The next signal's first run starts at 0.
        ends, held = np.roll(starts, -1), fluents != _NONE
        ends[ends == 0] = len(signals)
        return Intervals.of(fluents[held], first + starts[held], first + ends[held])

    def sizes(self) -> dict[str, int]:
        return {"channels": len(self.channels.items), "signals": len(self.rules)}

    def check(self) -> None:
        expect(self.breaks.shape[1] + 1 in LEVELS, "three or five levels")


def derive_signals(channels: Channels, motion: Motion, rows: Floats) -> Singles:
    width = len(channels.items) + len(motion.signals) + int(channels.numeric.sum())
    signals = np.empty((len(rows) - HISTORY, width), dtype=np.float32)
    values = pointer(np.ascontiguousarray(rows))
    lib.pp_series_signals(
        channels.struct(), motion.struct(), values, len(signals), pointer(signals)
    )
    return signals
