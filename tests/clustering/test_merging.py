import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

from playprint.clustering import merging
from playprint.clustering.candidates import LIST_LENGTH, Clusters
from playprint.clustering.search import search


def costs_from(centroids, sizes, rows):
    weights = sizes[rows, None] * sizes / (sizes[rows, None] + sizes)
    costs = cdist(centroids[rows], centroids, "sqeuclidean") * weights
    costs[np.arange(len(rows)), rows] = np.inf
    return costs


def assert_every_merge_is_a_cheapest_one(points, sizes):
    """Replay the hierarchy beside a full cost matrix. This holds however ties are broken."""
    centroids, sizes = points.astype(float), sizes.astype(float)
    tree = merging.merge_tree(centroids, sizes)
    costs = costs_from(centroids, sizes, np.arange(len(sizes)))
    living = np.ones(len(sizes), bool)
    for merge in np.argsort(tree.heights, kind="stable"):
        kept, absorbed = tree.kept[merge], tree.absorbed[merge]
        assert costs[kept, absorbed] == pytest.approx(costs.min())
        assert costs[kept, absorbed] == pytest.approx(tree.heights[merge])
        centroids[kept] = np.average(centroids[[kept, absorbed]], 0, sizes[[kept, absorbed]])
        sizes[kept] += sizes[absorbed]
        living[absorbed] = False
        costs[kept] = costs[:, kept] = np.where(
            living, costs_from(centroids, sizes, [kept]), np.inf
        )
        costs[absorbed] = costs[:, absorbed] = np.inf


TIES = {
    "even line": np.arange(600)[:, None],
    "grid": np.indices((25, 25)).reshape(2, -1).T,
    "cube": np.indices([2] * 9).reshape(9, -1).T,
    "all equally far": np.eye(150),
    "star": np.eye(150, 149),
    "sparse counts": np.random.default_rng(0).poisson(0.2, size=(700, 19)),
}


@pytest.mark.parametrize("kind", TIES)
def test_ties_give_a_true_ward_hierarchy(kind):
    assert_every_merge_is_a_cheapest_one(TIES[kind], np.ones(len(TIES[kind])))


@given(st.integers(1, 80), st.integers(1, 4), st.data())
def test_weighted_points_give_a_true_ward_hierarchy(count, dimensions, data):
    points = data.draw(
        arrays(int, (count, dimensions), elements=st.integers(0, 5), fill=st.nothing())
    )
    sizes = data.draw(arrays(int, count, elements=st.sampled_from([1, 2, 3, 1000])))
    assert_every_merge_is_a_cheapest_one(points, sizes)


@pytest.mark.parametrize(
    "points",
    [
        np.eye(400),
        np.indices((60, 60), float).reshape(2, -1).T,
        1.001 ** np.arange(4000)[:, None],
    ],
    ids=["all equally far", "grid", "geometric chain"],
)
def test_ties_and_chains_need_few_searches(points, monkeypatch):
    searched = []

    def counting(clusters, living, queries):
        searched.append(len(queries))
        search(clusters, living, queries)

    monkeypatch.setattr(merging, "search", counting)
    merging.merge_tree(points, np.ones(len(points)))
    assert sum(searched) < 5 * len(points)


@given(st.integers(0, 1000), st.integers(1, 40), st.integers(0, 8), st.integers(-100, 100))
def test_the_float32_screen_never_hides_a_cheaper_cluster(seed, dimensions, apart, exponent):
    random = np.random.default_rng(seed)
    centres = random.normal(size=(3, dimensions)) * 10.0**apart
    points = (random.normal(size=(600, dimensions)) + centres.repeat(200, axis=0)) * 10.0**exponent
    sizes = random.integers(1, 9, size=600).astype(float)
    clusters, living = Clusters.of_leaves(points, sizes), np.arange(600)
    queries = living[::5].copy()
    search(clusters, living, queries)
    expected = np.sort(costs_from(points, sizes, queries))[:, :LIST_LENGTH]
    np.testing.assert_allclose(clusters.costs[queries], expected, rtol=1e-12)
