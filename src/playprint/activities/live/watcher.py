"""The activity of this moment, from the past alone."""

import math

import numpy as np

from playprint.activities.live.discretizer import HISTORY, Discretizer
from playprint.activities.live.ensemble import Ensemble
from playprint.activities.live.traces import advance
from playprint.kernels import Floats
from playprint.learning.probabilities import softmax
from playprint.storage.layout import expect, storable, stored


@storable
class Watcher:
    ensemble: Ensemble = stored("ensemble")
    temperature: float = stored("temperature")
    threshold: float = stored("threshold")
    max_ticks_per_call: int = stored("max_ticks_per_call")

    def check(self) -> None:
        ensemble = self.ensemble
        causal = not ensemble.bidirectional and ensemble.outputs == ensemble.exclusive
        expect(causal and self.temperature > 0, "a network for classes, from the past alone")
        expect(self.max_ticks_per_call > 0, "a number of ticks above zero")


class WatchState:
    """The traces of one player. Times are ticks since the first sample, and `now` is the latest."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher, self._filter = watcher, watcher.ensemble.trace_filter
        chosen = self._filter.chosen
        # For each fluent its column among the traces. The last entry serves "no fluent" (-1),
        # and what is not traced goes to a spare column.
        self._column_of = np.full(self._filter.fluents + 1, len(chosen))
        self._column_of[chosen] = np.arange(len(chosen))
        self._traces = np.zeros((self._filter.count, len(chosen)), dtype=np.float32)
        self._active = np.zeros(len(chosen) + 1, dtype=np.float32)
        self.now = self._last_tick = -1.0
        self._sample, self._history = np.zeros(0), np.zeros((0, 0))

    def follow_fluents(self, now: float, fluents: list[int]) -> None:
        """Take in the fluents that hold from now on."""
        # The previous fluents held until now, but the new ones get the latest tick.
        passed = now - self.now
        self._advance(max(passed - 1, 0))
        self._active[:] = 0
        self._active[self._column_of[fluents]] = 1
        self._advance(min(passed, 1))
        self.now = now

    def follow_series(self, discretizer: Discretizer, now: float, sample: Floats) -> None:
        """Take in one sample, and work through the ticks since the one before."""
        if self.now < 0:
            self._sample, self._history = sample, np.tile(sample, (HISTORY, 1))
        due = math.floor(now + 1e-3)
        skipped = max(due - self._last_tick - self._watcher.max_ticks_per_call, 0)
        grid = np.arange(self._last_tick + skipped + 1 - (HISTORY if skipped else 0), due + 1)
        if len(grid):
            self._advance(skipped)
            times, samples = np.array([self.now, now]), np.array([self._sample, sample])
            rows = discretizer.channels.resample(times, samples, grid)
            rows = rows if skipped else np.concatenate([self._history, rows])
            for columns in self._column_of[discretizer.active(discretizer.signals(rows))]:
                self._active[:] = 0
                self._active[columns] = 1
                self._advance(1)
            self._history, self._last_tick = rows[-HISTORY:], due
        self.now, self._sample = now, sample

    def predict(self) -> tuple[int, Floats]:
        """The class to answer, and the probability of each. The last class is "none"."""
        watcher = self._watcher
        scores = watcher.ensemble.scores(self._filter.features(self._traces[None]))[0]
        probabilities = softmax(scores.astype(np.float64) / watcher.temperature)
        best = int(probabilities.argmax())
        return best if probabilities[best] >= watcher.threshold else len(scores) - 1, probabilities

    def _advance(self, ticks: float) -> None:
        if ticks > 0:
            own = self._filter
            advance(self._traces, self._active[:-1], ticks / own.step, own.spans, own.recency)
