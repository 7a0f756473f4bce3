"""Learning how inputs drive a vehicle, by regressing the turns of its course and its acceleration.

Speed is measured, never predicted, so the steering is learned as well with no throttle in the log
and with boosts that no input explains. Inputs that never change take no part.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playprint.bots.encoding.encoder import Encoder
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.vehicle import Control, Drift, VehicleModel
from playprint.bots.training.course import measure_course
from playprint.bots.training.drift import fit_drift, without_drifts
from playprint.bots.training.input_shift import MARGIN
from playprint.bots.training.on_foot import is_on_foot, is_pushed_along_axes
from playprint.bots.training.regression import robust_fit
from playprint.bots.training.response import TOLERANCE, Response
from playprint.kernels import Floats

_MAX_ROWS = 4000  # of each regression
_MIN_ROWS = 50  # of driving; fewer fit by chance
_TOP_QUANTILE = 0.95  # of the speeds, which leaves out falls and blows
_DRIVING_SPEED = 0.25  # of that top speed; the course of a slower body is mostly noise
_MAX_KEY_LEVELS = 5  # an input with more is a wheel or a pedal, whose effect is in proportion
_MAX_SETTINGS = 256  # of a control, as of an input's levels
_MIN_EXPLAINED = 0.3  # of the turns; inputs that explain less do not steer
_CHORD_SECONDS = (0.15, 0.3, 0.6)  # longer chords hide more noise and gaps, but also quick steering
_CLEARLY_EXPLAINED = 0.55  # no longer chord is tried once inputs explain this share
_BEYOND_DOUBT = 0.8  # inputs that explain this share steer, even if they also change the speed
_OTHER_WAY = 0.1  # provided that they turn the other way by this share as much
_MIN_STEERING = 0.04  # of the turns; an input that adds less to the share explained does not steer
_MIN_PEDAL_SECONDS = 40.0  # an input that takes longer to add the cruising speed is no pedal
_MIN_PEDAL_ERRORS = 4.0  # nor is one whose effect is within so many standard errors of nothing
_LONGEST_DELAY = 0.3  # seconds; nobody could drive in a game that took longer to answer


class VehicleFit(NamedTuple):
    """`lag` is how many rows late the inputs were logged."""

    vehicle: VehicleModel
    lag: int


def fit_vehicle(clips: ClipIndex, encoder: Encoder, tick: float) -> VehicleFit | None:
    """None if no inputs explain the turns of the course, or the body is no vehicle."""
    varying = np.flatnonzero(np.ptp(clips.inputs, axis=0)).tolist()
    terms = {column: _level_terms(encoder, column) for column in varying}
    chords = sorted({max(round(seconds / tick), 1) for seconds in _CHORD_SECONDS})
    course = measure_course(clips, chords[0])
    driving = course.speed > _DRIVING_SPEED * np.quantile(course.speed, _TOP_QUANTILE)
    rows = np.flatnonzero(driving & (clips.age >= chords[-1]))
    rows = rows[clips.reaches(rows, chords[-1])]
    if not terms or len(rows) < _MIN_ROWS:
        return None
    cruise, rows = float(np.median(course.speed[rows])), rows[:: len(rows) // _MAX_ROWS + 1]
    if is_on_foot(clips, course, rows, cruise, tick, has_yaw=encoder.has_yaw):
        return None
    for chord in chords:
        speed, _, turn = measure_course(clips, chord)
        speed = np.maximum(speed[rows] / cruise, _DRIVING_SPEED)
        response, steering = _fit_response(
            Response(clips, rows, chord, turn[rows], speed), terms, tick
        )
        if steering.share > _CLEARLY_EXPLAINED:
            break
    effects, drift, _, share = steering
    pressed = _series(clips, terms)[response.rows_at(response.lag)]
    if share < _MIN_EXPLAINED or is_pushed_along_axes(clips, course, rows, pressed):
        return None
    if _is_pedal(response, terms, steering):
        return None
    used = [*effects, *([drift.column] if drift else [])]
    pedals = _pedal_effects(
        response, {at: t for at, t in terms.items() if at not in used}, cruise, tick
    )
    # Inputs that come only a little early are taken to show a game that is slow to act on them.
    early = -response.lag if 0 < -response.lag <= max(_LONGEST_DELAY / tick, 1) else 0
    vehicle = VehicleModel(
        cruise=cruise,
        steering=_control(clips, effects),
        exponent=response.exponent,
        delay=response.rise + early,
        chord=response.chord,
        pedals=_control(clips, pedals) if pedals else None,
        drift=drift,
    )
    return VehicleFit(vehicle, response.lag)


def describe_vehicle(vehicle: VehicleModel | None, encoder: Encoder) -> dict[str, list[str]] | None:
    """The names of the inputs that steer, change the speed and drift."""
    if vehicle is None:
        return None
    columns = {
        "steering": vehicle.steering.columns.tolist(),
        "pedals": vehicle.pedals.columns.tolist() if vehicle.pedals else [],
        "drift": [vehicle.drift.column] if vehicle.drift else [],
    }
    return {role: [encoder.inputs[at].column.name for at in own] for role, own in columns.items()}


class _Steering(NamedTuple):
    """`effects` has the turn at each level of each input that steers."""

    effects: dict[int, Floats]
    drift: Drift | None
    series: Floats
    share: float


def _fit_response(
    response: Response, terms: dict[int, Floats], tick: float
) -> tuple[Response, _Steering]:
    """The steering and its timing, each fitted with the other held."""
    steering = _fit_steering(response, terms, tick)
    shifted = response.at_rough_lag(_series(response.clips, terms)[:, :-1], tick)
    found = _fit_steering(shifted, terms, tick) if shifted.lag else steering
    if found.share > steering.share + MARGIN:
        response, steering = shifted, found
    response = response.refined(_scaled(steering.series), tick)
    return response, _fit_steering(response, terms, tick)


def _fit_steering(response: Response, terms: dict[int, Floats], tick: float) -> _Steering:
    """With the drift button that explains most, if one explains clearly more than none."""
    clips = response.clips
    effects = _steering_effects(response, terms)
    series = _summed(clips, effects)
    best = _Steering(effects, None, series, response.fit(_scaled(series))[1])
    enough = best.share + MARGIN
    for button in [column for column, each in terms.items() if len(each) == 2]:
        free = without_drifts(response, button, tick)
        if len(free.rows) < _MIN_ROWS or len(terms) < 2:
            continue
        effects = _steering_effects(free, {at: each for at, each in terms.items() if at != button})
        series = _summed(clips, effects)
        # A drift's side is read from the turns, so alone it would explain some of them.
        if free.fit(_scaled(series))[1] < _MIN_EXPLAINED:
            continue
        found = fit_drift(response, series, button, tick)
        if found and found.share > max(enough, best.share):
            effects = {column: found.weight * each for column, each in effects.items()}
            best = _Steering(effects, found.drift, found.series, found.share)
    return best


def _scaled(series: Floats) -> Floats:
    """As one term of a size that the regression's ridge does not shrink."""
    return series[:, None] / (float(np.abs(series).max()) or 1.0)


