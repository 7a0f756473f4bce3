"""Activities found in episodes without labels."""

from typing import Unpack

import numpy as np
import polars as pl

from playprint.activities.analysis.explanations import description
from playprint.activities.analysis.phrasebook import Phrasebook
from playprint.activities.analysis.tables import episode_keys
from playprint.activities.model import ActivityModel
from playprint.activities.papers.allen import WINDOW, qualitative_sequence
from playprint.activities.papers.kmeans import cluster
from playprint.activities.training.encoder import fit_encoder
from playprint.activities.training.spectral import embed, spectral_clusters
from playprint.activities.training.summaries import fit_summaries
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
    """Group episodes into activities, and describe each group. Labels are not read.

    Args:
        episodes: Intervals or a series: a frame, or files.
        clusters: How many groups. By default, the number up to 40 with the best silhouette.
        method: `auto` for spectral clustering, or `cave` for k-means over signatures.
        seed: Fixes every random choice.
        window: Intervals fewer ticks apart than this are related.
        levels: How many levels a number is graded into: 3 or 5.
        **roles: How to read the columns, as for `read_episodes`.

    Returns:
        One row an episode: its keys, its `cluster` from 0, and that cluster's `description`.
        Its words of degree, such as "fast" or "low", compare with these episodes as a whole.

    Raises:
        InputError: A setting is not one of its allowed values, or the table cannot be read.

    Example:
        >>> import playprint as pp
        >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
        >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
        >>> pp.discover_activities(log, clusters=2)["description"].to_list()
        ['Throughout, up holds', 'Throughout, down holds']
    """
    model = ActivityModel(method=method, seed=seed, window=window, levels=levels)
    if clusters is not None:
        clusters = checked_whole("clusters", clusters, least=1)
    table = read_episodes(episodes, **roles)
    encoder, rng = (
        fit_encoder(table, levels=model.levels, derive=method == "auto"),
        np.random.default_rng(seed),
    )
    found = encoder.episodes(table)
    if method == "auto" or clusters is None:
        announce("Comparing episodes")
        with single_threaded_blas():
            labels = spectral_clusters(embed(found, encoder, model.window, rng), clusters, rng)
        clusters = clusters or int(labels.max()) + 1
    if method == "cave":
        sequences = [qualitative_sequence(each.observable, model.window) for each in found]
        labels = cluster(sequences, clusters, rng)
    phrases = Phrasebook(encoder.observable, encoder.discretizer)
    summaries = fit_summaries(found, labels, encoder, rng)
    descriptions = [description(each, phrases) for each in summaries]
    return episode_keys(table).with_columns(
        cluster=labels, description=pl.Series(descriptions).gather(labels)
    )
