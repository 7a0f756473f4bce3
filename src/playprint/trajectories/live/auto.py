"""The `auto` method: the population's weights, a player's own, and a learned correction."""

import numpy as np

from playprint.kernels import Floats, Ints, Singles
from playprint.learning.scaling import StandardScores
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.coefficients import (
    COEFFICIENTS,
    LOW_FREQUENCIES,
    SHAPE,
    SINES,
    decode,
    encode,
    expected_length,
)
from playprint.trajectories.live.correction import PROFILE_FEATURES, Correction, predict_linear
from playprint.trajectories.live.exemplars import Exemplars, SamplingSettings
from playprint.trajectories.live.features import Featurizer
from playprint.trajectories.live.geometry import to_path
from playprint.trajectories.live.kalman import KalmanState, Prior
from playprint.trajectories.live.obstacles.costs import PlayerCosts
from playprint.trajectories.live.obstacles.steering import Expectation, Steering
from playprint.trajectories.live.stroke import Situation, Stroke
from playprint.trajectories.live.variation import VariationSettings, carry_over, vary

PACE_STROKES = 16  # The mean pace of so many is smooth enough.


@storable(tag="auto")
class AutoProfile:
    """A player's filter, their latest strokes, and what objects cost them if the model steers."""

    kalman: KalmanState = stored("kalman")
    exemplars: Exemplars = stored("exemplars")
    costs: PlayerCosts | None = stored("costs", default=None)


@storable(tag="auto")
class AutoMethod:
    """`pool` holds strokes of all players, and `pool_coefficients` the prediction for each."""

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
        design = self._design(situation)[None]
        kalman, ends = self._kalman(profile), situation.ends[None]
        linear = predict_linear(kalman, self.prior.settings, self.population, design, ends)
        coefficients = linear.coefficients
        if self.correction:
            coefficients[:, :SHAPE] += self.correction.shapes(linear)
        if self.steering and len(situation.objects):
            style = self._expectation(coefficients[0], profile)
            return self.steering.predict(profile.costs if profile else None, situation, style)
        return decode(coefficients[0], self.duration_offset)

    def sample(
        self, profile: AutoProfile | None, situation: Situation, rng: np.random.Generator
    ) -> Floats:
        """Carry a real stroke over to this player and this situation, and vary it."""
        # The correction has seen the kept strokes, and would explain part of each away. So
        # expectations here are those of the linear stages alone.
        kalman, settings = self._kalman(profile), self.sampling
        design = self._design(situation)[None]
        coefficients = linear_coefficients(design, self.population, kalman)[0]
        source = profile.exemplars if profile else None
        age = np.arange(len(source or ()), 0.0, -1) / settings.recency
        odds = source.suitability(situation.ends, age, settings) if source else age
        if kalman.outdated:  # Strokes of an earlier habit would bring it back.
            odds[: max(len(odds) - (kalman.strokes - kalman.outdated), 0)] = 0
        if source and rng.random() * (odds.sum() + settings.half_own) < odds.sum():
            drawn = _draw_two(odds, rng)
            designs = source.design[drawn].astype(float)
            predicted = linear_coefficients(designs, self.population, kalman)
        else:
            # Of other people's strokes, those that were expected to look like this one.
            gaps = self.pool_coefficients[:, LOW_FREQUENCIES] - coefficients[LOW_FREQUENCIES]
            gaps /= self.prior.typical_residual
            penalty = np.square(gaps / settings.style_tolerance).sum(axis=1) / 2
            source = self.pool
            odds = source.suitability(situation.ends, penalty - penalty.min(), settings)
            drawn = _draw_two(odds, rng)
            predicted = self.pool_coefficients[drawn]
        expected = decode(coefficients, self.duration_offset)
        first, second = (
            carry_over(source.paths[at].astype(float), decode(then, self.duration_offset), expected)
            for at, then in zip(drawn, predicted, strict=True)
        )
        durations = source.paths[:, -1, 0].astype(float)
        path = vary(first, expected, second, durations, self.variation, rng)
        if self.steering and len(situation.objects):
            style = self._expectation(coefficients, profile)
            costs = profile.costs if profile else None
            return self.steering.sample(costs, situation, style, path, rng)
        return path

    def learn(self, profile: AutoProfile | None, stroke: Stroke) -> AutoProfile:
        """The profile with this stroke learned. The one that is given is changed too."""
        design, ends = self._design(stroke.situation)[None], stroke.situation.ends[None]
        path = to_path(stroke.points)
        if profile is None:
            nothing = Exemplars.of(ends[:0], design[:0], path[None][:0])
            profile = AutoProfile(KalmanState.initial(self.prior), nothing)
        costs, situation = profile.costs, stroke.situation
        if self.steering and len(situation.objects):
            model = self.steering.costs
            costs = costs or PlayerCosts(np.zeros(model.weights.shape[1]), 0)
            linear = linear_coefficients(design, self.population, profile.kalman)[0]
            expected = decode(linear, self.duration_offset)
            model.learn(costs, model.contrast(expected, path, situation), situation.context)
        observed = encode(path, len(stroke.points), self.duration_offset)
        profile.kalman.learn(self.prior, design, ends, observed - design @ self.population)
        kept = profile.exemplars.extended(ends, design, path[None], self.sampling.own_strokes)
        return AutoProfile(profile.kalman, kept, costs)

    def _design(self, situation: Situation) -> Floats:
        design = np.ones(len(self.population))
        design[1:] = self.scores.apply(self.featurizer(situation))
        return design

    def _expectation(self, coefficients: Floats, profile: AutoProfile | None) -> Expectation:
        recent = (profile.exemplars if profile and len(profile.exemplars) else self.pool).paths
        return expectation(coefficients, self._kalman(profile), recent, self.duration_offset)

    def _kalman(self, profile: AutoProfile | None) -> KalmanState:
        return profile.kalman if profile else KalmanState.initial(self.prior)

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


def _draw_two(odds: Floats, rng: np.random.Generator) -> Ints:
    bounds = np.cumsum(odds)
    return np.asarray(np.searchsorted(bounds, rng.random(2) * bounds[-1]))


def expectation(
    coefficients: Floats, kalman: KalmanState, recent: Singles, duration_offset: float
) -> Expectation:
    habit = SINES.T @ kalman.weights[0, :SHAPE].reshape(2, -1).T
    path = decode(coefficients, duration_offset)
    return Expectation(path, expected_length(coefficients), habit, recent[-PACE_STROKES:])


def linear_coefficients(design: Floats, population: Floats, kalman: KalmanState) -> Floats:
    """The prediction of the two linear stages, without the correction."""
    predicted: Floats = design @ population + kalman.offset(design)
    return predicted
