"""A few small networks that read traces, and answer together."""

import numpy as np

from playprint.activities.live.episodes import Episode
from playprint.activities.live.traces import TraceFilter
from playprint.kernels import Floats, Singles, blocks
from playprint.learning.network import Network
from playprint.learning.probabilities import sigmoid, softmax
from playprint.storage.layout import expect, storable, stored

BLOCK_STEPS = 8192  # A long recording is read in blocks, to bound the memory.
_MARGIN = 8  # time constants to either side of a block, beyond which the traces have decayed


@storable
class Ensemble:
    """The first `exclusive` outputs are classes, of which one holds. The rest hold or not."""

    trace_filter: TraceFilter = stored("trace_filter")
    bidirectional: bool = stored("bidirectional")
    exclusive: int = stored("exclusive")
    networks: tuple[Network, ...] = stored("networks")

    @property
    def outputs(self) -> int:
        return self.networks[0].outputs

    def scores(self, rows: Singles) -> Singles:
        return np.asarray(
            sum(network.predict(rows) for network in self.networks) / len(self.networks)
        )

    def probabilities(self, episode: Episode) -> Floats:
        """The probability of each output at each step."""
        shares, parts = self.trace_filter.shares(episode), []
        margin = int(_MARGIN * self.trace_filter.recency)
        for block in blocks(len(shares), BLOCK_STEPS):
            low = max(block.start - margin, 0)
            rows = self.trace_filter.inputs(shares[low : block.stop + margin], self.bidirectional)
            parts.append(self.scores(rows[block.start - low : block.stop - low]))
        return output_probabilities(np.concatenate(parts), self.exclusive).astype(np.float64)

    def check(self) -> None:
        width = self.trace_filter.width(self.bidirectional)
        fitting = (net.inputs == width and net.outputs == self.outputs for net in self.networks)
        expect(self.networks and all(fitting), "networks that take the traces")
        expect(0 <= self.exclusive <= self.outputs, "classes among the outputs")


def output_probabilities(scores: Singles, exclusive: int) -> Singles:
    probabilities = sigmoid(scores)
    if exclusive:
        probabilities[:, :exclusive] = softmax(scores[:, :exclusive])
    return probabilities
