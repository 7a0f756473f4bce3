"""Episodes as vectors, in a space that the model's training episodes fix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from playprint.activities.analysis.tables import episode_keys
from playprint.activities.fitted import FittedActivities
from playprint.activities.live.episodes import Episode
from playprint.activities.live.kernel import MultiViewKernel
from playprint.activities.papers.allen import qualitative_sequence
from playprint.activities.papers.cave import CaveMethod
from playprint.activities.papers.signature import distances
from playprint.activities.training.spectral import DIMENSIONS
from playprint.clustering.vector_table import vector_table
from playprint.kernels import Floats, blocks
from playprint.learning.blas import single_threaded_blas
from playprint.tables import Table

MAX_LANDMARKS = 1000  # training episodes; the time of every call grows with the cube of this
LEAST_EIGENVALUE = 1e-4  # Below it, a component is the rounding of a kernel in single precision.


def episode_vectors(
    fitted: FittedActivities, table: Table, episodes: Sequence[Episode]
) -> pl.DataFrame:
    if isinstance(fitted.method, CaveMethod):
        points = _similarities(fitted.method, episodes)
        names = [f"similarity_{label}" for label in fitted.labels]
    else:
        with single_threaded_blas():
            points = _principal_components(_with_few_examples(fitted.method.kernel), episodes)
        names = [f"component_{axis}" for axis in range(points.shape[1])]
    return vector_table(episode_keys(table), names, points)


def _similarities(method: CaveMethod, episodes: Sequence[Episode]) -> Floats:
    """Of unit length, since an untidy episode aligns worse with every signature."""

    def of(part: Sequence[Episode]) -> Floats:
        sequences = [qualitative_sequence(each.observable, method.window) for each in part]
        return 1 - distances(method.signatures, sequences)

    rows = np.concatenate([of(episodes[block]) for block in blocks(len(episodes), 64)])
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    unit: Floats = rows / np.where(lengths > 0, lengths, 1)
    return unit


def _with_few_examples(kernel: MultiViewKernel) -> MultiViewKernel:
    drawn = np.random.default_rng(0).permutation(len(kernel.views[0].points))
    rows = np.sort(drawn[:MAX_LANDMARKS])
    return replace(kernel, views=tuple(replace(v, points=v.points[rows]) for v in kernel.views))


def _principal_components(kernel: MultiViewKernel, episodes: Sequence[Episode]) -> Floats:
    """Kernel PCA, the widest axis first. Training episodes that are all alike span none."""
    gram = kernel.gram()
    means = gram.mean(axis=0)
    values, vectors = np.linalg.eigh(gram - means - means[:, None] + means.mean())
    kept = np.flatnonzero(values > LEAST_EIGENVALUE)[::-1][:DIMENSIONS]
    if not len(kept):
        return np.zeros((len(episodes), 1))
    axes = vectors[:, kept] / np.sqrt(values[kept])
    # An eigenvector's sign is up to the library of linear algebra.
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(kept))])
    parts = (kernel.to_training(episodes[block]) for block in blocks(len(episodes), 1024))
    return np.concatenate([(part - means) @ axes for part in parts])
