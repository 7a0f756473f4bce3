"""All that a strategy model has learned, which is what its file holds."""

import json
from dataclasses import dataclass
from typing import Self

import numpy as np

from playprint.errors import InputError
from playprint.progress import announce
from playprint.storage.layout import expect
from playprint.strategy.cases import Cases
from playprint.strategy.chances import Chances
from playprint.strategy.columns import Columns
from playprint.strategy.paper.fitness import Fitness
from playprint.strategy.playbook import Playbook
from playprint.strategy.styles import Styles
from playprint.strategy.timing import Timing
from playprint.tables.names import listing


@dataclass
class Level:
    """One map. It has no playbook if no game on it had both strategies and an outcome."""

    cases: Cases
    playbook: Playbook | None

    def sizes(self) -> dict[str, int]:
        return {"strategies": len(self.cases.strategies)}

    def check(self) -> None:
        if self.playbook:
            self.playbook.check_against(self.cases)


@dataclass
class StrategyState:
    """Chances, fitness and styles are learned from all maps. Matches without a map are on "".

    `debts` has, for each opponent, how far the AI's score is behind the wanted one.
    """

    columns: Columns
    timing: Timing
    fitness: Fitness
    styles: Styles
    chances: Chances | None
    levels: dict[str, Level]
    debts: dict[str, float]

    @classmethod
    def fit(
        cls,
        bases: dict[str, Cases],
        columns: Columns,
        timing: Timing,
        styles: int | None,
        seed: int,
    ) -> Self:
        every = list(bases.values())
        announce("Learning the chance of winning")
        fitness = Fitness.fit(every, columns, len(columns.phases) or len(timing.starts), seed)
        chances = Chances.fit(every, timing.step, seed)
        announce("Finding styles")
        found = Styles.fit(every, columns, timing, styles, seed)
        levels = {name: Level(cases, None) for name, cases in bases.items()}
        for level in (each for each in levels.values() if len(each.cases.played[0])):
            level.playbook = Playbook.fit(level.cases, columns, timing, fitness, styles, seed)
        return cls(columns, timing, fitness, found, chances, levels, {})

    def map_named(self, name: str | None) -> str:
        """A map to play on. The only one needs no name, and matches that had none do for any."""
        playable = [each for each, level in self.levels.items() if level.playbook]
        if not playable:
            raise InputError(
                "the model has no strategies to choose from: no game had both an outcome and a "
                "column strategy (see --parameters)"
            )
        if playable == [""] or (name is None and len(playable) == 1):
            return playable[0]
        if name not in playable:
            problem = (
                "say which map" if name is None else f"there are no strategies for the map {name!r}"
            )
            raise InputError(f"{problem}; the model has them for {listing(playable)}")
        return name

    def add(self, name: str, game: Cases) -> None:
        level = self.levels[name]
        before, level.cases = level.cases, level.cases.joined(game)
        if level.playbook:
            level.playbook.learn(before, level.cases, self.fitness, self.timing)

    def sizes(self) -> dict[str, int]:
        phases = len(self.columns.phases) or len(self.timing.starts)
        return {"features": len(self.columns.names), "phases": phases}

    def check(self) -> None:
        expect(self.levels, "a map")
        for level in self.levels.values():
            widths = np.array([len(json.loads(each)) for each in level.cases.strategies])
            expect((widths == len(self.columns.parameters)).all(), "a value for each parameter")
