"""Fitting the win probability. Its blend is fitted on held-out games, which also calibrates it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles, thread_count
from playprint.learning.blas import single_threaded_blas
from playprint.learning.forest import Forest
from playprint.learning.probabilities import sigmoid
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.win_probability import (
    TERMS,
    Snapshots,
    TermSettings,
    Trees,
    WinProbability,
)

SETTINGS = TermSettings(
    trend_steps=3,  # how far back a trend looks
    max_difference=20.0,  # in scales, so that one huge lead cannot swamp the other terms
    share_smoothing=0.5,  # scales added to a total, so that one unit against none is no rout
    trend_gain=3.0,  # trends are small, and all terms have one penalty
    square_gain=2.0,  # and so are squares
)
TREES = 40  # each row descends each of them twice
_TREE_MARGIN = 0.005  # keeps the trees' logits finite
_KNOTS = 4  # times at which the regression has weights of its own
_MAX_ROWS = 60_000  # bounds the time of the regression
_MAX_CELLS = 6_000_000  # rows times features, which bounds its memory
_MAX_TREE_ROWS = 20_000  # bounds the time of the trees
_MIN_GAMES_FOR_TREES = 50  # fewer leave too few held-out games to fit a blend
_HELD_OUT = 5  # one game in so many fits the blend
# In the regression, a game's last moment counts this many times. Few moments are that clear-cut,
# and they are the ones at which a wrong favourite shows most.
_ENDING_WEIGHT = 20.0
# The few differences that tell who has won at the end are fitted apart, and added with this weight.
# In cross-validation, more costs log loss earlier in the game, and mends no more endings.
_LASSO_WEIGHT = 0.07
# The penalties are for one game. Cross-validation on the StarCraft II training games chose them.
_RIDGE = 0.8  # on a weight
_DRIFT_PENALTY = 2.0  # on its drift over time
_MIN_DENSITY = 0.02  # a feature that is mostly 0 is penalised more, up to the inverse of this


def fit_win_probability(bases: Sequence[Cases], step: float, seed: int) -> WinProbability | None:
    """None if no game has an outcome."""
    snapshots, outcome, game, ending = _sample(bases, SETTINGS.trend_steps * step, seed)
    if not len(game):
        return None
    games, present = len(np.unique(game)), (snapshots.now != 0).sum(axis=(0, 1))
    squares = np.square(snapshots.now, dtype=float).sum(axis=(0, 1))
    scales = (np.sqrt(squares / (present + 1)) + 1e-9).astype(np.float32)
    knots = np.unique(np.quantile(snapshots.t, np.linspace(0.02, 0.95, _KNOTS)))
    weights = np.zeros((TERMS, len(scales), len(knots)))
    model = WinProbability(scales, knots, weights, np.array([1.0, 0.0]), None, SETTINGS)
    terms, basis = model.terms(snapshots), model.basis(snapshots.t)
    penalty = np.tile(1 / (present / (2 * len(game)) + _MIN_DENSITY), TERMS)[:, None] / games

    def regress(rows: Bools | slice, start: Floats) -> Floats:
        counts = np.where(ending[rows], _ENDING_WEIGHT, 1.0)
        found = _regress(
            terms[rows], basis[rows], outcome[rows], counts / counts.sum(), penalty, start
        )
        if len(ends := np.arange(len(game))[rows][ending[rows]]):
            found[0] += (
                _LASSO_WEIGHT * fit_lasso(terms[ends, : len(scales)], outcome[ends])[:, None]
            )
        return found

    with single_threaded_blas():
        if games >= _MIN_GAMES_FOR_TREES:
            held = np.unique(game, return_inverse=True)[1] % _HELD_OUT == 0
            weights = regress(~held, weights)
            some = np.flatnonzero(~held)[:: math.ceil(np.sum(~held) / _MAX_TREE_ROWS)]
            trees = _fit_trees(snapshots.subset(some), outcome[some], games, seed)
            both = replace(model, weights=weights, trees=trees).logits(snapshots.subset(held))
            blend = _blend(both, outcome[held], games / _HELD_OUT)
            model = replace(model, blend=blend, trees=trees if blend[1] else None)
        return replace(model, weights=regress(slice(None), weights))


def fit_lasso(terms: Singles, outcome: Floats) -> Floats:
    """The weights that minimise the summed log loss plus their L1 norm, with no intercept."""
    from sklearn.linear_model import LogisticRegression

    # Each game is given from both sides, so that both classes occur; C makes up for the doubling.
    rows, won = np.vstack([terms, -terms], dtype=float), np.r_[outcome, 1 - outcome]
    lasso = LogisticRegression(
        C=0.5, fit_intercept=False, solver="liblinear", tol=1e-6, max_iter=1000, random_state=0
    )
    # scikit-learn 1.8 replaced `penalty` by `l1_ratio`, and each version warns of the other's word.
    before_1_8 = lasso.get_params().get("penalty") == "l2"
    lasso.set_params(**({"penalty": "l1"} if before_1_8 else {"l1_ratio": 1.0}))
    # A row counts as a win and as a loss, each by its share, which is how a draw counts half.
    lasso.fit(np.vstack([rows, rows]), np.repeat([1, 0], len(rows)), np.r_[won, 1 - won])
    weights: Floats = lasso.coef_[0]
    return weights


def _fit_trees(snapshots: Snapshots, outcome: Floats, games: int, seed: int) -> Trees:
    from sklearn.ensemble import ExtraTreesRegressor

    rows, target = snapshots.tree_inputs(), np.r_[outcome, 1 - outcome]
    fitted = ExtraTreesRegressor(
        TREES,
        # A leaf should hold several games, and a game's rows are much alike.
        min_samples_leaf=int(np.clip(1.5 * len(outcome) / games, 5, 60)),
        max_features=min(rows.shape[1], 24),
        random_state=seed % 2**32,
        n_jobs=thread_count(),
    ).fit(rows, target)
    values = [each.tree_.value[each.tree_.children_left < 0, 0, 0] for each in fitted.estimators_]
    return Trees(
        Forest.from_sklearn(fitted), np.concatenate(values, dtype=np.float32), _TREE_MARGIN
    )


def _sample(bases: Sequence[Cases], lag: float, seed: int) -> tuple[Snapshots, Floats, Ints, Bools]:
    """Snapshots of decided games: with the outcome, a number for the game, and if they end it."""
    rng, decided = np.random.default_rng(seed), [np.flatnonzero(c.decided[c.game]) for c in bases]
    share = min(_MAX_ROWS, _MAX_CELLS / bases[0].states.shape[2]) / max(sum(map(len, decided)), 1)
    parts, before = [], 0
    for cases, rows in zip(bases, decided, strict=True):
        rows = rows[rng.random(len(rows)) < share]
        game = cases.game[rows]
        facts = (cases.outcome[game, 0], game + before, rows == cases.lasts[game])
        parts.append((*Snapshots.of(cases, rows, lag), *facts))
        before += len(cases)
    *snapshots, outcome, game, ending = map(np.concatenate, zip(*parts, strict=True))
    return Snapshots(*snapshots), outcome, game, ending


def _regress(
    terms: Singles,
    basis: Floats,
    outcome: Floats,
    row_weights: Floats,
    penalty: Floats,
    start: Floats,
) -> Floats:
    """Logistic regression with weights for each knot, penalised in size and in drift."""
    from scipy.optimize import minimize

    knots = basis.shape[1]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, knots)
        logits = (terms @ weights.astype(np.float32) * basis).sum(axis=1)
        drift = weights - weights.mean(axis=1, keepdims=True)
        shrinkage = penalty * (_RIDGE * weights + _DRIFT_PENALTY * drift) / knots
        residuals = basis * (row_weights * (sigmoid(logits) - outcome))[:, None]
        value = row_weights @ (np.logaddexp(0, logits) - outcome * logits) + np.sum(
            shrinkage * weights
        )
        return float(value), (terms.T @ residuals.astype(np.float32) + 2 * shrinkage).ravel()

    found: Floats = minimize(
        loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 60}
    ).x
    return found.reshape(start.shape)


def _blend(logits: Floats, outcome: Floats, games: float) -> Floats:
    """The weights of the two logits. With few games they stay near the regression alone."""
    from scipy.optimize import minimize

    def loss(blend: Floats) -> float:
        mixed = logits @ blend
        prior = 3 * ((blend.sum() - 1) ** 2 + blend[1] ** 2 / 3) / games
        return float(np.mean(np.logaddexp(0, mixed) - outcome * mixed) + prior)

    blend: Floats = minimize(loss, [0.7, 0.3], bounds=[(0, 3)] * 2).x
    return blend
