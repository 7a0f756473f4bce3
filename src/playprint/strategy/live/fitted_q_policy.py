"""The modes that decide at the stages of the Q function: `auto`, `explore` and the baselines."""

from collections.abc import Callable

import numpy as np

from playprint.strategy.live.exploration import Explorer
from playprint.strategy.live.fitted_q import QFunction
from playprint.strategy.live.match_history import MatchHistory
from playprint.strategy.live.policy import Choice


class FittedQPolicy:
    """`generator` is called only by the modes that draw, as it takes longer than a choice."""

    def __init__(
        self,
        q: QFunction,
        mode: str,
        opponent: str | None,
        generator: Callable[[], np.random.Generator],
    ) -> None:
        self._q, self._mode, self._opponent, self._generator = q, mode, opponent, generator
        self._stage = -1
        self._explorer: Explorer | None = None
        if mode == "explore":
            self._explorer = Explorer(len(q.fitted.actions.candidates), generator(), guided=True)

    def decide(self, history: MatchHistory) -> Choice | None:
        if (stage := history.match.stage) <= self._stage:
            return None
        q, fitted, first, match = self._q, self._q.fitted, self._stage < 0, history.match
        self._stage, candidates = stage, fitted.actions.candidates
        if self._mode == "disabled":
            count = len(q.cases.strategies)
            return Choice(int(self._generator().integers(count))) if first else None
        if self._mode == "fixed":
            return Choice(int(candidates[fitted.fixed]))
        if self._mode == "blind":
            return Choice(int(candidates[fitted.plan[stage]]))
        choice = q.choose(match, stage, self._opponent if first else None)
        if self._explorer:
            decision = match.decisions[match.decided - 1]
            if (tried := self._explorer.choose(decision.candidate)) != decision.candidate:
                decision.candidate, choice = tried, Choice(int(candidates[tried]))
        return choice
