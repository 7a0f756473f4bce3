"""What people in general choose: small networks, of which each has missed one part of the data."""

from collections.abc import Sequence

import numpy as np

from playprint.core.library import lib, pointer
from playprint.decisions.live.choice import Batch
from playprint.decisions.live.features import Featurizer
from playprint.kernels import Floats, Ints, Singles
from playprint.learning.network import Network
from playprint.storage.layout import expect, storable, stored


@storable
class Population:
    """A network scores each option, or has an output for each named action and one for the rest."""

    featurizer: Featurizer = stored("featurizer")
    networks: tuple[Network, ...] = stored("networks")

    def log_odds(self, batch: Batch, networks: Sequence[Network] = ()) -> Floats:
        """The log probability of each option, end to end; by default from all the networks.

        For a table's many rows, matrix products are quicker than the core's single calls.
        """
        inputs, chosen = self.featurizer.inputs(batch), networks or self.networks
        outputs = np.mean([network.predict(inputs) for network in chosen], axis=0)
        return log_softmax(option_scores(batch, outputs, self.featurizer.options), batch.counts)

    def check(self) -> None:
        shape = self.featurizer.width, 1 if self.featurizer.options else self.featurizer.named + 1
        fitting = ((network.inputs, network.outputs) == shape for network in self.networks)
        expect(self.networks and all(fitting), "networks from the features to scores")


def option_scores(batch: Batch, outputs: Singles, options: bool) -> Floats:
    """The networks' outputs, as one score for each option."""
    if options:
        return outputs[:, 0].astype(np.float64)
    decisions = np.arange(len(outputs)).repeat(batch.counts)
    scores: Singles = outputs[decisions, np.minimum(batch.offered, outputs.shape[1] - 1)]
    return scores.astype(np.float64)


def log_softmax(scores: Floats, counts: Ints) -> Floats:
    """Normalise each decision's stretch of `scores`, in place."""
    lengths = pointer(np.ascontiguousarray(counts))
    lib.pp_decisions_log_softmax(pointer(scores), lengths, len(counts))
    return scores
