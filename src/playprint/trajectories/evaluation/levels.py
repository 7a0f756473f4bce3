"""The values of categorical context, and the kinds of object whose reaction depends on them."""

from typing import NamedTuple

import numpy as np

from playprint.kernels import Floats
from playprint.trajectories.analysis.reactions import reactions
from playprint.trajectories.fitted import FittedTrajectories

WIDER = 2.0  # A reaction that reaches so many times as far counts as another one.


class Level(NamedTuple):
    """One value of a categorical column. `context` has it, and the average of all other columns."""

    column: str
    value: str
    position: int  # of its indicator in a context
    context: Floats


class LevelReaction(NamedTuple):
    """How the population reacts to a kind of object at one level."""

    level: Level
    reaction: str
    distance: float | None


def reactions_by_level(fitted: FittedTrajectories) -> dict[str, list[LevelReaction]]:
    """For each kind, the levels of those columns that change the population's reaction to it."""
    found: dict[str, list[LevelReaction]] = {kind: [] for kind in fitted.encoder.kinds}
    if (costs := fitted.costs) is None:
        return found
    average, first = costs.context.mean, 0
    for column in fitted.encoder.context.columns:
        by_kind: dict[str, list[LevelReaction]] = {}
        for value in sorted(column.levels):
            context, position = np.array(average), first + column.levels.index(value)
            context[first : first + column.width] = [each == value for each in column.levels]
            level = Level(column.name, value, position, context)
            for _, kind, reaction, distance in reactions(fitted, [None], context).rows():
                by_kind.setdefault(kind, []).append(LevelReaction(level, reaction, distance))
        for kind, rows in by_kind.items():
            widths = [row.distance or 0.0 for row in rows]
            if len({row.reaction for row in rows}) > 1 or max(widths) > WIDER * min(widths):
                found[kind] += rows
        first += column.width
    return found
