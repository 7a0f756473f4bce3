"""Fitted Q iteration over the stages of a game, and the best plans that ignore the opponent."""

import numpy as np

from playprint.kernels import (
    Bools,
    Floats,
    Indices,
    Ints,
    Singles,
    blocks,
    in_threads,
    thread_count,
)
from playprint.learning.forest import Forest
from playprint.progress import counted
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.decisions import ActionSpace, Decisions
from playprint.strategy.live.features import situation_features
from playprint.strategy.live.fitted_q import FittedQ, QSettings
from playprint.strategy.live.leaf_table import LeafTable
from playprint.strategy.live.timing import Timing
from playprint.strategy.training.action_space import fit_action_space

SETTINGS = QSettings(
    leaf_prior=3.0,  # games at a leaf's mean that are added to each candidate's own there
    uncertainty_penalty=0.15,  # taken off the score of a strategy never tried in such a situation
    plan_bonus=0.01,  # added to the blind plan's strategy, so that it is left only on evidence
    population_prior=8.0,  # before a game, all opponents count as this many games against this one
    balance_weight=0.2,  # of strategies that can reach a target, prefer one that keeps a game open
)
TREES = 40  # a choice descends each of them, for each candidate
_MIN_LEAF = 6  # decisions, so that a leaf has a mean without any one of them
_SPLIT_FEATURES = 0.5  # the share that a split may try, which keeps the trees diverse
# Where a game did as the policy would, what really followed counts this much beside the estimate.
# It carries what the features miss, such as where the units stood.
_TRACE = 0.8
# The best of several noisy estimates is too high, so this share of a value is a double estimate.
_DOUBLE = 0.75
# That bias grows with the stages left, which rewards delay. So an open game loses a little in each.
_DELAY_PENALTY = 0.08
_SWEEPS = 3  # at most, in improving a plan
_STARTS = 3  # single strategies from which plans are improved, as each finds a local optimum
# In growing a forest, how much the target under the worst play counts beside that under the best.
_WORST_WEIGHT = 0.25


def fit_q(cases: Cases, timing: Timing, seed: int) -> tuple[FittedQ, Floats]:
    """Returns the parameters, and each decision's targets under the best play and the worst."""
    actions = fit_action_space(cases)
    iteration = _QIteration(cases, timing, actions, seed)
    constants = [np.full(len(actions.phases), each) for each in range(len(actions.candidates))]
    scores = np.array([iteration.score(plan) for plan in constants])
    starts = np.argsort(-scores, kind="stable")[:_STARTS]
    plans = [constants[scores.argmax()], *(iteration.improved(constants[at]) for at in starts)]
    plan, forests = max(plans, key=iteration.score), tuple(iteration.forests)
    return FittedQ(actions, forests, plan, int(scores.argmax()), SETTINGS), iteration.targets(plan)


def _grow_forest(rows: Singles, targets: Floats, seed: int) -> Forest:
    """It splits on situations and strategies alike."""
    from sklearn.ensemble import ExtraTreesRegressor

    trees = ExtraTreesRegressor(
        TREES,
        min_samples_leaf=_MIN_LEAF,
        max_features=_SPLIT_FEATURES,
        random_state=seed % 2**32,
        n_jobs=thread_count(),
    )
    return Forest.from_sklearn(trees.fit(rows, targets * np.array([1.0, _WORST_WEIGHT])))


def _queries(forest: Forest, situations: Singles, candidates: Singles) -> Indices:
    """The leaves of each situation with each candidate."""

    def leaves(part: slice) -> Indices:
        own, count = situations[part], len(candidates)
        rows = np.hstack([own.repeat(count, axis=0), np.tile(candidates, (len(own), 1))])
        return forest.leaves(rows).reshape(len(own), count, -1)

    return np.concatenate(in_threads(leaves, blocks(len(situations), 256)))


