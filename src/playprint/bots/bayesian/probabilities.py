"""The probabilities that the choice of an action is made from."""

from typing import Any

import numpy as np

from playprint.bots.bayesian.codebook import DIRECTIONS, Codebook, is_moving
from playprint.bots.bayesian.transitions import Transitions
from playprint.bots.territory import Territory
from playprint.kernels import Floats, Ints

# An action is judged by where it would take the body in this many seconds.
HORIZON_SECONDS = 0.35
# In a player's style, their own rows count this many times.
_OWN_WEIGHT = 20.0
# How many observations the fallback is worth: P(a) for P(a | s, goal) and for P(a | previous a).
_PLACE_PRIOR, _SEQUENCE_PRIOR = 60, 0.5


def direction_of(course: Any) -> Any:
    return np.round(np.angle(course) / (2 * np.pi) * DIRECTIONS).astype(np.int64) % DIRECTIONS


class Probabilities:
    """All counts of one map, for everyone or in one player's style."""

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
        self.ways = Transitions(territory, codebook, weights)
        self._count_actions(weights * is_moving(territory), self.ways.edge_of)
        self._count_outcomes(self.ways.edge_of)

    @classmethod
    def of(cls, territory: Territory, codebook: Codebook, player: int | None) -> "Probabilities":
        if player not in codebook.counted:
            codebook.counted[player] = cls(territory, codebook, player)
        counted: Probabilities = codebook.counted[player]
        return counted

    def courses(self, heading: Any, velocity: Any, actions: Any = slice(None)) -> Any:
        """How far each action would move the body, if it were held."""
        return velocity * self._carry + self._course[actions] * np.exp(1j * heading)

    def posterior(self, forward: Floats, given_place: Floats, previous: int | None) -> Floats:
        """The paper's P(a | s, sub-goal, goal, previous a), but for the constant C.

        That is P(sub-goal | s, a) P(a | s, goal) P(a | previous a) / P(a).
        """
        if previous is None:
            return forward * given_place
        posterior: Floats = forward * given_place * (self.given_previous[previous] / self.prior)
        return posterior

    def given_place(self, edges: Ints) -> Floats:
        """P(a | s, goal): what people did in a state before they left it by one of these edges."""
        counts: Floats = self._on_edge[edges].sum(axis=0) + _PLACE_PRIOR * self.prior
        return counts / float(counts.sum())

    def _courses(self) -> tuple[float, Any]:
        inertia, ticks = self._territory.controls.inertia, self._territory.ticks(HORIZON_SECONDS)
        later = np.arange(1, ticks + 1)
        turned = np.exp(1j * self.turn[:, None] * later)
        course = self.drive * (turned * (1 - inertia ** later[::-1])).sum(axis=1)
        return float((inertia**later).sum()), course

    def _count_actions(self, weights: Floats, edge: Ints) -> None:
        action, count = self._codebook.primitive.astype(np.int64), len(self.turn)
        self.prior = np.bincount(action, weights, minlength=count).astype(np.float64) + 1e-3
        self.prior /= self.prior.sum()
        follows = weights[1:] * (self._territory.recording.age[1:] > 0)
        pairs = np.bincount(action[:-1] * count + action[1:], follows, minlength=count**2)
        self.given_previous: Floats = pairs.reshape(count, count) + _SEQUENCE_PRIOR * self.prior
        self.given_previous /= self.given_previous.sum(axis=1, keepdims=True)
        left, edges = edge >= 0, len(self.ways.weight)
        on_edge = np.bincount(edge[left] * count + action[left], weights[left], edges * count)
        self._on_edge = on_edge.reshape(edges, count).astype(np.float32)

    def _count_outcomes(self, edge: Ints) -> None:
        """The forward model: how often a course in each direction led along each edge."""
        recording, codebook, ways = self._territory.recording, self._codebook, self.ways
        courses = self.courses(recording.heading, recording.velocity, codebook.primitive)
        left, direction = edge >= 0, direction_of(courses)
        self.outcomes = np.zeros((len(ways.weight), DIRECTIONS))
        self.trials = np.zeros((ways.graph.nodes, DIRECTIONS))
        np.add.at(self.outcomes, (edge[left], direction[left]), 1)
        np.add.at(self.trials, (codebook.prototype[left], direction[left]), 1)
        # A stay in one state is several rows, and a babbled trial counts as much.
        worth = max(left.sum() / max(ways.weight.sum(), 1), 1)
        source, direction, target = codebook.babbled.T
        np.add.at(self.trials, (source, direction), worth)
        found = ways.graph.edges(source, target)
        np.add.at(self.outcomes, (found[found >= 0], direction[found >= 0]), worth)
