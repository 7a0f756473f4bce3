"""Learning how people notice, pick, track and chase their opponents."""

import math

import numpy as np

from playprint.angles import wrap_degrees, wrap_radians
from playprint.bots.encoding.encoder import Encoder
from playprint.bots.encoding.engagements import (
    Engagements,
    engagements,
    faced,
    find_trigger,
    in_sight,
    targets,
    window_means,
)
from playprint.bots.encoding.opponents import Sightings
from playprint.bots.encoding.recording import Recording
from playprint.bots.live.combat import (
    CHASE_SECONDS,
    ON_TARGET,
    PICK_SECONDS,
    CombatModel,
    target_features,
)
from playprint.bots.live.inputs import InputModel
from playprint.kernels import Bools, Floats, Ints

_MIN_SECONDS = 10.0  # of fights; less has too few moments to match
TOO_FEW_FIGHTS = (
    f"the tracks had under {_MIN_SECONDS:g} s of fights; players are each other's opponents only "
    "where the column game says that they were in one game"
)
_TRACKING = 3 * ON_TARGET  # someone whose aim stays this near is tracking the opponent
_TRACKING_SECONDS = 0.3
_MIN_ROWS = 50  # of tracking, or of choices; with fewer, the values below stand in
_MAX_DELAY = 0.5  # seconds; nobody who plays a shooter is slower
# Seconds, about what people show in Doom and Quake, and the bounds on what is learned.
_DELAY = 0.15
_SMOOTHING_SECONDS = (0.02, 0.07, 0.15)
_SETTLING_SECONDS = (0.1, 0.3, 0.6)
_LEAD = 0.4
_PREFERENCE = (-3.0, -1.0, 2.0)
_PRIOR_SECONDS = 5.0  # the preference above counts as much as this many seconds of choices
_MIN_PITCH_CORRELATION = 0.2  # with less, the game aims up and down by itself
_CHASED = 0.6  # someone who covers this share of the way to where an opponent was lost chased them


def fit_combat(
    sightings: Sightings, recording: Recording, encoder: Encoder, buttons: list[int], tick: float
) -> tuple[CombatModel, Engagements] | None:
    """None if people hardly fought. `buttons` are the inputs that may be the trigger."""
    if not len(sightings):
        return None
    trigger = find_trigger(sightings, recording.inputs, buttons)
    firing = recording.inputs[:, trigger.column] != trigger.rest if trigger else None
    seen = in_sight(sightings, firing, tick)
    in_view = seen[is_faced := faced(seen, tick)]
    chosen = targets(in_view, tick)
    found = engagements(in_view[chosen], recording.position, recording.offsets, tick)
    if found.seen.sum() * tick < _MIN_SECONDS:
        return None
    way = found.opponent[:, 0] + 1j * found.opponent[:, 1].astype(np.float64)
    angle = wrap_radians(np.angle(way) - recording.heading[found.rows])
    ticks = round(_TRACKING_SECONDS / tick)
    near = found.seen & (np.abs(angle) < _TRACKING)
    tracking = window_means(near, found.begins, ticks, ticks) == 1
    delay, smoothing, gain, lead = _tracker(found, recording.heading, angle, tracking, tick)
    elevation = np.degrees(np.arctan2(found.opponent[:, 2], np.abs(way)))
    pitch = wrap_degrees(recording.pitch[found.rows])
    model = CombatModel(
        trigger=trigger.column if trigger else -1,
        rest=trigger.rest if trigger else 0,
        delay=delay,
        smoothing=smoothing,
        gain=gain,
        lead=lead,
        pitch_sign=_pitch_sign(pitch[tracking], elevation[tracking]) * encoder.has_pitch,
        preference=_preference(in_view, chosen, len(recording), tick),
        turn_round=_turn_round(seen, is_faced, tick),
        chase=_chase(found, recording, tick),
    )
    return model, found


def why_peaceful(encoder: Encoder, inputs: InputModel) -> str | None:
    """Why tracks can teach no fighting, however much of it they hold."""
    if not encoder.has_yaw:
        return "the tracks had no yaw to show where people aimed"
    return "it drives a vehicle, which cannot turn to aim" if inputs.vehicle else None


