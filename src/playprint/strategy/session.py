"""One game against one opponent."""

import threading
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.strategy.cases import UNKNOWN, Cases
from playprint.strategy.choice import Choice
from playprint.strategy.columns import Strategy
from playprint.strategy.course import Course
from playprint.strategy.modes import Mode, Setting

AI = "ai"
"""What our own side is called in the games that we play."""


class Match:
    """Made by `StrategyModel.start`. Call `observe` as the game goes on, and then `finish`."""

    def __init__(
        self,
        setting: Setting,
        mode: Mode,
        course: Course,
        lock: threading.RLock,
        conclude: Callable[[float, Cases | None], None],
    ) -> None:
        self._setting, self._mode, self._course = setting, mode, course
        self._lock, self._conclude = lock, conclude
        self._choice: Choice | None = None
        self._over = False

    def observe(self, t: Any, own: Mapping[str, Any], theirs: Mapping[str, Any]) -> Strategy:
        """Take in both sides' features at time `t`, and return the strategy to play from now on.

        Call it first when the game begins, and then as often as the matches were logged, or more.
        """
        with self._lock:
            self._check_open()
            self._course.add(t, own, theirs)
            self._choice = self._mode.decide(self._course) or self._choice
            assert self._choice
            self._course.play(self._choice.strategy)
            held = self._cases.strategies[self._choice.strategy]
        return self._setting.state.columns.strategy(held)

    def finish(self, outcome: float, *, learn: bool = True) -> None:
        """End the game with the AI's outcome: 1, 0 or 0.5. It counts towards a win rate.

        Unless `learn` is false, it also joins the case base, and bears on the very next choice.
        """
        if not isinstance(outcome, Real | np.bool_) or outcome not in (0, 0.5, 1):
            raise InputError(
                f"outcome is {outcome!r}, not 1 for a win, 0 for a loss or 0.5 for a draw"
            )
        with self._lock:
            self._check_open()
            self._over = True
            self._conclude(float(outcome), self._game(float(outcome)) if learn else None)

    @property
    def win_probability(self) -> float | None:
        """The AI's chance as the game stands, where a draw counts half. None before `observe`."""
        state = self._setting.state
        if not self._course.t or not state.chances:
            return None
        game = self._course.as_cases()
        return float(state.chances.of(game, game.lasts, state.timing.step)[0])

    @property
    def style(self) -> str | None:
        """The opponent's style so far, in words. None before `observe`."""
        if not self._course.t or self._course.one_sided:
            return None
        game, styles = self._course.as_cases(), self._setting.state.styles
        theirs, timing = np.ones(1, dtype=np.int64), self._setting.state.timing
        return styles.names[int(styles.classify(game, timing, game.lasts, theirs)[0])]

    def reasons(self) -> pl.DataFrame:
        """The past games behind the last choice: game, opponent, t, strategy, outcome.

        The weightiest comes first, and `t` is the time into that game, in the matches' unit. A
        fixed or random choice has none.
        """
        with self._lock:
            evidence = self._choice.evidence if self._choice else None
            found = (
                [self._reason(*each) for each in zip(*evidence(), strict=True)] if evidence else []
            )
        schema = {"game": str, "opponent": str, "t": float, "strategy": str, "outcome": float}
        return pl.DataFrame(found, schema, orient="row")

    def _game(self, outcome: float) -> Cases | None:
        """The game as the case base keeps it, if anything of it was observed."""
        opponent = self._setting.opponent or "opponent"
        players = (AI if opponent != AI else f"our {AI}", opponent)
        course = self._course
        return course.as_cases(players, self._cases.strategies, outcome) if course.t else None

    def _reason(self, row: int, side: int) -> tuple[str, str | None, float, str, float]:
        cases, columns = self._cases, self._setting.state.columns
        game = cases.game[row]
        opponent = cases.player[game, 1 - side]
        return (
            cases.games[game],
            None if opponent == UNKNOWN else cases.players[opponent],
            cases.t[row] * self._course.per_second,
            columns.in_words(cases.strategies[cases.strategy[row, side]]),
            cases.outcome[game, side],
        )

    @property
    def _cases(self) -> Cases:
        return self._setting.level.cases

    def _check_open(self) -> None:
        if self._over:
            raise InputError("this match is finished; start another")
