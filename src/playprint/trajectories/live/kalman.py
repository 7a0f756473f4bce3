"""How one player differs from the population, learned a stroke at a time.

A Kalman filter holds the player's own linear weights. They may drift, and their covariance is
inflated when the residuals keep pointing one way. At a change point they jump to the new habit.
Beside the filter, a kernel regression on recent residuals, by start and goal, catches manoeuvres
that are repeated.
"""

import math
from typing import Self

import numpy as np

from playprint.kernels import Floats, Singles, kernel, vector_kernel
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.change_points import (
    BOW,
    HABITS,
    SPEED,
    ChangeSettings,
    Runs,
    follow_change,
    settle_speed,
)
from playprint.trajectories.live.coefficients import COEFFICIENTS, SHAPE
from playprint.trajectories.live.stroke import keep_latest

FIELD_FEATURES = 6  # the direction of the player's usual goal, and both ends relative to it


@storable(kw_only=True)
class FilterSettings:
    """The constants of the filter, and of its memory of residuals."""

    # Strokes remembered. It bounds the time of a prediction and the size of a profile.
    memory: int = stored("memory", default=2048)
    # A remembered stroke counts 1/e when its ends lie this share of the length away.
    memory_reach: float = stored("memory_reach", default=0.1)
    # In strokes: the weight of a zero residual, which the memory must outweigh.
    memory_prior: float = stored("memory_prior", default=3.0)
    # The trend is the mean direction of the last ten residuals or so.
    trend_rate: float = stored("trend_rate", default=0.1)
    # The trend's length is near 0.2 by chance, and near 1 after a change of habit.
    trend_alarm: float = stored("trend_alarm", default=0.6)
    # The share of the prior variance that comes back with each stroke during an alarm.
    inflation: float = stored("inflation", default=0.1)
    # The player's typical residual follows their last twenty strokes or so.
    scale_rate: float = stored("scale_rate", default=0.05)
    # A stroke's noise grows with this power of its surprise, as residuals have heavy tails.
    tail_power: float = stored("tail_power", default=1.5)
    # The most surprise that counts during an alarm, so that the new habit is believed.
    alarm_surprise: float = stored("alarm_surprise", default=2.0)
    # The same for a player who is hardly known.
    newcomer_surprise: float = stored("newcomer_surprise", default=5.0)
    # A residual of more chords than this is an outlier, from anyone.
    outlier_length: float = stored("outlier_length", default=0.5)
    # The latest strokes that show the extent of a player's field.
    field_strokes: int = stored("field_strokes", default=200)
    # In mean deviations: where a position in that field is half saturated.
    field_scale: float = stored("field_scale", default=3.0)
    # In chords: the same for the direction to the field's centre.
    centre_scale: float = stored("centre_scale", default=4.0)
    # The strokes at which the feature for experience reaches a half.
    half_experience: int = stored("half_experience", default=10)

    def check(self) -> None:
        expect(min(vars(self).values()) > 0, "settings above zero")


@storable
class Prior:
    """How much players differ in each weight, as a variance over that of one stroke's noise."""

    variance: Floats = stored("variance", Shape("personal"))
    # The share of that variance by which a habit moves with each stroke.
    drift: float = stored("drift")
    typical_residual: float = stored("typical_residual")
    settings: FilterSettings = stored("settings")
    changes: ChangeSettings | None = stored("changes", default=None)

    def check(self) -> None:
        expect((self.variance > 0).all() and self.drift >= 0, "variances above zero")


