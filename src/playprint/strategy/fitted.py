"""All that a strategy model has learned, which is what its file holds."""

import json
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np

from playprint.errors import InputError, warn
from playprint.kernels import Indices
from playprint.messages import listing
from playprint.progress import announce
from playprint.storage.layout import expect, storable, stored
from playprint.strategy.cases import Cases, mostly_one_sided
from playprint.strategy.chances import Chances
from playprint.strategy.columns import Columns
from playprint.strategy.paper.fitness import Fitness
from playprint.strategy.playbook import Playbook
from playprint.strategy.styles import Styles
from playprint.strategy.timing import Timing


@storable(frozen=False)
class Level:
    """One map. It has no playbook if no game on it had both strategies and an outcome."""

    cases: Cases = stored("cases")
    playbook: Playbook | None = stored("playbook")

    def sizes(self) -> dict[str, int]:
        return {"strategies": len(self.cases.strategies)}

    def check(self) -> None:
        if self.playbook:
            self.playbook.check_against(self.cases)


@storable(frozen=False)
class StrategyState:
    """Chances, fitness and styles are learned from all maps. Matches without a map are on "".

    `debts` has, for each opponent, how far the AI's score is behind the wanted one.
    """

    columns: Columns = stored("columns")
    timing: Timing = stored("timing")
    fitness: Fitness = stored("fitness")
    styles: Styles = stored("styles")
    chances: Chances | None = stored("chances")
    levels: dict[str, Level] = stored("levels")
    debts: dict[str, float] = stored("debts")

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

    @property
    def bases(self) -> dict[str, Cases]:
        return {name: level.cases for name, level in self.levels.items()}

    @cached_property
    def one_sided(self) -> bool:
        """Whether the matches, for the most part, logged only one side of a game."""
        return mostly_one_sided(np.concatenate([cases.player for cases in self.bases.values()]))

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
        if (name := name or "") in playable:
            return name
        problem = f"there are no strategies for the map {name!r}" if name else "say which map"
        raise InputError(f"{problem}; the model has them for {listing(filter(None, playable))}")

    def add(self, name: str, game: Cases, began_in: Self) -> None:
        """Learn one game that was played on a map, perhaps before the model was fitted again."""
        ours, then = self.columns, began_in.columns
        if name not in self.levels or (ours.names, ours.parameters) != (
            then.names,
            then.parameters,
        ):
            warn("a match was not learned, as the model has other columns or maps since it began")
            return
        if began_in is not self:
            game = replace(game, phase=self._phases_of(game, then.phases))
        level = self.levels[name]
        before, level.cases = (
            level.cases,
            level.cases.joined(replace(game, games=(game.games[0] or self._new_id(),))),
        )
        if level.playbook:
            level.playbook.learn(before, level.cases, self.fitness, self.timing)

    def catch_up(self, older: Self, bases: dict[str, Cases]) -> None:
        """Take over the scores of an `older` state, and the games that it has beyond `bases`."""
        self.debts = older.debts
        for name, cases in older.bases.items():
            for game in range(len(bases[name]), len(cases)):
                self.add(name, cases.some(np.array([game])), older)

    def _new_id(self) -> str:
        """Ids must differ across maps too, as `update` puts all games into one table."""
        bases = self.bases.values()
        ids = (f"live-{number}" for number in count(sum(map(len, bases))))
        return next(each for each in ids if all(each not in cases.games for cases in bases))

    def _phases_of(self, game: Cases, names: tuple[str, ...]) -> Indices:
        """Our phases for a game whose own have these `names`, or else went by the time."""
        if not self.columns.phases:
            return self.timing.phases_of_both(game.t)
        places = {name: at for at, name in enumerate(self.columns.phases)}
        codes = np.array([places.get(name, 0) for name in names] or [0], dtype=np.int32)
        return codes[np.minimum(game.phase, len(codes) - 1)]

    def sizes(self) -> dict[str, int]:
        phases = len(self.columns.phases) or len(self.timing.starts)
        return {"features": len(self.columns.names), "phases": phases}

    def check(self) -> None:
        expect(self.levels, "a map")
        for level in self.levels.values():
            widths = np.array([len(json.loads(each)) for each in level.cases.strategies])
            expect((widths == len(self.columns.parameters)).all(), "a value for each parameter")
