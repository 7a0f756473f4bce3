"""The strategy model: its public face. Input is checked here, and the work is done below."""

import math
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, Self, Unpack

import numpy as np
import polars as pl

from playprint.arguments import checked_choice, checked_name, checked_seed, checked_whole
from playprint.errors import InputError, warn
from playprint.messages import count_of, listing
from playprint.model import Model
from playprint.progress import announce
from playprint.strategy.cases import Cases
from playprint.strategy.columns import Columns, Strategy
from playprint.strategy.course import Course
from playprint.strategy.difficulty import aim_for, debt_after
from playprint.strategy.fitted import StrategyState
from playprint.strategy.forecast import forecast
from playprint.strategy.format_1 import UPGRADES
from playprint.strategy.giveaways import warn_of_giveaways
from playprint.strategy.intake import Observations
from playprint.strategy.modes import MODES, Setting, mode_named
from playprint.strategy.paper.fitness import BEST
from playprint.strategy.session import Match
from playprint.strategy.timing import Timing
from playprint.strategy.updating import as_matches, with_new_games
from playprint.tables import Clock, RoleOptions, Source, Table, read_matches

METHODS = ("auto", "om", "basic")
MOST_STYLES = 1000


class StrategyModel(Model[StrategyState]):
    """Tells what kind of opponent this is and who is winning, and chooses the AI's answer.

    One fit serves every mode; `method` is the one that `start` takes by default. `om` and `basic`
    are those of Bakkes, Spronck and van den Herik, "Opponent modelling for case-based adaptive game
    AI". `styles` is how many opponent models to look for, and `classify_at` the time into a game,
    in the table's unit, at which they are told apart.

    >>> rows = [(g, "ai", 0, s, s == "rush", 1) for g, s in enumerate(["rush", "turtle"] * 5)]
    >>> names = ["game", "player", "t", "strategy", "outcome", "n_tanks"]
    >>> match = StrategyModel().fit(pl.DataFrame(rows, names, orient="row")).start()
    >>> match.observe(0, {"n_tanks": 1}, {"n_tanks": 1})
    'rush'
    """

    kind = "strategy"
    _layout = StrategyState
    _from_format_1 = UPGRADES

    def __init__(
        self,
        *,
        method: str = "auto",
        seed: int = 0,
        styles: int | None = None,
        classify_at: float | None = None,
    ) -> None:
        super().__init__(seed)
        self.method = checked_choice("method", method, METHODS)
        self._styles = None if styles is None else checked_whole("styles", styles, least=1)
        if (self._styles or 0) > MOST_STYLES:
            raise InputError(f"styles is {styles}, but the most is {MOST_STYLES}")
        if classify_at is not None and not (
            isinstance(classify_at, Real) and 0 < classify_at < math.inf
        ):
            raise InputError(f"classify_at is {classify_at!r}, not a time above 0")
        self.classify_at = None if classify_at is None else float(classify_at)
        self._started = 0

    def fit(self, matches: Source, **roles: Unpack[RoleOptions]) -> Self:
        """Build the case base, and learn from it. Strategies are learned for each map apart."""
        table = read_matches(matches, **roles)
        remembered, case_base = (table.lasting_roles, table.clock), self._built(table, table.clock)
        del table  # It takes more memory than all that follows.
        self._adopt(StrategyState.fit(*case_base, self._styles, self.seed), *remembered)
        self._started = 0
        return self

    def update(self, matches: Source | None = None, **roles: Unpack[RoleOptions]) -> Self:
        """Add games to the case base, and fit everything again, with the games that were played.

        A game that is already there counts once. Matches may be played all the while.
        """
        table = None if matches is None else self._read(matches, roles)
        own = replace(self._roles, time_unit="s", features=None, ignore=())
        while True:
            with self._lock:
                state, bases = self._fitted, self._fitted.bases
            known = as_matches(bases, state.columns)
            if table is not None:
                known = with_new_games(known, table, state.columns)
            whole = replace(read_matches(known, roles=own), source="the case base")
            learned = StrategyState.fit(*self._built(whole, self._clock), self._styles, self.seed)
            with self._lock:
                # If another update has ended meanwhile, its games would be lost.
                if self._state is state:
                    learned.catch_up(state, bases)
                    self._state = learned
                    return self

    def predict(self, matches: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Return game, player, t, win_probability and that side's style, from the past alone."""
        state, table = self._fitted, self._read(matches, roles)
        return forecast(state, table).select("game", "player", "t", "win_probability", "style")

    def start(
        self,
        *,
        map: str | None = None,
        opponent: str | None = None,
        win_rate: float | None = None,
        fitness: float | None = None,
        mode: str | None = None,
        seed: int | None = None,
    ) -> Match:
        """Begin a game. A model can play any number at once.

        It plays to win, unless it is to hold a `win_rate` over its games against this `opponent`,
        or to aim this one game at a `fitness` from -100 to 100, where 0 is a tie.
        """
        mode = checked_choice("mode", self.method if mode is None else mode, MODES)
        _check_goal(win_rate, fitness, mode)
        opponent = None if opponent is None else checked_name(opponent)
        with self._lock:
            state = self._fitted
            name = state.map_named(None if map is None else checked_name(map))
            level = state.levels[name]
            assert level.playbook
            aim = None if fitness is None else (fitness / BEST + 1) / 2
            if win_rate is not None:
                aim = aim_for(win_rate, state.debts.get(opponent or "", 0.0))
            setting = Setting(state, level, level.playbook, opponent, aim, self._generator(seed))
            course = Course(state, self._clock.per_second, self._roles.columns)
            conclude = partial(self._conclude, state, name, opponent or "", win_rate)
            return Match(setting, mode_named(mode, setting), course, self._lock, conclude)

    def forget(self, opponent: str) -> None:
        """Start the score against this opponent afresh. Their games stay in the case base."""
        with self._lock:
            self._fitted.debts.pop(checked_name(opponent), None)

    def strategies(self, map: str | None = None) -> list[Strategy]:
        """The strategies that were played on a map."""
        state = self._fitted
        cases = state.levels[state.map_named(None if map is None else checked_name(map))].cases
        return [state.columns.strategy(each) for each in cases.strategies]

    def styles(self) -> pl.DataFrame:
        """Return each style that `predict` can name, and its share of all sides."""
        styles = self._fitted.styles
        return pl.DataFrame({"style": styles.names, "share": styles.shares})

    @property
    def maps(self) -> list[str]:
        """The maps in the case base. There are none if the matches named none."""
        return [name for name in self._fitted.levels if name]

    def summary(self) -> dict[str, Any]:
        state = self._fitted
        bases, columns = state.bases.values(), state.columns
        return {
            **self._summary(),
            "maps": self.maps,
            "games": sum(map(len, bases)),
            "observations": sum(len(cases.t) for cases in bases),
            "features": [column.name for column in columns.features],
            "units": int(columns.units.sum()),
            "parameters": list(columns.parameters),
            "strategies": len({each for cases in bases for each in cases.strategies}),
            "phases": len(state.fitness.phases),
            "styles": len(state.styles.names),
            "classified_at": state.timing.classify_at * self._clock.per_second,
        }

    def _settings(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "seed": self.seed,
            "styles": self._styles,
            "classify_at": self.classify_at,
        }

    def _generator(self, seed: int | None) -> np.random.Generator:
        """Matches without a seed of their own follow from the model's, in the order they start."""
        if seed is not None:
            return np.random.default_rng(checked_seed(seed))
        self._started += 1
        return np.random.default_rng([self.seed, self._started])

    def _conclude(
        self,
        began_in: StrategyState,
        map: str,
        opponent: str,
        win_rate: float | None,
        outcome: float,
        game: Cases | None,
    ) -> None:
        state = self._fitted
        if win_rate is not None:
            debt = state.debts.get(opponent, 0.0)
            state.debts[opponent] = debt_after(debt, float(win_rate), outcome)
        if game is not None:
            state.add(map, game, began_in)

    def _absorb(self, games: pl.DataFrame) -> None:
        """Learn games of `as_matches` one by one, as `finish` does. Known ids are passed over."""
        own = replace(self._roles, time_unit="s", features=None, ignore=())
        table, state = self._read(read_matches(games, roles=own), {}), self._fitted
        table.require(*state.columns.parameters, why="the model learned from it")
        seen = Observations.of(table, state.columns.parameters)
        maps = seen.by_map(state.columns, state.timing, thin=False, one_sided=state.one_sided)
        for name, cases, _ in maps:
            known = set(state.levels[name].cases.games) if name in state.levels else set()
            for at in (at for at, game in enumerate(cases.games) if game not in known):
                with self._lock:
                    state.add(name, cases.some(np.array([at])), state)

    def _built(self, table: Table, clock: Clock) -> tuple[dict[str, Cases], Columns, Timing]:
        announce("Building the case base")
        columns = Columns.of(table)
        seen = Observations.of(table, columns.parameters)
        classify_at = None if self.classify_at is None else self.classify_at / clock.per_second
        timing = seen.timing(bool(columns.phases), classify_at)
        maps = seen.by_map(columns, timing, thin=True, one_sided=seen.one_sided)
        bases = {name: cases for name, cases, _ in maps}
        if undecided := sum(int((~cases.decided).sum()) for cases in bases.values()):
            warn(
                f"{table.source}: {count_of(undecided, 'game')} with no outcome taught only styles"
            )
        if not seen.one_sided:
            seen.warn_of_lone_sides()
        warn_of_giveaways(list(bases.values()), columns)
        return bases, columns, timing

    def _read(self, matches: Source, roles: RoleOptions) -> Table:
        """A count of units that a table lacks is 0, as a replay names only the units in it."""
        columns, table = self._fitted.columns, read_matches(matches, roles=self._roles, **roles)
        lacking = [each.name for each in columns.features if each.name not in table.frame]
        counts = [name for name in lacking if table.has_role(name, self._roles.units)]
        table.require(
            *(name for name in lacking if name not in counts), why="the model learned from it"
        )
        if counts:
            warn(f"{table.source} has no {listing(counts)}; took these counts as 0")
        return replace(table, frame=table.frame.with_columns(**dict.fromkeys(counts, 0.0)))


def _check_goal(win_rate: object, fitness: object, mode: str) -> None:
    for name, value, low, high in (("win_rate", win_rate, 0, 1), ("fitness", fitness, -BEST, BEST)):
        if value is not None and not (isinstance(value, Real) and low <= float(value) <= high):
            raise InputError(f"{name} is {value!r}, not a number from {low:g} to {high:g}")
        if value is not None and mode not in (*METHODS, "explore"):
            raise InputError(f"the mode {mode} does not adapt, so it cannot aim at a {name}")
    if win_rate is not None and fitness is not None:
        raise InputError("give a win_rate or a fitness, not both")
