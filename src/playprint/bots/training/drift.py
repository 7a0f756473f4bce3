"""Learning what a drift button, such as a handbrake, does to a vehicle's turns."""

from typing import NamedTuple

import numpy as np

from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.vehicle import Drift
from playprint.bots.training.response import Response
from playprint.kernels import Floats, Ints

_CARRY_SECONDS = (0.0, 0.3, 0.5, 0.7, 1.0)  # the lengths of the swing after a drift that are tried
_LEAST_FREE = 0.15  # of the rows show plain steering, even of a driver who is always drifting


class DriftFit(NamedTuple):
    """`weight` is that of the steering outside drifts, and `series` the turns that are expected."""

    drift: Drift
    weight: float
    series: Floats
    share: float


def without_drifts(response: Response, column: int, tick: float) -> Response:
    """Of the rows at which a button is not held, and its swing is over, as far as there are any."""
    held = response.clips.inputs[:, column]
    rows = np.arange(len(held))
    since = (rows - np.maximum.accumulate(rows * held))[response.rows_at(response.lag)]
    long_enough = min(_CARRY_SECONDS[-1] / tick, np.quantile(since, 1 - _LEAST_FREE))
    return response.only((since >= long_enough) & (response.felt(held.astype(np.float64)) == 0))


def fit_drift(response: Response, steered: Floats, column: int, tick: float) -> DriftFit | None:
    """`steered` is the steering's effect at each row. None if the button makes no sense as one."""
    held, lock = response.clips.inputs[:, column], float(np.abs(steered).max()) or 1.0
    steered = steered / lock
    rows = np.arange(len(held))
    pressed = np.maximum.accumulate(np.where(np.diff(held, prepend=0) > 0, rows, 0))
    last_held = np.maximum.accumulate(rows * held)
    during = np.c_[steered, drift_sides(response.clips, column)] * held[:, None]
    terms = np.c_[steered * (1 - held), during]
    # The swing goes on at the rate of the drift's end, for no longer than the drift lasted.
    swing = (during @ response.fit(terms)[0][1:])[last_held] * (1 - held)
    swing *= rows - last_held <= (last_held - pressed[last_held] + 1)
    best = None
    for ticks in sorted({round(seconds / tick) for seconds in _CARRY_SECONDS}):
        series = np.c_[terms, swing * (rows - last_held <= ticks) / lock]
        weights, share = response.fit(series)
        outside, inside, pull, carry = weights.tolist()
        if min(outside, inside) > 0 and (best is None or share > best.share):
            drift = Drift(column, inside / outside, pull, carry / lock, ticks)
            best = DriftFit(drift, outside / lock, series @ weights, share)
    return best


def drift_sides(clips: ClipIndex, column: int) -> Ints:
    """The way that the course turned in each drift: 1 or -1, and 0 outside drifts.

    The steering that chose the side may be a tap too short for the log to show.
    """
    held = clips.inputs[:, column]
    press = np.cumsum(np.diff(held, prepend=0) > 0)
    turns = np.sign(np.angle(clips.step * clips.velocity.conj()))
    sides: Ints = np.sign(np.bincount(press, turns * held)).astype(np.int64)[press] * held
    return sides