def _tracker(
    found: Engagements, heading: Floats, angle: Floats, tracking: Bools, tick: float
) -> tuple[float, float, float, float]:
    """The delay at which turns follow errors best, and a regression of them at that delay."""
    lags = np.arange(round(_MAX_DELAY / tick) + 1)
    fight, rows = np.cumsum(found.begins), np.arange(lags[-1] + 1, len(angle) - 1)
    rows = rows[tracking[rows] & (fight[rows - lags[-1] - 1] == fight[rows + 1])]
    turn = np.diff(heading[found.rows], append=0.0)
    delay, lead = _DELAY, _LEAD
    smoothing, gain = math.exp(-tick / _SMOOTHING_SECONDS[1]), tick / _SETTLING_SECONDS[1]
    if len(rows) >= _MIN_ROWS:
        lag = int(np.argmax([_correlation(angle[rows - lag], turn[rows]) for lag in lags]))
        bearing_rate = wrap_radians(np.diff(angle, prepend=0.0)[rows - lag] + turn[rows - lag - 1])
        terms = np.c_[turn[rows - 1], angle[rows - lag], bearing_rate]
        kept, by_error, by_rate = np.linalg.lstsq(terms, turn[rows])[0].tolist()
        bounds = np.exp(-tick / np.array(_SMOOTHING_SECONDS[::2]))
        delay, smoothing = lag * tick, float(np.clip(kept, *bounds))
        gain = np.clip(by_error / (1 - smoothing), *tick / np.array(_SETTLING_SECONDS[::-2]))
        lead = min(max(by_rate / (1 - smoothing), 0.0), 1.0)
    return delay, smoothing, min(float(gain), 1.0), lead


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    if len(first) < _MIN_ROWS or not (np.ptp(first) and np.ptp(second)):
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])


def _pitch_sign(pitch: np.ndarray, elevation: np.ndarray) -> float:
    correlation = _correlation(pitch, elevation)
    return math.copysign(1, correlation) if abs(correlation) > _MIN_PITCH_CORRELATION else 0.0


def _preference(in_view: Sightings, chosen: Ints, length: int, tick: float) -> Floats:
    """A conditional logit, from pairs of the opponent who was fought and one who was not."""
    from sklearn.linear_model import LogisticRegression

    ticks = max(round(PICK_SECONDS / tick), 1)
    fought = np.full(length + ticks, -1)
    fought[in_view.tick[chosen]] = chosen
    # The choice is made from how things stand, and shows in who is fought a moment later.
    before, later = fought[in_view.tick - ticks], fought[in_view.tick + ticks]
    is_present, is_next = ((at >= 0) & (in_view.who[at] == in_view.who) for at in (before, later))
    features = target_features(in_view.angle, np.abs(in_view.offset), is_present)
    winner = np.full(length, -1)
    winner[in_view.tick[is_next]] = np.flatnonzero(is_next)
    losers = np.flatnonzero(~is_next & (winner[in_view.tick] >= 0))
    if len(losers) < _MIN_ROWS:
        return np.array(_PREFERENCE)
    gaps = features[winner[in_view.tick[losers]]] - features[losers]
    regression = LogisticRegression(fit_intercept=False)
    regression.fit(np.r_[gaps, -gaps], np.repeat([1, 0], len(gaps)))
    weights = (len(gaps) * tick, _PRIOR_SECONDS)
    return np.array(np.average([regression.coef_[0], _PREFERENCE], 0, weights), dtype=np.float64)


def _turn_round(seen: Sightings, is_faced: Bools, tick: float) -> float:
    """With one turn in a second as the prior, for games that log no sight."""
    behind = seen.logged[:-1] & ~is_faced[:-1] & ~seen.begins[1:]
    return float(((behind & is_faced[1:]).sum() + 1) / (behind.sum() * tick + 1))


def _chase(found: Engagements, recording: Recording, tick: float) -> float:
    lost = np.flatnonzero(np.r_[found.begins[1:], True] & ~found.seen)
    rows, position = found.rows[lost], recording.position
    last = recording.offsets[np.searchsorted(recording.offsets, rows, side="right")] - 1
    later = np.minimum(rows[:, None] + np.arange(round(CHASE_SECONDS / tick) + 1), last[:, None])
    gaps = np.linalg.norm(
        position[later] - (position[rows] + found.opponent[lost])[:, None], axis=2
    )
    return float((gaps.min(axis=1) < (1 - _CHASED) * gaps[:, 0]).sum() / max(len(lost), 1))
