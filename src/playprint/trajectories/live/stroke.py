"""One stroke as arrays, and the situation in which it began."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Floats

NO_DISCS = np.zeros((0, 3))
UNBOUNDED = np.array([-np.inf, -np.inf, np.inf, np.inf])


class Situation(NamedTuple):
    """What a player faces before a stroke."""

    ends: Floats  # start x, start y, goal x, goal y
    objects: Floats  # rows of kind, x, y, radius; the kind is an index into the model's kinds
    context: Floats  # as `ContextEncoder` writes it
    forbidden: Floats = NO_DISCS  # rows of x, y, radius, which a path must never touch
    bounds: Floats = UNBOUNDED  # least x and y, then greatest, which it must keep within


class Stroke(NamedTuple):
    situation: Situation
    points: Floats  # rows of t (seconds), x, y, as recorded


def keep_latest(kept: NDArray[Any], added: NDArray[Any], limit: int) -> NDArray[Any]:
    """Append rows about new strokes to a memory, and drop the oldest beyond the limit."""
    surplus = max(len(kept) + len(added) - limit, 0)
    return np.concatenate([kept[surplus:], added[-limit:]], dtype=kept.dtype)


def with_room(kept: NDArray[Any], more: int, limit: int, spare: int = 0) -> NDArray[Any]:
    """A memory for the core to add strokes to, with at most `spare` rows beyond its limit."""
    kept = kept[-limit:]
    if (rows := min(len(kept) + more, limit + spare)) == len(kept):
        return kept
    grown = np.empty((rows, *kept.shape[1:]), kept.dtype)
    grown[: len(kept)] = kept
    return grown
