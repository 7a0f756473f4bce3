"""The best matching player for each episode of a table of strokes."""

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.learning.blas import single_threaded_blas
from playprint.tables import Table, time_steps
from playprint.trajectories.encoding.encoder import usable_points
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.descriptors import USUAL_INTERVAL
from playprint.trajectories.live.identifier import Identifier

RATE_TOLERANCE = 1.5  # Below the factor 2 between common tick rates, and above any jitter.


def best_matches(fitted: FittedTrajectories, table: Table) -> pl.DataFrame:
    """An episode with no usable stroke gets no player."""
    points, episodes, names = usable_points(table), _episodes(table), list(fitted.profiles)
    groups = [[points[at] for at in own if at in points] for own in episodes["group"]]
    with single_threaded_blas():
        found = zip(*fitted.identify([group for group in groups if group]), strict=True)
    best = [next(found) if group else None for group in groups]
    return episodes.select(
        "episode",
        pl.Series("player", [b and names[b[0]] for b in best], pl.String),
        pl.Series("probability", [b and b[1] for b in best], pl.Float64),
        pl.Series("strokes", [len(group) for group in groups]),
        *([pl.col("player").alias("recorded_player")] if "player" in table.keys else []),
    )


def _episodes(table: Table) -> pl.DataFrame:
    """Each episode's keys, and as `group` the positions of its strokes in the table."""
    firsts = table.firsts().select(table.keys).with_row_index("group").drop("stroke")
    if "episode" not in table.keys:
        firsts = firsts.with_columns(episode=pl.lit("all"))
    return firsts.group_by(pl.exclude("group"), maintain_order=True).agg("group")


def warn_of_sampling_rate(identifier: Identifier, table: Table) -> None:
    """Warn if points are timed unlike those in training: a wrong unit, or another device."""
    steps = time_steps(table)
    known = identifier.scores.knots[USUAL_INTERVAL]
    if steps.any() and (known := known[known > 0]).any():
        step = float(np.median(steps[steps > 0]))
        if not known[0] / RATE_TOLERANCE <= step <= known[-1] * RATE_TOLERANCE:
            warn(
                f"{table.source}: points are {step:.3g} s apart, and {np.median(known):.3g} s in "
                "training. Check --time-unit; another sampling rate hides who is playing"
            )
