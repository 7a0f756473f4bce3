"""Finding when strategies can be chosen, and which are worth choosing among."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Ints
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.decisions import ActionSpace, Decisions
from playprint.strategy.training.timing import MAX_PHASES

MAX_CANDIDATES: int = lib.PP_Q_MAX_CANDIDATES  # a choice goes through the forest once for each
# Two openings can lead to the same figures and yet to other games, as by where a building stands.
_OPENING_LENGTH = 3
# A phase is one to decide in if the strategy changed there in this share of the games that had it.
_CHANGED = 0.02
_TRIED_ENOUGH = 10  # games for each strategy, above which its own score ranks it


def fit_action_space(cases: Cases) -> ActionSpace:
    candidates = _candidates(cases)
    values = (json.loads(cases.strategies[at]) for at in candidates)
    texts = {f"{at}:{v}" for own in values for at, v in enumerate(own) if isinstance(v, str)}
    actions = ActionSpace(
        _deciding_phases(cases), candidates, tuple(sorted(texts)), _OPENING_LENGTH
    )
    # A stage that nobody decided in, such as one that only last states reach, is dropped.
    return replace(actions, phases=actions.phases[np.unique(Decisions.of(cases, actions).stage)])


def _deciding_phases(cases: Cases) -> Ints:
    row, side = np.nonzero(cases.strategy >= 0)
    phase, later = cases.phase[row, side], cases.t[row] > 0
    changed = later & (cases.strategy[row, side] != cases.strategy[row - 1, side])
    entered = later & (phase != cases.phase[row - 1, side])
    changes, entries = (
        np.bincount(phase[each], minlength=phase.max() + 1) for each in (changed, entered)
    )
    deciding = np.flatnonzero((changes >= _CHANGED * entries) & (changes > 1) & (entries > 0))
    deciding = deciding[np.argsort(-changes[deciding], kind="stable")[: MAX_PHASES - 1]]
    return np.union1d(deciding, [0])


def _candidates(cases: Cases) -> Ints:
    """All strategies if they are few. Else the best half, and the rest from all down the ranks."""
    row, side = np.nonzero((cases.strategy >= 0) & cases.decided[cases.game][:, None])
    if len(cases.strategies) <= MAX_CANDIDATES:
        return np.unique(cases.strategy[row, side]).astype(np.int64)
    pairs = np.unique(np.c_[cases.strategy[row, side], cases.game[row], side], axis=0)
    used, which, counts = np.unique(pairs[:, 0], return_inverse=True, return_counts=True)
    outcome = cases.outcome[pairs[:, 1], pairs[:, 2]]
    scores = (np.bincount(which, outcome) + 1) / (counts + 2)
    if counts.mean() < _TRIED_ENOUGH:
        scores = _smoothed(cases, used, scores)
    ranked, half = used[np.argsort(-scores, kind="stable")], MAX_CANDIDATES // 2
    spread = np.linspace(min(half, len(ranked) - 1), len(ranked) - 1, half).astype(np.int64)
    return np.union1d(ranked[:half], ranked[spread])


def _smoothed(cases: Cases, used: Ints, scores: Any) -> Any:
    """Where each set of parameters was tried once or twice, its neighbours' scores say more."""
    from sklearn.ensemble import ExtraTreesRegressor

    everything = ActionSpace(np.zeros(1, dtype=np.int64), used, (), 0)
    rows = everything.features(cases.strategies)[used]
    trees = ExtraTreesRegressor(50, min_samples_leaf=8, max_features=0.5, random_state=0)
    return trees.fit(rows, scores).predict(rows) + 0.1 * scores
