"""Angles in degrees, whose changes take the short way round."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def turns(degrees: ArrayLike) -> NDArray[np.float64]:
    """Return the turn from each angle to the next, from -180 up to but not including 180.

    >>> turns([179, -179]).tolist(), turns([359, 1, 359]).tolist()
    ([2.0], [2.0, -2.0])
    """
    return short_way(np.diff(np.asarray(degrees, dtype=np.float64)))


def short_way(changes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return changes of an angle as the turns that take the short way round."""
    return (changes + 180.0) % 360.0 - 180.0


def unwrap(degrees: ArrayLike) -> NDArray[np.float64]:
    """Return the angles without their jumps of a full circle. A missing one stays NaN.

    >>> unwrap([359, float("nan"), 1]).tolist()
    [359.0, nan, 361.0]
    """
    angles = np.array(degrees, dtype=np.float64)
    known = np.isfinite(angles)
    angles[known] = np.unwrap(angles[known], period=360.0)
    return angles
