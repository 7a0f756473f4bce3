"""Activities without labels: k-means whose centres are signatures.

From section 9 of Kerr, Cohen and Adams, "Recognizing Players' Activities and Hidden State". The
paper gives the loop; the seeding, the restarts and the care of empty clusters are added here.
"""

from collections.abc import Sequence

import numpy as np

from playprint.activities.papers.alignment import Occurrences
from playprint.activities.papers.signature import Signature, distances
from playprint.clustering import ward
from playprint.errors import InputError
from playprint.kernels import Floats, Ints, in_threads
from playprint.progress import counted

# Each costs a full run, and runs from Ward's clusters differ little.
RESTARTS = 3
# An activity of average size is then left without a landmark less than once in 100 times.
LANDMARKS_PER_CLUSTER = 5
# A signature is no true mean, so episodes can move back and forth for ever.
MAX_ROUNDS = 10


def cluster(sequences: Sequence[Ints], k: int, rng: np.random.Generator) -> Ints:
    """Each sequence's cluster, numbered from 0 by first appearance, with no number left out.

    There are fewer than `k` clusters only if there are fewer than `k` different sequences.

    >>> sequences = [np.array(codes) for codes in ([1, 2, 3], [5, 6], [1, 2], [4, 5, 6])]
    >>> cluster(sequences, 2, np.random.default_rng(0))
    array([0, 1, 0, 1])
    """
    if k < 1:
        raise InputError(f"the number of clusters is {k}, not 1 or more")
    k = min(k, len({sequence.tobytes() for sequence in sequences}))
    if k <= 1:
        return np.zeros(len(sequences), dtype=np.int64)
    indexed = in_threads(Occurrences.of, sequences)
    runs = [
        _iterate(sequences, indexed, _initial_labels(sequences, indexed, k, rng), rng)
        for _ in counted("clustering episodes", range(RESTARTS))
    ]
    _, labels = min(runs, key=lambda run: run[0])
    _, firsts = np.unique(labels, return_index=True)
    return np.argsort(np.argsort(firsts))[labels]


def _initial_labels(
    sequences: Sequence[Ints], indexed: Sequence[Occurrences], k: int, rng: np.random.Generator
) -> Ints:
    """First clusters: Ward's, of how much each episode resembles some random landmark episodes.

    Single episodes as the first centres leave some activities split and others merged, which
    k-means cannot undo.
    """
    landmarks = rng.permutation(len(sequences))[: LANDMARKS_PER_CLUSTER * k]
    similarity = 1 - distances([Signature.of(sequences[episode]) for episode in landmarks], indexed)
    # Only the direction counts, or all the episodes that resemble little would be one cluster.
    lengths = np.linalg.norm(similarity, axis=1, keepdims=True)
    labels = ward(similarity / np.where(lengths > 0, lengths, 1), k)
    # Episodes that the landmarks cannot tell apart may leave Ward short of clusters.
    return _assign((labels[:, None] != np.arange(k)).astype(np.float64))


def _iterate(
    sequences: Sequence[Ints],
    indexed: Sequence[Occurrences],
    labels: Ints,
    rng: np.random.Generator,
) -> tuple[float, Ints]:
    """Move episodes to their nearest signature until none moves. Returns the cost and labels."""
    # One order of learning for all rounds, so that the same members give the same signature.
    seed = int(rng.integers(np.iinfo(np.int64).max))

    def centre(members: Ints) -> Signature:
        episodes = [sequences[episode] for episode in members]
        return Signature.learn(episodes, np.random.default_rng(seed)).frequent()

    rounds: list[tuple[float, Ints]] = []
    before = np.full(len(sequences), -1)
    table = np.empty((len(sequences), labels.max() + 1))
    for _ in range(MAX_ROUNDS):
        moved = labels != before
        changed = np.setdiff1d(np.r_[labels[moved], before[moved]], [-1])
        centres = in_threads(centre, [np.flatnonzero(labels == label) for label in changed])
        table[:, changed] = distances(centres, indexed)
        rounds.append((float(table[np.arange(len(labels)), labels].sum()), labels))
        before, labels = labels, _assign(table)
        if any(np.array_equal(labels, earlier) for _, earlier in rounds):
            break
    return min(rounds, key=lambda found: found[0])


def _assign(table: Floats) -> Ints:
    """The nearest centres. An empty cluster takes the worst fit that is not alone in its own."""
    labels: Ints = table.argmin(axis=1)
    distance = table.min(axis=1)
    for empty in np.setdiff1d(np.arange(table.shape[1]), labels):
        not_alone = np.bincount(labels)[labels] > 1
        labels[np.argmax(np.where(not_alone, distance, -1))] = empty
    return labels
