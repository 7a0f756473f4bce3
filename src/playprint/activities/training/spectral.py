"""Episodes grouped without labels: spectral clustering of a graph of nearest neighbours."""

from collections.abc import Sequence

import numpy as np

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.live.episodes import Episode
from playprint.activities.papers.allen import count_relations, qualitative_sequence
from playprint.activities.papers.signature import Signature, distances
from playprint.activities.training.kernel import fit_kernel
from playprint.clustering import ward
from playprint.kernels import Floats, Ints, blocks

# Alignment is the better measure, but it visits each relation once for each landmark.
ALIGNMENT_BUDGET = 200_000_000
MAX_LANDMARKS = 150  # This bounds the dimensions of an episode's point.
MIN_LANDMARKS = 30  # If the budget allows fewer, the kernel is used.
MAX_IN_GRAPH = 2000  # The others join the cluster of the nearest of these.
NEIGHBOURS = 8  # the least number of links from each episode
DIMENSIONS = 60  # principal components of the kernel
MAX_CLUSTERS = 40  # the most that are tried when no number is given


def embed(
    episodes: Sequence[Episode], encoder: Encoder, window: float, rng: np.random.Generator
) -> Floats:
    """Points on a sphere: from how each episode aligns with some others, or by kernel PCA."""
    relations = (
        0
        if encoder.discretizer
        else sum(count_relations(each.observable, window) for each in episodes)
    )
    order = rng.permutation(len(episodes))
    if relations and (affordable := ALIGNMENT_BUDGET // relations) >= MIN_LANDMARKS:
        sequences = [qualitative_sequence(each.observable, window) for each in episodes]
        landmarks = [
            Signature.of(sequences[row]) for row in order[: min(affordable, MAX_LANDMARKS)]
        ]
        similarities = _unit(1 - distances(landmarks, sequences))
        return _unit(similarities - similarities.mean(axis=0))

    kernel = fit_kernel([episodes[row] for row in order[:MAX_IN_GRAPH]], None, encoder, rng)
    gram = kernel.gram()
    means = gram.mean(axis=0)
    values, vectors = np.linalg.eigh(gram - means - means[:, None] + means.mean())
    kept = np.flatnonzero(values > 1e-4)[::-1][:DIMENSIONS]
    axes = vectors[:, kept] / np.sqrt(values[kept])
    parts = (kernel.to_training(episodes[block]) for block in blocks(len(episodes), 1024))
    return _unit(np.concatenate([(part - means) @ axes for part in parts]))


def spectral_clusters(points: Floats, count: int | None, rng: np.random.Generator) -> Ints:
    """Labels from 0. Without a count, the number with the best silhouette."""
    from sklearn.metrics import silhouette_score

    distinct, index = np.unique(points.round(5), axis=0, return_inverse=True)
    if len(distinct) < 2:
        return np.zeros(len(points), dtype=np.int64)
    sample = distinct[np.sort(rng.permutation(len(distinct))[:MAX_IN_GRAPH])]
    axes, nearest = (
        _spectrum(sample),
        np.concatenate(
            [(distinct[block] @ sample.T).argmax(axis=1) for block in blocks(len(distinct), 1024)]
        ),
    )

    def partition(clusters: int) -> Ints:
        # A graph of a few neighbours says nothing about clusters of fewer members than that.
        small = len(sample) < clusters * NEIGHBOURS
        return ward(sample if small else _unit(axes[:, :clusters]), clusters)

    def labels_for(clusters: int) -> Ints:
        return np.asarray(partition(clusters)[nearest][index.ravel()])

    def silhouette(clusters: int) -> float:
        labels = labels_for(clusters)[scored]
        return float(silhouette_score(points[scored], labels)) if np.ptp(labels) else -1.0

    scored = rng.permutation(len(points))[:MAX_IN_GRAPH]
    most = min(MAX_CLUSTERS, max(len(scored) // NEIGHBOURS, 8), len(sample), len(scored) - 1)
    labels = labels_for(count or max(range(2, most + 1), key=silhouette, default=2))
    _, firsts, dense = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[dense]


def _spectrum(points: Floats) -> Floats:
    """The eigenvectors of the normalised neighbour graph, the smoothest first."""
    similarity = points @ points.T
    neighbours = min(max(NEIGHBOURS, len(points) // 100), len(points) - 1)
    links = (similarity >= np.sort(similarity, axis=1)[:, -neighbours - 1, None]).astype(np.float64)
    # A faint link between all keeps the graph connected, and so the eigenvectors well defined.
    links = links + links.T + 1e-3 * (1 + similarity) / 2
    scale = links.sum(axis=1) ** -0.5
    return np.linalg.eigh(links * scale * scale[:, None])[1][:, ::-1]


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit
