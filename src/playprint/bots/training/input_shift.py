"""Finding by how many ticks logged inputs are out of step with the motion that they cause.

A lag is positive if an input is logged after the row that it led on from.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playprint.bots.encoding.encoder import Encoder
from playprint.bots.live.clips import ClipIndex
from playprint.bots.training.regression import (
    explained,
    input_basis,
    input_terms,
    robust_fit,
    step_unit,
)
from playprint.kernels import Floats, Ints

_MAX_SECONDS = 5.0  # far more than a network, a buffer or a video capture delays anything
_MAX_TICKS = 1000  # bounds the time of the search
_MAX_ROWS = 4000  # of each correlation and regression
_ROWS_PER_TERM = 5  # with fewer, some lag or other fits by chance
_PEAKS = 3  # of the correlation are tried, as rhythmic play has several
_OUTLIER_QUANTILE = 0.95  # larger changes of motion are walls and blows, and are clipped
MARGIN = 0.05  # of the share explained; a smaller gain is no evidence
_MIN_SHARE = 0.2  # inputs that explain less at their best lag do not show where they belong
_COASTING = 0.98  # a body that keeps this share of its motion from tick to tick has no friction
_TIE = 0.01  # of the share explained; of lags that are this close, the smallest is taken
_HISTORY = 2  # earlier ticks of motion, which stand for the body's inertia and a smoothed stick
_SPREAD = 6  # ticks to either side over which an input may act, in the search for its onset
_ONSET_GAIN = 0.03  # of the share explained; later inputs that add less have not begun to act


def longest_lag(tick: float) -> int:
    """How many ticks to either side are searched."""
    return min(math.ceil(_MAX_SECONDS / tick), _MAX_TICKS)


def find_shift(
    clips: ClipIndex, encoder: Encoder, bounds: Ints, rows: Ints, tick: float
) -> int | None:
    """The lag of the inputs, if it is clearly neither 0 nor 1. `rows` are those to learn from."""
    rows = rows[clips.age[rows] >= _HISTORY]
    if not len(rows):
        return None
    basis = input_basis(encoder, bounds, clips.inputs[rows])
    search = _Search(clips, encoder.has_yaw, basis, bounds, rows)
    peaks = search.correlation_peaks(longest_lag(tick))
    lags = sorted({0, 1, *peaks, *(peak + 1 for peak in peaks)}, key=abs)
    shares = {lag: search.shares([lag]) for lag in lags}
    best = max(each.sum() for each in shares.values())
    lag = next(lag for lag in lags if shares[lag].sum() >= best - _TIE)
    if lag in (0, 1) or shares[lag].max() < _MIN_SHARE:
        return None
    for usual in (0, 1):
        gain = search.shares([lag], also=usual) - search.shares([usual], also=lag)
        if gain.max() < MARGIN or gain.min() < -MARGIN:
            return None
    lag = search.onset(lag)
    # Explicit Euler integration, as in CartPole, takes a tick to turn a force into a position.
    if lag == -1 and search.is_pushed_by_forces(lag):
        return None
    return None if lag in (0, 1) else lag


class _Fit(NamedTuple):
    share: float
    inertia: float


@dataclass(frozen=True, eq=False)
class _Search:
    clips: ClipIndex
    has_yaw: bool
    basis: Floats
    bounds: Ints
    rows: Ints

    def correlation_peaks(self, reach: int) -> list[int]:
        """The lags at which changes of input go most with sudden changes of motion."""
        clips, rows = self.clips, self.rows
        changed = np.flatnonzero((clips.inputs[1:] != clips.inputs[:-1]).any(axis=1)) + 1
        changed = _thinned(changed[clips.age[changed] > 0])
        if not len(changed):
            return []
        changes = self._terms(changed) - self._terms(changed - 1)
        whitened = np.linalg.pinv(changes.T @ changes, hermitian=True)
        jerk = clips.step[rows] - 2 * clips.velocity[rows] + clips.velocity[rows - 1]
        own = jerk * np.exp(-1j * clips.heading[rows + 1]) * self.has_yaw
        motion = np.zeros((len(clips), 3), dtype=np.complex128)
        for at, values in enumerate((jerk, own, clips.turn[rows] - clips.turn[rows - 1])):
            if (sizes := np.abs(values)).any():
                largest = np.quantile(sizes[sizes > 0], _OUTLIER_QUANTILE)
                clipped = values / np.maximum(sizes, largest)
                motion[rows, at] = clipped / np.linalg.norm(clipped)

        def strength(lag: int) -> float:
            inside = clips.reaches(changed, -lag)
            moved = motion[np.where(inside, changed - lag, changed)] * inside[:, None]
            products = changes.T @ moved.view(np.float64)
            return float((products * (whitened @ products)).sum())

        return sorted(range(-reach, reach + 1), key=lambda lag: -strength(lag))[:_PEAKS]

    def shares(self, lags: Sequence[int], also: int = 0) -> Floats:
        """How much inputs at these lags explain of the course, and of the turns, beyond inertia.

        Only rows that have inputs at the lag `also` are used, so that two fits can be compared.
        """
        return np.array([fit.share for fit in self._fits(lags, also)])

    def is_pushed_by_forces(self, lag: int) -> bool:
        """Whether all motion that the inputs explain goes on undamped when they are let go."""
        fits = self._fits([lag], 0)
        return all(fit.inertia > _COASTING for fit in fits if fit.share >= _MIN_SHARE)

    def onset(self, peak: int) -> int:
        """An input that acts over several ticks does most some time after it begins to act."""
        lag = peak
        while lag != 0:
            known = range(min(peak, lag - _SPREAD), lag + 1)
            last = min(lag + _SPREAD, 0) if lag < 0 else lag + _SPREAD
            wider = range(known.start, last + 1)
            if (self.shares(wider) - self.shares(known, also=last)).max() < _ONSET_GAIN:
                break
            lag += 1
        return lag

    def _fits(self, lags: Sequence[int], also: int) -> tuple[_Fit, _Fit]:
        clips, rows, nothing = self.clips, self.rows, _Fit(share=0.0, inertia=0.0)
        rows = rows[clips.reaches(rows, min(*lags, also)) & clips.reaches(rows, max(*lags, also))]
        rows = _thinned(rows)
        if len(rows) < _ROWS_PER_TERM * self.basis.shape[1]:
            return nothing, nothing
        terms = np.hstack([self._terms(rows + lag) for lag in lags])
        recent = rows[:, None] - np.arange(_HISTORY + 1)
        if not self.has_yaw:
            return _fit(clips.step[recent], terms), nothing
        along = terms * np.exp(1j * clips.heading[rows + 1])[:, None]
        return _fit(clips.step[recent], np.c_[along, terms]), _fit(clips.turn[recent], terms)

    def _terms(self, rows: Ints) -> Floats:
        return input_terms(self.basis, self.bounds, self.clips.inputs[rows])


def _fit(motion: np.ndarray, terms: np.ndarray) -> _Fit:
    """The first column of `motion` is explained. The others are its values on the ticks before."""
    motion = motion / step_unit(motion[:, 0])
    present, before = motion[:, 0], motion[:, 1:]
    weights, residuals = robust_fit(np.c_[before, terms], present)
    share = explained(residuals, robust_fit(before, present)[1])
    return _Fit(share=max(share, 0.0), inertia=float(weights[:_HISTORY].sum().real))


def _thinned(rows: Ints) -> Ints:
    return rows[:: len(rows) // _MAX_ROWS + 1]
