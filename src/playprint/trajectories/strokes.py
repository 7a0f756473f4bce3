"""Strokes as the methods see them: arrays, with the situation in which each began."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Bools, Floats, Ints
from playprint.trajectories.geometry import PATH_POINTS, to_path


class Situation(NamedTuple):
    """What a player faces before a stroke."""

    ends: Floats  # start x, start y, goal x, goal y
    objects: Floats  # rows of kind, x, y; the kind is an index into the model's kinds
    context: Floats  # as `ContextCoding` writes it


class Stroke(NamedTuple):
    situation: Situation
    points: Floats  # rows of t (seconds), x, y, as recorded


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


def keep_latest(kept: NDArray[Any], added: NDArray[Any], limit: int) -> NDArray[Any]:
    """Append rows about new strokes to a memory, and drop the oldest beyond the limit."""
    surplus = max(len(kept) + len(added) - limit, 0)
    return np.concatenate([kept[surplus:], added[-limit:]], dtype=kept.dtype)
