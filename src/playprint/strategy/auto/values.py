"""Fitted Q iteration over the stages of a game, and the best plans that ignore the opponent."""

from dataclasses import replace
from typing import Self

import numpy as np

from playprint.kernels import Floats, Indices, Ints
from playprint.learning.forest import Forest
from playprint.progress import counted
from playprint.storage.layout import Shape, storable, stored
from playprint.strategy.auto.decisions import Decisions, Options, situations
from playprint.strategy.auto.stage import Stage, grow
from playprint.strategy.cases import Cases
from playprint.strategy.timing import Timing

# In score: what is taken off a strategy that was never tried in such a situation, and the lead
# that the blind plan's strategy gets, so that it is left only on evidence.
CAUTION, LOYALTY = 0.15, 0.01
# Where a game did as the policy would, what really followed counts this much beside the estimate.
# It carries what the features miss, such as where the units stood.
_TRACE = 0.8
# The best of several noisy estimates is too high, and more so the more stages are left, which
# rewards putting things off. So a value is mostly a double estimate, and an open game loses a
# little at each stage.
_DOUBLE, _IMPATIENCE = 0.75, 0.08
_SWEEPS, _STARTS = 3, 3
# In growing a forest, how much the worst that play could go counts beside the best.
_WORST_WEIGHT = 0.25


def safest(worth: Floats, doubt: Floats, planned: int | None) -> Ints:
    """The candidate to play in each situation, to win."""
    merit = worth - CAUTION * doubt
    if planned is not None:
        merit[:, planned] += LOYALTY
    chosen: Ints = merit.argmax(axis=1)
    return chosen


def weakest(worth: Floats, doubt: Floats) -> Ints:
    chosen: Ints = (worth + CAUTION * doubt).argmin(axis=1)
    return chosen


@storable
class Values:
    """For each decision, the score that it led to if play went on at its best, and at its worst.

    `plan` is the best candidate for each stage whatever happens, and `fixed` the best for all.
    `expected` has the scores foreseen for the fixed one, the plan and the whole policy.
    """

    options: Options = stored("options")
    forests: tuple[Forest, ...] = stored("forests")
    onward: Floats = stored("onward", Shape("decisions", 2))
    plan: Ints = stored("plan", Shape("plan", into="candidates"))
    fixed: int = stored("fixed")
    expected: Floats = stored("expected", Shape(3))

    @classmethod
    def fit(cls, cases: Cases, timing: Timing, seed: int) -> Self:
        options = Options.of(cases)
        decisions = Decisions.of(cases, options)
        # A stage that nobody decided in, such as one that only last states reach, is dropped.
        options = replace(options, phases=options.phases[np.unique(decisions.stage)])
        past = _Past(cases, timing, options, seed)
        constants = [np.full(len(options.phases), each) for each in range(len(options.candidates))]
        scores = np.array([past.score(plan) for plan in constants])
        plans = [
            past.improved(constants[at]) for at in np.argsort(-scores, kind="stable")[:_STARTS]
        ]
        plan = max([constants[scores.argmax()], *plans], key=past.score)
        onward, score = past.under_policy(plan)
        expected = np.array([scores.max(), past.score(plan), score])
        forests = tuple(stage.forest for stage in past.stages)
        return cls(options, forests, onward, plan, int(scores.argmax()), expected)

    def sizes(self) -> dict[str, int]:
        return {
            "candidates": len(self.options.candidates),
            "plan": len(self.forests),
            "stages": len(self.forests),
        }


