"""Leakage: context columns that could only have been known once the stroke was over."""

import numpy as np

from playprint.errors import warn
from playprint.trajectories.encoding.context import ContextEncoder
from playprint.trajectories.encoding.strokes import Strokes

SUSPECT_CORRELATION = 0.98  # No honest context ranks strokes this well.
MIN_STROKES = 30  # Fewer could do so by chance.


def warn_of_leakage(strokes: Strokes, context: ContextEncoder) -> None:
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
        correlation = np.abs(values[:, at] @ ranks)
        at += column.width
        # The straight length comes first, and is known beforehand: following it is no fault.
        if correlation.argmax() > 0 and correlation.max() > SUSPECT_CORRELATION:
            outcome = list(outcomes)[correlation.argmax()]
            warn(
                f"{column.name} follows the stroke's own {outcome}, so "
                f"it gives the answer away; unless it is known beforehand, --ignore {column.name}"
            )


def _unit_ranks(rows: np.ndarray) -> np.ndarray:
    from scipy.stats import rankdata

    ranks = rankdata(rows, axis=0) - (len(rows) + 1) / 2
    unit: np.ndarray = ranks / np.maximum(np.linalg.norm(ranks, axis=0), 1e-12)
    return unit
