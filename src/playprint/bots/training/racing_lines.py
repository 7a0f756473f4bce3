"""Building the racing lines of a map from its clips."""

import numpy as np

from playprint.bots.live.body import MotionScales
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.racing_lines import RacingLines
from playprint.bots.live.vehicle import Control, VehicleModel
from playprint.bots.training.course import measure_course, moving_mean
from playprint.bots.training.drift import drift_sides
from playprint.kernels import Bools, Floats, Ints

_STRETCH_SECONDS = 1.0  # of cruising; speeds within a square so wide are compared
_FORM_SECONDS = 8.0  # to either side; long enough that one bend does not decide a driver's form
_MEAN_SECONDS = 60.0  # to either side; long enough that a run of boosts hardly raises the mean
_CRASH_SPEED = 0.5  # of the usual speed at a place; someone slower has crashed or stopped
_TROUBLE_SECONDS = 3.0  # the time that it takes to change lines, and then some
_BEND_SECONDS = 2.0  # the time that it takes to brake for a bend
_HARD_CORNERING = 0.95  # the quantile of sideways acceleration that is known to be safe
_ONE_WAY = 0.6  # the mean cosine between passes through a place, above which they go one way
_PASSING_CELLS = 4  # the width of such a place


def index_lines(
    clips: ClipIndex, scales: MotionScales, vehicle: VehicleModel | None
) -> RacingLines | None:
    """None for a body that is no vehicle."""
    if vehicle is None:
        return None
    speed, course, turn = measure_course(clips, vehicle.chord)
    relative = _relative_speed(clips, speed, vehicle.cruise * scales.ticks(_STRETCH_SECONDS))
    crashed = (relative < _CRASH_SPEED) | (np.abs(turn) > np.pi / 4)
    turn = np.where(crashed, 0.0, turn)
    drift = drift_sides(clips, vehicle.drift.column) if vehicle.drift else np.zeros_like(clips.age)
    peak = _coming_most(speed, scales.ticks(_TROUBLE_SECONDS))
    mean = moving_mean(clips, speed, scales.ticks(_MEAN_SECONDS))
    return RacingLines(
        clips=clips,
        vehicle=vehicle,
        distance=np.cumsum(np.abs(clips.step)) - np.abs(clips.step),
        speed=speed,
        course=course,
        curvature=turn / np.maximum(speed, vehicle.cruise * 1e-3),
        push=_recorded_effects(clips, vehicle.pedals),
        drift=drift,
        headroom=_headroom(np.abs(turn) * speed, scales.ticks(_BEND_SECONDS)),
        boost=np.maximum(peak / np.maximum(mean, vehicle.cruise * _CRASH_SPEED) - 1, 0.0),
        form=_ranks(moving_mean(clips, relative, scales.ticks(_FORM_SECONDS))),
        trouble=_trouble(clips, crashed, scales.ticks(_TROUBLE_SECONDS)),
        one_way=_is_one_way(clips, course, ~crashed, _PASSING_CELLS * scales.cell),
    )


def _squares(clips: ClipIndex, width: float) -> Ints:
    """A number for the square that each row is in."""
    corners = np.floor(clips.place.real / width) + 1j * np.floor(clips.place.imag / width)
    return np.unique(corners, return_inverse=True)[1]


def _relative_speed(clips: ClipIndex, speed: Floats, width: float) -> Floats:
    """Over the usual speed there. That is a mean by distance, so that standing does not count."""
    square = _squares(clips, width)
    usual = np.bincount(square, speed**2) / np.maximum(np.bincount(square, speed), 1e-300)
    relative: Floats = speed / np.maximum(usual[square], 1e-300)
    return relative


def _ranks(values: Floats) -> Floats:
    ranks: Floats = np.searchsorted(np.sort(values), values) / len(values)
    return ranks


def _recorded_effects(clips: ClipIndex, pedals: Control | None) -> Floats:
    """A setting that the control has not kept counts as the nearest one that it has."""
    if pedals is None:
        return np.zeros(len(clips))
    from scipy.spatial import KDTree

    effects: Floats = pedals.effects[
        KDTree(pedals.settings).query(clips.inputs[:, pedals.columns])[1]
    ]
    return effects


def _coming_most(values: Floats, ticks: int) -> Floats:
    """The largest of each row's value and those that follow it."""
    from scipy.ndimage import maximum_filter1d

    most: Floats = maximum_filter1d(values, ticks, origin=-(ticks // 2))
    return most


def _headroom(sideways: Floats, ticks: int) -> Floats:
    coming = _coming_most(sideways, ticks)
    safe = np.quantile(sideways, _HARD_CORNERING)
    headroom: Floats = np.sqrt(np.maximum(safe / np.maximum(coming, safe / 100 + 1e-300), 1.0))
    return headroom


def _trouble(clips: ClipIndex, crashed: Bools, ticks: int) -> Floats:
    rows = np.arange(len(clips))
    coming = np.minimum.accumulate(np.where(crashed, rows, clips.last)[::-1])[::-1]
    trouble: Floats = np.maximum(1 - (coming - rows) / ticks, 0.0)
    return trouble


def _is_one_way(clips: ClipIndex, course: Floats, driving: Bools, width: float) -> bool:
    square = _squares(clips, width)
    entering = driving & (np.diff(square, prepend=-1) != 0)
    square, course = square[entering], course[entering]
    passes = np.bincount(square)
    summed = np.bincount(square, np.cos(course)) ** 2 + np.bincount(square, np.sin(course)) ** 2
    # The square of a sum of unit vectors is their count, plus the cosine of each ordered pair.
    return bool((summed - passes).sum() >= _ONE_WAY * (passes * (passes - 1)).sum() - 1e-6)