class _Past:
    """All decisions, stage by stage, with their leaves for every candidate."""

    def __init__(self, cases: Cases, timing: Timing, options: Options, seed: int) -> None:
        self._decisions = decisions = Decisions.of(cases, options)
        self._outcome = cases.outcome[cases.game[decisions.row], decisions.side]
        self._members = [np.flatnonzero(decisions.stage == at) for at in range(len(options.phases))]
        described, candidate = options.describe(cases.strategies), options.among(decisions.strategy)
        self.stages: list[Stage] = []
        self._asked: list[Indices] = []
        self._doubt: list[Floats] = []
        values = np.zeros((len(candidate), 2))
        for own in counted("Learning what each strategy is worth", self._members[::-1]):
            previous = described[decisions.history[own]]
            played = described[decisions.strategy[own]]
            seen = situations(cases, timing, decisions.row[own], decisions.side[own], previous)
            targets = np.column_stack([self._onward(own, each) for each in values.T])
            forest = grow(seen, played, targets * np.array([1.0, _WORST_WEIGHT]), seed)
            stage = Stage.of(forest, described[options.candidates], seen, played, candidate[own])
            self.stages.insert(0, stage)
            self._asked.insert(0, stage.ask(seen))
            self._doubt.insert(0, stage.doubt(self._asked[0]))
            values[own] = self._backed_up(0, targets, None)

    def _onward(self, own: Ints, values: Floats) -> Floats:
        """What each of some decisions led to: the next one's value, or the outcome."""
        following = self._decisions.following[own]
        return np.where(following < 0, self._outcome[own], values[following])

    def _backed_up(self, at: int, targets: Floats, planned: int | None) -> Floats:
        """The value of each decision's situation, at best and at worst."""
        stage, doubt, rows = self.stages[at], self._doubt[at], np.arange(len(targets))
        best, worst = (stage.worth_to_others(self._asked[at], each) for each in targets.T)
        chosen = np.column_stack([safest(best, doubt, planned), weakest(worst, doubt)])
        values: Floats = np.column_stack([best[rows, chosen[:, 0]], worst[rows, chosen[:, 1]]])
        values[:, 0] += _DOUBLE * (self._cross_checked(at, targets[:, 0], planned) - values[:, 0])
        values += _TRACE * (stage.candidate[:, None] == chosen) * (targets - values)
        values[:, 0] -= _IMPATIENCE * values[:, 0] * (1 - values[:, 0])
        return values

    def _cross_checked(self, at: int, targets: Floats, planned: int | None) -> Floats:
        """Half of the decisions choose, and the other half say what that choice is worth."""
        asked, rows = self._asked[at], np.arange(len(targets))
        if len(rows) < 2:
            return targets
        half = np.random.default_rng(at).permutation(len(rows)) % 2 == 0
        views = [self.stages[at].judged_by(each, asked, targets) for each in (half, ~half)]
        first, second = (safest(*view, planned) for view in views)
        worth: Floats = (views[0][0][rows, second] + views[1][0][rows, first]) / 2
        return worth

    def _at_start(self, values: Floats) -> float:
        return float(values[self._decisions.previous < 0].mean())

    def under_policy(self, plan: Ints) -> tuple[Floats, float]:
        values, onward = np.zeros((2, len(self._outcome), 2))
        for at, own in reversed(list(enumerate(self._members))):
            onward[own] = np.column_stack([self._onward(own, each) for each in values.T])
            values[own] = self._backed_up(at, onward[own], int(plan[at]))
        return onward, self._at_start(values[:, 0])

    def _weights(self, plan: Ints) -> tuple[Floats, float]:
        """How likely each decision's situation is under a plan, and the plan's score."""
        decisions = self._decisions
        weights, score = (decisions.previous < 0) / np.sum(decisions.previous < 0), 0.0
        for at, own in enumerate(self._members):
            reached = self.stages[at].influence(self._asked[at], weights[own], int(plan[at]))
            following = decisions.following[own]
            weights[following[following >= 0]] += reached[following >= 0]
            score += float(np.sum(reached * self._outcome[own], where=following < 0))
        return weights, score

    def score(self, plan: Ints) -> float:
        return self._weights(plan)[1]

    def improved(self, plan: Ints) -> Ints:
        """Each stage in turn, from the last, takes the candidate that is best given the others."""
        plan = plan.copy()
        for _ in range(_SWEEPS):
            before, (weights, _) = plan.copy(), self._weights(plan)
            values = np.zeros(len(self._outcome))
            for at, own in reversed(list(enumerate(self._members))):
                worth = self.stages[at].worth_to_others(self._asked[at], self._onward(own, values))
                merit = worth - CAUTION * self._doubt[at]
                # A stage that the plan never reaches gets what is best in general.
                plan[at] = (merit * (weights[own, None] + 1e-12)).sum(axis=0).argmax()
                values[own] = worth[:, plan[at]]
            if (plan == before).all():
                break
        return plan
