"""The `auto` method: the population's weights, a player's own, and a learned correction."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from playprint.core.contents import Arrays
from playprint.core.library import ffi, lib, view
from playprint.errors import InputError
from playprint.kernels import Floats, Singles
from playprint.learning.scaling import StandardScores
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.binding import (
    InCore,
    WithoutCore,
    as_doubles,
    as_ends,
    as_floats,
    as_path,
    converted,
    core_situation,
)
from playprint.trajectories.live.coefficients import COEFFICIENTS
from playprint.trajectories.live.correction import PROFILE_FEATURES, Correction
from playprint.trajectories.live.exemplars import Exemplars, SamplingSettings
from playprint.trajectories.live.features import Featurizer
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.live.kalman import KalmanState, Prior
from playprint.trajectories.live.obstacles.costs import PlayerCosts
from playprint.trajectories.live.obstacles.steering import Steering
from playprint.trajectories.live.stroke import Situation, Stroke
from playprint.trajectories.live.variation import VariationSettings

_SEEDS = 2**64
_GROWTH = 0.125  # the spare room of a profile that learns, as a share of its strokes
_MAX_GROWTH = 48  # strokes; a copy of a profile among so many costs little
_OVERFLOW = "the numbers are too large for this model"
_SAVED_TYPES: dict[int, type[np.generic]] = {
    lib.PP_U8: np.uint8,
    lib.PP_I64: np.int64,
    lib.PP_F64: np.float64,
}


@dataclass
class _Spare:
    """The whole of the arrays that a profile has some rows of, and the strokes that still fit."""

    recent_ends: Floats
    residuals: Singles
    exemplars: Exemplars
    strokes: int

    def __post_init__(self) -> None:
        self.first_remembered = as_ends(self.recent_ends)
        self.first_kept = as_ends(self.exemplars.ends)


@storable(tag="auto", frozen=False)
class AutoProfile(WithoutCore):
    """A player's filter, their latest strokes, and what objects cost them if the model steers."""

    kalman: KalmanState = stored("kalman")
    exemplars: Exemplars = stored("exemplars")
    costs: PlayerCosts | None = stored("costs", default=None)

    @cached_property
    def core(self) -> Any:
        """A `pp_path_player` that points into the arrays. Only `make_room` may replace them."""
        return self._player(self.kalman.core_fields(), self.exemplars, len(self.exemplars))

    @cached_property
    def core_spare(self) -> _Spare:
        return _Spare(self.kalman.recent_ends, self.kalman.residuals, self.exemplars, 0)

    def make_room(self, prior: Prior, limit: int) -> None:
        """Let the core learn some more strokes, so that not each one copies all the others."""
        kalman = self.kalman
        more = min(1 + int(_GROWTH * len(kalman.residuals)), _MAX_GROWTH)
        kept, count = self.exemplars.with_room(more, limit), min(len(self.exemplars), limit)
        self.core = self._player(kalman.make_room(prior, more, more), kept, count)
        self.core.exemplars.spare = max(len(kept) - limit, 0)
        self.core_spare = _Spare(kalman.recent_ends, kalman.residuals, kept, more)
        self.take_counts()

    def take_counts(self) -> None:
        """Take over from the core what is not in the arrays, and which of their rows are in use."""
        player, spare, kalman = self.core, self.core_spare, self.kalman
        own, kept = player.kalman, player.exemplars
        kalman.take_counts(own)
        first = own.recent_ends - spare.first_remembered
        end = first + own.remembered
        kalman.recent_ends = spare.recent_ends[first:end]
        kalman.residuals = spare.residuals[first:end]
        first = kept.ends - spare.first_kept
        self.exemplars = spare.exemplars.between(first, first + kept.count)
        if self.costs:
            self.costs.strokes = player.costs.strokes

    def _player(self, kalman: tuple[Any, ...], kept: Exemplars, count: int) -> Any:
        exemplars = as_ends(kept.ends), as_floats(kept.design), as_floats(kept.paths), count
        costs = (as_doubles(self.costs.weights), self.costs.strokes) if self.costs else ()
        return ffi.new("pp_path_player *", (kalman, exemplars, costs))


