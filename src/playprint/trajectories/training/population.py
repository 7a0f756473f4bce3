"""The population's weights: a linear map from features to coefficients, of least ACD."""

import numpy as np

from playprint.kernels import Floats, Ints
from playprint.trajectories.live.coefficients import SHAPE, WAVES
from playprint.trajectories.training.loss import Residuals

ROUNDS = 15
WARM_UP_ROUNDS = 3  # before the fit is near enough to judge features by
RIDGE = 30.0  # in strokes: each feature's first penalty
OFFSET_RIDGE = 3.0  # in strokes: the penalty on each player's own offset
# At 1, a feature would stay if it did better than chance on average. Among dozens some always do.
RELEVANCE_MARGIN = 4.0
_JUDGED_WAVES = 3  # Relevance is judged on the lowest frequencies, which hold the signal.


def fit_population(design: Floats, targets: Floats, residuals: Residuals, players: Ints) -> Floats:
    """Weights from `design` (a one, then standard scores) to targets.

    Shapes are fitted by iteratively reweighted least squares. Each feature has its own ridge
    penalty on each axis, set from the evidence for it (MacKay's relevance determination), so
    objects and context that do not matter in a game cost nothing.

    Each of the `players`, numbered from 0, has a shape of their own meanwhile. Otherwise, that one
    of them happened to go left more often would pass for an effect of going left.
    """
    ridge = np.r_[1e-9, np.full(design.shape[1] - 1, RIDGE)]
    gram = design.T @ design + np.diag(ridge)
    weights: Floats = np.ascontiguousarray(np.linalg.solve(gram, design.T @ targets))

    def by_player(values: Floats) -> Floats:
        return np.column_stack([np.bincount(players, column) for column in values.T])

    penalties, offsets = np.stack([ridge, ridge]), np.zeros((players.max() + 1, SHAPE))
    for round_ in range(ROUNDS):
        pull, weight = residuals.after(design @ weights[:, :SHAPE] + offsets[players]).step()
        pull, weight = pull / weight.mean(), weight / weight.mean()
        # The offsets are eliminated from the equations, and then solved for.
        weighted = design * weight[:, None]
        totals = np.bincount(players, weight)[:, None] + OFFSET_RIDGE
        means, own_pull = by_player(weighted) / totals, by_player(pull) - OFFSET_RIDGE * offsets
        gram = weighted.T @ design - (means * totals).T @ means
        gradients = design.T @ pull - means.T @ own_pull
        for penalty, axis in zip(penalties, (slice(WAVES), slice(WAVES, SHAPE)), strict=True):
            inverse = np.linalg.inv(gram + np.diag(penalty))
            change = inverse @ (gradients[:, axis] - penalty[:, None] * weights[:, axis])
            weights[:, axis] += change
            offsets[:, axis] += own_pull[:, axis] / totals - means @ change
            if round_ >= WARM_UP_ROUNDS:
                noise = np.square(pull[:, axis][:, :_JUDGED_WAVES]).mean(axis=0).sum()
                signal = np.square(weights[:, axis][:, :_JUDGED_WAVES]).sum(axis=1)
                determined = 1 - penalty * np.diag(inverse)
                judged = RELEVANCE_MARGIN * determined * noise / (signal + 1e-18)
                penalty[1:] = np.clip(judged, 1.0, 1e7)[1:]
    return weights
