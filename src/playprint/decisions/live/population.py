"""What people in general choose: small networks, of which each has missed one part of the data."""

import math
from collections.abc import Sequence
from dataclasses import field

import numpy as np

from playprint.decisions.live.choice import Batch
from playprint.decisions.live.features import Featurizer
from playprint.kernels import Floats, Ints, Singles, kernel, vector_kernel
from playprint.learning.network import Network
from playprint.storage.layout import expect, storable, stored

FEW_ROWS = 8  # of inputs; beyond them, matrix products are quicker than `_mean_outputs`


@storable
class Population:
    """A network scores each option, or has an output for each named action and one for the rest."""

    featurizer: Featurizer = stored("featurizer")
    networks: tuple[Network, ...] = stored("networks")
    _packed: tuple[Singles, Ints] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        parts, layers = [np.zeros(0, dtype=np.float32)], []
        for network in self.networks:
            for layer in network.layers:
                parts += [layer.bias, layer.weights.ravel()]
                layers.append((len(layer.bias), layer is network.layers[-1]))
        packed = np.concatenate(parts), np.array(layers, dtype=np.int64).reshape(-1, 2)
        object.__setattr__(self, "_packed", packed)

    def log_odds(self, batch: Batch, networks: Sequence[Network] = ()) -> Floats:
        """The log probability of each option, end to end; by default from all the networks."""
        inputs, chosen = self.featurizer.inputs(batch), networks or self.networks
        if not networks and len(inputs) <= FEW_ROWS:
            outputs = _mean_outputs(inputs, *self._packed)
        else:
            outputs = np.mean([network.predict(inputs) for network in chosen], axis=0)
        return log_softmax(option_scores(batch, outputs, self.featurizer.options), batch.counts)

    def check(self) -> None:
        shape = self.featurizer.width, 1 if self.featurizer.options else self.featurizer.named + 1
        fitting = ((network.inputs, network.outputs) == shape for network in self.networks)
        expect(self.networks and all(fitting), "networks from the features to scores")


@vector_kernel
def _mean_outputs(inputs: Singles, parameters: Singles, layers: Ints) -> Singles:
    """Most inputs and hidden units are zero, and their weights are never read.

    `layers` has each one's units, and whether it ends a network. Its bias precedes its weights.
    """
    total = np.zeros((len(inputs), layers[-1, 0]), dtype=np.float32)
    for row in range(len(inputs)):
        level, at = inputs[row], 0
        for layer in range(len(layers)):
            units = layers[layer, 0]
            sums = parameters[at : at + units].copy()
            for value in level:
                at += units
                if value != 0:
                    weights = parameters[at : at + units]
                    for unit in range(units):
                        sums[unit] += value * weights[unit]
            at += units
            if layers[layer, 1]:
                total[row] += sums
                level = inputs[row]
            else:
                level = np.maximum(sums, np.float32(0))
    total /= np.float32(layers[:, 1].sum())
    return total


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
