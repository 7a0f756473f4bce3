"""The transition graph, and the probabilities that the choice of an action is made from."""

from typing import Any

import numpy as np

from playprint.bots.bayesian.codebook import DIRECTIONS, Codebook, is_moving
from playprint.bots.graph import Graph, count_pairs
from playprint.bots.territory import Territory
from playprint.kernels import Floats, Ints

# An action is judged by where it would take the body in this many seconds.
HORIZON_SECONDS = 0.35
# In a player's style, their own rows count this many times.
_OWN_WEIGHT = 20.0
# How many observations the fallback is worth: P(a) for P(a | s, goal) and for P(a | previous a).
_PLACE_PRIOR, _SEQUENCE_PRIOR = 60, 0.5
_BACKWARDS, _UP_A_DROP = 3.0, 30.0


def direction_of(course: Any) -> Any:
    return np.round(np.angle(course) / (2 * np.pi) * DIRECTIONS).astype(np.int64) % DIRECTIONS


class Probabilities:
    """All counts of one map, for everyone or in one player's style.

    An edge has a `weight`, which is how often people took it, and a `gate`, a place where one of
    them did. The graph also holds each edge backwards, with no weight, for reaching goals.
    """

    def __init__(self, territory: Territory, codebook: Codebook, player: int | None) -> None:
        self._territory, self._codebook, recording = territory, codebook, territory.recording
        weights = np.ones(len(recording))
        if player is not None:
            weights[slice(*recording.rows_of(player))] = _OWN_WEIGHT
            weights /= weights.mean()
        rows = codebook.primitives
        self.turn = recording.turn[rows]
        self.drive = territory.drive[rows] * np.exp(-1j * (recording.heading[rows] + self.turn))
        self._carry, self._course = self._courses()
        edge = self._count_transitions(weights)
        self._count_actions(weights * is_moving(territory), edge)
        self._count_outcomes(edge)

    @classmethod
    def of(cls, territory: Territory, codebook: Codebook, player: int | None) -> "Probabilities":
        if player not in codebook.counted:
            codebook.counted[player] = cls(territory, codebook, player)
        counted: Probabilities = codebook.counted[player]
        return counted

    def courses(self, heading: Any, velocity: Any, actions: Any = slice(None)) -> Any:
        """How far each action would move the body, if it were held."""
        return velocity * self._carry + self._course[actions] * np.exp(1j * heading)

    def given_place(self, edges: Ints) -> Floats:
        """P(a | s, goal): what people did in a state before they left it by one of these edges."""
        counts: Floats = self._on_edge[edges].sum(axis=0) + _PLACE_PRIOR * self.prior
        return counts / float(counts.sum())

    def _courses(self) -> tuple[float, Any]:
        inertia, ticks = self._territory.controls.inertia, self._territory.ticks(HORIZON_SECONDS)
        later = np.arange(1, ticks + 1)
        turned = np.exp(1j * self.turn[:, None] * later)
        return float((inertia**later).sum()), self.drive * (
            turned * (1 - inertia ** later[::-1])
        ).sum(1)

    def _count_transitions(self, weights: Floats) -> Ints:
        """Make the graph, and return for each row the edge by which it went on, or -1."""
        recording, floor = self._territory.recording, self._territory.floor
        state, count = self._codebook.prototype.astype(np.int64), len(self._codebook.prototypes)
        joined = recording.age > 0
        joined[floor.warps[1]] = True
        rows = np.flatnonzero((state[:-1] != state[1:]) & joined[1:])
        source, target, counts, which = count_pairs(count, state[rows], state[rows + 1])
        sums = [np.bincount(state, axis) for axis in recording.position.T]
        centres = np.column_stack(sums) / np.bincount(state)[:, None]
        self.places = centres[:, 0] + 1j * centres[:, 1]

        past = recording.place[rows] + recording.step[rows] * (
            1 + 2 * (recording.age[rows + 1] == 0)
        )
        middles = (np.bincount(which, past.real) + 1j * np.bincount(which, past.imag)) / counts
        order = np.lexsort((np.abs(past - middles[which]), which))
        typical = order[np.searchsorted(which[order], np.arange(len(counts)))]
        gates, warps = past[typical], recording.age[rows[typical] + 1] == 0
        lengths = np.abs(gates - self.places[source]) + ~warps * np.abs(gates - self.places[target])
        cost = (lengths + floor.cell) / floor.cruise * (1 + 1 / np.sqrt(counts))
        changed = self._codebook.prototypes[source, 3:] - self._codebook.prototypes[target, 3:]
        two_way = ~warps & (np.abs(changed) < 0.5).all(axis=1)
        dearness = np.where(
            centres[source, 2] - centres[target, 2] > floor.cell, _UP_A_DROP, _BACKWARDS
        )
        self.graph = graph = Graph.of(
            count,
            np.r_[source, target[two_way]],
            np.r_[target, source[two_way]],
            np.r_[cost, (cost * dearness)[two_way]],
        )
        codes = graph.source * count + graph.target
        forth = np.searchsorted(codes, source * count + target)
        self.gate = np.zeros(len(codes), dtype=np.complex128)
        self.gate[np.searchsorted(codes, (target * count + source)[two_way])] = gates[two_way]
        self.gate[forth] = gates
        self.is_warp = np.zeros(len(codes), dtype=np.bool_)
        self.is_warp[forth] = warps
        taken = forth[which]
        self.weight = np.bincount(taken, weights[rows], minlength=len(codes)).astype(np.float64)

        lives = np.cumsum(~joined)
        same = lives[rows[:-1]] == lives[rows[1:]]
        self.after: dict[int, dict[int, float]] = {}
        first, second, _, pair = count_pairs(len(codes), taken[:-1][same], taken[1:][same])
        for one, other, weight in zip(
            first, second, np.bincount(pair, weights[rows[1:]][same]), strict=True
        ):
            self.after.setdefault(int(one), {})[int(other)] = weight
        following = np.searchsorted(rows, np.arange(len(state)))
        return np.where(np.r_[lives[rows], -1][following] == lives, np.r_[taken, -1][following], -1)

    def _count_actions(self, weights: Floats, edge: Ints) -> None:
        action, count = self._codebook.primitive.astype(np.int64), len(self.turn)
        self.prior = np.bincount(action, weights, minlength=count).astype(np.float64) + 1e-3
        self.prior /= self.prior.sum()
        follows = weights[1:] * (self._territory.recording.age[1:] > 0)
        pairs = np.bincount(action[:-1] * count + action[1:], follows, minlength=count**2)
        self.given_previous: Floats = pairs.reshape(count, count) + _SEQUENCE_PRIOR * self.prior
        self.given_previous /= self.given_previous.sum(axis=1, keepdims=True)
        left, edges = edge >= 0, len(self.weight)
        on_edge = np.bincount(edge[left] * count + action[left], weights[left], edges * count)
        self._on_edge = on_edge.reshape(edges, count).astype(np.float32)

    def _count_outcomes(self, edge: Ints) -> None:
        """The forward model: how often a course in each direction led along each edge."""
        recording, codebook, graph = self._territory.recording, self._codebook, self.graph
        way = direction_of(self.courses(recording.heading, recording.velocity, codebook.primitive))
        self.outcomes = np.zeros((len(self.weight), DIRECTIONS))
        self.trials = np.zeros((graph.nodes, DIRECTIONS))
        np.add.at(self.outcomes, (edge[edge >= 0], way[edge >= 0]), 1)
        np.add.at(self.trials, (codebook.prototype[edge >= 0], way[edge >= 0]), 1)
        # A stay in one state is several rows, and a babbled trial counts as much.
        worth = max((edge >= 0).sum() / max(self.weight.sum(), 1), 1)
        source, way, target = codebook.babbled.T
        np.add.at(self.trials, (source, way), worth)
        codes, tried = graph.source * graph.nodes + graph.target, source * graph.nodes + target
        known = np.isin(tried, codes)
        np.add.at(self.outcomes, (np.searchsorted(codes, tried[known]), way[known]), worth)
