"""Telling a walker from a vehicle, where inputs turn the course of either."""

import numpy as np

from playprint.bots.live.clips import ClipIndex
from playprint.bots.training.course import Course
from playprint.bots.training.regression import explained, robust_fit, step_unit
from playprint.kernels import Floats, Ints

# Walkers in Doom and Quake gain over 2 top speeds a second, and karts under 1.
_QUICK_START = 1.3  # cruising speeds a second
_START_QUANTILE = 0.99  # of the gains of speed, as starts are rare
_NIMBLE_TURN = 2.5  # radians a second; walkers' courses turn faster, and karts' seldom do
_TURN_QUANTILE = 0.95
_SIDEWAYS = 0.7  # the sine of 45 degrees between view and course
_STRAFING = 0.2  # of the time; a walker goes sideways for longer than a kart drifts
_STANDING = 0.1  # of the cruising speed
_PIVOT_TURN = 1.0  # radians a second, which no vehicle's wheels give it at a stand
_PIVOT_SECONDS = 0.2  # of such turning in all; a crash spins a kart for less


def is_on_foot(
    clips: ClipIndex, course: Course, rows: Ints, cruise: float, tick: float, *, has_yaw: bool
) -> bool:
    """Whether the body gets up to speed at once, and also turns on the spot or sidesteps."""
    gains = np.diff(course.speed)[clips.age[1:] > 0]
    quick = np.quantile(gains, _START_QUANTILE) > _QUICK_START * cruise * tick
    nimble = np.quantile(np.abs(course.turn[rows]), _TURN_QUANTILE) > _NIMBLE_TURN * tick
    sideways = np.abs(np.sin(course.direction - clips.heading)[rows]) > _SIDEWAYS
    pivoting = (course.speed < _STANDING * cruise) & (np.abs(clips.turn) > _PIVOT_TURN * tick)
    looks_about = sideways.mean() > _STRAFING or pivoting.sum() * tick > _PIVOT_SECONDS
    return bool(quick and (nimble or (has_yaw and looks_about)))


def is_pushed_along_axes(clips: ClipIndex, course: Course, rows: Ints, pressed: Floats) -> bool:
    """Whether the terms `pressed` at the rows act along the map's axes, rather than the course."""
    unit = step_unit(clips.step[rows])
    step, velocity = clips.step[rows] / unit, clips.velocity[rows] / unit
    along = pressed * np.exp(1j * course.direction[rows])[:, None]
    on_axes, on_course = (robust_fit(np.c_[velocity, each], step)[1] for each in (pressed, along))
    return explained(on_axes, on_course) > 0
