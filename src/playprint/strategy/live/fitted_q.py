"""The Q function of `auto`: fixed forests, whose leaves hold the decisions of the case base."""

from collections.abc import Sequence

import numpy as np

from playprint.kernels import Floats, Indices, Ints, Singles
from playprint.learning.forest import Forest
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.live import leaf_tables
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.decisions import ActionSpace, Decisions, situation_features
from playprint.strategy.live.policy import Choice
from playprint.strategy.live.stage import Stage
from playprint.strategy.live.timing import Timing

_REASONS = 5  # past games shown for a choice: as many as the paper's method selects


@storable
class QSettings:
    """How leaves become Q values, and Q values a choice. See `training.fitted_q.SETTINGS`."""

    leaf_prior: float = stored("leaf_prior")
    uncertainty_penalty: float = stored("uncertainty_penalty")
    plan_bonus: float = stored("plan_bonus")
    population_prior: float = stored("population_prior")
    balance_weight: float = stored("balance_weight")

    def strongest(self, q: Floats, uncertainty: Floats, planned: int | None) -> Ints:
        """The candidate to play in each situation, to win."""
        lower_bound = q - self.uncertainty_penalty * uncertainty
        if planned is not None:
            lower_bound[:, planned] += self.plan_bonus
        chosen: Ints = lower_bound.argmax(axis=1)
        return chosen

    def weakest(self, q: Floats, uncertainty: Floats) -> Ints:
        """The candidate to play in each situation, to lose."""
        chosen: Ints = (q + self.uncertainty_penalty * uncertainty).argmin(axis=1)
        return chosen

    def check(self) -> None:
        expect(min(vars(self).values()) >= 0, "no negative setting")
        expect(self.leaf_prior and self.population_prior, "priors above 0")


@storable
class FittedQ:
    """A forest for each stage, and the best play that ignores the opponent.

    `plan` is the best candidate for each stage whatever happens, and `fixed` the best for all.
    """

    actions: ActionSpace = stored("actions")
    forests: tuple[Forest, ...] = stored("forests")
    plan: Ints = stored("plan", Shape("stages", into="candidates"))
    fixed: int = stored("fixed")
    settings: QSettings = stored("settings")

    def sizes(self) -> dict[str, int]:
        return {"candidates": len(self.actions.candidates), "stages": len(self.forests)}

    def check_against(self, cases: Cases, targets: Floats) -> None:
        actions, candidates = self.actions, self.actions.candidates
        expect(len(cases.played[0]), "games with strategies")
        expect(((candidates >= 0) & (candidates < len(cases.strategies))).all(), "known candidates")
        width = actions.features(cases.strategies[:1]).shape[1]
        inputs = 4 * cases.states.shape[2] + (actions.opening_length + 2) * width
        expect(all(forest.inputs == inputs for forest in self.forests), "the forests' inputs")
        expect(len(Decisions.of(cases, actions).row) == len(targets), "a value for each decision")
        expect(0 <= self.fixed < len(candidates), "a fixed strategy")


