"""The `auto` classifier: kernel ridge regression over several views of an episode."""

from collections.abc import Sequence

import numpy as np

from playprint.activities.live.episodes import Episode
from playprint.activities.live.kernel import MultiViewKernel
from playprint.activities.live.predictions import Predictions
from playprint.kernels import Floats, blocks
from playprint.learning.probabilities import softmax
from playprint.storage.layout import Shape, expect, storable, stored


@storable(tag="auto")
class AutoMethod:
    kernel: MultiViewKernel = stored("kernel")
    weights: Floats = stored("weights", Shape("examples", "labels"))
    scale: float = stored("scale")
    temperature: float = stored("temperature")
    threshold: float = stored("threshold")

    def predict(self, episodes: Sequence[Episode]) -> Predictions:
        parts = (episodes[block] for block in blocks(len(episodes), 1024))
        scores = np.concatenate([self.kernel.to_training(part) @ self.weights for part in parts])
        return Predictions(
            softmax(self.scale * scores / self.temperature), scores.max(axis=1) >= self.threshold
        )

    def check(self) -> None:
        expect(min(self.scale, self.temperature) > 0, "a scale and a temperature above zero")
