"""The generic player model (Algorithm 1) and the response generator (Algorithm 5)."""

import numpy as np

from playprint.kernels import Floats, Ints, kernel
from playprint.trajectories.papers.database import Database, squared_distances
from playprint.trajectories.papers.likelihoods import Likelihoods
from playprint.trajectories.papers.responses import Responses


class Generator:
    """Answers states from a database. `generic` is the paper's P; a pruned row is all zero."""

    def __init__(self, database: Database, k: int) -> None:
        self.database, self.k = database, k
        counts = np.diff(database.cell_starts).reshape(database.state_clusters, -1)
        self.generic: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self._pruned = np.where(counts.any(axis=1), 0.0, np.inf)
        self._answerable = counts.any(axis=0)

    def responses(
        self, player: Likelihoods | None, state: Floats, length: float, without: int = -1
    ) -> Responses:
        """The closest instance in each of the k likeliest cells. Row `without` is passed over."""
        distances = squared_distances(self.database.state_centres, state)
        state_cluster = int(distances.argmin())
        row = self._row(player, state_cluster)
        if not row.any():
            state_cluster = int((distances + self._pruned).argmin())
            row = self._row(player, state_cluster)
        if not row.any():
            row = self.generic[state_cluster]
        likeliest = np.argsort(-row, kind="stable")[: self.k]
        likeliest = likeliest[row[likeliest] > 0]
        database = self.database
        rows = _closest_instances(
            database.states,
            database.cell_starts,
            len(row),
            state_cluster,
            likeliest,
            state,
            without,
        )
        return Responses(database.paths[rows], row[likeliest], length / database.lengths[rows])

    def _row(self, player: Likelihoods | None, state_cluster: int) -> Floats:
        row = player.row(self.generic, state_cluster) if player else self.generic[state_cluster]
        return row * self._answerable


@kernel
def _closest_instances(
    states: Floats,
    cell_starts: Ints,
    response_clusters: int,
    state_cluster: int,
    wanted: Ints,
    state: Floats,
    without: int,
) -> Ints:
    closest = np.full(len(wanted), without)
    for slot in range(len(wanted)):
        first = state_cluster * response_clusters + wanted[slot]
        end = first + 1
        if cell_starts[end] - cell_starts[first] == int(cell_starts[first] == without):
            # A player's updates can raise a cell that holds no instance. The same response from
            # any other state cluster stands in.
            first, end = wanted[slot], len(cell_starts) - 1
        least = np.inf
        for cell in range(first, end, response_clusters):
            for row in range(cell_starts[cell], cell_starts[cell + 1]):
                distance = 0.0
                for column in range(len(state)):
                    distance += (states[row, column] - state[column]) ** 2
                if distance < least and row != without:
                    least, closest[slot] = distance, row
    return closest
