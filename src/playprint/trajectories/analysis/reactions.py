"""Which kinds of object each player avoids, seeks or follows, and from how far."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from playprint.kernels import Floats
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.auto import AutoMethod
from playprint.trajectories.live.obstacles.costs import PASSING, CostModel

NOTABLE_COST = 1.0  # A path so near is about three times rarer, or commoner, than by style alone.
_SCHEMA = {"player": pl.String, "kind": pl.String, "reaction": pl.String, "distance": pl.Float64}


def reactions(
    fitted: FittedTrajectories, players: Sequence[str | None], context: Floats | None = None
) -> pl.DataFrame:
    """A row for each player and kind. The player None is the population."""
    steering = fitted.method.steering if isinstance(fitted.method, AutoMethod) else None
    rows: list[tuple[str | None, str, str, float | None]] = []
    for player in players:
        if steering is None:
            rows += [(player, kind, "ignores", None) for kind in fitted.encoder.kinds]
            continue
        costs, profile = steering.costs, fitted.method_profile(player)
        setting = costs.context.mean if context is None else context
        weights = costs.weights_for(profile.costs if profile else None, setting)
        found = zip(fitted.encoder.kinds, _of_each_kind(costs, weights), strict=True)
        rows += [(player, kind, *reaction) for kind, reaction in found]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _of_each_kind(costs: CostModel, weights: Floats) -> Iterator[tuple[str, float | None]]:
    (berths,), (reaches,) = (costs.berths(sign * weights, NOTABLE_COST) for sign in (1, -1))
    by_measure = weights.reshape(costs.kinds, 2, -1).sum(axis=2) * np.array([1, PASSING])
    for berth, reach, (passing, along) in zip(berths, reaches, by_measure, strict=True):
        if berth and (passing + along > 0 or not reach):
            yield "avoids", float(berth)
        elif reach:
            yield "follows" if along < passing else "seeks", float(reach)
        else:
            yield "ignores", None
