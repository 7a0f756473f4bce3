"""Choosing the step and the phases of a game from the matches."""

import numpy as np

from playprint.kernels import Floats
from playprint.strategy.encoding.observations import Observations
from playprint.strategy.live.timing import Timing
from playprint.tables import time_steps

# A long game is kept as about this many observations, besides those at which something was decided.
STEPS = 64
MAX_PHASES = 16  # each costs a forest
_EVEN_PHASES = 6  # where strategies change at no fixed times
# A time at which this share of all changes of strategy happen is a point of decision.
_COMMON = 0.01
# A clock that is early by this share of a step still counts.
_TOLERANCE = 0.05


def fit_timing(seen: Observations, classify_at: float | None, *, phases_logged: bool) -> Timing:
    steps = time_steps(seen.table)
    usual = float(f"{np.median(steps[steps > 0]):.9g}") if steps.any() else 1.0
    changed = np.r_[False, np.diff(seen.strategy) != 0]
    changed[seen.table.offsets()[:-1]] = False
    lengths, changes = seen.t[np.r_[np.diff(seen.game) > 0, True]], seen.t[seen.of_row[changed]]
    step = usual * max(np.ceil(np.quantile(lengths, 0.9) / STEPS / usual), 1.0)
    starts = np.zeros(0) if phases_logged else _phase_starts(lengths, usual, changes[changes > 0])
    # The paper classifies its opponents after a third of a mean game.
    third = step * max(round(float(np.mean(lengths)) / 3 / step), 1)
    return Timing(float(step), float(classify_at or third), starts, _TOLERANCE)


def _phase_starts(lengths: Floats, usual_step: float, changes: Floats) -> Floats:
    """The times at which most strategies changed, if there are such; else spans of equal play."""
    changes = np.sort(changes)
    _, firsts, counts = np.unique(
        np.round(changes / usual_step), return_index=True, return_counts=True
    )
    common = np.argsort(-counts, kind="stable")[: MAX_PHASES - 1]
    common = common[counts[common] >= _COMMON * len(changes)]
    if counts[common].sum() > 0.8 * len(changes):
        return np.unique(np.append(changes[firsts[common]], 0.0))
    spread = changes if len(changes) else np.outer(lengths, np.linspace(0, 1, 9))
    steps = np.round(np.quantile(spread, np.arange(_EVEN_PHASES) / _EVEN_PHASES) / usual_step)
    return np.unique(np.append(steps[1:] * usual_step, 0.0))
