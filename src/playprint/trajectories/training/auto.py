"""Fitting the `auto` method, stage by stage."""

import numpy as np

from playprint.kernels import Floats, Ints
from playprint.learning.scaling import StandardScores
from playprint.progress import announce
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.auto import AutoMethod, AutoProfile
from playprint.trajectories.live.coefficients import SHAPE, decode, encode
from playprint.trajectories.live.exemplars import Exemplars, SamplingSettings
from playprint.trajectories.live.features import FeatureSettings, Featurizer
from playprint.trajectories.live.kalman import KalmanState
from playprint.trajectories.live.obstacles.steering import Expectation
from playprint.trajectories.live.variation import VariationSettings
from playprint.trajectories.training.correction import fit_correction
from playprint.trajectories.training.loss import Residuals
from playprint.trajectories.training.population import fit_population
from playprint.trajectories.training.prequential import PrequentialReplay
from playprint.trajectories.training.steering import fit_steering

HELD_OUT_RUN = 10  # Consecutive strokes are alike, so they are held out in runs.
HELD_OUT_EVERY = 5  # One run in so many is held out.
MAX_PERSONAL = 64  # weights; a profile's time and size grow with the square of this
POPULATION_STROKES = 2048  # exemplars for players who have too few of their own
# Added to durations before the logarithm, since some recorded strokes took no time at all.
DURATION_OFFSET = 1e-4
SAMPLING = SamplingSettings()


def fit_auto(
    strokes: Strokes, *, kinds: int, vectors: int, seed: int
) -> tuple[AutoMethod, dict[str, AutoProfile]]:
    """The method's parameters, and each player's profile."""
    rng = np.random.default_rng(seed)
    announce("Fitting the population")
    featurizer = _fit_featurizer(strokes, kinds, vectors)
    features = np.array([featurizer(stroke.situation) for stroke in strokes.items])
    scores = StandardScores.fit(features)
    design = np.column_stack([np.ones(len(strokes)), scores.apply(features)])
    pairs = zip(strokes.paths, strokes.items, strict=True)
    targets = np.array([encode(path, len(s.points), DURATION_OFFSET) for path, s in pairs])
    residuals = Residuals.of_straight_line(strokes.paths)
    owners = np.unique(strokes.owners, return_inverse=True)[1]
    population = fit_population(design, targets, residuals, owners)
    usual = design @ population

    announce("Learning the players")
    personal = min(1 + featurizer.personal, MAX_PERSONAL)
    replay = PrequentialReplay(
        strokes, population, design, targets - usual, residuals.after(usual[:, :SHAPE]), personal
    )
    prior = replay.choose_prior(seed)
    rows, linear = replay.examples(prior, rng)
    left = residuals.take(rows).after(linear.coefficients[:, :SHAPE])
    correction = fit_correction(
        linear, left, rows // HELD_OUT_RUN % HELD_OUT_EVERY == 0, len(np.unique(rows)), seed
    )

    def exemplars(rows: Ints) -> Exemplars:
        return Exemplars.of(strokes.ends[rows], design[rows], strokes.paths[rows])

    def linear_coefficients(row: int) -> Floats:
        predicted: Floats = usual[row] + filters[strokes.owners[row]].offset(design[row, None])[0]
        return predicted

    def style_of(row: int) -> Expectation:
        # The correction is left out, as it has seen these strokes and would explain them away.
        player, coefficients = strokes.owners[row], linear_coefficients(row)
        path = decode(coefficients, DURATION_OFFSET)
        return Expectation(path, coefficients, filters[player].weights[0], kept[player].paths)

    filters = {
        name: replay.learn(KalmanState.initial(prior), prior, own)
        for name, own in strokes.by_player.items()
    }
    kept = {
        name: exemplars(own[-SAMPLING.own_strokes :]) for name, own in strokes.by_player.items()
    }
    steering, costs = fit_steering(strokes, style_of, kinds, seed) or (None, {})
    profiles = {name: AutoProfile(filters[name], kept[name], costs.get(name)) for name in filters}
    pooled = np.sort(rng.permutation(len(strokes))[:POPULATION_STROKES])
    pool_coefficients = [linear_coefficients(row) for row in pooled]
    stages = featurizer, scores, DURATION_OFFSET, population, prior, correction
    sampling = exemplars(pooled), np.array(pool_coefficients), SAMPLING, VariationSettings()
    method = AutoMethod(*stages, *sampling, steering)
    for profile in profiles.values():
        method.round_strokes(profile)
    return method, profiles


def _fit_featurizer(strokes: Strokes, kinds: int, vectors: int) -> Featurizer:
    corners = np.quantile(strokes.ends.reshape(-1, 2), [0.02, 0.98], axis=0)
    field = np.r_[corners.mean(axis=0), np.median(strokes.lengths)]
    context = len(strokes.items[0].situation.context)
    return Featurizer(field, kinds, vectors, context, FeatureSettings())
