"""One game against one opponent."""

import math
import threading
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from playprint.core.library import lib
from playprint.errors import InputError
from playprint.strategy.encoding.encoder import Strategy
from playprint.strategy.encoding.single_call import CallEncoder
from playprint.strategy.fitted import FittedStrategy
from playprint.strategy.live.cases import UNKNOWN, Cases
from playprint.strategy.live.policy import Choice, Policy

AI = "ai"
"""What our own side is called in the games that we play."""

_FINISHED = "this match is finished; start another"


class Match:
    """One game, made by `StrategyModel.start`. Call `observe` as it goes on, and then `finish`.

    Example:
        >>> import playprint as pp
        >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
        >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
        >>> match = pp.StrategyModel().fit(games).start()
        >>> match.observe(0, {"n_tanks": 1}, {"n_tanks": 1})
        'rush'
        >>> match.finish(1)
    """

    def __init__(
        self,
        fitted: FittedStrategy,
        map: str,
        opponent: str | None,
        policy: Policy,
        calls: CallEncoder,
        lock: threading.RLock,
        on_finish: Callable[[float, Cases | None], None],
    ) -> None:
        self._fitted, self._base, self._opponent = fitted, fitted.case_bases[map], opponent
        self._policy, self._calls, self._history = policy, calls, calls.history
        self._lock, self._on_finish = lock, on_finish
        self._choice: Choice | None = None
        self._playing, self._over = UNKNOWN, False
        self._strategy: Strategy = ""

    def observe(self, t: Any, own: Mapping[str, Any], theirs: Mapping[str, Any]) -> Strategy:
        """Take in both sides' features, and choose what to play.

        Call it first when the game begins, and then as often as the matches were logged, or more.

        Args:
            t: The time, in the matches' unit.
            own: Every feature of the AI's side, and `phase` if the matches had it. An empty value
                keeps the last one.
            theirs: The same of the opponent. A model of one-sided matches passes it over.

        Returns:
            The strategy to play from now on: a name, or a dict of parameters.

        Raises:
            InputError: The time goes back, a feature is missing or no number, or the match is
                finished. The match stays as it was.

        Example:
            >>> import playprint as pp
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> match = pp.StrategyModel().fit(games).start()
            >>> match.observe(0, {"n_tanks": 1}, {"n_tanks": 1})
            'rush'
        """
        with self._lock:
            if self._over:
                raise InputError(_FINISHED)
            keep = self._calls.add(t, own, theirs)
            if choice := self._policy.decide(self._history):
                self._choice = choice
                if choice.strategy != self._playing:
                    encoded = self._base.cases.strategies[choice.strategy]
                    self._playing, keep = choice.strategy, True
                    self._strategy = self._fitted.encoder.strategy(encoded)
            if keep:
                self._history.keep(self._playing)
            strategy = self._strategy
        return strategy if isinstance(strategy, str) else dict(strategy)

    def finish(self, outcome: float, *, learn: bool = True) -> None:
        """End the game. It counts towards a win rate.

        Args:
            outcome: The AI's: 1 for a win, 0 for a loss or 0.5 for a draw.
            learn: Whether the game also joins the case base, and bears on the very next choice.

        Raises:
            InputError: The outcome is another number, or the match is finished already.

        Example:
            >>> import playprint as pp
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> match = pp.StrategyModel().fit(games).start()
            >>> match.observe(0, {"n_tanks": 1}, {"n_tanks": 1})
            'rush'
            >>> match.finish(0.5, learn=False)
        """
        if not isinstance(outcome, Real | np.bool_) or outcome not in (0, 0.5, 1):
            raise InputError(
                f"outcome is {outcome!r}, not 1 for a win, 0 for a loss or 0.5 for a draw"
            )
        with self._lock:
            if self._over:
                raise InputError(_FINISHED)
            self._over = True
            self._on_finish(float(outcome), self._as_cases(float(outcome)) if learn else None)

    @property
    def win_probability(self) -> float | None:
        """The AI's probability of winning as the game stands, where a draw counts half.

        Returns:
            A number from 0 to 1, or None before `observe`.

        Example:
            >>> import playprint as pp
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> match = pp.StrategyModel().fit(games).start()
            >>> match.observe(0, {"n_tanks": 1}, {"n_tanks": 1})
            'rush'
            >>> round(match.win_probability, 1)
            0.5
        """
        with self._lock:
            probability: float = lib.pp_match_win_probability(self._history.match)
        return None if math.isnan(probability) else probability

    @property
    def style(self) -> str | None:
        """The opponent's style so far, in words.

        Returns:
            One of `StrategyModel.styles`. None before `observe`, or if the matches had one side.

        Example:
            >>> import playprint as pp
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> match = pp.StrategyModel().fit(games).start()
            >>> match.style is None
            True
        """
        with self._lock:
            style: int = lib.pp_match_style(self._history.match)
        return None if style < 0 else self._fitted.style_names[style]

    def reasons(self) -> pl.DataFrame:
        """List the past games behind the last choice. A fixed or random choice has none.

        Returns:
            game, opponent, t, strategy and outcome, the weightiest first. `t` is the time into that
            game, in the matches' unit.

        Example:
            >>> import playprint as pp
            >>> games = pl.DataFrame({"game": range(8), "strategy": ["rush", "turtle"] * 4})
            >>> games = games.with_columns(player=0, t=0, n_tanks=1, outcome=1 - pl.col("game") % 2)
            >>> match = pp.StrategyModel().fit(games).start()
            >>> match.observe(0, {"n_tanks": 1}, {"n_tanks": 1})
            'rush'
            >>> match.reasons()["strategy"][0]
            'rush'
        """
        with self._lock:
            evidence = self._choice.evidence if self._choice else None
            found = (
                [self._reason(*each) for each in zip(*evidence(), strict=True)] if evidence else []
            )
        schema = {"game": str, "opponent": str, "t": float, "strategy": str, "outcome": float}
        return pl.DataFrame(found, schema, orient="row")

    def _as_cases(self, outcome: float) -> Cases | None:
        """The game as the case base keeps it, if anything of it was observed."""
        opponent = self._opponent or "opponent"
        players = (AI if opponent != AI else f"our {AI}", opponent)
        if not self._history.latest.observations:
            return None
        return self._history.as_cases(players, self._base.cases.strategies, outcome)

    def _reason(self, row: int, side: int) -> tuple[str, str | None, float, str, float]:
        cases, encoder = self._base.cases, self._fitted.encoder
        game = cases.game[row]
        opponent = cases.player[game, 1 - side]
        return (
            cases.games[game],
            None if opponent == UNKNOWN else cases.players[opponent],
            cases.t[row] * self._calls.per_second,
            encoder.in_words(cases.strategies[cases.strategy[row, side]]),
            cases.outcome[game, side],
        )
