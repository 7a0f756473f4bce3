"""Activities without labels: k-means whose centres are signatures.

From section 9 of Kerr, Cohen and Adams, "Recognizing Players' Activities and Hidden State". The
paper gives the loop; the seeding, the restarts and the care of empty clusters are added here.
"""

import math
from collections.abc import Sequence

import numpy as np

from playprint.activities.cave.alignment import Occurrences
from playprint.activities.cave.signature import Signature, distances
from playprint.errors import InputError
from playprint.kernels import Floats, Ints, in_threads
from playprint.progress import counted

# Each costs a full run, and k-means++ needs few.
RESTARTS = 4
# A signature is no true mean, so episodes can move back and forth for ever.
MOST_ROUNDS = 10


def cluster(sequences: Sequence[Ints], k: int, rng: np.random.Generator) -> Ints:
    """Each sequence's cluster, numbered from 0 by first appearance, with no number left out.

    There are fewer than `k` clusters only if there are fewer than `k` different sequences.

    >>> sequences = [np.array(codes) for codes in ([1, 2, 3], [5, 6], [1, 2], [4, 5, 6])]
    >>> cluster(sequences, 2, np.random.default_rng(0))
    array([0, 1, 0, 1])
    """
    if k < 1:
        raise InputError(f"the number of clusters is {k}, not 1 or more")
    if k == 1 or len(sequences) < 2:
        return np.zeros(len(sequences), dtype=np.int64)
    indexed = in_threads(Occurrences.of, sequences)
    runs = [
        _settle(sequences, indexed, _seed(sequences, indexed, k, rng), rng)
        for _ in counted("clustering episodes", range(RESTARTS))
    ]
    _, labels = min(runs, key=lambda run: run[0])
    _, firsts = np.unique(labels, return_index=True)
    return np.argsort(np.argsort(firsts))[labels]


def _seed(
    sequences: Sequence[Ints], indexed: Sequence[Occurrences], k: int, rng: np.random.Generator
) -> Floats:
    """The distances to up to `k` episodes that lie far apart, chosen by greedy k-means++."""
    # The number of candidates for each seed that scikit-learn's k-means++ tries.
    trials = 2 + int(math.log(k))
    nearest = np.ones(len(sequences))
    columns: list[Floats] = []
    while len(columns) < k and nearest.any():
        candidates = rng.choice(len(sequences), trials, p=nearest**2 / (nearest**2).sum())
        found = distances([Signature.of(sequences[episode]) for episode in candidates], indexed)
        best = np.argmin((np.minimum(found, nearest[:, None]) ** 2).sum(axis=0))
        columns.append(found[:, best])
        nearest = np.minimum(nearest, columns[-1])
    return np.column_stack(columns)


def _settle(
    sequences: Sequence[Ints],
    indexed: Sequence[Occurrences],
    table: Floats,
    rng: np.random.Generator,
) -> tuple[float, Ints]:
    """Move episodes to their nearest signature until none moves. Returns the cost and labels."""
    # One order of learning for all rounds, so that the same members give the same signature.
    seed = int(rng.integers(np.iinfo(np.int64).max))

    def centre(members: Ints) -> Signature:
        episodes = [sequences[episode] for episode in members]
        return Signature.learn(episodes, np.random.default_rng(seed)).essence()

    rounds: list[tuple[float, Ints]] = []
    before = np.full(len(sequences), -1)
    for _ in range(MOST_ROUNDS):
        labels = _assign(table)
        if any(np.array_equal(labels, earlier) for _, earlier in rounds):
            break
        moved = labels != before
        changed = np.setdiff1d(np.r_[labels[moved], before[moved]], [-1])
        centres = in_threads(centre, [np.flatnonzero(labels == label) for label in changed])
        table[:, changed] = distances(centres, indexed)
        rounds.append((float(table[np.arange(len(labels)), labels].sum()), labels))
        before = labels
    return min(rounds, key=lambda found: found[0])


def _assign(table: Floats) -> Ints:
    """The nearest centres. An empty cluster takes the worst fit that is not alone in its own."""
    labels: Ints = table.argmin(axis=1)
    misfit = table.min(axis=1)
    for empty in np.setdiff1d(np.arange(table.shape[1]), labels):
        in_company = np.bincount(labels)[labels] > 1
        labels[np.argmax(np.where(in_company, misfit, -1))] = empty
    return labels
