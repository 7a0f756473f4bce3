"""Context columns that could only have been known once the stroke was over."""

import numpy as np

from playprint.errors import warn
from playprint.trajectories.context import ContextCoding
from playprint.trajectories.strokes import Strokes

# No honest context ranks strokes this well. Fewer strokes could do so by chance.
SUSPECT_CORRELATION, MIN_STROKES = 0.98, 30


def warn_of_giveaways(strokes: Strokes, context: ContextCoding) -> None:
    """Warn of each column that follows some measure of the stroke almost exactly."""
    if not context.columns or len(strokes) < MIN_STROKES:
        return
    travelled = np.array([np.hypot(*np.diff(s.points[:, 1:].T)).sum() for s in strokes.items])
    outcomes = {
        "straight length": strokes.lengths,
        "duration": strokes.paths[:, -1, 0],
        "number of points": [len(stroke.points) for stroke in strokes.items],
        "length": travelled,
        "detour": travelled / strokes.lengths,
        "bend": strokes.paths[:, :, 2].mean(axis=1),
    }
    ranks = _unit_ranks(np.column_stack(list(outcomes.values())))
    values = _unit_ranks(np.array([stroke.situation.context for stroke in strokes.items]))
    at = 0
    for column in context.columns:
        likeness = np.abs(values[:, at] @ ranks)
        at += column.width
        # The straight length comes first, and is known beforehand: following it is no fault.
        if likeness.argmax() > 0 and likeness.max() > SUSPECT_CORRELATION:
            warn(
                f"{column.name} follows the stroke's own {list(outcomes)[likeness.argmax()]}, so "
                f"it gives the answer away; unless it is known beforehand, --ignore {column.name}"
            )


def _unit_ranks(rows: np.ndarray) -> np.ndarray:
    from scipy.stats import rankdata

    ranks = rankdata(rows, axis=0) - (len(rows) + 1) / 2
    unit: np.ndarray = ranks / np.maximum(np.linalg.norm(ranks, axis=0), 1e-12)
    return unit
