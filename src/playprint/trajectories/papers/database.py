"""The game-play database that both papers start from: instances, clustered twice and pruned."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from playprint.clustering import ward
from playprint.kernels import Bools, Floats, Ints, Singles, vector_kernel
from playprint.progress import announce
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.papers.settings import PaperSettings

STROKES_PER_CLUSTER = 63_030 / 500
MAX_DERIVED_CLUSTERS = 1000
# The papers prune states that "an extremely small subset" of the players met, and give no figure.
RARE_PLAYER_SHARE = 0.1


@storable
class Database:
    """The instances that survived pruning, by cell, and the centres of all clusters.

    A *cell* is a pair of a state cluster and a response cluster, numbered row by row.
    """

    state_centres: Floats = stored("state_centres", Shape("state_clusters", "state"))
    response_centres: Floats = stored(
        "response_centres", Shape("response_clusters", 2 * PATH_POINTS)
    )
    cells: Ints = stored("cells", Shape("instances", into="cells"))
    states: Floats = stored("states", Shape("instances", "state"))
    paths: Singles = stored("paths", Shape("instances", PATH_POINTS, 3))
    lengths: Floats = stored("lengths", Shape("instances"))

    @property
    def state_clusters(self) -> int:
        return len(self.state_centres)

    @property
    def response_clusters(self) -> int:
        return len(self.response_centres)

    @cached_property
    def cell_starts(self) -> Ints:
        """The instances of cell c are those from `cell_starts[c]` up to `cell_starts[c + 1]`."""
        return np.searchsorted(self.cells, np.arange(self.sizes()["cells"] + 1))

    def closest_cell(self, state: Floats, path: Floats) -> int:
        state_cluster = squared_distances(self.state_centres, state).argmin()
        response_cluster = squared_distances(self.response_centres, path[:, 1:].ravel()).argmin()
        return int(state_cluster * self.response_clusters + response_cluster)

    def sizes(self) -> dict[str, int]:
        cells = self.state_clusters * self.response_clusters
        return {"state_clusters": self.state_clusters, "cells": cells}

    def check(self) -> None:
        expect(len(self.cells) and (np.diff(self.cells) >= 0).all(), "instances in order of cell")
        expect((self.lengths > 0).all(), "strokes that go somewhere")


@dataclass(frozen=True)
class Clustered:
    """A database, and for each stroke its cell and its row there (-1 if it was pruned)."""

    database: Database
    cells: Ints
    rows: Ints

    @property
    def state_cluster(self) -> Ints:
        return self.cells // self.database.response_clusters

    @classmethod
    def build(
        cls, states: Floats, paths: Floats, lengths: Floats, players: Ints, settings: PaperSettings
    ) -> Self:
        derived = min(max(round(len(states) / STROKES_PER_CLUSTER), 2), MAX_DERIVED_CLUSTERS)
        responses = paths[:, :, 1:].reshape(len(paths), -1)
        announce("Clustering states")
        state_cluster = ward(states, settings.state_clusters or derived)
        announce("Clustering responses")
        response_cluster = ward(responses, settings.response_clusters or derived)

        cells = state_cluster * (response_cluster.max() + 1) + response_cluster
        kept = np.flatnonzero(survivors(state_cluster, response_cluster, players, settings))
        kept = kept[np.argsort(cells[kept], kind="stable")]
        rows = np.full(len(cells), -1)
        rows[kept] = np.arange(len(kept))
        database = Database(
            _centres(states, state_cluster),
            _centres(responses, response_cluster),
            cells[kept],
            states[kept],
            paths[kept].astype(np.float32),
            lengths[kept],
        )
        return cls(database, cells, rows)


def survivors(
    state_cluster: Ints, response_cluster: Ints, players: Ints, settings: PaperSettings
) -> Bools:
    """Prune rare responses, rare states, and states that few players have met."""
    met = np.unique(np.column_stack([state_cluster, players]), axis=0)
    enough = settings.min_players or math.ceil(RARE_PLAYER_SHARE * len(np.unique(players)))
    kept: Bools = np.bincount(met[:, 0])[state_cluster] >= enough
    for cluster in (response_cluster, state_cluster):
        by_size = np.argsort(np.bincount(cluster), kind="stable")
        kept &= ~np.isin(cluster, by_size[: int(settings.prune_share * len(by_size))])
    return kept if kept.any() else ~kept


def _centres(rows: Floats, cluster: Ints) -> Floats:
    sizes = np.bincount(cluster)
    return np.column_stack([np.bincount(cluster, column) / sizes for column in rows.T])


@vector_kernel
def squared_distances(rows: Floats, point: Floats) -> Floats:
    distances = np.empty(len(rows))
    for row in range(len(rows)):
        total = 0.0
        for column in range(len(point)):
            total += (rows[row, column] - point[column]) ** 2
        distances[row] = total
    return distances