@storable(frozen=False)
class KalmanState:
    """One player's filter, and the ends and residuals of their latest strokes."""

    weights: Floats = stored("weights", Shape("personal", COEFFICIENTS))
    covariance: Floats = stored("covariance", Shape("personal", "personal"))
    trend: Floats = stored("trend", Shape(SHAPE))
    typical_residual: float = stored("typical_residual")
    strokes: int = stored("strokes")
    recent_ends: Floats = stored("recent_ends", Shape("remembered", 4))
    # Each residual times its precision, then the precision.
    residuals: Singles = stored("residuals", Shape("remembered", SHAPE + 1))
    runs: Runs | None = stored("runs", default=None)
    # How many of the strokes were drawn before the latest change point.
    outdated: int = stored("outdated", default=0)

    @classmethod
    def initial(cls, prior: Prior) -> Self:
        return cls(
            weights=np.zeros((len(prior.variance), COEFFICIENTS)),
            covariance=np.diag(prior.variance),
            trend=np.zeros(SHAPE),
            typical_residual=prior.typical_residual,
            strokes=0,
            recent_ends=np.zeros((0, 4)),
            residuals=np.zeros((0, SHAPE + 1), dtype=np.float32),
        )

    def learn(self, prior: Prior, design: Floats, ends: Floats, offsets: Floats) -> None:
        """Learn strokes, in order. `offsets` are from the population's coefficients."""
        residuals = np.empty((len(design), SHAPE + 1), dtype=np.float32)
        settings, changes = prior.settings, prior.changes
        constants = (
            prior.variance,
            prior.drift,
            (settings.trend_rate, settings.trend_alarm, settings.inflation, settings.scale_rate),
            (settings.tail_power, settings.alarm_surprise, settings.newcomer_surprise),
            settings.outlier_length,
        )
        state = self.weights, self.covariance, self.trend
        if changes:
            runs = self.runs = self.runs or Runs.empty(len(self.weights))
            self.typical_residual, current = _filter_with_changes(
                design,
                offsets,
                constants,
                state,
                self.typical_residual,
                residuals,
                self.residuals,
                (runs.weights, runs.totals, runs.moments),
                (
                    float(changes.min_run),
                    float(changes.max_run),
                    changes.evidence,
                    changes.run_ratio,
                ),
                (changes.min_bow_change, changes.min_speed_change),
                runs.settled,
                changes.settling,
            )
            if current:
                self.outdated = max(self.outdated, self.strokes + len(design) - current)
        else:
            self.typical_residual = _filter(
                design, offsets, *constants, *state, self.typical_residual, residuals
            )
        self.strokes += len(design)
        self.recent_ends = keep_latest(self.recent_ends, ends, settings.memory)
        self.residuals = keep_latest(self.residuals, residuals, settings.memory)

    def offset(self, design: Floats) -> Floats:
        return design[:, : len(self.weights)] @ self.weights

    def local_residual(self, ends: Floats, settings: FilterSettings) -> Floats:
        """The filter's mean residual on this player's strokes between nearly the same ends."""
        return _local_residuals(
            ends, self.recent_ends, self.residuals, settings.memory_reach, settings.memory_prior
        )

    def field_features(self, ends: Floats, settings: FilterSettings) -> Floats:
        """Where each chord lies in this player's own field, which may be a screen of any size."""
        recent = self.recent_ends[-settings.field_strokes :]
        return _field_features(ends, recent, settings.centre_scale, settings.field_scale)

    def check(self) -> None:
        expect(self.strokes >= 0 and self.typical_residual > 0, "counts above zero")
        expect(0 <= self.outdated <= self.strokes, "no more outdated strokes than strokes")


@kernel
def _filter_with_changes(
    design: Floats,
    offsets: Floats,
    constants: tuple[
        Floats, float, tuple[float, float, float, float], tuple[float, float, float], float
    ],
    state: tuple[Floats, Floats, Floats],
    typical_residual: float,
    residuals: Singles,
    remembered: Singles,
    runs: tuple[Floats, Floats, Floats],
    limits: tuple[float, float, float, float],
    min_changes: tuple[float, float],
    settled: Floats,
    settling: int,
) -> tuple[float, int]:
    """Returns the typical residual, and the strokes since a change point if one was found."""
    weights, covariance, trend = state
    current = 0
    for row in range(len(design)):
        if settled[0]:
            settle_speed(design[row], offsets[row], weights, settled[0] + 1, 2 * min_changes[SPEED])
            settled[0] = (settled[0] + 1) % settling
        for habit in range(HABITS):
            least = min_changes[habit] * (typical_residual if habit == BOW else 1.0)
            run = follow_change(habit, design[row], offsets[row], weights, runs, limits, least)
            if run:
                since = run + len(design) - 1 - row
                current = min(current, since) if current else since
            if run and habit == SPEED:
                settled[0] = run
            if run and habit == BOW:
                # The new habit is known from this run alone, and what was left of the old one
                # would drag predictions back.
                covariance[0, 0] = max(covariance[0, 0], 1 / run)
                trend[:] = 0.0
                remembered[:] = 0.0
                residuals[:row] = 0.0
        one = slice(row, row + 1)
        typical_residual = _filter(
            design[one], offsets[one], *constants, *state, typical_residual, residuals[one]
        )
    return typical_residual, current


