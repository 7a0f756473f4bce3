"""The chance of winning, at any moment of a game, from that moment and the ones before it.

A logistic regression on how the sides differ, whose weights drift with time, is blended with extra
trees, which can learn what beats what. The blend is fitted on games that neither has seen, which
also calibrates it. The two sides' chances add up to 1, and a draw counts as half a win.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles, blocks, thread_count
from playprint.learning.blas import single_threaded_blas
from playprint.learning.forest import Forest
from playprint.learning.probabilities import sigmoid
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.cases import Cases

TREES, _KNOTS = 40, 4
_MOST_ROWS, _MOST_CELLS, _MOST_TREE_ROWS = 60_000, 6_000_000, 20_000
_TERMS, _TREND_STEPS = 4, 3
# In the regression, a game's last moment counts this many times. Few moments are that clear-cut,
# and they are the ones at which a wrong favourite shows most.
_ENDING = 20.0
# The few differences that tell who has won at the end are fitted apart, and added with this weight.
# In cross-validation, more costs log loss earlier in the game, and mends no more endings.
_VERDICT = 0.07
# The penalties on a weight and on its drift, for one game. They were chosen by cross-validation on
# the StarCraft II training games. A feature that is mostly 0 is penalised more.
_SHRINK, _STEADY, _RARITY = 0.8, 2.0, 0.02
_HELD_OUT, _FEWEST_FOR_TREES = 5, 50


class Moments(NamedTuple):
    """Both sides' states now and a little earlier."""

    t: Floats
    now: Singles
    before: Singles

    @classmethod
    def of(cls, cases: Cases, rows: Ints, step: float) -> Self:
        earlier = cases.rows_at(cases.game[rows], cases.t[rows] - _TREND_STEPS * step)
        return cls(cases.t[rows], cases.states[rows], cases.states[earlier])

    def some(self, chosen: Any) -> Self:
        return type(self)(*(each[chosen] for each in self))


@storable
class Trees:
    forest: Forest = stored("forest")
    chance: Singles = stored("chance", Shape("leaves"))

    @classmethod
    def fit(cls, moments: Moments, outcome: Floats, games: int, seed: int) -> Self:
        from sklearn.ensemble import ExtraTreesRegressor

        rows, target = np.concatenate(_views(moments)), np.r_[outcome, 1 - outcome]
        # A leaf should hold several games, and a game's rows are much alike.
        leaf = int(np.clip(1.5 * len(outcome) / games, 5, 60))
        fitted = ExtraTreesRegressor(
            TREES,
            min_samples_leaf=leaf,
            max_features=min(rows.shape[1], 24),
            random_state=seed % 2**32,
            n_jobs=thread_count(),
        ).fit(rows, target)
        values = [
            each.tree_.value[each.tree_.children_left < 0, 0, 0] for each in fitted.estimators_
        ]
        return cls(Forest.from_sklearn(fitted), np.concatenate(values).astype(np.float32))

    def logits(self, moments: Moments) -> Floats:
        own, other = (
            self.chance[self.forest.leaves(v)].mean(axis=1, dtype=float) for v in _views(moments)
        )
        chance = np.clip((own + 1 - other) / 2, 0.005, 0.995)
        logits: Floats = np.log(chance / (1 - chance))
        return logits

    def sizes(self) -> dict[str, int]:
        return {"leaves": self.forest.leaf_count}


@storable
class Chances:
    """`weights` hold for the times in `knots`, and are interpolated between them."""

    scales: Singles = stored("scales", Shape("features"))
    knots: Floats = stored("knots", Shape("knots"))
    weights: Floats = stored("weights", Shape(_TERMS, "features", "knots"))
    blend: Floats = stored("blend", Shape(2))
    trees: Trees | None = stored("trees")

    @classmethod
    def fit(cls, bases: Sequence[Cases], step: float, seed: int) -> Self | None:
        """None if no game has an outcome."""
        moments, outcome, game, ending = _sample(bases, step, seed)
        if not len(game):
            return None
        games, present = len(np.unique(game)), (moments.now != 0).sum(axis=(0, 1))
        squares = np.square(moments.now, dtype=float).sum(axis=(0, 1))
        scales = np.sqrt(squares / (present + 1)) + 1e-9
        knots = np.unique(np.quantile(moments.t, np.linspace(0.02, 0.95, _KNOTS)))
        weights = np.zeros((_TERMS, len(scales), len(knots)))
        blank = cls(scales.astype(np.float32), knots, weights, np.array([1.0, 0.0]), None)
        terms, hats = blank._terms(moments), blank._hats(moments.t)
        dearness = np.tile(1 / (present / (2 * len(game)) + _RARITY), _TERMS)[:, None] / games

        def regress(rows: Bools | slice, start: Floats) -> Floats:
            stress = np.where(ending[rows], _ENDING, 1.0)
            found = _regress(
                terms[rows], hats[rows], outcome[rows], stress / stress.sum(), dearness, start
            )
            ends = np.arange(len(game))[rows][ending[rows]]
            found[0] += _VERDICT * _lasso(terms[ends, : len(scales)], outcome[ends])[:, None]
            return found

        with single_threaded_blas():
            if games < _FEWEST_FOR_TREES:
                return cls(blank.scales, knots, regress(slice(None), weights), blank.blend, None)
            held = np.unique(game, return_inverse=True)[1] % _HELD_OUT == 0
            weights = regress(~held, weights)
            some = np.flatnonzero(~held)[:: math.ceil(np.sum(~held) / _MOST_TREE_ROWS)]
            trees = Trees.fit(moments.some(some), outcome[some], games, seed)
            linear = _logits(terms[held], hats[held], weights)
            both = np.column_stack([linear, trees.logits(moments.some(held))])
            blend = _blend(both, outcome[held], games / _HELD_OUT)
            weights = regress(slice(None), weights)
        return cls(blank.scales, knots, weights, blend, trees if blend[1] else None)

    def of(self, cases: Cases, rows: Ints, step: float) -> Floats:
        """The first side's chance in each of the rows."""
        found = []
        for part in blocks(len(rows), 20_000):
            moments = Moments.of(cases, rows[part], step)
            terms, hats = self._terms(moments), self._hats(moments.t)
            logits = self.blend[0] * _logits(terms, hats, self.weights)
            if self.trees:
                logits += self.blend[1] * self.trees.logits(moments)
            found.append(logits)
        return sigmoid(np.concatenate(found))

    def _terms(self, moments: Moments) -> Singles:
        """For each feature: the difference, the same as a share, how that moved, and its square."""

        def share(states: Singles) -> Any:
            return (states[:, 0] - states[:, 1]) / (np.abs(states).sum(axis=1) + self.scales / 2)

        now = share(moments.now)
        apart = np.clip((moments.now[:, 0] - moments.now[:, 1]) / self.scales, -20, 20)
        return np.hstack([apart, now, 3 * (now - share(moments.before)), 2 * now * np.abs(now)])

    def _hats(self, t: Floats) -> Floats:
        """How much each knot counts at each time."""
        return np.column_stack([np.interp(t, self.knots, peak) for peak in np.eye(len(self.knots))])

    def check(self) -> None:
        expect(len(self.knots) and (self.scales > 0).all(), "knots, and scales above 0")
        expect(
            not self.trees or self.trees.forest.inputs == 1 + 3 * len(self.scales),
            "the trees' inputs",
        )


