"""How quickly a player with an empty profile is learned, decision by decision."""

from dataclasses import replace

import numpy as np
import polars as pl

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.fitted import FittedDecisions
from playprint.kernels import Floats

STAGES = (0, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)  # decisions learned


def learning_curve(
    fitted: FittedDecisions, test: Decisions, generic: Floats, own: Floats
) -> pl.DataFrame:
    """Start each player's test with an empty profile, and take the log loss stage by stage.

    `generic` and `own` are each decision's log loss by the population and by the full profile.
    Later stages have only the players who get so far, so compare figures within a row.
    """
    losses = -replace(fitted, profiles={}).learn_all(test)[test.taken]
    learned = np.concatenate([np.arange(own.stop - own.start) for own in test.by_player().values()])
    found = test.keys.select(
        "player",
        stage=np.searchsorted(STAGES, learned, side="right"),
        learned=learned,
        log_loss=losses,
        generic_log_loss=generic,
        own_log_loss=own,
    )
    stages = found.group_by("stage", maintain_order=True).agg(
        pl.min("learned").alias("learned_from"),
        pl.max("learned").alias("learned_to"),
        pl.n_unique("player").alias("players"),
        pl.len().alias("decisions"),
        pl.mean("log_loss", "generic_log_loss", "own_log_loss"),
    )
    return stages.sort("stage").drop("stage")
