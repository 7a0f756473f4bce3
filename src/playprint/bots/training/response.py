"""How a vehicle's turns follow its inputs: how late, how slowly, and at what speed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from playprint.bots.live.clips import ClipIndex
from playprint.bots.training.input_shift import MARGIN, longest_lag
from playprint.bots.training.regression import robust_fit
from playprint.kernels import Bools, Floats, Ints

_EXPONENTS = (0.5, 1.0, 0.75, 0.25, 0.0, -0.5, -1.0)  # the first wins if the speed hardly varies
_RESPONSE_SECONDS = (0.0, 0.05, 0.1, 0.2, 0.35, 0.6)  # the time constants that are tried
_MEMORY = 3  # time constants, after which an input has had its effect
_TIE = 0.005  # of the share explained; a choice must gain more to displace an earlier one
_LAG_TIE = 0.02  # the same for lags, since an unusual one brings a warning
TOLERANCE = 0.3  # of the mean turn; else the straights, which fit exactly, would outweigh all bends
_OUTLIERS = 0.02  # this share of the turns, at either end, may be collisions, and is clipped


@dataclass(frozen=True, eq=False)
class Response:
    """The turns and relative speeds at some `rows`, and a guess at how they follow the inputs.

    Attributes:
        chord: The ticks of each of the two chords between which a turn was measured.
        lag: How many rows late the inputs were logged.
        rise: The time constant, in ticks, with which the turn follows the steering.
        exponent: Turns grow with this power of the speed.
    """

    clips: ClipIndex
    rows: Ints
    chord: int
    turn: Floats
    speed: Floats
    lag: int = 0
    rise: float = 0.0
    exponent: float = _EXPONENTS[0]

    def only(self, chosen: Bools) -> Self:
        return replace(
            self, rows=self.rows[chosen], turn=self.turn[chosen], speed=self.speed[chosen]
        )

    def felt(self, series: Floats) -> Floats:
        """What is logged at every row, delayed and smoothed as the measured turns are."""
        fading = (self.rise / (self.rise + 1)) ** np.arange(round(_MEMORY * self.rise) + 1)
        weights = np.convolve(fading, np.convolve(*np.ones((2, self.chord))))
        latest = self.lag + self.chord - 1
        felt = sum(weight * series[self.rows_at(latest - at)] for at, weight in enumerate(weights))
        return np.asarray(felt / weights.sum())

    def fit(self, series: Floats) -> tuple[Floats, float]:
        """The weight of each column of `series` in the turns, and the share that they explain."""
        terms = self.felt(series) * self.speed[:, None] ** self.exponent
        turn, unit = self._clipped_turn(), float(np.abs(self.turn).mean()) or 1.0
        weights, residuals = robust_fit(terms, turn / unit, TOLERANCE)
        # On a circuit people always turn one way, which is no input's doing.
        whole = np.abs(turn - np.median(turn)).sum() / unit
        return weights * unit, float(1 - residuals.sum() / whole) if whole > 1e-9 else 0.0

    def at_rough_lag(self, series: Floats, tick: float) -> Self:
        """At the lag where one column goes most with the turns, if it is clearly better than 0."""
        series = (series - series.mean(axis=0)) / (series.std(axis=0) + 1e-12)
        turn, reach = self._clipped_turn(), longest_lag(tick)
        turn = (turn - turn.mean()) / (turn.std() + 1e-12) / len(turn)
        lags = sorted(range(-reach, reach + 1), key=abs)
        strengths = [np.abs(turn @ series[self.rows_at(lag)]).max() for lag in lags]
        is_clear = max(strengths) > strengths[0] + MARGIN
        return replace(self, lag=lags[int(np.argmax(strengths))] if is_clear else 0)

    def refined(self, series: Floats, tick: float) -> Self:
        """With the lag, the rise and the exponent that explain most."""

        def best(tries: list[Self], tie: float = _TIE) -> Self:
            shares = np.array([each.fit(series)[1] for each in tries])
            return tries[int(np.argmax(shares >= shares.max() - tie))]

        found = best([replace(self, exponent=each) for each in _EXPONENTS])
        rises = [seconds / tick for seconds in _RESPONSE_SECONDS]
        # A slow rise looks like an early input, so the true lag may be later than the rough one.
        lags = {0, 1, *(self.lag + step for step in (-1, 0, 1, *map(round, rises[:-1])))}
        by_lag = [
            best([replace(found, lag=lag, rise=rise) for rise in rises])
            for lag in sorted(lags, key=lambda lag: (abs(lag), -lag))
        ]
        found = best(by_lag, _LAG_TIE)
        return best([replace(found, exponent=each) for each in _EXPONENTS])

    def rows_at(self, lag: int) -> Ints:
        rows, clips = self.rows, self.clips
        later: Ints = np.clip(rows + lag, rows - clips.age[rows], clips.last[rows])
        return later

    def _clipped_turn(self) -> Floats:
        low, high = np.quantile(self.turn, [_OUTLIERS, 1 - _OUTLIERS])
        clipped: Floats = np.clip(self.turn, low - (high - low) / 2, high + (high - low) / 2)
        return clipped
