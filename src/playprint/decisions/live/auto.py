"""The `auto` method: the population's log odds, plus the player's own in a few contexts."""

from playprint.decisions.live.choice import Batch
from playprint.decisions.live.features import FIXED_CODES
from playprint.decisions.live.habits import Contexts, Habits
from playprint.decisions.live.population import Population, log_softmax
from playprint.kernels import Floats, Indices, Ints
from playprint.storage.layout import expect, storable, stored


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
            return self.mixed(log_odds, 0.0, batch)
        departures = habits.departures(self.contexts, self.keys(batch, log_odds))
        return self.mixed(log_odds, departures, batch)

    def learn(self, habits: Habits | None, batch: Batch, chosen: Ints) -> tuple[Habits, Floats]:
        """Learn one player's decisions in order, in place. Also answers each, just beforehand."""
        habits, log_odds = habits or Habits.empty(), self.population.log_odds(batch)
        keys = self.keys(batch, log_odds)
        departures = habits.replay(self.contexts, keys, log_odds, batch.counts, chosen)
        return habits, self.mixed(log_odds, departures, batch)

    def keys(self, batch: Batch, log_odds: Floats) -> Indices:
        return self.contexts.keys(self.population.featurizer.codes(batch, log_odds))

    def mixed(self, log_odds: Floats, departures: Floats | float, batch: Batch) -> Floats:
        return log_softmax(self.sharpness * log_odds + departures, batch.counts)

    def check(self) -> None:
        codes = FIXED_CODES + 2 * len(self.population.featurizer.levels)
        expect((self.contexts.columns < codes).all(), "contexts of known columns")
