"""A moment described by fading memories of each fluent, looking back and, offline, ahead.

Time here is in *steps*, a hundredth of the typical activity, so that the same spans of memory
suit a pen stroke and a chase.
"""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from playprint.activities.episodes import Episode, raster, step_count, stretched
from playprint.errors import InputError
from playprint.kernels import Ints, Singles, kernel
from playprint.storage.layout import Shape, expect, storable, stored

STEPS_AN_ACTIVITY = 100
SPANS = (1.0, 4.0, 16.0, 50.0)  # in steps; over each, a mean fades to 1/e
LATELY = 100.0  # The last trace says whether the fluent has held at all, about this lately.
TRACES = len(SPANS) + 1
MAX_STEPS = 5_000_000
# A change in all fluents at once is small beside a trace, but is what marks a boundary.
_CHANGE_GAIN = 8


@storable
class Tracer:
    """Follows the `chosen` fluents. `step` is in ticks."""

    step: float = stored("step")
    fluents: int = stored("fluents")
    chosen: Ints = stored("chosen", Shape("chosen", into="seen"))

    @classmethod
    def fit(
        cls, examples: Sequence[Episode], targets: Sequence[Singles], fluents: int, most: int
    ) -> Self:
        """Choose the `most` fluents that go best with `targets`: a few rows for each example."""
        step = float(np.median([each.ticks for each in examples])) / STEPS_AN_ACTIVITY
        if step < 1:  # Then a whole number of steps make a tick.
            step = 1 / min(round(1 / step), STEPS_AN_ACTIVITY)
        if fluents <= most:
            return cls(step, fluents, np.arange(fluents))
        pairs = zip(examples, targets, strict=True)
        shares = np.concatenate([stretched(e, e.seen, fluents, len(rows)) for e, rows in pairs])
        ours, theirs = (rows - rows.mean(axis=0) for rows in (shares, np.concatenate(targets)))
        for rows in (ours, theirs):
            rows /= np.linalg.norm(rows, axis=0) + 1
        closeness = np.abs(ours.T @ theirs)
        # Each target gets its turn, so that an easy one does not take all places.
        best_rank = np.argsort(np.argsort(-closeness, axis=0, kind="stable"), axis=0).min(axis=1)
        return cls(step, fluents, np.sort(np.argsort(best_rank, kind="stable")[:most]))

    def shares(self, episode: Episode) -> Singles:
        """Steps by chosen fluents: how much of each step each holds."""
        steps = step_count(episode, self.step)
        if steps > MAX_STEPS:
            raise InputError(
                f"an episode lasts {steps // STEPS_AN_ACTIVITY:,} typical activities, beyond the "
                f"limit of {MAX_STEPS // STEPS_AN_ACTIVITY:,}; check --time-unit, or split it"
            )
        seen, position = episode.seen, np.full(self.fluents, -1)
        position[self.chosen] = np.arange(len(self.chosen))
        own = seen._replace(fluent=position[seen.fluent])
        return raster(own, len(self.chosen), episode.first, self.step, steps)

    def width(self, ahead: bool) -> int:
        return (1 + ahead) * TRACES * len(self.chosen) + 2 + 4 * ahead

    def sizes(self) -> dict[str, int]:
        return {"seen": self.fluents}

    def check(self) -> None:
        expect(
            self.step >= 1 / STEPS_AN_ACTIVITY and len(self.chosen),
            "fluents to follow, and a step of some length",
        )


def inputs(shares: Singles, ahead: bool) -> Singles:
    """A row for each step."""
    past = _traces(shares)
    if not ahead:
        return row_of(past)
    future = _traces(shares[::-1].copy())[::-1]
    across = _CHANGE_GAIN * np.abs(past[:, :2] - future[:, :2]).mean(axis=2)
    return np.concatenate([row_of(past), row_of(future), across], axis=1)


def row_of(traces: Singles) -> Singles:
    """The traces side by side, and how fast they are changing."""
    change = _CHANGE_GAIN * np.abs(traces[:, :2] - traces[:, 1:3]).mean(axis=2)
    return np.concatenate([traces.reshape(len(traces), -1), change], axis=1)


@kernel
def advance(traces: Singles, shares: Singles, steps: float) -> None:
    """Let so many steps pass, in which each fluent holds for its share of the time."""
    for trace, span in enumerate(SPANS):
        rate = 1 - math.exp(-steps / span)
        for fluent in range(len(shares)):
            value = traces[trace, fluent] + rate * (shares[fluent] - traces[trace, fluent])
            # Left alone, a trace would fade into subnormal numbers, which are slow.
            traces[trace, fluent] = value if value > 1e-6 else 0.0
    fading = math.exp(-steps / LATELY)
    for fluent in range(len(shares)):
        value = 1.0 if shares[fluent] > 0 else traces[-1, fluent] * fading
        traces[-1, fluent] = value if value > 1e-6 else 0.0


@kernel
def _traces(shares: Singles) -> Singles:
    traces = np.zeros((len(shares), TRACES, shares.shape[1]), dtype=np.float32)
    now = np.zeros((TRACES, shares.shape[1]), dtype=np.float32)
    for step in range(len(shares)):
        advance(now, shares[step], 1.0)
        for trace in range(TRACES):
            for fluent in range(shares.shape[1]):
                traces[step, trace, fluent] = now[trace, fluent]
    return traces