@vector_kernel
def _filter(
    design: Floats,
    offsets: Floats,
    variance: Floats,
    drift: float,
    adaptation: tuple[float, float, float, float],
    robustness: tuple[float, float, float],
    outlier_length: float,
    weights: Floats,
    covariance: Floats,
    trend: Floats,
    typical_residual: float,
    residuals: Singles,
) -> float:
    trend_rate, trend_alarm, inflation, scale_rate = adaptation
    tail_power, alarm_surprise, newcomer_surprise = robustness
    size = len(weights)
    residual, gain = np.empty(COEFFICIENTS), np.empty(size)
    for row in range(len(design)):
        predicted_variance = 0.0
        for output in range(COEFFICIENTS):
            residual[output] = offsets[row, output]
        for first in range(size):
            total = 0.0
            for second in range(size):
                total += covariance[first, second] * design[row, second]
            gain[first] = total
            predicted_variance += total * design[row, first]
            for output in range(COEFFICIENTS):
                residual[output] -= weights[first, output] * design[row, first]
        length = 1e-12
        for output in range(SHAPE):
            length += residual[output] ** 2
        length = math.sqrt(length)

        bias = 0.0
        for output in range(SHAPE):
            trend[output] += trend_rate * (residual[output] / length - trend[output])
            bias += trend[output] ** 2
        changed = bias > trend_alarm**2

        # A large residual is put down to noise, unless it is part of a trend.
        surprise = length / typical_residual / math.sqrt(1 + predicted_variance)
        newcomer = covariance[0, 0] > variance[0] / 2
        max_surprise = alarm_surprise if changed else newcomer_surprise if newcomer else math.inf
        noise = (0.5 + min(surprise, max_surprise) ** tail_power) / 1.5
        if surprise > max_surprise:
            noise *= max(1.0, length / outlier_length) ** tail_power
        typical_residual *= math.exp(scale_rate * min(max(math.log(surprise), -2.0), 2.0))
        typical_residual = max(typical_residual, 1e-6)
        for output in range(SHAPE):
            residuals[row, output] = residual[output] / (noise + predicted_variance)
        residuals[row, SHAPE] = 1 / (noise + predicted_variance)

        process_noise = inflation if changed else drift
        for first in range(size):
            share = gain[first] / (predicted_variance + noise)
            for output in range(COEFFICIENTS):
                weights[first, output] += share * residual[output]
            for second in range(size):
                covariance[first, second] -= share * gain[second]
            room = max(variance[first] - covariance[first, first], 0.0)
            covariance[first, first] += process_noise * room
    return typical_residual


@kernel
def _local_residuals(
    ends: Floats, recent_ends: Floats, residuals: Singles, memory_reach: float, memory_prior: float
) -> Floats:
    local = np.zeros((len(ends), SHAPE))
    for row in range(len(ends)):
        x0, y0, x1, y1 = ends[row, 0], ends[row, 1], ends[row, 2], ends[row, 3]
        reach = memory_reach**2 * ((x1 - x0) ** 2 + (y1 - y0) ** 2)
        total = memory_prior
        for index in range(len(recent_ends)):
            gap = (recent_ends[index, 0] - x0) ** 2 + (recent_ends[index, 1] - y0) ** 2
            gap += (recent_ends[index, 2] - x1) ** 2 + (recent_ends[index, 3] - y1) ** 2
            if gap < 36 * reach:  # Beyond six reaches the weight is nothing.
                weight = math.exp(-math.sqrt(gap / reach))
                total += weight * residuals[index, SHAPE]
                for output in range(SHAPE):
                    local[row, output] += weight * residuals[index, output]
        for output in range(SHAPE):
            local[row, output] /= total
    return local


@kernel
def _field_features(
    ends: Floats, recent_ends: Floats, centre_scale: float, field_scale: float
) -> Floats:
    features = np.zeros((len(ends), FIELD_FEATURES))
    if len(recent_ends) < 3:
        return features
    centre, spread_x, spread_y = 0j, 1e-12, 1e-12
    for index in range(len(recent_ends)):
        centre += complex(recent_ends[index, 2], recent_ends[index, 3]) / len(recent_ends)
    for index in range(len(recent_ends)):
        spread_x += abs(recent_ends[index, 2] - centre.real) / len(recent_ends)
        spread_y += abs(recent_ends[index, 3] - centre.imag) / len(recent_ends)
    for row in range(len(ends)):
        start, goal = complex(ends[row, 0], ends[row, 1]), complex(ends[row, 2], ends[row, 3])
        seen = (centre - start) / (goal - start)
        seen /= centre_scale + abs(seen)
        features[row, 0], features[row, 1] = seen.real, seen.imag
        for at, place in enumerate((start - centre, goal - centre)):
            features[row, 2 + 2 * at] = place.real / (field_scale * spread_x + abs(place.real))
            features[row, 3 + 2 * at] = place.imag / (field_scale * spread_y + abs(place.imag))
    return features
