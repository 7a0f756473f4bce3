"""How to answer an opponent on one map."""

from dataclasses import field, replace
from typing import Self

import numpy as np

from playprint.storage.layout import expect, storable, stored
from playprint.strategy.auto.advisor import Advisor
from playprint.strategy.auto.decisions import OPENING, Decisions
from playprint.strategy.auto.values import Values
from playprint.strategy.cases import Cases
from playprint.strategy.columns import Columns
from playprint.strategy.paper.fitness import Fitness
from playprint.strategy.paper.index import Clusters, GameIndex
from playprint.strategy.paper.selection import Selector
from playprint.strategy.styles import Styles
from playprint.strategy.timing import Timing


@storable(frozen=False)
class Playbook:
    """What was fitted for all modes, on a map where strategies and outcomes were logged.

    `opponents` are the opponent models. The index and the advisor are made when first needed.
    """

    opponents: Styles = stored("opponents")
    clusters: Clusters = stored("clusters")
    values: Values = stored("values")
    _index: GameIndex | None = field(default=None, init=False)
    _advisor: Advisor | None = field(default=None, init=False)

    @classmethod
    def fit(
        cls,
        cases: Cases,
        columns: Columns,
        timing: Timing,
        fitness: Fitness,
        styles: int | None,
        seed: int,
    ) -> Self:
        return cls(
            Styles.fit([cases], columns, timing, styles, seed, of_opponents=True),
            Clusters.fit(cases, fitness, columns, seed),
            Values.fit(cases, timing, seed),
        )

    def index(self, cases: Cases, fitness: Fitness, timing: Timing) -> GameIndex:
        self._index = self._index or GameIndex.of(cases, fitness, self.opponents, timing)
        return self._index

    def selector(
        self, cases: Cases, fitness: Fitness, columns: Columns, timing: Timing
    ) -> Selector:
        return Selector(
            cases, self.index(cases, fitness, timing), self.clusters, fitness, columns, timing
        )

    def advisor(self, cases: Cases, timing: Timing) -> Advisor:
        self._advisor = self._advisor or Advisor(cases, self.values, timing)
        return self._advisor

    def learn(self, before: Cases, after: Cases, fitness: Fitness, timing: Timing) -> None:
        """Take in the game by which `after` is longer. Forests and clusters stay as they are."""
        onward = self.advisor(before, timing).learn(after, self.values)
        self.values = replace(self.values, onward=np.r_[self.values.onward, onward])
        if self._index:
            game = after.some(np.array([len(before)]))
            self._index = self._index.joined(GameIndex.of(game, fitness, self.opponents, timing))

    def check_against(self, cases: Cases) -> None:
        values, features = self.values, cases.states.shape[2]
        expect(len(cases.played[0]), "games with strategies")
        expect(
            len(Decisions.of(cases, values.options).row) == len(values.onward),
            "a value for each decision",
        )
        inputs = (
            4 * features + (OPENING + 2) * values.options.describe(cases.strategies[:1]).shape[1]
        )
        expect(all(forest.inputs == inputs for forest in values.forests), "the forests' inputs")
        expect(0 <= values.fixed < len(values.options.candidates), "a fixed strategy")