@storable(tag="auto")
class AutoMethod(InCore):
    """`pool` holds strokes of all players, and `pool_coefficients` the prediction for each."""

    reader = "pp_read_path_method"

    featurizer: Featurizer = stored("featurizer")
    scores: StandardScores = stored("scores")
    duration_offset: float = stored("duration_offset")
    population: Floats = stored("population", Shape("design", COEFFICIENTS))
    prior: Prior = stored("prior")
    correction: Correction | None = stored("correction")
    pool: Exemplars = stored("pool")
    pool_coefficients: Floats = stored("pool_coefficients", Shape("pooled", COEFFICIENTS))
    sampling: SamplingSettings = stored("sampling")
    variation: VariationSettings = stored("variation")
    steering: Steering | None = stored("steering", default=None)

    def predict(self, profile: AutoProfile | None, situation: Situation) -> Floats:
        path = np.empty((PATH_POINTS, 3))
        if lib.pp_path_auto_guess(*self._question(profile, situation), as_path(path)):
            raise InputError(_OVERFLOW)
        return path

    def sample(self, profile: AutoProfile | None, situation: Situation, seed: int) -> Floats:
        """Carry a real stroke over to this player and this situation, and vary it."""
        path, question = np.empty((PATH_POINTS, 3)), self._question(profile, situation)
        if lib.pp_path_auto_sample(*question, seed % _SEEDS, as_path(path)):
            raise InputError(_OVERFLOW)
        return path

    def learn(self, profile: AutoProfile | None, stroke: Stroke) -> AutoProfile:
        """The profile with this stroke learned. One that is given is changed in place."""
        profile, (situation, points) = profile or self._new_profile(), stroke
        if self.steering and len(situation.objects) and not profile.costs:
            profile.costs, profile.core_spare.strokes = self._new_costs(), 0
        if not profile.core_spare.strokes:
            profile.make_room(self.prior, self.sampling.own_strokes)
        question = self._question(profile, situation)
        if lib.pp_path_auto_learn(*question, converted(as_path, points), len(points)):
            raise InputError(_OVERFLOW)
        profile.core_spare.strokes -= 1
        profile.take_counts()
        return profile

    def round_strokes(self, profile: AutoProfile) -> None:
        """Round the strokes of a profile from the fit as `learn` does, so that a pack is exact."""
        lib.pp_path_round_latest(self.core.pointer, profile.core, profile.kalman.strokes)
        del profile.core

    def saved(self, profile: AutoProfile | None) -> Arrays:
        """The arrays of a profile that the runtime has saved."""
        own, method = deepcopy(profile) if profile else self._new_profile(), self.core.pointer
        own.costs = own.costs or self._new_costs()
        own.make_room(self.prior, self.sampling.own_strokes)
        player = own.core
        size = lib.pp_path_compact_size(method, player.kalman.remembered, player.exemplars.count)
        compact = ffi.new("uint8_t[]", size)
        arrays = ffi.new("pp_array[]", lib.PP_MAX_PROFILE_ARRAYS)
        lib.pp_path_compact(method, player, compact)
        return {
            ffi.string(each.name).decode(): view(
                each.values, _SAVED_TYPES[each.type], each.count
            ).copy()
            for each in arrays[0 : lib.pp_list_path_player(method, player, compact, arrays)]
        }

    def _question(self, profile: AutoProfile | None, situation: Situation) -> tuple[Any, ...]:
        core, player = self.core, (profile or self._newcomer).core
        room = core.room(lib.pp_path_new_room, len(situation.objects) + len(situation.forbidden))
        return core.pointer, player, core_situation(situation), room

    @cached_property
    def _newcomer(self) -> AutoProfile:
        return self._new_profile()

    def _new_profile(self) -> AutoProfile:
        pool = self.pool
        nothing = Exemplars(pool.ends[:0], pool.design[:0], pool.paths[:0])
        return AutoProfile(KalmanState.initial(self.prior), nothing)

    def _new_costs(self) -> PlayerCosts | None:
        width = self.sizes()["costs"]
        return PlayerCosts(np.zeros(width), 0) if width else None

    def sizes(self) -> dict[str, int]:
        return {
            "design": 1 + self.featurizer.width,
            "personal": len(self.prior.variance),
            "pooled": len(self.pool),
            "costs": self.steering.costs.weights.shape[-1] if self.steering else 0,
        }

    def check(self) -> None:
        width = self.featurizer.width
        expect(len(self.scores.mean) == width and len(self.pool), "a scale for each feature")
        expect(0 < len(self.prior.variance) <= 1 + width, "a feature for each personal weight")
        expect(self.duration_offset > 0, "an offset above zero")
        if self.steering:
            costs, featurizer = self.steering.costs, self.featurizer
            same = (costs.kinds, len(costs.context.mean)) == (featurizer.kinds, featurizer.context)
            expect(same, "costs of these kinds and this context")
        if self.correction:
            inputs = len(self.correction.scores.mean)
            expect(inputs == width + PROFILE_FEATURES, "a scale for each input")
        expect(self.core, "parts that the core can read")
