"""The strokes of a table, with the arrays that training derives from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playprint.kernels import Bools, Floats, Ints
from playprint.trajectories.live.geometry import PATH_POINTS, to_path
from playprint.trajectories.live.stroke import Stroke


@dataclass(frozen=True)
class Strokes:
    """Many strokes. Each player's are together, in their order of play."""

    items: Sequence[Stroke]
    owners: Sequence[str]
    groups: Ints  # each stroke's position among those of its table

    def __len__(self) -> int:
        return len(self.items)

    def take(self, chosen: Bools | Ints) -> "Strokes":
        rows = np.arange(len(self))[chosen]
        return Strokes(
            [self.items[row] for row in rows], [self.owners[row] for row in rows], self.groups[rows]
        )

    @cached_property
    def paths(self) -> Floats:
        paths = np.empty((len(self), PATH_POINTS, 3))
        for row, stroke in enumerate(self.items):
            paths[row] = to_path(stroke.points)
        return paths

    @cached_property
    def ends(self) -> Floats:
        return np.array([stroke.situation.ends for stroke in self.items]).reshape(-1, 4)

    @cached_property
    def lengths(self) -> Floats:
        """The straight distance from each start to its goal."""
        lengths: Floats = np.hypot(*(self.ends[:, 2:] - self.ends[:, :2]).T)
        return lengths

    @cached_property
    def by_player(self) -> dict[str, Ints]:
        rows: dict[str, list[int]] = {}
        for row, player in enumerate(self.owners):
            rows.setdefault(player, []).append(row)
        return {player: np.array(own, dtype=np.int64) for player, own in rows.items()}

    @cached_property
    def player_index(self) -> Ints:
        """For each stroke, the position of its player in `by_player`."""
        index = np.empty(len(self), dtype=np.int64)
        for position, rows in enumerate(self.by_player.values()):
            index[rows] = position
        return index

    def latest(self, share: float) -> Bools:
        """Mark the last `share` of each player's strokes, rounded down."""
        marked = np.zeros(len(self), dtype=bool)
        for rows in self.by_player.values():
            marked[rows[len(rows) - int(share * len(rows)) :]] = True
        return marked
