"""The Q function of `auto`: fixed forests, whose leaves hold the decisions of the case base."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playprint.core.contents import named_arrays
from playprint.core.library import ffi, lib, pointer, view
from playprint.kernels import Floats, Ints, Singles
from playprint.learning.forest import Forest
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.decisions import ActionSpace, Decisions
from playprint.strategy.live.features import situation_features
from playprint.strategy.live.leaf_table import LeafTable, without_empty_cells
from playprint.strategy.live.policy import Choice
from playprint.strategy.live.structs import doubles, struct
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
        chosen, plan = np.empty(len(q), np.int64), lib.PP_NONE if planned is None else planned
        values = (doubles(q), doubles(uncertainty), *q.shape)
        lib.pp_q_strongest(struct("pp_q_settings", **vars(self)), *values, plan, pointer(chosen))
        return chosen

    def weakest(self, q: Floats, uncertainty: Floats) -> Ints:
        """The candidate to play in each situation, to lose."""
        chosen, values = np.empty(len(q), np.int64), (doubles(q), doubles(uncertainty), *q.shape)
        lib.pp_q_weakest(struct("pp_q_settings", **vars(self)), *values, pointer(chosen))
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
        situation = lib.PP_SITUATION_PARTS * cases.states.shape[2]
        inputs = situation + (actions.opening_length + 2) * width
        expect(all(forest.inputs == inputs for forest in self.forests), "the forests' inputs")
        expect(len(Decisions.of(cases, actions).row) == len(targets), "a value for each decision")
        expect(0 <= self.fixed < len(candidates), "a fixed strategy")


class QFunction:
    """The leaf tables of a case base, which the core chooses by. It learns further games.

    `targets` has, for each decision, the score that it led to under the best play and the worst.
    """

    def __init__(self, fitted: FittedQ, timing: Timing, cases: Cases, targets: Floats) -> None:
        self.fitted, self.cases, self._timing = fitted, cases, timing
        self._strategies = fitted.actions.features(cases.strategies)
        decisions = Decisions.of(cases, fitted.actions)
        members = [np.flatnonzero(decisions.stage == at) for at in range(len(fitted.forests))]
        chosen = fitted.actions.candidate_of(decisions.strategy)
        self._tables = [
            LeafTable(
                forest.leaf_count,
                len(fitted.actions.candidates),
                forest.leaves(self._inputs(cases, decisions, own)),
                chosen[own],
                fitted.settings.leaf_prior,
            )
            for forest, own in zip(fitted.forests, members, strict=True)
        ]
        self._sources = [np.c_[decisions.row[own], decisions.side[own]] for own in members]
        self._targets = [targets[own] for own in members]
        self._sums = [
            [table.sums(each) for each in own.T]
            for table, own in zip(self._tables, self._targets, strict=True)
        ]
        # Each stage's records of the opponents who were asked about since a game was last learned.
        self._records: dict[tuple[int, str], Floats] = {}

    @property
    def candidates(self) -> list[str]:
        return [self.cases.strategies[at] for at in self.fitted.actions.candidates]

    def parameters(self, keys: Ints, *, packed: bool) -> dict[str, Any]:
        """For the core. Unless they are `packed`, the tables are our own, and learn with us."""
        fitted, actions = self.fitted, self.fitted.actions
        cells: Callable[..., dict[str, Any]] = without_empty_cells if packed else dict
        stages = [
            named_arrays(forest)
            | cells(counts=table.counts, best=sums[0], worst=sums[1])
            | {"keys": own}
            for forest, table, sums, own in zip(
                fitted.forests, self._tables, self._sums, keys, strict=True
            )
        ]
        return {
            "settings": fitted.settings,
            "phases": actions.phases,
            "plan": fitted.plan,
            "opening_length": actions.opening_length,
            "features": self._strategies[actions.candidates],
            "stages": stages,
        }

    def choose(self, match: Any, stage: int, opponent: str | None) -> Choice:
        """Let the core's `match` decide, by the earlier games against an `opponent` if given."""
        record = ffi.NULL if opponent is None else pointer(self.record(stage, opponent))
        option = lib.pp_match_decide(match, record)
        strategy = int(self.fitted.actions.candidates[option])
        return Choice(strategy, lambda: self._evidence(match, stage, option))

    def record(self, stage: int, opponent: str) -> Floats:
        """For each candidate: its games against an opponent, and the sums of their two targets."""
        if (known := self._records.get((stage, opponent))) is not None:
            return known
        cases, count = self.cases, len(self.fitted.actions.candidates)
        if opponent not in cases.players:
            return np.zeros((count, lib.PP_RECORD_COLUMNS))
        (row, side), candidate = self._sources[stage].T, self._tables[stage].candidate
        faced = cases.player[cases.game[row], 1 - side]
        theirs = np.flatnonzero((faced == cases.players.index(opponent)) & (candidate >= 0))
        columns = (np.ones(len(theirs)), *self._targets[stage][theirs].T)
        sums = [np.bincount(candidate[theirs], each, count) for each in columns]
        return self._records.setdefault((stage, opponent), np.stack(sums, axis=1, dtype=float))

    def learn(self, cases: Cases, number: int, in_core: Any, known: Floats | None) -> Floats:
        """Take in the next game of `cases`, and return its decisions' targets, if not `known`.

        `in_core` is the `pp_q_function` that was made of our `parameters`.
        """
        self.cases, actions = cases, self.fitted.actions
        self._records.clear()
        if len(self._strategies) <= len(cases.strategies):
            self._strategies = actions.features(cases.strategies)
        game = cases.subset(np.array([number]))
        decisions = Decisions.of(game, actions)
        targets = np.repeat(game.outcome[0, decisions.side][:, None], 2, axis=1)
        if not len(targets):
            return targets
        targets = targets if known is None else known
        inputs = self._inputs(game, decisions, np.arange(len(targets)))
        chosen = actions.candidate_of(decisions.strategy)
        sources = np.column_stack([cases.firsts[number] + decisions.row, decisions.side])
        # From the end back, as each decision's target is the worth of the next one's situation.
        for own in reversed(range(len(targets))):
            at, one = int(decisions.stage[own]), slice(own, own + 1)
            if known is None and not decisions.first[own]:
                targets[own - 1] = _worth(in_core, at, inputs[own])
            leaves = self.fitted.forests[at].leaves(inputs[one])
            self._tables[at].add(leaves, chosen[one], self._sums[at], targets[one])
            self._sources[at] = np.concatenate([self._sources[at], sources[one]])
            self._targets[at] = np.concatenate([self._targets[at], targets[one]])
        return targets

    def _inputs(self, cases: Cases, decisions: Decisions, own: Ints) -> Singles:
        """The forests' inputs for some decisions: the situation, and the strategy played in it."""
        played = np.column_stack([decisions.history[own], decisions.strategy[own]])
        rows, sides = decisions.row[own], decisions.side[own]
        return situation_features(cases, self._timing, rows, sides, self._strategies[played])

    def _evidence(self, match: Any, stage: int, option: int) -> tuple[Ints, Ints]:
        """The match still has the leaves of its last decision."""
        table, count = self._tables[stage], len(self.fitted.actions.candidates)
        query = view(match.values.leaves, np.int32, 1, count, table.leaves.shape[1])
        weights = table.influence(query, np.ones(1), option)
        heaviest = np.argsort(-weights, kind="stable")[:_REASONS]
        rows, sides = self._sources[stage][heaviest[weights[heaviest] > 0]].T
        return rows, sides


def _worth(q: Any, stage: int, inputs: Singles) -> tuple[float, float]:
    """The value of one situation under the best play, and under the worst."""
    leaves = np.empty(q.candidates * q.most_trees, np.int32)
    values = struct("pp_q_values", row=pointer(inputs.copy()), leaves=pointer(leaves))
    worth = lib.pp_q_evaluate(q, stage, values)
    return worth.best, worth.worst
