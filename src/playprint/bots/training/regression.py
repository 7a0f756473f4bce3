"""The robust regression of motion on inputs."""

import numpy as np

from playprint.bots.encoding.encoder import Encoder, InputColumn
from playprint.bots.live.clips import Points
from playprint.kernels import Floats, Indices, Ints

_MAX_KEY_LEVELS = 12  # an input with more is a stick or a mouse, whose effect is in proportion
_ROUNDS = 6  # of reweighting
_RIDGE = 0.01  # keeps the effects of inputs that are pressed together finite
_MEAN_STEP = 10.0  # about Doom's; at this scale the ridge shrinks the effects, but not the inertia
_LEVEL_SCALE = 0.05  # small terms are shrunk more, so a seldom pressed level stays near the line
_TOLERANCE = 1e-4  # keeps the weights finite where a fit is exact
_RESIDUAL_QUANTILE = 0.7  # a row whose residual is twice this quantile counts half


def input_basis(encoder: Encoder, bounds: Ints, inputs: Indices) -> Floats:
    """The terms for each level of each input. The commonest levels in `inputs` get their own."""
    from scipy.linalg import block_diag

    counts = np.bincount((inputs + bounds[:-1]).ravel(), minlength=bounds[-1])
    basis: Floats = block_diag(*map(_basis, encoder.inputs, np.split(counts, bounds[1:-1])))
    return basis


def input_terms(basis: Floats, bounds: Ints, inputs: Indices) -> Floats:
    """The terms for each row of `inputs`."""
    return np.asarray(sum(basis[levels] for levels in (inputs + bounds[:-1]).T))


def step_unit(steps: Points) -> float:
    """In this unit, a fit is the same whatever the game measures its world in."""
    return (float(np.abs(steps).mean()) or 1.0) / _MEAN_STEP


def _basis(pressed: InputColumn, counts: Ints) -> Floats:
    """The terms of one input's effect, for each level. Numbers do nothing at zero."""
    levels = pressed.levels
    common = np.eye(len(levels))[:, np.argsort(-counts, kind="stable")[:_MAX_KEY_LEVELS]]
    if pressed.column.kind == "text":
        return common
    line = levels[:, None] / (np.abs(levels).max() or 1.0)
    return line if len(levels) > _MAX_KEY_LEVELS else np.c_[line, _LEVEL_SCALE * common]


def robust_fit(
    terms: np.ndarray, target: np.ndarray, tolerance: float = _TOLERANCE
) -> tuple[np.ndarray, np.ndarray]:
    """Least squares that gives little weight to rows where a wall or a blow changed the motion.

    A residual within the share `tolerance` of the mean target is never taken for one of those.
    """
    row_weights, floor = np.ones(len(target)), tolerance * np.abs(target).mean() + 1e-12
    for _ in range(_ROUNDS):
        weighted = terms.conj().T * row_weights
        ridge = _RIDGE * np.eye(terms.shape[1])
        weights = np.linalg.lstsq(weighted @ terms + ridge, weighted @ target)[0]
        residuals = np.abs(target - terms @ weights)
        row_weights = 1 / (
            1 + (residuals / (2 * np.quantile(residuals, _RESIDUAL_QUANTILE) + floor)) ** 2
        )
    return weights, residuals


def explained(residuals: Floats, before: Floats) -> float:
    whole = np.sqrt(np.abs(before)).sum()
    return float(1 - np.sqrt(residuals).sum() / whole) if whole > 1e-9 else 0.0
