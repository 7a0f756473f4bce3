"""How one player differs from the population, learned a stroke at a time.

A Kalman filter holds the player's own linear weights. They may drift, and their covariance is
inflated when the residuals keep pointing one way. At a change point they jump to the new habit.
Beside the filter, a kernel regression on recent residuals, by start and goal, catches manoeuvres
that are repeated.
"""

from typing import Any, Self

import numpy as np

from playprint.core.library import ffi, lib
from playprint.kernels import Floats, Singles
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.binding import InCore, as_doubles, as_ends, as_floats, converted
from playprint.trajectories.live.change_points import ChangeSettings, Runs
from playprint.trajectories.live.coefficients import COEFFICIENTS, SHAPE
from playprint.trajectories.live.stroke import with_room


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
class Prior(InCore):
    """How much players differ in each weight, as a variance over that of one stroke's noise."""

    reader = "pp_read_path_prior"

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
        own, count = ffi.new("pp_path_kalman *", self.make_room(prior, len(design))), len(design)
        strokes = converted(as_doubles, design), design.shape[1], converted(as_ends, ends)
        lib.pp_path_kalman_learn(
            prior.core.pointer, own, *strokes, converted(as_doubles, offsets), count
        )
        self.take_counts(own)

    def offset(self, design: Floats) -> Floats:
        return design[:, : len(self.weights)] @ self.weights

    def core_fields(self, remembered: int | None = None) -> tuple[Any, ...]:
        """Those of a `pp_path_kalman`, which point into the arrays."""
        runs = self.runs
        return (
            *map(as_doubles, (self.weights, self.covariance, self.trend)),
            as_ends(self.recent_ends),
            as_floats(self.residuals),
            len(self.residuals) if remembered is None else remembered,
            self.strokes,
            self.outdated,
            self.typical_residual,
            [*map(as_doubles, (runs.weights, runs.totals, runs.moments, runs.settled))]
            if runs
            else (),
        )

    def make_room(self, prior: Prior, strokes: int, spare: int = 0) -> tuple[Any, ...]:
        """The `core_fields` with which so many can be learned. `take_counts` must follow."""
        limit = prior.settings.memory
        remembered = min(len(self.residuals), limit)
        self.recent_ends = with_room(self.recent_ends, strokes, limit, spare)
        self.residuals = with_room(self.residuals, strokes, limit, spare)
        if prior.changes and not self.runs:
            self.runs = Runs.empty(len(self.weights))
        return *self.core_fields(remembered), max(len(self.residuals) - limit, 0)

    def take_counts(self, own: Any) -> None:
        """Take over from a `pp_path_kalman` what is not in the arrays."""
        self.strokes, self.outdated = own.strokes, own.outdated
        self.typical_residual = own.typical_residual

    def check(self) -> None:
        expect(self.strokes >= 0 and self.typical_residual > 0, "counts above zero")
        expect(0 <= self.outdated <= self.strokes, "no more outdated strokes than strokes")