def _level_terms(encoder: Encoder, column: int) -> Floats:
    """A row of terms for each level of an input. They are zero for the level nearest to zero."""
    pressed = encoder.inputs[column]
    levels, rest = pressed.levels, np.abs(pressed.levels).argmin()
    if pressed.column.kind == "text" or len(levels) <= _MAX_KEY_LEVELS:
        return np.delete(np.eye(len(levels)), rest, axis=1)
    terms: Floats = (levels - levels[rest])[:, None] / np.ptp(levels)
    return terms


def _series(clips: ClipIndex, terms: dict[int, Floats]) -> Floats:
    """The terms of all inputs at each row, and last a constant."""
    pressed = [each[clips.inputs[:, column]] for column, each in terms.items()]
    return np.column_stack([*pressed, np.ones(len(clips))])


def _by_level(terms: dict[int, Floats], weights: Floats) -> dict[int, Floats]:
    """The effect of each level of each input, from the weights of `_series`."""
    parts = np.split(weights, np.cumsum([each.shape[1] for each in terms.values()]))
    return {column: terms[column] @ part for column, part in zip(terms, parts, strict=False)}


def _summed(clips: ClipIndex, effects: dict[int, Floats]) -> Floats:
    return np.asarray(sum(each[clips.inputs[:, column]] for column, each in effects.items()))


