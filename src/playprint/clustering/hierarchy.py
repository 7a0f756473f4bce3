"""Ward's hierarchical clustering, from points to labels."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from playprint.arguments import checked_seed, checked_whole
from playprint.clustering.merging import merge_tree
from playprint.clustering.points import checked_points, distinct_rows, rescale
from playprint.clustering.preclusters import precluster
from playprint.errors import PlayprintWarning
from playprint.kernels import Ints

# Exact Ward takes quadratic time; around this size it goes from seconds to minutes on a laptop.
EXACT_LIMIT = 100_000


def ward(
    points: ArrayLike, n_clusters: int = 500, *, exact_limit: int = EXACT_LIMIT, seed: int = 0
) -> Ints:
    """Cluster the rows of `points` by Ward's method, and return a label for each.

    Labels count from 0 in order of first appearance. Equal rows share a label, so fewer distinct
    rows than `n_clusters` give fewer clusters. Memory is linear in the points, and the result is
    the same on any number of threads.

    Ward (1963), "Hierarchical grouping to optimize an objective function".

    Args:
        points: One row a point, of finite numbers.
        n_clusters: How many clusters to make.
        exact_limit: The most distinct rows that are clustered exactly. More are first gathered
            into pre-clusters, and a `PlayprintWarning` says so.
        seed: Decides the pre-clusters, and nothing else.

    Returns:
        An array with the label of each row.

    Raises:
        InputError: The points are not a table of finite numbers, or a count is not a whole number.

    Example:
        >>> ward([[9, 9], [0, 0], [0, 1], [9, 8], [5, 0]], n_clusters=3).tolist()
        [0, 1, 1, 0, 2]
    """
    n_clusters = checked_whole("n_clusters", n_clusters, least=1)
    exact_limit = checked_whole("exact_limit", exact_limit, least=1)
    seed = checked_seed(seed)
    centroids, sizes, leaf_of_point = distinct_rows(checked_points(points))
    if len(centroids) <= n_clusters:
        return _by_first_appearance(leaf_of_point)

    rescale(centroids)
    if len(centroids) > exact_limit:
        warnings.warn(
            f"{len(centroids):,} distinct points are more than exact_limit={exact_limit:,}, so "
            "they are pre-clustered and the result is approximate; raise exact_limit for the "
            "exact one",
            PlayprintWarning,
            stacklevel=2,
        )
        # Half the limit makes the last, quadratic step a quarter of the longest exact run.
        count = max(exact_limit // 2, n_clusters)
        centroids, sizes, precluster_of_leaf = precluster(centroids, sizes, count, seed)
        leaf_of_point = precluster_of_leaf[leaf_of_point]
    tree = merge_tree(centroids, sizes)
    return _by_first_appearance(tree.cut(n_clusters)[leaf_of_point])


def _by_first_appearance(labels: Ints) -> Ints:
    _, first_rows, dense_labels = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_rows)).astype(np.int64)[dense_labels]
