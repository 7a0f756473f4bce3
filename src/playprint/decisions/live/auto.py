"""The `auto` method: the population's log odds, plus the player's own in a few contexts."""

from dataclasses import replace
from typing import Self

import numpy as np

from playprint.decisions.live.choice import Batch
from playprint.decisions.live.features import FIXED_CODES
from playprint.decisions.live.habits import Contexts, Habits
from playprint.decisions.live.population import Population, log_softmax
from playprint.kernels import Floats, Indices, Ints, kernel
from playprint.storage.layout import expect, storable, stored

LASTING = 0.9  # A context that keeps less of its sums at a visit holds a mood, not a habit.


@storable(tag="auto")
class AutoMethod:
    """`sharpness` weighs the population's log odds, which calibrates them.

    As in every method, answers are log probabilities: one for each option, end to end.
    """

    population: Population = stored("population")
    contexts: Contexts = stored("contexts")
    sharpness: float = stored("sharpness")

    def predict(self, habits: Habits | None, batch: Batch) -> Floats:
        """The answers of a profile as it stands, or of the population."""
        log_odds = self.population.log_odds(batch)
        if habits is None:
            return log_softmax(self.sharpness * log_odds, batch.counts)
        return self.mixed(
            log_odds, habits.offsets(self.contexts, self.keys(batch, log_odds)), batch
        )

    def learn(self, habits: Habits | None, batch: Batch, chosen: Ints) -> tuple[Habits, Floats]:
        """Learn one player's decisions in order, in place. Also answers each, just beforehand."""
        habits, log_odds = habits or Habits.empty(), self.population.log_odds(batch)
        keys = self.keys(batch, log_odds)
        offsets = habits.replay(self.contexts, keys, log_odds, batch.counts, chosen)
        return habits, self.mixed(log_odds, offsets, batch)

    def without_moods(self) -> Self:
        """The method without the contexts that fade within a few decisions.

        They hold how the player's last recorded minute went, which says nothing of another game.
        """
        weights = np.where(self.contexts.keeps >= LASTING, self.contexts.weights, 0.0)
        return replace(self, contexts=replace(self.contexts, weights=weights))

    def keys(self, batch: Batch, log_odds: Floats) -> Indices:
        return self.contexts.keys(self.population.featurizer.codes(batch, log_odds))

    def mixed(self, log_odds: Floats, offsets: Floats, batch: Batch) -> Floats:
        scores = _weighted(self.sharpness, log_odds, self.contexts.weights, offsets)
        return log_softmax(scores, batch.counts)

    def check(self) -> None:
        codes = FIXED_CODES + 2 * len(self.population.featurizer.levels)
        expect((self.contexts.columns < codes).all(), "contexts of known columns")


@kernel
def _weighted(sharpness: float, log_odds: Floats, weights: Floats, offsets: Floats) -> Floats:
    scores = sharpness * log_odds
    for option in range(len(scores)):
        for context in range(len(weights)):
            scores[option] += weights[context] * offsets[option, context]
    return scores