class QFunction:
    """The leaf tables of a case base. It learns a further game in a few milliseconds.

    `targets` has, for each decision, the score that it led to under the best play and the worst.
    """

    def __init__(self, fitted: FittedQ, timing: Timing, cases: Cases, targets: Floats) -> None:
        self.fitted, self.cases, self._timing = fitted, cases, timing
        self._strategies = fitted.actions.features(cases.strategies)
        decisions = Decisions.of(cases, fitted.actions)
        members = [np.flatnonzero(decisions.stage == at) for at in range(len(fitted.forests))]
        candidates, prior = self._strategies[fitted.actions.candidates], fitted.settings.leaf_prior
        self._stages = [
            Stage(forest, candidates, *self._placed(forest, cases, decisions, own), prior)
            for forest, own in zip(fitted.forests, members, strict=True)
        ]
        self._sources = [np.c_[decisions.row[own], decisions.side[own]] for own in members]
        self._targets = [targets[own] for own in members]
        self._sums = [
            [stage.table(each) for each in own.T]
            for stage, own in zip(self._stages, self._targets, strict=True)
        ]

    def choose(
        self,
        game: Cases,
        stage: int,
        played: Sequence[int],
        target: float | None,
        opponent: str | None,
    ) -> Choice:
        """For the first side, at the last row of a `game` in progress. With no `target`, to win."""
        actions, settings = self.fitted.actions, self.fitted.settings
        first_side, earlier = np.zeros(1, np.int64), self._strategies[actions.remembered(played)]
        situation = situation_features(game, self._timing, game.lasts, first_side, earlier)
        query, best, worst, uncertainty = self._evaluate(stage, situation)
        if not played and opponent in self.cases.players:
            best, worst = self._against(stage, opponent, np.r_[best, worst])
        if target is None or target >= best.max():
            option = int(settings.strongest(best, uncertainty, int(self.fitted.plan[stage]))[0])
        elif target <= worst.min():
            option = int(settings.weakest(worst, uncertainty)[0])
        else:
            out_of_reach = np.maximum(worst - target, 0) + np.maximum(target - best, 0)
            imbalance = np.abs((best + worst) / 2 - target) + uncertainty / 2
            option = int((out_of_reach + settings.balance_weight * imbalance).argmin())
        return Choice(int(actions.candidates[option]), lambda: self._evidence(stage, query, option))

    def learn(self, cases: Cases) -> Floats:
        """Take in the last game of `cases`, from its end back. Returns its decisions' targets."""
        self.cases, actions = cases, self.fitted.actions
        if len(self._strategies) <= len(cases.strategies):
            self._strategies = actions.features(cases.strategies)
        game = cases.subset(np.array([len(cases) - 1]))
        decisions = Decisions.of(game, actions)
        targets = np.repeat(game.outcome[0, decisions.side][:, None], 2, axis=1)
        for own in reversed(range(len(targets))):
            at, one = int(decisions.stage[own]), np.array([own])
            if not decisions.first[own]:
                targets[own - 1] = self._state_values(at, self._situations(game, decisions, one))
            stage = self._stages[at]
            leaves, candidate = self._placed(stage.forest, game, decisions, one)
            tables = (stage.counts, *self._sums[at])
            for table, value in zip(tables, (1.0, *targets[own]), strict=True):
                leaf_tables.tally(table, leaves, candidate, np.array([value]))
            stage.leaves = np.r_[stage.leaves, leaves]
            stage.candidate = np.r_[stage.candidate, candidate]
            source = (cases.firsts[-1] + decisions.row[own], decisions.side[own])
            self._sources[at] = np.r_[self._sources[at], [source]]
            self._targets[at] = np.r_[self._targets[at], targets[one]]
        return targets

    def _state_values(self, at: int, situation: Singles) -> tuple[float, float]:
        """The value of one situation under the best play, and under the worst."""
        (_, best, worst, uncertainty), settings = (
            self._evaluate(at, situation),
            self.fitted.settings,
        )
        strongest = settings.strongest(best, uncertainty, int(self.fitted.plan[at]))
        return best[0, strongest[0]], worst[0, settings.weakest(worst, uncertainty)[0]]

    def _situations(self, cases: Cases, decisions: Decisions, own: Ints) -> Singles:
        rows, sides, history = decisions.row[own], decisions.side[own], decisions.history[own]
        return situation_features(cases, self._timing, rows, sides, self._strategies[history])

    def _placed(
        self, forest: Forest, cases: Cases, decisions: Decisions, own: Ints
    ) -> tuple[Indices, Ints]:
        """The leaves that some decisions fall in, and the candidate that each chose."""
        played = decisions.strategy[own]
        rows = np.hstack([self._situations(cases, decisions, own), self._strategies[played]])
        return forest.leaves(rows), self.fitted.actions.candidate_of(played)

    def _evaluate(self, at: int, situation: Singles) -> tuple[Indices, Floats, Floats, Floats]:
        """Each candidate's leaves, its Q values under the best and worst play, and uncertainty."""
        stage = self._stages[at]
        query = stage.query(situation)
        best, worst = (stage.q_values(query, sums) for sums in self._sums[at])
        return query, best, worst, stage.uncertainty(query)

    def _against(self, at: int, opponent: str, population: Floats) -> tuple[Floats, Floats]:
        """Q values from an opponent's earlier games, as nothing of them shows at a game's start."""
        cases, (row, side), candidate = self.cases, self._sources[at].T, self._stages[at].candidate
        faced = cases.player[cases.game[row], 1 - side]
        theirs = (faced == cases.players.index(opponent)) & (candidate >= 0)
        count, prior = population.shape[1], self.fitted.settings.population_prior
        games = np.bincount(candidate[theirs], minlength=count) + prior
        sums = [np.bincount(candidate[theirs], each[theirs], count) for each in self._targets[at].T]
        best, worst = (sums + prior * population) / games
        return best[None], worst[None]

    def _evidence(self, at: int, query: Indices, option: int) -> tuple[Ints, Ints]:
        weights = self._stages[at].influence(query, np.ones(1), option)
        heaviest = np.argsort(-weights, kind="stable")[:_REASONS]
        rows, sides = self._sources[at][heaviest[weights[heaviest] > 0]].T
        return rows, sides