def _steering_effects(response: Response, terms: dict[int, Floats]) -> dict[int, Floats]:
    """The turn at each level of those inputs that steer. The first has the constant too.

    An input is left out if the turns are explained about as well without it.
    """
    weights, share = response.fit(_series(response.clips, terms))
    for column in list(terms):
        if others := {at: each for at, each in terms.items() if at != column}:
            fewer = response.fit(_series(response.clips, others))
            if fewer[1] > share - _MIN_STEERING:
                terms, (weights, share) = others, fewer
    effects = _by_level(terms, weights)
    effects[next(iter(effects))] += weights[-1]
    return effects


def _fit_speed(response: Response, terms: dict[int, Floats]) -> tuple[Floats, Floats]:
    """The weights of the inputs, a constant and the drag in the acceleration, and the residuals."""
    place, rows, chord = response.clips.place, response.rows, response.chord
    arriving, leaving = (np.abs(place[rows + at] - place[rows]) for at in (-chord, chord))
    gained = (leaving - arriving) / chord**2
    unit = float(np.abs(gained).mean()) or 1.0
    felt = replace(response, rise=0.0).felt(_series(response.clips, terms))
    known = np.c_[felt, response.speed, response.speed**2]
    weights, residuals = robust_fit(known, gained / unit, TOLERANCE)
    return weights * unit, residuals * unit


def _is_pedal(response: Response, terms: dict[int, Floats], steering: _Steering) -> bool:
    """People slow down for bends, so on an oval the pedals seem to steer, though only one way."""
    least, most = sorted((-steering.series.min(), steering.series.max()))
    if steering.share > _BEYOND_DOUBT and least > _OTHER_WAY * most:
        return False
    others = {column: each for column, each in terms.items() if column not in steering.effects}
    left, whole = (_fit_speed(response, each)[1].sum() for each in (terms, others))
    return bool(left < whole * (1 - min(steering.share, _BEYOND_DOUBT)))


def _pedal_effects(
    response: Response, terms: dict[int, Floats], cruise: float, tick: float
) -> dict[int, Floats]:
    """The acceleration at each level of those inputs that change the speed, beyond the drag."""
    clips, rows, chord = response.clips, response.rows, response.chord
    weights, residuals = _fit_speed(response, terms)
    pedals = {}
    for column, effects in _by_level(terms, weights).items():
        pressed = effects[clips.inputs[rows, column]]
        clear = pressed.std() * np.sqrt(len(rows) / chord) > _MIN_PEDAL_ERRORS * residuals.mean()
        if clear and np.ptp(effects) > cruise * tick / _MIN_PEDAL_SECONDS:
            pedals[column] = effects
    return pedals


def _control(clips: ClipIndex, effects: dict[int, Floats]) -> Control:
    """Of the recorded settings that have about the same effect, the commonest is kept."""
    columns = np.array(list(effects), dtype=np.int32)
    settings, counts = np.unique(clips.inputs[:, columns], axis=0, return_counts=True)
    settings = settings[np.argsort(-counts, kind="stable")]
    summed = sum(each[levels] for each, levels in zip(effects.values(), settings.T, strict=True))
    grades = np.round((summed - np.min(summed)) / (np.ptp(summed) or 1.0) * (_MAX_SETTINGS - 1))
    kept = np.unique(grades, return_index=True)[1]
    return Control(columns, settings[kept], np.asarray(summed)[kept])
