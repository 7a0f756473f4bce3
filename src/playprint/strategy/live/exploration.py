"""Trying strategies, so that a case base shows what else would have worked."""

import numpy as np

# A random game draws a new strategy at each decision with one of these probabilities, so that both
# long and short spells of each strategy are seen.
_SWITCH_RATES = (0.0, 0.15, 0.35, 0.7)
_UNGUIDED = 0.15  # the share of guided games that are random all the same
_DEVIATE = 0.15  # the probability of leaving the advice at a decision
_KEEP_DEVIATING = 0.4  # and of staying away from it at the next


class Explorer:
    """The choices of one game, among `count` strategies."""

    def __init__(self, count: int, rng: np.random.Generator, *, guided: bool) -> None:
        self._count, self._rng = count, rng
        self._guided = guided and rng.random() >= _UNGUIDED
        self._switch_rate = rng.choice(_SWITCH_RATES)
        self._random_pick: int | None = None

    def choose(self, advice: int) -> int:
        draw, other = self._rng.random(), int(self._rng.integers(self._count))
        if not self._guided:
            self._random_pick = (
                other
                if self._random_pick is None or draw < self._switch_rate
                else self._random_pick
            )
        elif self._random_pick is None:
            self._random_pick = other if draw < _DEVIATE else None
        elif draw >= _KEEP_DEVIATING:
            self._random_pick = None
        return advice if self._random_pick is None else self._random_pick