def _views(moments: Moments) -> tuple[Singles, Singles]:
    """What the trees see, from the first side and from the second."""
    t, first, second = moments.t[:, None].astype(np.float32), moments.now[:, 0], moments.now[:, 1]
    lead = first - second
    return np.hstack([t, first, second, lead]), np.hstack([t, second, first, -lead])


def _sample(bases: Sequence[Cases], step: float, seed: int) -> tuple[Moments, Floats, Ints, Bools]:
    """Moments of decided games: with the outcome, a number for the game, and if they end it."""
    rng, decided = np.random.default_rng(seed), [np.flatnonzero(c.decided[c.game]) for c in bases]
    share = min(_MOST_ROWS, _MOST_CELLS / bases[0].states.shape[2]) / max(sum(map(len, decided)), 1)
    parts, before = [], 0
    for cases, rows in zip(bases, decided, strict=True):
        rows = rows[rng.random(len(rows)) < share]
        game = cases.game[rows]
        facts = (cases.outcome[game, 0], game + before, rows == cases.lasts[game])
        parts.append((*Moments.of(cases, rows, step), *facts))
        before += len(cases)
    *moments, outcome, game, ending = map(np.concatenate, zip(*parts, strict=True))
    return Moments(*moments), outcome, game, ending


def _logits(terms: Singles, hats: Floats, weights: Floats) -> Floats:
    logits: Floats = np.einsum(
        "rf,fk,rk->r",
        terms,
        weights.reshape(-1, hats.shape[1]),
        hats,
        optimize=["einsum_path", (0, 1), (0, 1)],
    )
    return logits


def _regress(
    terms: Singles, hats: Floats, outcome: Floats, stress: Floats, dearness: Floats, start: Floats
) -> Floats:
    from scipy.optimize import minimize

    knots = hats.shape[1]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, knots)
        logits = (terms @ weights.astype(np.float32) * hats).sum(axis=1)
        drift = weights - weights.mean(axis=1, keepdims=True)
        pull = dearness * (_SHRINK * weights + _STEADY * drift) / knots
        misses = hats * (stress * (sigmoid(logits) - outcome))[:, None]
        value = stress @ (np.logaddexp(0, logits) - outcome * logits) + np.sum(pull * weights)
        return float(value), (terms.T @ misses.astype(np.float32) + 2 * pull).ravel()

    found: Floats = minimize(
        loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 60}
    ).x
    return found.reshape(start.shape)


def _lasso(terms: Singles, outcome: Floats) -> Floats:
    """Logistic regression that keeps few terms. A weight is the difference of two above 0."""
    from scipy.optimize import minimize

    both = np.hstack([terms, -terms], dtype=float)

    def loss(parts: Floats) -> tuple[float, Floats]:
        logits = both @ parts
        value = np.sum(np.logaddexp(0, logits) - outcome * logits) + parts.sum()
        return float(value), (sigmoid(logits) - outcome) @ both + 1

    start = np.zeros(both.shape[1])
    parts: Floats = minimize(loss, start, jac=True, bounds=[(0, None)] * len(start)).x
    return parts[: terms.shape[1]] - parts[terms.shape[1] :]


def _blend(logits: Floats, outcome: Floats, games: float) -> Floats:
    """The weights of the two logits. With few games they stay near the regression alone."""
    from scipy.optimize import minimize

    def loss(blend: Floats) -> float:
        mixed = logits @ blend
        prior = 3 * ((blend.sum() - 1) ** 2 + blend[1] ** 2 / 3) / games
        return float(np.mean(np.logaddexp(0, mixed) - outcome * mixed) + prior)

    blend: Floats = minimize(loss, [0.7, 0.3], bounds=[(0, 3)] * 2).x
    return blend
