"""What people in general choose: small networks, of which each has missed one part of the data."""

import math
from collections.abc import Sequence

import numpy as np

from playprint.decisions.live.choice import Batch
from playprint.decisions.live.features import Featurizer
from playprint.kernels import Floats, Ints, Singles, kernel
from playprint.learning.network import Network
from playprint.storage.layout import expect, storable, stored


@storable
class Population:
    """A network scores each option, or has an output for each named action and one for the rest."""

    featurizer: Featurizer = stored("featurizer")
    networks: tuple[Network, ...] = stored("networks")

    def log_odds(self, batch: Batch, networks: Sequence[Network] = ()) -> Floats:
        """The log probability of each option, end to end; by default from all the networks."""
        inputs, chosen = self.featurizer.inputs(batch), networks or self.networks
        outputs = sum(
            (network.predict(inputs) for network in chosen[1:]), chosen[0].predict(inputs)
        )
        scores = option_scores(batch, outputs / np.float32(len(chosen)), self.featurizer.options)
        return log_softmax(scores, batch.counts)

    def check(self) -> None:
        shape = self.featurizer.width, 1 if self.featurizer.options else self.featurizer.named + 1
        fitting = ((network.inputs, network.outputs) == shape for network in self.networks)
        expect(self.networks and all(fitting), "networks from the features to scores")


@kernel
def option_scores(batch: Batch, outputs: Singles, options: bool) -> Floats:
    """The networks' outputs, as one score for each option."""
    scores, first = np.empty(batch.counts.sum()), 0
    for decision in range(len(batch.counts)):
        for option in range(batch.counts[decision]):
            action = min(batch.actions[batch.starts[decision] + option], outputs.shape[1] - 1)
            scores[first + option] = (
                outputs[first + option, 0] if options else outputs[decision, action]
            )
        first += batch.counts[decision]
    return scores


@kernel
def log_softmax(scores: Floats, counts: Ints) -> Floats:
    """Normalise each decision's stretch of `scores`, in place."""
    first = 0
    for count in counts:
        best, total = scores[first : first + count].max(), 0.0
        for at in range(first, first + count):
            total += math.exp(scores[at] - best)
        shift = best + math.log(total)
        for at in range(first, first + count):
            scores[at] -= shift
        first += count
    return scores
