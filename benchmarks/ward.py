"""Ward clustering beside fastcluster's `linkage_vector`: `python -m benchmarks.ward`."""

import time
from collections.abc import Iterator

import fastcluster
import numpy as np
from scipy.cluster.hierarchy import fcluster

from benchmarks.figures import Figure, show
from playprint.clustering import ward
from playprint.kernels import Floats, Ints, thread_count

POINTS = 20_000
CLUSTERS = 500
BLOBS = 50
# How many times as fast as fastcluster two cores must be, by number of dimensions.
LEAST_RATIOS = {19: 3, 100: 10}


def figures() -> Iterator[Figure]:
    warm_up = _noise(2)[:1000]
    ward(warm_up, CLUSTERS)
    _fastcluster(warm_up)
    for dimensions, least_ratio in LEAST_RATIOS.items():
        for kind, make in (("noise", _noise), ("blobs", _blobs)):
            name = f"ward, {POINTS:,} x {dimensions}, {kind}"
            yield from _compare(name, make(dimensions), least_ratio)


def _compare(name: str, points: Floats, least_ratio: float) -> Iterator[Figure]:
    start = time.perf_counter()
    labels = ward(points, CLUSTERS)
    middle = time.perf_counter()
    expected = _fastcluster(points)
    ours, theirs = middle - start, time.perf_counter() - middle
    yield Figure(
        f"{name}: speed against fastcluster",
        theirs / ours,
        "x",
        at_least=least_ratio,
        beside=f"{ours:.2f} s on {thread_count()} threads, fastcluster {theirs:.2f} s",
    )
    pairings = set(zip(labels, expected, strict=True))
    same = len(pairings) == len(set(labels)) == len(set(expected))
    yield Figure(f"{name}: same partition", float(same), at_least=1)


def _fastcluster(points: Floats) -> Ints:
    return fcluster(fastcluster.linkage_vector(points, "ward"), CLUSTERS, "maxclust")


def _noise(dimensions: int) -> Floats:
    return np.random.default_rng(0).normal(size=(POINTS, dimensions))


def _blobs(dimensions: int) -> Floats:
    random = np.random.default_rng(1)
    centres = random.normal(scale=5, size=(BLOBS, dimensions))
    return _noise(dimensions) + centres[random.integers(BLOBS, size=POINTS)]


if __name__ == "__main__":
    show(figures())
