"""Drawing a ghost's action from the probabilities of its player."""

import numpy as np

from playprint.kernels import Floats


def draw(log_odds: Floats, weights: Floats, temperature: float, rng: np.random.Generator) -> int:
    """The position of the option taken. One whose weight is 0 is never taken."""
    allowed = np.flatnonzero(weights)
    scores = log_odds[allowed] + np.log(weights[allowed])
    return int(allowed[np.argmax(scores + temperature * rng.gumbel(size=len(allowed)))])
