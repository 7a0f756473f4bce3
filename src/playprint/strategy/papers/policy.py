"""The paper's two modes, `om` and `basic`, which select at each change of phase."""

from typing import Any

import numpy as np

from playprint.strategy.live.match_history import MAX_OBSERVATIONS, MatchHistory
from playprint.strategy.live.policy import Choice
from playprint.strategy.papers.fitness import MAX_FITNESS
from playprint.strategy.papers.index import fitness_at, strategic_features
from playprint.strategy.papers.selection import Selector


class RetrievalPolicy:
    """`target` is the wanted score of this game, from 0 to 1, or None to win."""

    def __init__(
        self,
        selector: Selector,
        mode: str,
        opponent: str | None,
        target: float | None,
        rng: np.random.Generator,
    ) -> None:
        self._selector, self._rng = selector, rng
        self._goal = MAX_FITNESS if target is None else MAX_FITNESS * (2 * target - 1)
        self._expected: int | None = None
        self._share = 0.0
        if mode == "om":
            self._expected, self._share = selector.likeliest_style(opponent)
        self._observed: int | None = None
        self._phase: int | None = None

    def decide(self, history: MatchHistory) -> Choice | None:
        selector, last, self._phase = self._selector, self._phase, history.latest.phases[0]
        if last is None:
            return selector.initial(self._goal, self._expected, self._share)
        if not self._finds_other_style(history) and self._phase == last:
            return None
        own, theirs = history.states
        now = strategic_features(selector.fitness, selector.encoder, own, theirs, self._phase)
        curve = self._fitness_so_far(history)
        return selector.select(curve, now, self._goal, self._observed, self._rng)

    def _finds_other_style(self, history: MatchHistory) -> bool:
        """Classify the opponent once the time has come, and say if another style was expected."""
        timing, models = history.timing, self._selector.retrieval.opponent_models
        pending = self._expected is not None and self._observed is None
        if not pending or history.latest.t < timing.classify_at:
            return False
        game, theirs = np.array([0]), np.array([1])
        self._observed = int(models.final(history.as_cases(), timing, game, theirs)[0])
        return self._observed != self._expected

    def _fitness_so_far(self, history: MatchHistory) -> Any:
        """At each whole step, and now."""
        timing, game, now = history.timing, history.as_cases(), history.latest.t
        times = np.append(np.arange(min(timing.steps(now), MAX_OBSERVATIONS)) * timing.step, now)
        return fitness_at(game, self._selector.fitness, game.rows_at(0, times), 0)
