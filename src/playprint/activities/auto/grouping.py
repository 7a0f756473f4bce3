"""Episodes grouped without labels: spectral clustering of a graph of nearest neighbours."""

from collections.abc import Sequence

import numpy as np

from playprint.activities.auto.likeness import Likeness
from playprint.activities.cave.allen import count_relations, qualitative_sequence
from playprint.activities.cave.signature import Signature, distances
from playprint.activities.episodes import Episode
from playprint.activities.intake import Intake
from playprint.clustering import ward
from playprint.kernels import Floats, Ints, blocks

# Alignment is the better measure, but it visits each relation once for each landmark.
MOST_LANDMARKS, FEWEST_LANDMARKS, ALIGNMENT_BUDGET = 150, 30, 200_000_000
MOST_IN_GRAPH = 2000  # The others join the cluster of the nearest of these.
NEIGHBOURS, DIMENSIONS, MOST_CLUSTERS = 8, 60, 40


def embed(
    episodes: Sequence[Episode], intake: Intake, window: float, rng: np.random.Generator
) -> Floats:
    """Points on a sphere: from how each episode aligns with some others, or from its likeness."""
    relations = 0 if intake.sensor else sum(count_relations(each.seen, window) for each in episodes)
    order = rng.permutation(len(episodes))
    if relations and (affordable := ALIGNMENT_BUDGET // relations) >= FEWEST_LANDMARKS:
        sequences = [qualitative_sequence(each.seen, window) for each in episodes]
        landmarks = [
            Signature.of(sequences[row]) for row in order[: min(affordable, MOST_LANDMARKS)]
        ]
        profiles = _unit(1 - distances(landmarks, sequences))
        return _unit(profiles - profiles.mean(axis=0))

    likeness = Likeness.fit([episodes[row] for row in order[:MOST_IN_GRAPH]], None, intake, rng)
    gram = likeness.among_training()
    means = gram.mean(axis=0)
    values, vectors = np.linalg.eigh(gram - means - means[:, None] + means.mean())
    kept = np.flatnonzero(values > 1e-4)[::-1][:DIMENSIONS]
    axes = vectors[:, kept] / np.sqrt(values[kept])
    parts = (likeness.to_training(episodes[block]) for block in blocks(len(episodes), 1024))
    return _unit(np.concatenate([(part - means) @ axes for part in parts]))


def group(points: Floats, count: int | None, rng: np.random.Generator) -> Ints:
    """Labels from 0. Without a count, that of the clusters which stand most clearly apart."""
    from sklearn.metrics import silhouette_score

    distinct, index = np.unique(points.round(5), axis=0, return_inverse=True)
    if len(distinct) < 2:
        return np.zeros(len(points), dtype=np.int64)
    sample = distinct[np.sort(rng.permutation(len(distinct))[:MOST_IN_GRAPH])]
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

    def clarity(clusters: int) -> float:
        labels = labels_for(clusters)[judged]
        return float(silhouette_score(points[judged], labels)) if np.ptp(labels) else -1.0

    judged = rng.permutation(len(points))[:MOST_IN_GRAPH]
    most = min(MOST_CLUSTERS, max(len(judged) // NEIGHBOURS, 8), len(sample), len(judged) - 1)
    labels = labels_for(count or max(range(2, most + 1), key=clarity, default=2))
    _, firsts, dense = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[dense]


def _spectrum(points: Floats) -> Floats:
    """The eigenvectors of the normalised neighbour graph, the smoothest first."""
    closeness = points @ points.T
    neighbours = min(max(NEIGHBOURS, len(points) // 100), len(points) - 1)
    links = (closeness >= np.sort(closeness, axis=1)[:, -neighbours - 1, None]).astype(np.float64)
    # A faint link between all keeps the graph in one piece, and so the eigenvectors well defined.
    links = links + links.T + 1e-3 * (1 + closeness) / 2
    scale = links.sum(axis=1) ** -0.5
    return np.linalg.eigh(links * scale * scale[:, None])[1][:, ::-1]


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit
