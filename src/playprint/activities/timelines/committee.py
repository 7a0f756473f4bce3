"""A few small networks that read traces, and answer together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from playprint.activities.episodes import Episode
from playprint.activities.timelines.traces import LATELY, Tracer, inputs
from playprint.kernels import Floats, Ints, Singles, blocks, in_threads
from playprint.learning.network import Network
from playprint.learning.network_training import BATCH, train_network
from playprint.learning.probabilities import sigmoid, softmax
from playprint.storage.layout import expect, storable, stored

MEMBERS, HIDDEN = 2, 64
MIN_STEPS, DECAY = 400, 0.3
AMPLE_FLUENTS = 100
# An output that holds less often than this counts for more, by the root of how much less.
COMMON, MOST_EMPHASIS = 0.25, 6.0
MAX_ROWS = 12_000
# A long recording is read in blocks, with margins beyond which the traces have faded.
_BLOCK, _MARGIN = 8192, int(8 * LATELY)


class Effort(NamedTuple):
    """How long a network trains, and under how much noise."""

    epochs: int
    noise: float


class Lesson(NamedTuple):
    """Steps of one recording: the fluents' shares, and what to answer."""

    shares: Singles
    targets: Singles


@storable
class Committee:
    """The first `exclusive` outputs are classes, of which one holds. The rest hold or not."""

    tracer: Tracer = stored("tracer")
    ahead: bool = stored("ahead")
    exclusive: int = stored("exclusive")
    networks: tuple[Network, ...] = stored("networks")

    @property
    def outputs(self) -> int:
        return self.networks[0].outputs

    def scores(self, rows: Singles) -> Singles:
        return np.asarray(
            sum(network.predict(rows) for network in self.networks) / len(self.networks)
        )

    def read(self, episode: Episode) -> Floats:
        """The probability of each output at each step."""
        shares, parts = self.tracer.shares(episode), []
        for block in blocks(len(shares), _BLOCK):
            low = max(block.start - _MARGIN, 0)
            rows = inputs(shares[low : block.stop + _MARGIN], self.ahead)
            parts.append(self.scores(rows[block.start - low : block.stop - low]))
        return _probabilities(np.concatenate(parts), self.exclusive).astype(np.float64)

    def check(self) -> None:
        width = self.tracer.width(self.ahead)
        fitting = (net.inputs == width and net.outputs == self.outputs for net in self.networks)
        expect(self.networks and all(fitting), "networks that take the traces")
        expect(0 <= self.exclusive <= self.outputs, "classes among the outputs")


def train_committee(
    tracer: Tracer,
    lessons_for: Callable[[int, np.random.Generator], Sequence[Lesson]],
    *,
    ahead: bool,
    exclusive: int,
    effort: Effort,
    rng: np.random.Generator,
) -> Committee:
    """Train each member on the lessons that are made for it."""

    def train(job: tuple[int, np.random.Generator]) -> Network:
        rows, targets = as_rows(lessons_for(*job), ahead, job[1])
        centre = rows.mean(axis=0)
        rows -= centre
        rarity = np.sqrt(COMMON / (targets.mean(axis=0) + 1e-6))
        emphasis = (rarity.clip(1, MOST_EMPHASIS) - 1) * (exclusive == 0)

        def gradient(outputs: Singles, batch: Ints) -> Singles:
            wanted = targets[batch]
            slope: Singles = _probabilities(outputs, exclusive) - wanted
            slope *= 1 + emphasis * wanted
            return slope

        network = train_network(
            rows,
            gradient,
            widths=(HIDDEN, targets.shape[1]),
            steps=max(effort.epochs * len(rows) // BATCH, MIN_STEPS),
            decay=DECAY,
            # Noise works by making the network lean on many fluents, so few can bear little.
            noise=effort.noise * min(len(tracer.chosen) / AMPLE_FLUENTS, 1) ** 0.5,
            rng=job[1],
        )
        network.layers[0].bias[:] -= centre @ network.layers[0].weights
        return network

    return Committee(
        tracer, ahead, exclusive, tuple(in_threads(train, enumerate(rng.spawn(MEMBERS))))
    )


def as_rows(
    lessons: Sequence[Lesson], ahead: bool, rng: np.random.Generator
) -> tuple[Singles, Singles]:
    """The inputs and targets of up to `MAX_ROWS` steps, drawn from all lessons."""
    share = MAX_ROWS / sum(len(lesson.shares) for lesson in lessons)
    rows, targets = [], []
    for lesson in lessons:
        for block in blocks(len(lesson.shares), _BLOCK):
            kept = rng.random(block.stop - block.start) < share
            rows.append(inputs(lesson.shares[block], ahead)[kept])
            targets.append(lesson.targets[block][kept])
    return np.concatenate(rows), np.concatenate(targets)


def _probabilities(scores: Singles, exclusive: int) -> Singles:
    probabilities = sigmoid(scores)
    if exclusive:
        probabilities[:, :exclusive] = softmax(scores[:, :exclusive])
    return probabilities
