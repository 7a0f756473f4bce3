"""Angles, whose changes take the short way round."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Angle = TypeVar("_Angle", float, NDArray[np.float32], NDArray[np.float64])


def wrap_degrees(angle: _Angle) -> _Angle:
    """The same direction, from -180 up to but not including 180.

    >>> wrap_degrees(359.0), wrap_degrees(180.0)
    (-1.0, -180.0)
    """
    return (angle + 180.0) % 360.0 - 180.0


def wrap_radians(angle: _Angle) -> _Angle:
    """The same direction, from -pi up to but not including pi. Kernels can call it too."""
    return (angle + math.pi) % math.tau - math.pi


def turns(degrees: ArrayLike) -> NDArray[np.float64]:
    """Return the turn from each angle to the next, from -180 up to but not including 180.

    >>> turns([179, -179]).tolist(), turns([359, 1, 359]).tolist()
    ([2.0], [2.0, -2.0])
    """
    return wrap_degrees(np.diff(np.asarray(degrees, dtype=np.float64)))


def unwrap(degrees: ArrayLike) -> NDArray[np.float64]:
    """Return the angles without their jumps of a full circle. A missing one stays NaN.

    >>> unwrap([359, float("nan"), 1]).tolist()
    [359.0, nan, 361.0]
    """
    angles = np.array(degrees, dtype=np.float64)
    known = np.isfinite(angles)
    angles[known] = np.unwrap(angles[known], period=360.0)
    return angles
