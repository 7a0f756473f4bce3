"""The modes that decide at the stages of the Q function: `auto`, `explore` and the baselines."""

import numpy as np

from playprint.strategy.live.exploration import Explorer
from playprint.strategy.live.fitted_q import QFunction
from playprint.strategy.live.match_history import MatchHistory
from playprint.strategy.live.policy import Choice


class FittedQPolicy:
    """`target` is the wanted score of this game, from 0 to 1, or None to win."""

    def __init__(
        self,
        q: QFunction,
        mode: str,
        opponent: str | None,
        target: float | None,
        rng: np.random.Generator,
    ) -> None:
        self._q, self._mode, self._rng = q, mode, rng
        self._opponent, self._target = opponent, target
        self._stage = -1
        self._played: list[int] = []
        self._explorer = Explorer(len(q.fitted.actions.candidates), rng, guided=True)

    def decide(self, history: MatchHistory) -> Choice | None:
        q, fitted, first = self._q, self._q.fitted, self._stage < 0
        if (stage := int(fitted.actions.stage(history.phases[-1][0]))) <= self._stage:
            return None
        self._stage, candidates = stage, fitted.actions.candidates
        if self._mode == "disabled":
            return Choice(int(self._rng.integers(len(q.cases.strategies)))) if first else None
        if self._mode == "fixed":
            return Choice(int(candidates[fitted.fixed]))
        if self._mode == "blind":
            return Choice(int(candidates[fitted.plan[stage]]))
        choice = q.choose(history.as_cases(), stage, self._played, self._target, self._opponent)
        if self._mode == "explore":
            advised = int(np.searchsorted(candidates, choice.strategy))
            if (tried := self._explorer.choose(advised)) != advised:
                choice = Choice(int(candidates[tried]))
        self._played.append(choice.strategy)
        return choice
