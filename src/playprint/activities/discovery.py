"""Activities found in episodes without labels."""

from typing import Unpack

import numpy as np
import polars as pl

from playprint.activities.answers import keyed
from playprint.activities.auto.grouping import embed, group
from playprint.activities.cave.allen import WINDOW, qualitative_sequence
from playprint.activities.cave.discovery import cluster
from playprint.activities.model import ActivityModel
from playprint.activities.portraits import portray
from playprint.arguments import checked_whole
from playprint.learning.blas import single_threaded_blas
from playprint.progress import announce
from playprint.tables import RoleOptions, Source, read_episodes


def discover_activities(
    episodes: Source,
    *,
    clusters: int | None = None,
    method: str = "auto",
    seed: int = 0,
    window: float = WINDOW,
    levels: int = 5,
    **roles: Unpack[RoleOptions],
) -> pl.DataFrame:
    """Return the keys, a cluster and its description: one row an episode. Labels are not read.

    Without `clusters`, the number is the one, up to 40, whose clusters stand most clearly apart.
    """
    model = ActivityModel(method=method, seed=seed, window=window, levels=levels)
    if clusters is not None:
        clusters = checked_whole("clusters", clusters, least=1)
    table = read_episodes(episodes, **roles)
    intake, rng = model._intake(table), np.random.default_rng(seed)
    found = intake.episodes(table)
    if method == "auto" or clusters is None:
        announce("Comparing episodes")
        with single_threaded_blas():
            labels = group(embed(found, intake, model.window, rng), clusters, rng)
        clusters = clusters or int(labels.max()) + 1
    if method == "cave":
        sequences = [qualitative_sequence(each.seen, model.window) for each in found]
        labels = cluster(sequences, clusters, rng)
    descriptions = [each.description(intake.seen) for each in portray(found, labels, intake, rng)]
    return keyed(table).with_columns(
        cluster=labels, description=pl.Series(descriptions).gather(labels)
    )
