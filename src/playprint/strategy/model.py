"""The strategy model: its public face. Input is checked here, and the work is done below."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, Self, Unpack

import numpy as np
import polars as pl

from playprint.arguments import checked_choice, checked_name, checked_seed, checked_whole
from playprint.core.contents import Contents
from playprint.errors import InputError
from playprint.model import Model, Origin
from playprint.strategy.analysis.forecast import forecast
from playprint.strategy.analysis.packing import pack_contents
from playprint.strategy.analysis.vectors import player_vectors, side_vectors
from playprint.strategy.encoding.encoder import Encoder, Strategy
from playprint.strategy.encoding.matches_table import as_matches, with_all_features, with_new_games
from playprint.strategy.encoding.single_call import CallEncoder
from playprint.strategy.fitted import FittedStrategy
from playprint.strategy.format_1 import UPGRADES
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.timing import Timing
from playprint.strategy.papers.fitness import MAX_FITNESS
from playprint.strategy.session import Match
from playprint.strategy.training.pipeline import encode_matches, fit_strategy
from playprint.tables import Clock, RoleOptions, Source, Table, read_matches

METHODS = ("auto", "om", "basic")
MODES = (*METHODS, "fixed", "blind", "disabled", "explore")
MAX_STYLES = 1000  # each side is compared with each of them


class StrategyModel(Model[FittedStrategy]):
    """Tells what kind of opponent this is and who is winning, and chooses the AI's answer.

    One fit serves every mode. `om` and `basic` are those of Bakkes, Spronck and van den Herik,
    "Opponent modelling for case-based adaptive game AI".

    Args:
        method: The mode that `start` takes by default: `auto`, `om` or `basic`.
        seed: Fixes the fit, and the matches that have no seed of their own.
        styles: How many styles and opponent models to look for. By default up to 10.
        classify_at: The time into a game, in the table's unit, at which styles are told apart. By
            default a third of a mean game.

    Raises:
        InputError: An argument is out of its range.

    Example:
        >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
        >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
        >>> model = StrategyModel().fit(games)
        >>> model.start().observe(0, {"n_tanks": 1}, {"n_tanks": 1})
        'rush'
    """

    kind = "strategy"
    _layout = FittedStrategy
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
        if (self._styles or 0) > MAX_STYLES:
            raise InputError(f"styles is {styles}, but the most is {MAX_STYLES}")
        if classify_at is not None and not (
            isinstance(classify_at, Real) and 0 < classify_at < math.inf
        ):
            raise InputError(f"classify_at is {classify_at!r}, not a time above 0")
        self.classify_at = None if classify_at is None else float(classify_at)
        self._started = 0

    def fit(self, matches: Source, **roles: Unpack[RoleOptions]) -> Self:
        """Build the case base, and learn from it. Strategies are learned for each map apart.

        Args:
            matches: A table of matches: a file, a folder, a frame, or a list of them.
            **roles: How to read the table; see `read_matches`.

        Returns:
            This model. What it had learned before is replaced.

        Raises:
            InputError: The table cannot be read as matches, or has no features or too many.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> StrategyModel().fit(games).summary()["games"]
            8
        """
        table = read_matches(matches, **roles)
        origin, encoded = Origin.of(table), self._encode(table, table.clock)
        del table  # It takes more memory than all that follows.
        self._adopt(fit_strategy(*encoded, self._styles, self.seed), origin)
        self._started = 0
        return self

    def update(self, matches: Source | None = None, **roles: Unpack[RoleOptions]) -> Self:
        """Add games to the case base, and fit everything again, with the games that were played.

        Matches may be played all the while.

        Args:
            matches: Further games, if any. One that is already there counts once.
            **roles: How to read the table, where that differs from `fit`; see `read_matches`.

        Returns:
            This model.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, or lacks a column that the model has.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> model = StrategyModel().fit(games)
            >>> model.update(games.with_columns(n_tanks=2)).summary()["games"]
            16
        """
        table = None if matches is None else self._read(matches, roles)
        while True:
            with self._lock:
                fitted, bases = self._fitted, self._fitted.cases
            known = as_matches(bases, fitted.encoder)
            if table is not None:
                known = with_new_games(known, table, fitted.encoder)
            whole = replace(self._read_case_base(known), source="the case base")
            refitted = fit_strategy(*self._encode(whole, self._clock), self._styles, self.seed)
            refitted.build_indexes()
            with self._lock:
                # If another update has ended meanwhile, its games would be lost.
                if self._state is fitted:
                    refitted.catch_up(fitted, bases)
                    self._state = refitted
                    return self

    def predict(self, matches: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Give each side's win probability and style at every moment, from the past alone.

        Args:
            matches: A table of matches. It needs no outcomes or strategies.
            **roles: How to read the table, where that differs from `fit`; see `read_matches`.

        Returns:
            For each row: game, player, t, win_probability and style. A draw counts half. The
            probability is empty if the model learned no outcomes.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, or lacks a feature other than a count of units.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> model = StrategyModel().fit(games)
            >>> model.predict(games).columns
            ['game', 'player', 't', 'win_probability', 'style']
        """
        fitted, table = self._fitted, self._read(matches, roles)
        return forecast(fitted, table).select("game", "player", "t", "win_probability", "style")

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
        """Begin a game. A model can play any number at once. Without a goal, it plays to win.

        Args:
            map: The map to play on. The only one needs no name.
            opponent: The player's id, by which their earlier games and their score are found.
            win_rate: A score from 0 to 1 to hold over the games against this opponent.
            fitness: A goal for this one game, from -100 to 100, where 0 is a tie.
            mode: `auto`, `om`, `basic`, `fixed`, `blind`, `disabled` or `explore`. By default the
                model's method.
            seed: Fixes this match's random choices.

        Returns:
            The match, to be shown the game with `observe`.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The model has no strategies for the map, a goal is out of its range, both
                goals are given, or the mode cannot aim at one.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> model = StrategyModel().fit(games)
            >>> model.start(opponent="p01", win_rate=0).observe(0, {"n_tanks": 1}, {})
            'turtle'
        """
        mode = checked_choice("mode", self.method if mode is None else mode, MODES)
        _check_goal(win_rate, fitness, mode)
        opponent = None if opponent is None else checked_name(opponent)
        with self._lock:
            fitted = self._fitted
            name = fitted.map_named(None if map is None else checked_name(map))
            target = fitted.target(opponent or "", win_rate, fitness)
            policy = fitted.policy(name, mode, opponent, target, self._generator(seed))
            history = fitted.history(name, target)
            calls = CallEncoder(
                fitted.encoder, history, self._clock.per_second, self._roles.columns
            )
            on_finish = partial(self._learn_match, fitted, name, opponent or "", win_rate)
            return Match(fitted, name, opponent, policy, calls, self._lock, on_finish)

    def forget(self, opponent: str) -> None:
        """Start the score against this opponent afresh. Their games stay in the case base.

        Args:
            opponent: The player's id. One that has no score is passed over.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The id is no name.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> model = StrategyModel().fit(games)
            >>> model.start(opponent="p01", win_rate=0.5).finish(1)
            >>> model.forget("p01")
        """
        with self._lock:
            self._fitted.profiles.pop(checked_name(opponent), None)

    def strategies(self, map: str | None = None) -> list[Strategy]:
        """List the strategies that were played on a map.

        Args:
            map: The map. The only one needs no name.

        Returns:
            Names, or dicts of parameters if the matches had those.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The model has no strategies for the map.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> model = StrategyModel().fit(games)
            >>> model.strategies()
            ['rush', 'turtle']
        """
        fitted = self._fitted
        cases = fitted.cases[fitted.map_named(None if map is None else checked_name(map))]
        return [fitted.encoder.strategy(each) for each in cases.strategies]

    def styles(self) -> pl.DataFrame:
        """List the styles that `predict` can name.

        Returns:
            Each style and its share of all sides, the commonest first.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> model = StrategyModel().fit(games)
            >>> model.styles().rows()
            [('usual', 1.0)]
        """
        fitted = self._fitted
        return pl.DataFrame({"style": fitted.style_names, "share": fitted.styles.shares})

    def vectors(self, matches: Source | None = None, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Give the model's players, or the sides of some games, as vectors to cluster or to plot.

        A side's vector is what its style is told by: each feature at the time of classification,
        and when it first rose, in standard deviations from the average side. A player's is the mean
        of their sides in the case base, which `forget` leaves alone. Euclidean distance needs no
        further scaling. Vectors of two fits, or from before an `update`, cannot be compared.

        Args:
            matches: A table of matches. It needs no outcomes or strategies, and nothing is learned.
                By default, the model's own players.
            **roles: How to read the table, where that differs from `fit`; see `read_matches`.

        Returns:
            A row a player, or for a table a row for each game and player. After these keys come
            the features, and then their first rises, such as `n_tanks_first_rise`. A feature that
            starts at any value has no first rise.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, or lacks a feature other than a count of units.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> StrategyModel().fit(games).vectors(games).columns
            ['game', 'player', 'n_tanks', 'n_tanks_first_rise']
        """
        if matches is None:
            with self._lock:
                fitted, bases = self._fitted, self._fitted.cases
            return player_vectors(fitted, bases.values())
        return side_vectors(self._fitted, self._read(matches, roles))

    @property
    def maps(self) -> list[str]:
        """The maps in the case base.

        Returns:
            Their names. There are none if the matches named none.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> StrategyModel().fit(games.with_columns(map=pl.lit("isle"))).maps
            ['isle']
        """
        return [name for name in self._fitted.case_bases if name]

    def summary(self) -> dict[str, Any]:
        """Say what the model holds.

        Returns:
            Plain JSON values: its settings, maps, features and parameters, the counts of games,
            observations, units, strategies, phases and styles, and the time of classification.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> model = StrategyModel().fit(games)
            >>> model.summary()["features"]
            ['n_tanks']
        """
        fitted = self._fitted
        bases, encoder = fitted.cases.values(), fitted.encoder
        return {
            **self._summary(),
            "maps": self.maps,
            "games": sum(map(len, bases)),
            "observations": sum(len(cases.t) for cases in bases),
            "features": [column.name for column in encoder.features],
            "units": int(encoder.units.sum()),
            "parameters": list(encoder.parameters),
            "strategies": len({each for cases in bases for each in cases.strategies}),
            "phases": len(fitted.fitness.phases),
            "styles": len(fitted.style_names),
            "classified_at": fitted.timing.classify_at * self._clock.per_second,
        }

    def _settings(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "seed": self.seed,
            "styles": self._styles,
            "classify_at": self.classify_at,
        }

    def _pack_contents(self, players: list[str]) -> Contents:
        return pack_contents(self._fitted, players)

    def _generator(self, seed: int | None) -> Callable[[], np.random.Generator]:
        """Matches without a seed of their own follow from the model's, in the order they start."""
        if seed is not None:
            return partial(np.random.default_rng, checked_seed(seed))
        self._started += 1
        return partial(np.random.default_rng, [self.seed, self._started])

    def _learn_match(
        self,
        began_in: FittedStrategy,
        map: str,
        opponent: str,
        win_rate: float | None,
        outcome: float,
        game: Cases | None,
    ) -> None:
        self._fitted.add_outcome(opponent, win_rate, outcome)
        if game is not None:
            self._fitted.add_game(map, game, began_in)

    def _adopt(self, fitted: FittedStrategy, origin: Origin) -> None:
        fitted.build_indexes()
        super()._adopt(fitted, origin)

    def _encode(self, table: Table, clock: Clock) -> tuple[dict[str, Cases], Encoder, Timing]:
        return encode_matches(table, self.classify_at and self.classify_at / clock.per_second)

    def _read_case_base(self, games: pl.DataFrame) -> Table:
        """Read a frame of `as_matches`, which is in seconds and holds no column to leave out."""
        own = replace(self._roles, time_unit="s", time_deltas=False, features=None, ignore=())
        return read_matches(games, roles=own)

    def _read(self, matches: Source, roles: RoleOptions) -> Table:
        encoder, table = self._fitted.encoder, read_matches(matches, roles=self._roles, **roles)
        return with_all_features(table, encoder, self._roles)


def forecast_with_fitness(model: StrategyModel, matches: Table) -> tuple[Table, pl.DataFrame]:
    """For evaluation: the matches as the model reads them, and `forecast` of each of their rows."""
    table = model._read(matches, {})
    return table, forecast(model._fitted, table, with_fitness=True)


def _check_goal(win_rate: object, fitness: object, mode: str) -> None:
    goals = (("win_rate", win_rate, 0, 1), ("fitness", fitness, -MAX_FITNESS, MAX_FITNESS))
    for name, value, low, high in goals:
        if value is not None and not (isinstance(value, Real) and low <= float(value) <= high):
            raise InputError(f"{name} is {value!r}, not a number from {low:g} to {high:g}")
        if value is not None and mode not in (*METHODS, "explore"):
            raise InputError(f"the mode {mode} does not adapt, so it cannot aim at a {name}")
    if win_rate is not None and fitness is not None:
        raise InputError("give a win_rate or a fitness, not both")
