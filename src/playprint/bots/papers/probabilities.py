"""The counts of one map, and the probabilities that the choice of an action is made from."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from playprint.bots.live.body import MotionScales
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.papers.codebook import Codebook, StateSpace, is_moving
from playprint.bots.papers.transitions import Transitions
from playprint.kernels import Bools, Floats, Ints, kernel

_OWN_WEIGHT = 20.0  # in a player's style, their own rows count this many times
_PLACE_PRIOR = 60  # the observations that P(a) is worth in P(a | s, goal)
_SEQUENCE_PRIOR = 0.5  # and in P(a | previous a)
_FORWARD_PRIOR = 30  # the observations that even odds are worth in the forward model

_Sparse = tuple[Ints, Ints]
"""A matrix of counts: the sorted flat indices of its non-zero cells, and their values."""


class BayesianTables:
    """What all bots on a map share. Each player's counts are sparse, so that many players fit.

    Attributes:
        turn: The turn of each action, and `command` its command along the heading.
        counts: By player, and under None for everyone: the number of rows, and tables of counts.
        outcomes: How often a course in each direction led along each edge, in the recordings and
            in babbling. `trials` is how often one began in each state.
    """

    def __init__(
        self,
        clips: ClipIndex,
        nav: NavGraph,
        scales: MotionScales,
        codebook: Codebook,
        inertia: float,
        player_rows: Mapping[str, tuple[int, int]],
    ) -> None:
        self.codebook, self.space = codebook, StateSpace(clips, nav, codebook.unit_cells)
        self.transitions = Transitions(clips, scales, codebook)
        rows = codebook.primitives
        self.turn = clips.turn[rows]
        self.command = clips.command[rows] * np.exp(-1j * (clips.heading[rows] + self.turn))
        later = np.arange(1, scales.ticks(codebook.horizon_seconds) + 1)
        turned = np.exp(1j * self.turn[:, None] * later)
        self._course = self.command * (turned * (1 - inertia ** later[::-1])).sum(axis=1)
        self._coast = float((inertia**later).sum())
        self._count_outcomes(clips)
        self._count_choices(clips, is_moving(clips, scales), player_rows)

    def courses(self, heading: Any, velocity: Any, actions: Any = slice(None)) -> Any:
        """How far each action would move the body, if it were held."""
        return velocity * self._coast + self._course[actions] * np.exp(1j * heading)

    def _count_choices(
        self, clips: ClipIndex, moving: Bools, player_rows: Mapping[str, tuple[int, int]]
    ) -> None:
        transitions, action = self.transitions, self.codebook.primitive.astype(np.int64)
        actions, edges = len(self.turn), len(transitions.waypoint)
        previous = np.where(clips.age > 0, np.roll(action, 1), -1)
        # For each recorded row, the cell of each table that it counts in, or below zero for none.
        cells = {
            "action": np.where(moving, action, -1),
            "next_action": np.where(moving, previous * actions + action, -1),
            "edge_action": np.where(moving, transitions.edge_of * actions + action, -1),
            "edge": transitions.crossed,
            "next_edge": transitions.crossed_before * edges + transitions.crossed,
        }
        spans = [(None, (0, len(clips))), *player_rows.items()]
        self.counts = {
            player: (end - begin, {name: _sparse(each[begin:end]) for name, each in cells.items()})
            for player, (begin, end) in spans
        }

    def _count_outcomes(self, clips: ClipIndex) -> None:
        codebook, graph, edge = self.codebook, self.transitions.graph, self.transitions.edge_of
        courses = self.courses(clips.heading, clips.velocity, codebook.primitive)
        left, direction = edge >= 0, codebook.direction_of(courses)
        self.outcomes = np.zeros((2, len(graph.cost), codebook.directions))
        self.trials = np.zeros((2, graph.nodes, codebook.directions))
        np.add.at(self.outcomes[0], (edge[left], direction[left]), 1)
        np.add.at(self.trials[0], (codebook.prototype[left], direction[left]), 1)
        source, direction, target = codebook.babbled.T
        np.add.at(self.trials[1], (source, direction), 1)
        found = graph.edges(source, target)
        np.add.at(self.outcomes[1], (found[found >= 0], direction[found >= 0]), 1)


class Probabilities:
    """The tables in one player's style, or in everyone's."""

    def __init__(self, tables: BayesianTables, player: str | None) -> None:
        self._tables, self._actions = tables, len(tables.turn)
        rows, everyone = tables.counts[None]
        self._weighted = [(1.0, everyone)]
        if player is not None:
            own_rows, own = tables.counts[player]
            # The mean weight of a row stays 1, so that the priors are worth as much in any style.
            scale = rows / (rows + (_OWN_WEIGHT - 1) * own_rows)
            self._weighted = [(scale, everyone), (scale * (_OWN_WEIGHT - 1), own)]
        self.prior = self._sum("action", [0], self._actions) + 1e-3
        self.prior /= self.prior.sum()
        self.edge_weights = self._sum("edge", [0], len(tables.transitions.waypoint))
        # A stay in one state is several rows, and a babbled trial counts as much.
        self._trial_weight = max(tables.trials[0].sum() / max(self.edge_weights.sum(), 1), 1)

    def posterior(self, forward: Floats, given_place: Floats, previous: int | None) -> Floats:
        """The paper's P(a | s, sub-goal, goal, previous a), but for the constant C.

        That is P(sub-goal | s, a) P(a | s, goal) P(a | previous a) / P(a).
        """
        if previous is None:
            return forward * given_place
        counts = self._sum("next_action", [previous], self._actions) + _SEQUENCE_PRIOR * self.prior
        return forward * given_place * (counts / float(counts.sum()) / self.prior)

    def given_place(self, edges: Ints) -> Floats:
        """P(a | s, goal): what people did in a state before they left it by one of these edges."""
        counts = self._sum("edge_action", edges.tolist(), self._actions) + _PLACE_PRIOR * self.prior
        return counts / float(counts.sum())

    def edges_after(self, edge: int) -> Floats:
        """How often people took each edge next. After -1, which is none, all are 0."""
        return self._sum("next_edge", [edge], len(self.edge_weights))

    def success_rates(self, state: int, edge: int) -> Floats:
        """For each direction, the share of courses from the state that led along the edge."""
        outcomes, trials = self._tables.outcomes[:, edge], self._tables.trials[:, state]
        led = outcomes[0] + self._trial_weight * outcomes[1] + _FORWARD_PRIOR / 2
        rates: Floats = led / (trials[0] + self._trial_weight * trials[1] + _FORWARD_PRIOR)
        return rates

    def _sum(self, table: str, rows: Iterable[int], width: int) -> Floats:
        total = np.zeros(width)
        for row in rows:
            for weight, counts in self._weighted:
                _add_row(total, *counts[table], row, weight)
        return total


def _sparse(cells: Ints) -> _Sparse:
    return np.unique(cells[cells >= 0], return_counts=True)


@kernel
def _add_row(total: Floats, cells: Ints, counts: Ints, row: int, weight: float) -> None:
    first = row * len(total)
    for at in range(np.searchsorted(cells, first), np.searchsorted(cells, first + len(total))):
        total[cells[at] - first] += weight * counts[at]
