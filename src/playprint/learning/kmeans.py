"""k-means that gives the same centres on any number of threads."""

import warnings

import numpy as np

from playprint.kernels import Floats, Ints

_DECIMALS = 6  # All callers scale their points to about 1.


def k_means(points: Floats, count: int, seed: int, *, starts: int = 1) -> tuple[Floats, Ints]:
    """Return the centres, largest cluster first and no empty ones, and each point's cluster."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    # Asked for more clusters than there are distinct points, scikit-learn gives centres far off.
    distinct = len(np.unique(points.round(_DECIMALS), axis=0))
    means = KMeans(max(min(count, distinct), 1), n_init=starts, random_state=seed % 2**32)
    with (
        threadpool_limits(1),
        warnings.catch_warnings(category=ConvergenceWarning, action="ignore"),
    ):
        labels = means.fit_predict(points)
    sizes = np.bincount(labels)
    order = np.argsort(-sizes, kind="stable")
    centres = means.cluster_centers_[order[sizes[order] > 0]].astype(np.float64)
    return centres, np.argsort(order)[labels]
