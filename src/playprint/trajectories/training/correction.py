"""Fitting the networks and trees that correct the linear stages, and their blend."""

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles, blocks, in_threads, thread_count
from playprint.learning.forest import Forest
from playprint.learning.network import Network
from playprint.learning.network_training import BATCH, train_network
from playprint.learning.scaling import StandardScores
from playprint.progress import announce
from playprint.trajectories.live.coefficients import LOW_FREQUENCIES, SHAPE, WAVES
from playprint.trajectories.live.correction import Correction, LinearPrediction
from playprint.trajectories.live.forest_medians import ForestMedians
from playprint.trajectories.training.loss import DECODER, SOFTNESS, Residuals

MIN_HELD_OUT = 300  # With fewer examples to judge by, a correction is more likely harm than help.
MAX_EXAMPLES = 100_000  # More add time, and next to no accuracy.
SCALED_BY = 20_000  # examples, which are plenty for a mean and a deviation

NETWORKS = 4  # They are averaged, which evens out their random starts.
WIDTHS = (96, 64, SHAPE)  # small enough to run within a frame
DECAYS = (0.3, 2.0)  # The held-out examples choose one.
EPOCHS = 25
MAX_STEPS = 4000  # bounds the time of a fit
INPUT_NOISE = 0.1  # in standard scores, against overfitting

TREES = 48
MIN_LEAF = 8  # strokes to take a median of
SPLIT_SHARE = 0.5  # of the inputs, tried at each split
ROUNDS = 5  # of Weiszfeld's algorithm, for a median
STEP_SIZE = 1.5  # Its plain step falls short by about this factor.

# High frequencies are small, so the networks' outputs for them are scaled down.
_AMPLITUDES = np.tile(0.5 / np.arange(1, WAVES + 1) ** 0.75, 2).astype(np.float32)
_EVEN_BLEND = np.array([0.5, 0.5, 0.5])
# Least squares, with a penalty on high frequencies that keeps shapes smooth between checked points.
_ROUGHNESS = np.diag(np.tile(np.arange(1, WAVES + 1) ** 4 / 1000, 2))
_TO_SHAPE = np.linalg.solve(DECODER @ DECODER.T + _ROUGHNESS, DECODER).astype(np.float64)


def fit_correction(
    linear: LinearPrediction, residuals: Residuals, held_out: Bools, strokes: int, seed: int
) -> Correction | None:
    """Choose the weight decay and the blend on the held-out examples, then train on all.

    The first `strokes` examples are each of another stroke, and the rest repeat some.
    """
    if held_out.sum() < MIN_HELD_OUT:
        return None
    rng = np.random.default_rng(seed)
    kept = np.sort(rng.permutation(len(held_out))[:MAX_EXAMPLES])
    scores = StandardScores.fit(linear.inputs[kept[:: 1 + len(kept) // SCALED_BY]])
    parts = (scores.apply(linear.inputs[kept[block]]) for block in blocks(len(kept), 4096))
    inputs = np.concatenate([part.astype(np.float32) for part in parts])
    residuals, everything = residuals.take(kept), np.arange(len(kept))
    trained, judged = everything[~held_out[kept]], everything[held_out[kept]]

    def train(rows: Ints, decays: tuple[float, ...]) -> tuple[list[Network], ForestMedians]:
        own_inputs, own_residuals = inputs[rows], residuals.take(rows)
        jobs = zip(decays, rng.spawn(len(decays)), strict=True)
        networks = in_threads(lambda job: _train(own_inputs, own_residuals, *job), jobs)
        # A stroke that stood in a leaf twice would crowd out its neighbours.
        once = rows[kept[rows] < strokes]
        left = residuals.take(once).after(-linear.situational[kept[once]])
        return networks, _fit_forest(inputs[once], left, rng)

    announce("Trying corrections")
    networks, medians = train(trained, DECAYS)
    others = [
        medians.shapes(inputs[judged]) - linear.situational[kept[judged]],
        linear.local_residual[kept[judged]],
    ]
    trials = [
        _best_blend(
            [_shapes(network, inputs[judged], residuals.typical), *others], residuals.take(judged)
        )
        for network in networks
    ]
    best = int(np.argmin([error for error, _ in trials]))
    announce("Training the correction")
    networks, medians = train(everything, (DECAYS[best],) * NETWORKS)
    blend = trials[best][1]
    return Correction(scores, tuple(networks), medians, blend, residuals.typical, _AMPLITUDES)


def _fit_forest(inputs: Singles, residuals: Residuals, rng: np.random.Generator) -> ForestMedians:
    from sklearn.ensemble import ExtraTreesRegressor

    trees = ExtraTreesRegressor(
        TREES,
        min_samples_leaf=MIN_LEAF,
        max_features=SPLIT_SHARE,
        random_state=int(rng.integers(2**31)),
        n_jobs=thread_count(),
    )
    forest = Forest.from_sklearn(trees.fit(inputs, residuals.step()[0][:, LOW_FREQUENCIES]))
    leaves = forest.leaves(inputs).ravel()
    starts = np.r_[0, np.cumsum(np.bincount(leaves, minlength=forest.leaf_count))]
    members = (np.argsort(leaves, kind="stable") // TREES).astype(np.int32)
    gaps, softness = residuals.gaps, SOFTNESS * residuals.typical
    return ForestMedians(forest, starts, members, gaps, softness, ROUNDS, STEP_SIZE, _TO_SHAPE)


def _train(
    inputs: Singles, residuals: Residuals, decay: float, rng: np.random.Generator
) -> Network:
    scale = _AMPLITUDES * residuals.typical
    return train_network(
        inputs,
        lambda outputs, rows: residuals.gradient(outputs * scale, rows) * _AMPLITUDES,
        widths=WIDTHS,
        steps=min(EPOCHS * len(inputs) // BATCH, MAX_STEPS),
        decay=decay,
        noise=INPUT_NOISE,
        rng=rng,
    )


def _shapes(network: Network, inputs: Singles, typical_residual: float) -> Floats:
    return (network.predict(inputs) * _AMPLITUDES * typical_residual).astype(np.float64)


def _best_blend(parts: list[Floats], residuals: Residuals) -> tuple[float, Floats]:
    from scipy.optimize import minimize

    stacked = np.stack(parts, axis=-1)

    def error(blend: Floats) -> tuple[float, Floats]:
        shapes = stacked @ blend
        gradient = np.einsum("rs,rsp->p", residuals.gradient(shapes), stacked) / len(shapes)
        # A weak pull towards the middle, worth one stroke's error, steadies small data.
        away = blend - _EVEN_BLEND
        value = residuals.after(shapes).mean() / residuals.typical + away @ away / len(shapes)
        return value, gradient / residuals.typical + 2 * away / len(shapes)

    found = minimize(error, _EVEN_BLEND, jac=True, method="L-BFGS-B", bounds=[(0, 1.5)] * 3)
    return float(found.fun), found.x
