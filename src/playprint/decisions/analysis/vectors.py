"""Players and episodes as vectors: how they would choose in the stored scenes, beside everyone.

The columns follow from the scenes alone, so no player's vector moves when another one learns.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from playprint.clustering.vector_table import episodes_of, player_keys, vector_table
from playprint.decisions.analysis.lasting import lasting_odds
from playprint.decisions.analysis.styles import LEAST_DECISIONS
from playprint.decisions.analysis.traits import Comparison
from playprint.decisions.analysis.vocabulary import measures_of, situations_of
from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.fitted import FittedDecisions, Method, Profile
from playprint.decisions.papers.clusters import ClustersMethod
from playprint.kernels import Floats, Ints
from playprint.learning.blas import single_threaded_blas
from playprint.tables import Table

_ROUNDING = 1e-9  # A shorter vector has no direction.


def player_vectors(fitted: FittedDecisions) -> pl.DataFrame:
    players = list(fitted.profiles)
    counts = np.array([each.decisions for each in fitted.profiles.values()], dtype=np.int64)
    return _departures(fitted, player_keys(players), fitted.profiles.values(), counts)


def episode_vectors(fitted: FittedDecisions, table: Table) -> pl.DataFrame:
    """Each episode is learned as a stranger's. One with no usable decision lies at zero."""
    table.require(
        "chosen" if fitted.encoder.options else "action", why="vectors are made of what was chosen"
    )
    decisions = fitted.encoder.decisions(table, {}, to_learn=False)
    usable = np.flatnonzero(decisions.usable(table.source))
    keys, episode = episodes_of(table.frame)
    episode = episode[decisions.rows[usable]]
    counts = np.bincount(episode, minlength=len(keys))
    parts = np.split(usable[np.argsort(episode, kind="stable")], counts.cumsum()[:-1])
    profiles = (_profile(fitted.method, decisions.take(own)) if len(own) else None for own in parts)
    return _departures(fitted, keys, profiles, counts)


def _profile(method: Method, decisions: Decisions) -> Profile:
    part: Any = None
    for block in decisions.blocks():
        part, _ = method.learn(part, decisions.batch.take(block), decisions.chosen[block])
    episodes = {episode: history for (_, episode), history in decisions.histories().items()}
    return Profile(part, len(decisions), episodes)


def _departures(
    fitted: FittedDecisions, keys: pl.DataFrame, profiles: Iterable[Profile | None], counts: Ints
) -> pl.DataFrame:
    batch = fitted.scenes.batch
    measures, values = measures_of(fitted.encoder, batch)
    situations, within = situations_of(fitted.encoder, batch)
    highest, lowest = (way.reduceat(values, batch.starts, 1) for way in (np.maximum, np.minimum))
    with single_threaded_blas():
        # Where all options measure alike, nobody can differ. But a frame needs one column.
        kept = (highest > lowest) @ within > 0
        kept[0, 0] |= not kept.any()
        odds_of = lasting_odds(fitted.method, batch)
        comparison = Comparison(fitted.encoder, batch, odds_of(None))
        points = np.empty((len(keys), kept.sum()))
        for point, profile in zip(points, profiles, strict=True):
            point[:] = comparison.departures(odds_of(profile))[kept]
    if isinstance(fitted.method, ClustersMethod):
        points = _directions(points, counts)
    names = [f"{measures[m].name} {situations[s]}".strip() for m, s in np.argwhere(kept)]
    return vector_table(keys, names, points)


def _directions(points: Floats, counts: Ints) -> Floats:
    """Of nearly unit length, unless there are few decisions.

    The paper moves a profile by a fixed step a decision, so how far it has come says more of the
    amount of play than of the player.
    """
    lengths = np.linalg.norm(points, axis=1)
    gains = counts / (counts + LEAST_DECISIONS) / np.where(lengths > _ROUNDING, lengths, np.inf)
    scaled: Floats = points * gains[:, None]
    return scaled
