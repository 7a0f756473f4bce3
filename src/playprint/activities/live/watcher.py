"""What the core needs to name the activity of this moment, from the past alone."""

from playprint.activities.live.ensemble import Ensemble
from playprint.storage.layout import expect, storable, stored


@storable
class Watcher:
    ensemble: Ensemble = stored("ensemble")
    temperature: float = stored("temperature")
    threshold: float = stored("threshold")
    max_ticks_per_call: int = stored("max_ticks_per_call")

    def check(self) -> None:
        ensemble = self.ensemble
        causal = not ensemble.bidirectional and ensemble.outputs == ensemble.exclusive
        expect(causal and self.temperature > 0, "a network for classes, from the past alone")
        expect(self.max_ticks_per_call > 0, "a number of ticks above zero")
