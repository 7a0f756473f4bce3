"""What a profile would choose in the stored scenes, going by its lasting habits alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playprint.decisions.analysis.rates import OwnRates
from playprint.decisions.fitted import Profile
from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.choice import Batch
from playprint.decisions.live.habits import UNUSED, Habits
from playprint.kernels import Floats

LASTING = 0.99  # A context that keeps less of its sums at each visit holds a mood, not a style.
SWEEPS = 3  # of proportional fitting; further ones move a share by about a point
LEAST_SHARE = 0.02  # of the population's probability, since a linear estimate can fall below zero


def lasting_odds(method: Any, batch: Batch) -> Callable[[Profile | None], Floats]:
    """A function from a profile, or None for the population, to each option's probability."""
    if isinstance(method, AutoMethod):
        return _FittedToHabits(method, batch)
    return lambda profile: np.exp(method.predict(profile.method if profile else None, batch))


class _FittedToHabits:
    """The population's probabilities, scaled until they have the surplus of each lasting context.

    `predict` will not do. Its weights share a habit out between the moods and the lasting contexts,
    so without the moods most of it is gone; and it runs the networks again for every player.
    What the population has read off the player's history is in no surplus, and is put back last.
    """

    def __init__(self, method: AutoMethod, batch: Batch) -> None:
        log_odds, contexts = method.population.log_odds(batch), method.contexts
        self._usual, self._batch, self._contexts = np.exp(log_odds), batch, contexts
        self._keys = method.keys(batch, log_odds)
        # The coarsest contexts are the best known, so they have the last word.
        finest_first = np.argsort(-(contexts.columns != UNUSED).sum(axis=1), kind="stable")
        self._lasting = [at for at in finest_first if contexts.keeps[at] >= LASTING]
        self._groups = [
            np.unique(self._keys[:, at], return_inverse=True)[1] for at in self._lasting
        ]
        self._rates = OwnRates(method, batch, self._usual, self._keys, self._lasting)

    def __call__(self, profile: Profile | None) -> Floats:
        if profile is None or not isinstance(habits := profile.method, Habits):
            return self._usual
        odds = self._with_surplus(habits)
        return self._rates.restored(odds, habits, profile.decisions, profile.episodes.values())

    def _with_surplus(self, habits: Habits) -> Floats:
        usual, offsets = self._usual, habits.offsets(self._contexts, self._keys)
        # An offset is the surplus for each unit of variance.
        shares = np.clip(1 + offsets[:, self._lasting].T * (1 - usual), LEAST_SHARE, None)
        wanted = np.minimum(shares * usual, 1)
        totals = [np.bincount(*pair) for pair in zip(self._groups, wanted, strict=True)]
        odds = usual.copy()
        for group, total in SWEEPS * list(zip(self._groups, totals, strict=True)):
            odds *= ((total + 1e-12) / (np.bincount(group, odds) + 1e-12))[group]
            odds /= np.add.reduceat(odds, self._batch.starts).repeat(self._batch.counts)
        return odds
