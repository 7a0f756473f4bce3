"""The best matching player for each episode of a table of strokes."""

import polars as pl

from playprint.tables import Table
from playprint.trajectories.identity import Identifier
from playprint.trajectories.intake import usable_points


def best_matches(identifier: Identifier, table: Table) -> pl.DataFrame:
    """An episode with no usable stroke gets no player."""
    points, episodes, names = usable_points(table), _episodes(table), list(identifier.players)
    groups = [[points[at] for at in own if at in points] for own in episodes["group"]]
    odds = iter(identifier.probabilities([group for group in groups if group]))
    best = [next(odds) if group else None for group in groups]
    return episodes.select(
        "episode",
        pl.Series("player", [b if b is None else names[b.argmax()] for b in best], pl.String),
        pl.Series("probability", [b if b is None else b.max() for b in best], pl.Float64),
        pl.Series("strokes", [len(group) for group in groups]),
        *([pl.col("player").alias("recorded_player")] if "player" in table.keys else []),
    )


def _episodes(table: Table) -> pl.DataFrame:
    """Each episode's keys, and as `group` the positions of its strokes in the table."""
    firsts = table.firsts().select(table.keys).with_row_index("group").drop("stroke")
    if "episode" not in table.keys:
        firsts = firsts.with_columns(episode=pl.lit("all"))
    return firsts.group_by(pl.exclude("group"), maintain_order=True).agg("group")