class _QIteration:
    """All decisions, stage by stage, with their leaves for every candidate."""

    def __init__(self, cases: Cases, timing: Timing, actions: ActionSpace, seed: int) -> None:
        self._decisions = decisions = Decisions.of(cases, actions)
        self._outcome = cases.outcome[cases.game[decisions.row], decisions.side]
        self._members = [np.flatnonzero(decisions.stage == at) for at in range(len(actions.phases))]
        strategies = actions.features(cases.strategies)
        candidates, chosen = (
            strategies[actions.candidates],
            actions.candidate_of(decisions.strategy),
        )
        self.forests: list[Forest] = []
        self._tables: list[LeafTable] = []
        self._queries: list[Indices] = []
        self._uncertainty: list[Floats] = []
        values = np.zeros((len(chosen), 2))
        for own in counted("Learning what each strategy is worth", self._members[::-1]):
            earlier = strategies[decisions.history[own]]
            seen = situation_features(
                cases, timing, decisions.row[own], decisions.side[own], earlier
            )
            rows = np.hstack([seen, strategies[decisions.strategy[own]]])
            targets = np.column_stack([self._next_values(own, each) for each in values.T])
            forest = _grow_forest(rows, targets, seed)
            past = (forest.leaves(rows), chosen[own], SETTINGS.leaf_prior)
            table = LeafTable(forest.leaf_count, len(candidates), *past)
            self.forests.insert(0, forest)
            self._tables.insert(0, table)
            self._queries.insert(0, _queries(forest, seen, candidates))
            self._uncertainty.insert(0, table.uncertainty(self._queries[0]))
            values[own] = self._state_values(0, targets, None)

    def _next_values(self, own: Ints, values: Floats) -> Floats:
        """What each of some decisions led to: the next one's value, or the outcome."""
        following = self._decisions.following[own]
        return np.where(following < 0, self._outcome[own], values[following])

    def _leave_one_out(self, at: int, targets: Floats) -> Floats:
        """Each candidate's Q value in each past decision's situation, by the other decisions."""
        table, mean = self._tables[at], float(targets.mean())
        own = (table.leaves, table.candidate, targets)
        return table.q_values(table.sums(targets), self._queries[at], mean, own)

    def _by_half(self, at: int, targets: Floats, half: Bools) -> tuple[Floats, Floats]:
        """As `_leave_one_out`, but by one `half` of the decisions, and with the uncertainty."""
        table, queries = self._tables[at], self._queries[at]
        part = table.subset(half)
        own = (np.where(half[:, None], table.leaves, np.int32(-1)), table.candidate, targets)
        q = part.q_values(part.sums(targets[half]), queries, float(targets.mean()), own)
        return q, part.uncertainty(queries)

    def _state_values(self, at: int, targets: Floats, planned: int | None) -> Floats:
        """The value of each decision's situation, under the best play and under the worst."""
        uncertainty, rows = self._uncertainty[at], np.arange(len(targets))
        best, worst = (self._leave_one_out(at, each) for each in targets.T)
        strongest = SETTINGS.strongest(best, uncertainty, planned)
        chosen = np.column_stack([strongest, SETTINGS.weakest(worst, uncertainty)])
        values: Floats = np.column_stack([best[rows, chosen[:, 0]], worst[rows, chosen[:, 1]]])
        values[:, 0] += _DOUBLE * (self._double_estimate(at, targets[:, 0], planned) - values[:, 0])
        values += _TRACE * (self._tables[at].candidate[:, None] == chosen) * (targets - values)
        values[:, 0] -= _DELAY_PENALTY * values[:, 0] * (1 - values[:, 0])
        return values

    def _double_estimate(self, at: int, targets: Floats, planned: int | None) -> Floats:
        """Half of the decisions choose, and the other half give that choice its value."""
        if len(rows := np.arange(len(targets))) < 2:
            return targets
        half = np.random.default_rng(at).permutation(len(rows)) % 2 == 0
        views = [self._by_half(at, targets, each) for each in (half, ~half)]
        first, second = (SETTINGS.strongest(*view, planned) for view in views)
        values: Floats = (views[0][0][rows, second] + views[1][0][rows, first]) / 2
        return values

    def targets(self, plan: Ints) -> Floats:
        """Each decision's targets, under the policy that leaves this plan only on evidence."""
        values, targets = (np.zeros((len(self._outcome), 2)) for _ in range(2))
        for at, own in reversed(list(enumerate(self._members))):
            targets[own] = np.column_stack([self._next_values(own, each) for each in values.T])
            values[own] = self._state_values(at, targets[own], int(plan[at]))
        return targets

    def _occupancy(self, plan: Ints) -> tuple[Floats, float]:
        """How likely each decision's situation is under a plan, and the plan's score."""
        decisions = self._decisions
        weights, score = decisions.first / decisions.first.sum(), 0.0
        for at, own in enumerate(self._members):
            reached = self._tables[at].influence(self._queries[at], weights[own], int(plan[at]))
            following = decisions.following[own]
            weights[following[following >= 0]] += reached[following >= 0]
            score += float(np.sum(reached * self._outcome[own], where=following < 0))
        return weights, score

    def score(self, plan: Ints) -> float:
        return self._occupancy(plan)[1]

    def improved(self, plan: Ints) -> Ints:
        """Each stage in turn, from the last, takes the candidate that is best given the others."""
        plan = plan.copy()
        for _ in range(_SWEEPS):
            before, (weights, _) = plan.copy(), self._occupancy(plan)
            values = np.zeros(len(self._outcome))
            for at, own in reversed(list(enumerate(self._members))):
                q = self._leave_one_out(at, self._next_values(own, values))
                lower_bound = q - SETTINGS.uncertainty_penalty * self._uncertainty[at]
                # A stage that the plan never reaches gets what is best in general.
                plan[at] = (lower_bound * (weights[own, None] + 1e-12)).sum(axis=0).argmax()
                values[own] = q[:, plan[at]]
            if (plan == before).all():
                break
        return plan
