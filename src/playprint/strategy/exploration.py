"""Trying strategies, so that a case base shows what else would have worked."""

import numpy as np

# A game at random draws anew at each decision with one of these chances, so that both long and
# short spells of each strategy are seen.
_RESTLESSNESS = (0.0, 0.15, 0.35, 0.7)
# Of guided games, this share is at random all the same. The others stray from the advice at a
# decision with the second chance, and keep straying with the third.
_UNGUIDED, _STRAY, _KEEP_STRAYING = 0.15, 0.15, 0.4


class Explorer:
    """The choices of one game, among `count` strategies."""

    def __init__(self, count: int, rng: np.random.Generator, *, guided: bool) -> None:
        self._count, self._rng = count, rng
        self._guided = guided and rng.random() >= _UNGUIDED
        self._restlessness = rng.choice(_RESTLESSNESS)
        self._own: int | None = None

    def choose(self, advice: int) -> int:
        draw, other = self._rng.random(), int(self._rng.integers(self._count))
        if not self._guided:
            self._own = other if self._own is None or draw < self._restlessness else self._own
        elif self._own is None:
            self._own = other if draw < _STRAY else None
        elif draw >= _KEEP_STRAYING:
            self._own = None
        return advice if self._own is None else self._own
