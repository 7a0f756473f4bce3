"""A few small networks that read traces, and answer together."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from playprint.activities.live.episodes import Episode, raster
from playprint.activities.live.traces import TraceFilter
from playprint.kernels import Ints, Singles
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

    def probabilities(self, episode: Episode) -> Iterator[tuple[Ints, Singles]]:
        """Block by block: the unsettled steps, and the probability of each output at each."""
        traces = self.trace_filter
        own, margin = traces.followed(episode), int(_MARGIN * traces.recency)
        for part in traces.unsettled(episode, own):
            cuts = range((part.start // BLOCK_STEPS + 1) * BLOCK_STEPS, part.stop, BLOCK_STEPS)
            for start, stop in pairwise([part.start, *cuts, part.stop]):
                read = slice(max(start - margin, 0), stop + margin)
                shares = raster(episode, own, len(traces.chosen), traces.step, read)
                kept = slice(start - read.start, stop - read.start)
                scores = self.scores(traces.inputs(shares, self.bidirectional)[kept])
                yield np.arange(start, stop), output_probabilities(scores, self.exclusive)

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
