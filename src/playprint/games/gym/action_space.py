"""A Gymnasium action space, known by its attributes, as columns of numbers."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from playprint.errors import InputError


class ActionSpace:
    """An action space as a box of numbers, which may have to be whole."""

    def __init__(self, space: Any, low: Any, high: Any) -> None:
        self._shape, self._dtype = tuple(space.shape), np.dtype(space.dtype)
        self._scalar = not self._shape and not hasattr(space, "low")
        self._low, self._high = (np.ravel(bound).astype(np.float64) for bound in (low, high))
        self.names = [f"action_{index}" for index in range(math.prod(self._shape))]

    @classmethod
    def of(cls, space: Any) -> Self | None:
        if hasattr(space, "low") and hasattr(space, "high"):
            return cls(space, space.low, space.high)
        if hasattr(space, "start") and (hasattr(space, "nvec") or hasattr(space, "n")):
            counts = space.nvec if hasattr(space, "nvec") else space.n
            return cls(space, space.start, space.start + (counts - 1))
        return cls(space, 0, 1) if hasattr(space, "n") else None

    def nearest(self, action: Any) -> Any:
        values = flat_numbers(action)
        if values is None or len(values) != len(self.names) or not np.isfinite(values).all():
            raise InputError(
                f"the action is {action!r}, not a finite number for each of {', '.join(self.names)}"
            )
        if self._dtype.kind != "f":
            values = np.rint(values)
        values = np.clip(values, self._low, self._high).astype(self._dtype).reshape(self._shape)
        return values.item() if self._scalar else values


def flat_numbers(value: Any) -> NDArray[np.float64] | None:
    try:
        return np.asarray(value, dtype=np.float64).ravel()
    except (TypeError, ValueError):
        return None
