"""Drawing a ghost's action from the probabilities of its player, without locking into a loop.

A model of people is right about their next action, and can still be wrong for ever when it is fed
its own: it copies its last action, or waits for a state that only its own move would bring.
"""

from collections import deque
from dataclasses import replace

import numpy as np

from playprint.decisions.fitted import Method
from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.choice import Batch
from playprint.decisions.live.features import FIXED_CODES
from playprint.kernels import Floats, Ints

LASTING = 0.9
MEMORY = 32
PATIENCE = 8
URGE = 0.25
RELIEF = 0.5
LONG_RUN = 32


def without_moods(method: Method) -> Method:
    """The method without the contexts that fade within a few decisions.

    They hold how the player's last recorded minute went, which a ghost would keep up for ever.
    """
    if not isinstance(method, AutoMethod):
        return method
    contexts = method.contexts
    weights = np.where(contexts.keeps >= LASTING, contexts.weights, 0.0)
    return replace(method, contexts=replace(contexts, weights=weights))


def situation_of(method: Method, batch: Batch, log_odds: Floats) -> int:
    """A hash of one decision. Numbers are binned, so that a running clock does not hide a stall."""
    values = batch.values[:-1].tobytes()
    if isinstance(method, AutoMethod):
        featurizer = method.population.featurizer
        codes = featurizer.codes(batch, log_odds)
        values = codes[:, FIXED_CODES : FIXED_CODES + len(featurizer.levels)].tobytes()
    return hash((batch.actions.tobytes(), values))


class Sampler:
    def __init__(self, temperature: float, rng: np.random.Generator) -> None:
        self._temperature, self._rng = temperature, rng
        self._recent: deque[tuple[int, int]] = deque(maxlen=MEMORY)
        self._stall = 0.0

    def draw(self, situation: int, run: int, log_odds: Floats, weights: Floats) -> int:
        """The position of the option taken. One whose weight is 0 is never taken."""
        tried = [option for seen, option in self._recent if seen == situation]
        self._stall = self._stall + 1 if tried else 0
        scores, temperature = log_odds.copy(), self._temperature
        if self._stall > PATIENCE or run >= LONG_RUN:
            temperature = max(temperature, 1.0)
        scores[tried] -= URGE * max(self._stall - PATIENCE, 0)
        allowed = np.flatnonzero(weights)
        scores = scores[allowed] + np.log(weights[allowed])
        chosen = int(allowed[np.argmax(scores + temperature * self._rng.gumbel(size=len(allowed)))])
        if chosen not in tried:
            self._stall *= RELIEF
        self._recent.append((situation, chosen))
        return chosen
