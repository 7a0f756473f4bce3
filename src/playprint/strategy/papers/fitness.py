"""The evaluation function: material and safety, weighted by phase, from -100 to 100."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from playprint.kernels import Floats, Ints, Singles, kernel
from playprint.learning.blas import single_threaded_blas
from playprint.storage.layout import Shape, storable, stored
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.cases import Cases

MAX_FITNESS = 100.0  # the top of the public scale
_LAMBDA = 0.95  # of TD(lambda), as in the authors' earlier work on this function
_RATE = 0.3  # the first learning rate for a whole game; it falls to 0
_MAX_ROWS = 200_000  # sampled in whole games, which bounds memory
_SWEPT_ROWS = 1_500_000  # over all sweeps, which bounds the time of a fit
_MAX_SWEEPS = 30  # for a small case base


@storable
class Fitness:
    """`units` and `safety` weigh each feature into the two terms, and `phases` weigh the terms."""

    units: Floats = stored("units", Shape("features"))
    safety: Floats = stored("safety", Shape("features"))
    phases: Floats = stored("phases", Shape("phases", 2))

    @classmethod
    def fit(cls, bases: Sequence[Cases], encoder: Encoder, phases: int, seed: int) -> Self:
        differences, phase, outcome, offsets = _differences(bases, seed)
        squares, present = (
            np.square(differences, dtype=float).sum(axis=0),
            (differences != 0).sum(axis=0),
        )
        scales = np.sqrt(squares / (present + 1)) + 1e-9
        units = np.zeros(len(scales))
        if len(differences):
            scaled = np.ascontiguousarray(
                (differences / scales)[:, encoder.units], dtype=np.float32
            )
            sweeps = int(np.clip(_SWEPT_ROWS // len(differences), 1, _MAX_SWEEPS))
            units[encoder.units] = temporal_differences(scaled, offsets, outcome, sweeps)
        unweighted = cls(units / scales, encoder.safety / scales, np.zeros((phases, 2)))
        with single_threaded_blas():
            terms, won = unweighted.terms(differences), np.repeat(outcome, np.diff(offsets))
            weights = [
                _term_weights(terms[phase == each], won[phase == each]) for each in range(phases)
            ]
        return cls(unweighted.units, unweighted.safety, np.array(weights))

    def terms(self, differences: Any) -> Floats:
        """Material and safety, for differences between own and opposing states."""
        return np.stack(
            [(differences * each).sum(axis=-1) for each in (self.units, self.safety)], axis=-1
        )

    def of(self, own: Any, theirs: Any, phase: Any) -> Any:
        return MAX_FITNESS * np.tanh(
            (self.terms(own - theirs) * self.phases[phase]).sum(axis=-1) / 2
        )


def _differences(bases: Sequence[Cases], seed: int) -> tuple[Singles, Ints, Floats, Ints]:
    """Of some decided games, in a random order: differences and phases, outcomes, and offsets."""
    rng, share = np.random.default_rng(seed), _MAX_ROWS / sum(len(cases.t) for cases in bases)
    games = [
        (c, g) for c in bases for g in np.flatnonzero(c.decided & (rng.random(len(c)) < share))
    ]
    games = [games[at] for at in rng.permutation(len(games))]
    spans = [(cases, slice(*cases.offsets[game : game + 2])) for cases, game in games]
    nothing = [(bases[0], slice(0))]
    differences = np.concatenate([c.states[s, 0] - c.states[s, 1] for c, s in spans or nothing])
    phase = np.concatenate([c.phase[s, 0] for c, s in spans or nothing]).astype(np.int64)
    outcome = np.array([cases.outcome[game, 0] for cases, game in games])
    return differences, phase, outcome, np.cumsum([0, *(s.stop - s.start for _, s in spans)])


@kernel
def temporal_differences(states: Singles, offsets: Ints, outcomes: Floats, sweeps: int) -> Floats:
    """The weights with which the sigmoid of a state predicts the next state's, and so the end."""
    weights, games = np.zeros(states.shape[1]), len(outcomes)
    for turn in range(sweeps * games):
        game, trace = turn % games, np.zeros(len(weights))
        first, end = offsets[game], offsets[game + 1]
        rate = _RATE * (1 - turn / (sweeps * games)) / (end - first)
        values = np.empty(end - first + 1)
        for row in range(first, end):
            values[row - first] = 1 / (1 + np.exp(-np.sum(weights * states[row])))
        values[-1] = outcomes[game]
        for row in range(first, end):
            value, td_error = values[row - first], values[row - first + 1] - values[row - first]
            for unit in range(len(weights)):
                trace[unit] = _LAMBDA * trace[unit] + value * (1 - value) * states[row, unit]
                weights[unit] += rate * td_error * trace[unit]
    return weights


def _term_weights(terms: Floats, outcome: Floats) -> Floats:
    """Logistic regression, drawn towards material alone. Its curvature is at most a quarter."""
    material_only, prior = np.array([1.0, 0.0]), 20.0
    weights, hessian_bound = material_only.copy(), terms.T @ terms / 4 + prior * np.eye(2)
    for _ in range(40):
        chance = (1 + np.tanh(terms @ weights / 2)) / 2
        weights -= np.linalg.solve(
            hessian_bound, terms.T @ (chance - outcome) + prior * (weights - material_only)
        )
    return weights
