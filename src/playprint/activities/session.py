"""Recognition as samples arrive, in bounded time and memory."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from playprint.activities.episodes import NONE
from playprint.activities.intake import Intake
from playprint.activities.sensor import HISTORY, Sensor
from playprint.activities.timelines.traces import TRACES, advance
from playprint.activities.timelines.watcher import Watcher
from playprint.arguments import checked_name
from playprint.errors import InputError
from playprint.kernels import Floats
from playprint.single_calls import as_seconds, under_our_names

MAX_TICKS_A_CALL = 32  # Of a longer gap in a series, only the end is followed tick by tick.


@dataclass(frozen=True)
class Recognition:
    """What is going on now. `label` is "none" when nothing that the model knows is likely.

    `probability` is that of `label` in `probabilities`, so for "none" it may well be low.
    """

    label: str
    probability: float
    probabilities: dict[str, float]


class Watch:
    """Follows one player. `ActivityModel.watch` makes it; use each from one thread at a time."""

    def __init__(
        self,
        intake: Intake,
        watcher: Watcher,
        labels: Sequence[str],
        per_second: float,
        mapped: Mapping[str, str],
    ) -> None:
        self._sensor, self._watcher, self._labels = intake.sensor, watcher, labels
        self._tracer, self._tick = watcher.committee.tracer, intake.tick
        self._per_second, self._mapped = per_second, mapped
        chosen = self._tracer.chosen
        self._places = {intake.seen[fluent]: place for place, fluent in enumerate(chosen)}
        # For each fluent its place among the traces. The last entry serves "no fluent" (-1).
        self._place_of = np.full(len(intake.seen) + 1, len(chosen))
        self._place_of[chosen] = np.arange(len(chosen))
        self._traces = np.zeros((TRACES, len(chosen)), dtype=np.float32)
        self._holding = np.zeros(len(chosen), dtype=np.float32)
        self._origin: float | None = None
        self._now = self._ticked = -1.0
        self._sample, self._history = np.zeros(0), np.zeros((0, 0))

    def observe(
        self, t: float | datetime, channels: Mapping[str, Any] | Collection[str]
    ) -> Recognition:
        """Take in one sample, with `t` in the unit of the training table, or as a datetime.

        For a model of series, `channels` maps each observable channel to its value. For one of
        intervals, it holds the names of the fluents that hold from now on, or maps names to truth.
        """
        time = as_seconds(t, self._per_second)
        origin = time if self._origin is None else self._origin
        now = round((time - origin) / self._tick, 5)
        if not self._now <= now < 1e15:
            raise InputError(f"t is {t!r}; it must be a number, and not before the last sample's")
        if isinstance(channels, str) or not isinstance(
            channels, Mapping if self._sensor else Collection
        ):
            wanted = "a mapping of names to values" if self._sensor else "the names of fluents"
            raise InputError(f"channels is {channels!r}, not {wanted}")
        if self._sensor and isinstance(channels, Mapping):
            values = under_our_names(channels, self._mapped)
            self._follow_series(self._sensor, now, self._sensor.channels.of_sample(values))
        else:
            self._follow_fluents(now, channels)
        self._origin, self._now = origin, now
        return self._recognition()

    def _follow_fluents(self, now: float, channels: Mapping[str, Any] | Collection[str]) -> None:
        names = (n for n in channels if channels[n]) if isinstance(channels, Mapping) else channels
        places = [at for name in names if (at := self._places.get(checked_name(name))) is not None]
        # What was last reported held until now. The news gets the latest tick.
        passed = now - self._now
        self._pass(max(passed - 1, 0))
        self._holding[:] = 0
        self._holding[places] = 1
        self._pass(min(passed, 1))

    def _follow_series(self, sensor: Sensor, now: float, sample: Floats) -> None:
        if self._origin is None:
            self._sample, self._history = sample, np.tile(sample, (HISTORY, 1))
        due = math.floor(now + 1e-3)
        skipped = max(due - self._ticked - MAX_TICKS_A_CALL, 0)
        grid = np.arange(self._ticked + skipped + 1 - (HISTORY if skipped else 0), due + 1)
        if len(grid):
            self._pass(skipped)
            even = sensor.channels.resample(
                np.array([self._now, now]), np.array([self._sample, sample]), grid
            )
            rows = even if skipped else np.concatenate([self._history, even])
            holding = np.zeros((len(rows) - HISTORY, len(self._holding) + 1), dtype=np.float32)
            np.put_along_axis(
                holding, self._place_of[sensor.holding(sensor.signals(rows))], 1, axis=1
            )
            for row in holding:
                self._holding = row[:-1]
                self._pass(1)
            self._history, self._ticked = rows[-HISTORY:], due
        self._sample = sample

    def _pass(self, ticks: float) -> None:
        if ticks > 0:
            advance(self._traces, self._holding, ticks / self._tracer.step)

    def _recognition(self) -> Recognition:
        odds = self._watcher.probabilities(self._traces)
        probabilities = dict(zip(self._labels, odds.tolist(), strict=False)) | {
            NONE: float(odds[-1])
        }
        best = int(odds.argmax())
        if best == len(self._labels) or odds[best] < self._watcher.threshold:
            return Recognition(NONE, probabilities[NONE], probabilities)
        return Recognition(self._labels[best], float(odds[best]), probabilities)
