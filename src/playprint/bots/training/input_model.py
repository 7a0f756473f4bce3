"""Learning what each input does to the body, by a robust regression."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from playprint.bots.encoding.encoder import Encoder
from playprint.bots.encoding.recording import Recording
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.inputs import InputModel, nearest_inputs
from playprint.bots.training.clips import index_clips
from playprint.bots.training.input_shift import MARGIN, find_shift
from playprint.bots.training.regression import (
    explained,
    input_basis,
    input_terms,
    robust_fit,
    step_unit,
)
from playprint.bots.training.vehicle_model import VehicleFit, fit_vehicle
from playprint.kernels import Bools, Indices, Ints
from playprint.learning.blas import single_threaded_blas

_MAX_ROWS = 20_000  # bounds the time of the fit
_ENOUGH_ROWS = 200  # with so many logged rows, the interpolated ones are left out
_MIN_EXPLAINED = 0.35  # inputs steer, or turn, if they explain this share of the changes of motion
_MIN_GAIN = 0.15  # inputs that do not turn must also explain this share beyond the heading alone
_ASSUMED_COAST = 0.15  # the seconds that a body takes to change course, if no inputs show it
_MAX_INERTIA = 0.98  # commands are divided by one less the inertia
_BUTTON_EFFECT = 1 / 8  # an input with less than this share of the strongest effect is a button


def fit_input_model(
    recording: Recording, logged: Bools, encoder: Encoder, tick: float
) -> tuple[InputModel, Recording]:
    """Also returns the recording with each input in the row that it led on from.

    Games log an input with the state before it, with the state after, or further off. Rows that
    were not `logged`, but interpolated, show nothing of what an input did.
    """
    bounds = np.cumsum([0, *(len(each.levels) for each in encoder.inputs)])
    inertia, effects = math.exp(-tick / _ASSUMED_COAST), np.zeros((bounds[-1], 5))
    assumed = InputModel(steers=False, turns=False, inertia=inertia, bounds=bounds, effects=effects)
    if not encoder.inputs:
        return assumed, recording
    clips, everywhere = index_clips(recording, encoder, assumed), np.arange(len(recording))
    if not len(rows := np.flatnonzero((clips.age > 0) & (clips.last > everywhere))):
        return replace(assumed, fault="no track has three rows in a row"), recording
    if len(exact := rows[logged[rows - 1] & logged[rows] & logged[rows + 1]]) >= _ENOUGH_ROWS:
        rows = exact
    with single_threaded_blas():
        if driven := fit_vehicle(clips, encoder, tick):
            return _as_vehicle(assumed, recording, clips, driven)
        shift = find_shift(clips, encoder, bounds, rows, tick)
        lags = (0, 1) if shift is None else (shift,)
        tries = {lag: _fit_at_lag(assumed, clips, encoder, rows, lag) for lag in lags}
    lag = max(lags, key=lambda each: tries[each][1])
    # Where inputs explain as little in either row, neither is known to be the right one.
    is_clear = shift is not None or tries[lag][1] - tries[0][1] > MARGIN
    model = replace(tries[lag][0], shift=lag if is_clear else 0)
    model = replace(model, fault=_fault(model, clips))
    return model, replace(recording, inputs=_inputs_in_step(clips, model, lag))


def _fault(model: InputModel, clips: ClipIndex) -> str:
    """Why the inputs of a body that is no vehicle cannot steer it, or nothing if they can."""
    if not np.ptp(clips.inputs, axis=0).any():
        return "none of them ever changes"
    if not model.steers and model.turns:
        return "they turn the view, but explain too little of the course"
    if not model.steers:
        return "they explain too little of the changes of course"
    reach = np.sum([np.ptp(model.effects[a:b], axis=0) for a, b in pairwise(model.bounds)], axis=0)
    if not model.turns and reach[1:4].sum() < _BUTTON_EFFECT * reach[0]:
        return "they change the speed, but none of them turns the body"
    return ""


def _as_vehicle(
    assumed: InputModel, recording: Recording, clips: ClipIndex, driven: VehicleFit
) -> tuple[InputModel, Recording]:
    rows = np.arange(len(clips))
    inputs = clips.inputs[np.clip(rows + driven.lag, rows - clips.age, clips.last)]
    # A game that moves a vehicle before it turns it shows the turn a tick later, which is no fault.
    shift = 0 if driven.lag == -1 else driven.lag
    return replace(assumed, shift=shift, vehicle=driven.vehicle), replace(recording, inputs=inputs)


def _inputs_in_step(clips: ClipIndex, model: InputModel, lag: int) -> Indices:
    """Those that the shift leaves unknown, at one end of a clip, are inferred from the motion."""
    rows = np.arange(len(clips))
    logged_at = np.clip(rows + lag, rows - clips.age, clips.last)
    inputs: Indices = clips.inputs[logged_at]
    commands = (clips.step - model.inertia * clips.velocity) / (1 - model.inertia)
    units = [float(np.abs(each).mean()) or 1.0 for each in (commands, clips.turn)]
    for row in rows[(logged_at != rows + lag) & (rows < clips.last)]:
        wanted, held = (commands[row], clips.turn[row], clips.heading[row]), inputs[row]
        inputs[row] = nearest_inputs(model.effects, model.bounds, *wanted, held, held, *units)
    return inputs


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
    rows = rows[clips.reaches(rows, lag)]
    rows = rows[:: -(-len(rows) // _MAX_ROWS)]
    pressed = clips.inputs[rows + lag]
    basis = input_basis(encoder, assumed.bounds, pressed)
    terms, unit = input_terms(basis, assumed.bounds, pressed), step_unit(clips.step[rows])
    step, velocity = clips.step[rows] / unit, clips.velocity[rows] / unit
    along = terms * np.exp(1j * clips.heading[rows + 1])[:, None] * encoder.has_yaw
    weights, moved = robust_fit(np.c_[velocity, along, terms], step)
    steering = explained(moved, robust_fit(velocity[:, None], step)[1])
    turn = clips.turn[rows]
    turn_weights, residuals = robust_fit(terms, turn)
    # On a circuit people always turn one way, which is no input's doing.
    turning = explained(residuals, turn - np.median(turn))

    steers, turns = steering > _MIN_EXPLAINED, turning > _MIN_EXPLAINED
    if steers and encoder.has_yaw and not turns:
        # A body that goes where it points is explained by any input that is always held.
        facing = np.exp(1j * clips.heading[rows + 1])
        steers = explained(moved, robust_fit(np.c_[velocity, facing], step)[1]) > _MIN_GAIN
    inertia = float(np.clip(weights[0].real, 0, _MAX_INERTIA)) if steers else assumed.inertia
    own, world = (steers * basis @ part * unit / (1 - inertia) for part in np.split(weights[1:], 2))
    effects = np.c_[own.real, own.imag, world.real, world.imag, turns * basis @ turn_weights]
    fitted = replace(assumed, steers=steers, turns=turns, inertia=inertia, effects=effects)
    return fitted, steering + turning
