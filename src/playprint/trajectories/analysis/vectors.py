"""Players and episodes as vectors: the identifier's embedding of their strokes."""

import numpy as np
import polars as pl

from playprint.clustering.vector_table import episodes_of, player_keys, vector_table
from playprint.kernels import Floats, Ints, blocks
from playprint.tables import Table
from playprint.trajectories.encoding.encoder import usable_points
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.descriptors import describe
from playprint.trajectories.live.identifier import Identifier

_BLOCK_STROKES = 4096  # embedded at a time, which bounds the memory


def player_vectors(fitted: FittedTrajectories) -> pl.DataFrame:
    identifier, known = fitted.identifier, [each.embedding for each in fitted.profiles.values()]
    means = np.array([each.mean for each in known]).reshape(len(known), len(identifier.centre))
    strokes = np.array([each.strokes for each in known], dtype=np.int64)
    return _shrunk(identifier, player_keys(list(fitted.profiles)), means, strokes)


def episode_vectors(identifier: Identifier, table: Table) -> pl.DataFrame:
    """An episode with no usable stroke lies at zero."""
    usable, (keys, episode) = usable_points(table), episodes_of(table.firsts())
    strokes, episode = list(usable.values()), episode[list(usable)]
    sums = np.zeros((len(keys), len(identifier.centre)))
    for block in blocks(len(strokes), _BLOCK_STROKES):
        descriptors = np.array([describe(points) for points in strokes[block]])
        np.add.at(sums, episode[block], identifier.embed(identifier.scores.apply(descriptors)))
    counts = np.bincount(episode, minlength=len(keys))
    return _shrunk(identifier, keys, sums / np.maximum(counts, 1)[:, None], counts)


def _shrunk(
    identifier: Identifier, keys: pl.DataFrame, means: Floats, strokes: Ints
) -> pl.DataFrame:
    """The posterior means. An axis on which players hardly differ would only add its noise."""
    evidence = np.minimum(strokes, identifier.memory)[:, None] * identifier.differences
    names = [f"embedding_{axis}" for axis in range(len(identifier.centre))]
    return vector_table(keys, names, means * evidence / (1 + evidence))
