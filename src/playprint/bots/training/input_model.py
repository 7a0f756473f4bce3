"""Learning what each input does to the body, by a robust regression."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from playprint.bots.encoding.encoder import Encoder, InputColumn
from playprint.bots.encoding.recording import Recording
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.inputs import InputModel
from playprint.bots.training.clips import index_clips
from playprint.kernels import Bools, Floats, Ints
from playprint.learning.blas import single_threaded_blas

_MAX_ROWS = 20_000  # bounds the time of the fit
_ENOUGH_ROWS = 200  # with so many logged rows, the interpolated ones are left out
_MAX_KEY_LEVELS = 12  # an input with more is a stick or a mouse, whose effect is in proportion
_MIN_EXPLAINED = 0.35  # inputs steer, or turn, if they explain this share of the changes of motion
_ASSUMED_COAST = 0.15  # the seconds that a body takes to change course, if no inputs show it
_MAX_INERTIA = 0.98  # commands are divided by one less the inertia
_BUTTON_EFFECT = 1 / 8  # an input with less than this share of the strongest effect is a button
_ROUNDS = 6  # of reweighting
_RIDGE = 0.01  # keeps the effects of inputs that are pressed together finite
_MEAN_STEP = 10.0  # about Doom's; at this scale the ridge shrinks the effects, but not the inertia
_LEVEL_SCALE = 0.05  # small terms are shrunk more, so a seldom pressed level stays near the line
_RESIDUAL_QUANTILE = 0.7  # a row whose residual is twice this quantile counts half


def fit_input_model(
    recording: Recording, logged: Bools, encoder: Encoder, tick: float
) -> tuple[InputModel, Recording]:
    """Also returns the recording with each input in the row that it led on from.

    Some games log an input with the state before it, and others with the state after. Rows that
    were not `logged`, but interpolated, show nothing of what an input did.
    """
    bounds = np.cumsum([0, *(len(each.levels) for each in encoder.inputs)])
    inertia, effects = math.exp(-tick / _ASSUMED_COAST), np.zeros((bounds[-1], 5))
    assumed = InputModel(steers=False, turns=False, inertia=inertia, bounds=bounds, effects=effects)
    if not encoder.inputs:
        return assumed, recording
    clips, everywhere = index_clips(recording, encoder, assumed), np.arange(len(recording))
    if not len(rows := np.flatnonzero((clips.age > 0) & (clips.last > everywhere))):
        return assumed, recording
    if len(exact := rows[logged[rows - 1] & logged[rows] & logged[rows + 1]]) >= _ENOUGH_ROWS:
        rows = exact
    rows = rows[:: -(-len(rows) // _MAX_ROWS)]
    with single_threaded_blas():
        tries = [_fit_at_lag(assumed, clips, encoder, rows, lag) for lag in (0, 1)]
    lag = int(tries[1][1] > tries[0][1])
    return tries[lag][0], replace(recording, inputs=clips.inputs[clips.ahead(everywhere, lag)])


def find_buttons(model: InputModel) -> list[int]:
    """The inputs that hardly move or turn the body, such as fire, jump or use."""
    spans = pairwise(model.bounds)
    reach = np.array([np.ptp(model.effects[a:b], axis=0) for a, b in spans]).reshape(-1, 5)
    sizes = np.c_[reach[:, :4].sum(axis=1), reach[:, 4]]
    slight = _BUTTON_EFFECT * sizes.max(axis=0, initial=0)
    return [at for at, size in enumerate(sizes) if (size <= slight).all()]


def _fit_at_lag(
    assumed: InputModel, clips: ClipIndex, encoder: Encoder, rows: Ints, lag: int
) -> tuple[InputModel, float]:
    """The model if inputs are logged `lag` rows late, and how much it explains."""
    from scipy.linalg import block_diag

    pressed = clips.inputs[rows + lag] + assumed.bounds[:-1]
    counts = np.bincount(pressed.ravel(), minlength=assumed.bounds[-1])
    basis = block_diag(*map(_basis, encoder.inputs, np.split(counts, assumed.bounds[1:-1])))
    terms = np.asarray(sum(basis[levels] for levels in pressed.T))

    # In this unit, the fit is the same whatever the game measures its world in.
    unit = (float(np.abs(clips.step[rows]).mean()) or 1.0) / _MEAN_STEP
    step, velocity = clips.step[rows] / unit, clips.velocity[rows] / unit
    along = terms * np.exp(1j * clips.heading[rows + 1])[:, None] * encoder.has_yaw
    weights, residuals = _robust_fit(np.c_[velocity, along, terms], step)
    steering = _explained(residuals, _robust_fit(velocity[:, None], step)[1])
    turn = clips.turn[rows]
    turn_weights, residuals = _robust_fit(terms, turn)
    # On a circuit people always turn one way, which is no input's doing.
    turning = _explained(residuals, turn - np.median(turn))

    steers, turns = steering > _MIN_EXPLAINED, turning > _MIN_EXPLAINED
    inertia = float(np.clip(weights[0].real, 0, _MAX_INERTIA)) if steers else assumed.inertia
    own, world = (steers * basis @ part * unit / (1 - inertia) for part in np.split(weights[1:], 2))
    effects = np.c_[own.real, own.imag, world.real, world.imag, turns * basis @ turn_weights]
    fitted = replace(assumed, steers=steers, turns=turns, inertia=inertia, effects=effects)
    return fitted, steering + turning


def _basis(pressed: InputColumn, counts: Ints) -> Floats:
    """The terms of one input's effect, for each level. Numbers do nothing at zero."""
    levels = pressed.levels
    common = np.eye(len(levels))[:, np.argsort(-counts, kind="stable")[:_MAX_KEY_LEVELS]]
    if pressed.column.kind == "text":
        return common
    line = levels[:, None] / (np.abs(levels).max() or 1.0)
    return line if len(levels) > _MAX_KEY_LEVELS else np.c_[line, _LEVEL_SCALE * common]


def _robust_fit(terms: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Least squares that gives little weight to rows where a wall or a blow changed the motion."""
    row_weights, floor = np.ones(len(target)), 1e-4 * np.abs(target).mean() + 1e-12
    for _ in range(_ROUNDS):
        weighted = terms.conj().T * row_weights
        ridge = _RIDGE * np.eye(terms.shape[1])
        weights = np.linalg.lstsq(weighted @ terms + ridge, weighted @ target)[0]
        residuals = np.abs(target - terms @ weights)
        row_weights = 1 / (
            1 + (residuals / (2 * np.quantile(residuals, _RESIDUAL_QUANTILE) + floor)) ** 2
        )
    return weights, residuals


def _explained(residuals: Floats, before: Floats) -> float:
    whole = np.sqrt(np.abs(before)).sum()
    return float(1 - np.sqrt(residuals).sum() / whole) if whole > 1e-9 else 0.0
