"""The choice of fluents to trace, and the training of the networks that read the traces."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from playprint.activities.live.ensemble import BLOCK_STEPS, Ensemble, output_probabilities
from playprint.activities.live.episodes import Episode, normalised_raster
from playprint.activities.live.traces import STEPS_PER_ACTIVITY, TraceFilter
from playprint.kernels import Ints, Singles, blocks, in_threads
from playprint.learning.network import Network
from playprint.learning.network_training import BATCH, train_network

SPANS = (1.0, 4.0, 16.0, 50.0)  # steps: from an instant to half of an activity
RECENCY = 100.0  # steps: a whole activity
# A change in all fluents at once is small beside a trace, but is what marks a boundary.
CHANGE_GAIN = 8.0
MEMBERS = 2  # Each is calibrated on other clips, and more would slow `observe`.
HIDDEN = 64  # units in the one hidden layer
MIN_STEPS = 400  # of the optimiser, so that little data is still learned
DECAY = 0.3  # weight decay
AMPLE_FLUENTS = 100  # With fewer, the input noise is scaled down.
COMMON = 0.25  # An output that holds less often is weighted up, by the root of how much less.
MAX_EMPHASIS = 6.0  # the greatest such weight
MAX_ROWS = 12_000  # This bounds the time to train one network.
# With more classes than this, one draw of sequences has too few clips of each, or none.
CLASSES_PER_DRAW = 40
MAX_EFFORT = 8  # However many the draws, training takes at most as long as for so many.
MAX_CELLS = 40_000_000  # rows times inputs, of all draws; this bounds the memory


class TrainingSettings(NamedTuple):
    """How long a network trains, and under how much noise."""

    epochs: int
    noise: float


class TrainingSequence(NamedTuple):
    """Steps of one recording: the fluents' shares, and what to answer.

    Where there are classes, the first column of `targets` is the index of the one that holds.
    """

    shares: Singles
    targets: Singles


def fit_trace_filter(
    examples: Sequence[Episode], targets: Sequence[Singles], fluents: int, most: int
) -> TraceFilter:
    """Choose the `most` fluents that correlate best with `targets`: a few rows for each example."""
    step = float(np.median([each.ticks for each in examples])) / STEPS_PER_ACTIVITY
    if step < 1:  # Then a whole number of steps make a tick.
        step = 1 / min(round(1 / step), STEPS_PER_ACTIVITY)
    chosen = (
        np.arange(fluents)
        if fluents <= most
        else _most_correlated(examples, targets, fluents, most)
    )
    return TraceFilter(step, fluents, chosen, np.array(SPANS), RECENCY, CHANGE_GAIN)


def _most_correlated(
    examples: Sequence[Episode], targets: Sequence[Singles], fluents: int, most: int
) -> Ints:
    pairs = zip(examples, targets, strict=True)
    shares = np.concatenate(
        [normalised_raster(e, e.observable, fluents, len(rows)) for e, rows in pairs]
    )
    ours, theirs = (rows - rows.mean(axis=0) for rows in (shares, np.concatenate(targets)))
    for rows in (ours, theirs):
        rows /= np.linalg.norm(rows, axis=0) + 1
    correlation = np.abs(ours.T @ theirs)
    # Each target gets its turn, so that an easy one does not take all places.
    best_rank = np.argsort(np.argsort(-correlation, axis=0, kind="stable"), axis=0).min(axis=1)
    return np.sort(np.argsort(best_rank, kind="stable")[:most])


def fit_ensemble(
    trace_filter: TraceFilter,
    sequences_for: Callable[[int, np.random.Generator], Sequence[TrainingSequence]],
    *,
    bidirectional: bool,
    exclusive: int,
    settings: TrainingSettings,
    rng: np.random.Generator,
) -> Ensemble:
    """Train each member on the sequences that are made for it: for many classes, several draws."""
    draws = max(math.ceil(exclusive / CLASSES_PER_DRAW), 1)
    effort = min(draws, MAX_EFFORT)
    room = max(MAX_CELLS // trace_filter.width(bidirectional), MAX_ROWS)
    rows_per_draw = min(effort * MAX_ROWS, room) // draws

    def train(job: tuple[int, np.random.Generator]) -> Network:
        drawn = (
            as_rows(trace_filter, sequences_for(*job), bidirectional, job[1], rows_per_draw)
            for _ in range(draws)
        )
        rows, targets = map(np.concatenate, zip(*drawn, strict=True))
        centre = rows.mean(axis=0)
        rows -= centre
        rarity = np.sqrt(COMMON / (targets.mean(axis=0) + 1e-6))
        emphasis = 0 if exclusive else rarity.clip(1, MAX_EMPHASIS) - 1
        # Where memory kept the rows few, each is seen more often.
        epochs = settings.epochs * effort * MAX_ROWS // (draws * rows_per_draw)

        def expanded(batch: Ints) -> Singles:
            own = targets[batch]
            return np.hstack([own[:, :1] == np.arange(exclusive), own[:, 1:]]) if exclusive else own

        def gradient(outputs: Singles, batch: Ints) -> Singles:
            wanted = expanded(batch)
            slope: Singles = output_probabilities(outputs, exclusive) - wanted
            slope *= 1 + emphasis * wanted
            return slope

        network = train_network(
            rows,
            gradient,
            widths=(HIDDEN, targets.shape[1] + max(exclusive - 1, 0)),
            steps=max(epochs * len(rows) // BATCH, MIN_STEPS),
            decay=DECAY,
            # Noise works by making the network lean on many fluents, so few can bear little.
            noise=settings.noise * min(len(trace_filter.chosen) / AMPLE_FLUENTS, 1) ** 0.5,
            rng=job[1],
        )
        network.layers[0].bias[:] -= centre @ network.layers[0].weights
        return network

    return Ensemble(
        trace_filter,
        bidirectional,
        exclusive,
        tuple(in_threads(train, enumerate(rng.spawn(MEMBERS)))),
    )


def as_rows(
    trace_filter: TraceFilter,
    sequences: Sequence[TrainingSequence],
    bidirectional: bool,
    rng: np.random.Generator,
    most: int = MAX_ROWS,
) -> tuple[Singles, Singles]:
    """The inputs and targets of up to about `most` steps, drawn from all sequences."""
    share = most / sum(len(sequence.shares) for sequence in sequences)
    rows, targets = [], []
    for sequence in sequences:
        for block in blocks(len(sequence.shares), BLOCK_STEPS):
            kept = rng.random(block.stop - block.start) < share
            rows.append(trace_filter.inputs(sequence.shares[block], bidirectional)[kept])
            targets.append(sequence.targets[block][kept])
    return np.concatenate(rows), np.concatenate(targets)
