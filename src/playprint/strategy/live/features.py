"""Features of a side's past: its state on a log scale, and when each feature first rose."""

from typing import Any

import numpy as np

from playprint.kernels import Ints, Singles, kernel
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.timing import Timing


def signed_log(states: Any) -> Any:
    """A log scale, as the first few units of a kind say more than the hundredth."""
    return np.sign(states) * np.log1p(np.abs(states))


def first_events(cases: Cases, timing: Timing, rows: Ints, sides: Ints) -> Singles:
    """For a side at a row, the step in which each feature first rose above its first value.

    What has not happened by that row counts as happening in the next step.
    """
    steps = timing.steps(cases.t).astype(np.float32)
    return _first_events(cases.states, cases.offsets, steps, cases.game[rows], rows, sides)


@kernel
def _first_events(
    states: Singles, offsets: Ints, steps: Singles, games: Ints, rows: Ints, sides: Ints
) -> Singles:
    features = states.shape[2]
    found = np.empty((len(rows), features), dtype=np.float32)
    risen, scanned = np.empty(features, dtype=np.int64), (-1, -1)
    for at in range(len(rows)):
        first, side = offsets[games[at]], sides[at]
        if scanned != (games[at], side):
            scanned, risen[:] = (games[at], side), len(steps)
            for row in range(offsets[games[at] + 1] - 1, first, -1):
                for feature in range(features):
                    if states[row, side, feature] > states[first, side, feature]:
                        risen[feature] = row
        for feature in range(features):
            row = risen[feature]
            found[at, feature] = steps[row] if row <= rows[at] else steps[rows[at]] + 1
    return found
