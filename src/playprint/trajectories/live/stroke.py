"""One stroke as arrays, and the situation in which it began."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Floats


class Situation(NamedTuple):
    """What a player faces before a stroke."""

    ends: Floats  # start x, start y, goal x, goal y
    objects: Floats  # rows of kind, x, y; the kind is an index into the model's kinds
    context: Floats  # as `ContextEncoder` writes it


class Stroke(NamedTuple):
    situation: Situation
    points: Floats  # rows of t (seconds), x, y, as recorded


def keep_latest(kept: NDArray[Any], added: NDArray[Any], limit: int) -> NDArray[Any]:
    """Append rows about new strokes to a memory, and drop the oldest beyond the limit."""
    surplus = max(len(kept) + len(added) - limit, 0)
    return np.concatenate([kept[surplus:], added[-limit:]], dtype=kept.dtype)
