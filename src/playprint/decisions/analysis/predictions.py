"""The answers to a table of decisions, as a table of probabilities."""

import numpy as np
import polars as pl

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.fitted import FittedDecisions
from playprint.kernels import Floats
from playprint.tables import Table


def log_odds_of(fitted: FittedDecisions, decisions: Decisions) -> Floats:
    """Each option's log probability under its player's profile as it stands."""
    parts = [
        fitted.method.predict(fitted.method_profile(player), decisions.batch.take(block))
        for player, part in decisions.by_player().items()
        for block in decisions.blocks(part)
    ]
    return np.concatenate([np.zeros(0), *parts])


def probability_table(table: Table, decisions: Decisions, log_odds: Floats) -> pl.DataFrame:
    """A row for each option: the keys, t or else the decision's row, action and probability."""
    batch = decisions.batch
    rows = decisions.rows.repeat(batch.counts)
    timed = "t" in table.frame
    place = table.clock.restore(table.frame["t"][rows]) if timed else pl.Series("row", rows + 1)
    return pl.DataFrame(
        [
            *(table.frame[key][rows] for key in table.keys),
            place,
            pl.Series("action", batch.offered).replace_strict(
                decisions.names, return_dtype=pl.String
            ),
            pl.Series("probability", np.exp(log_odds)),
        ]
    )
