"""How quickly a player whom the model never saw is learned, stroke by stroke."""

from collections.abc import Callable

import numpy as np
import polars as pl

from playprint.progress import counted
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.geometry import acd
from playprint.trajectories.training.pipeline import TrainedMethod

NEWCOMER_SHARE = 1 / 3  # of the players; the rest make the population
MAX_NEWCOMERS = 24  # bounds the time
MAX_TESTED = 150  # strokes of each newcomer, at each checkpoint
CHECKPOINTS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
_SCHEMA = {"strokes": pl.Int64, "acd": pl.Float64, "full_fit_acd": pl.Float64}


def learning_curve(
    fit: Callable[[Strokes], TrainedMethod],
    full: TrainedMethod,
    train: Strokes,
    test: Strokes,
    seed: int,
) -> pl.DataFrame:
    """Fit without some players, teach them their training strokes, and test along the way.

    A player who has run out of strokes stays in the mean, with all of theirs learned.
    """
    rng = np.random.default_rng(seed)
    both = [player for player in train.by_player if player in test.by_player]
    if not both or len(train.by_player) < 2:
        return pl.DataFrame(schema=_SCHEMA)
    count = min(max(round(NEWCOMER_SHARE * len(both)), 1), MAX_NEWCOMERS)
    newcomers = [both[at] for at in rng.permutation(len(both))[:count]]
    trained = fit(train.take(~np.isin(train.owners, newcomers)))
    tested = test.take(
        np.concatenate([rng.permutation(test.by_player[p])[:MAX_TESTED] for p in newcomers])
    )

    def error(model: TrainedMethod) -> float:
        pairs = zip(tested.owners, tested.items, strict=True)
        paths = np.array([model.predict(player, stroke.situation) for player, stroke in pairs])
        return float(acd(paths, tested.paths).mean())

    longest = max(len(train.by_player[player]) for player in newcomers)
    rows, taught, reference = [], 0, error(full)
    for checkpoint in counted(
        "Teaching newcomers", [*(c for c in CHECKPOINTS if c < longest), longest]
    ):
        for player in newcomers:
            for row in train.by_player[player][taught:checkpoint]:
                trained.learn(player, train.items[row])
        taught = checkpoint
        rows.append((checkpoint, error(trained), reference))
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")
