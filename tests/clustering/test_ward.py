import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import fastcluster
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster.hierarchy import fcluster, linkage

from playprint import clustering
from playprint.clustering import ward
from playprint.errors import InputError, PlayprintWarning


def noise(count, dimensions, seed=0):
    return np.random.default_rng(seed).normal(size=(count, dimensions))


def blobs(count, dimensions, groups, spread):
    return (
        noise(count, dimensions) + spread * noise(groups, dimensions, 1)[np.arange(count) % groups]
    )


def same_partition(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def assert_matches(points, hierarchy):
    for n_clusters in (2, 37, 500):
        assert same_partition(ward(points, n_clusters), fcluster(hierarchy, n_clusters, "maxclust"))


def scatter(points, labels):
    return sum(
        np.var(points[labels == label], axis=0).sum() * np.sum(labels == label)
        for label in set(labels)
    )


KINDS = {
    "line": noise(1500, 1),
    "noise": noise(1500, 19),
    "hubs": noise(1200, 100),
    "uniform": np.random.default_rng(0).random((1500, 5)),
    "blobs": blobs(1500, 19, groups=20, spread=5),
    "blobs too tight for float32": blobs(1500, 19, groups=7, spread=1e7),
    "heavy tails": noise(1200, 50) * np.exp(noise(1200, 1, 1)),
    "rows of mixed scale": noise(1200, 8) * 10 ** (20 * noise(1200, 1, 1)),
    "columns of mixed scale": noise(1200, 7) * np.logspace(-9, 9, 7),
    "one wild point": np.vstack([noise(1200, 5), np.full(5, 1e100)]),
    "repeated rows": noise(700, 4)[np.random.default_rng(1).integers(700, size=2000)],
    "geometric chain": 1.3 ** np.arange(1000.0)[:, None],
}


@pytest.mark.parametrize("kind", KINDS)
def test_gives_scipys_partition(kind):
    assert_matches(KINDS[kind], linkage(KINDS[kind], "ward"))


def test_gives_fastclusters_partition_of_real_strokes(real_data):
    table = pl.read_parquet(real_data / "trajectories" / "sapimouse_train.parquet")
    strokes = table.group_by("player", "stroke", maintain_order=True).agg("x", "y").head(2000)
    points = np.array(
        [
            [
                np.interp(np.linspace(0, len(axis) - 1, 50), range(len(axis)), axis)
                for axis in stroke
            ]
            for stroke in strokes.select("x", "y").iter_rows()
        ]
    )
    points = (points - points[:, :, :1]).reshape(-1, 100)
    assert_matches(points, fastcluster.linkage_vector(points, "ward"))


@given(st.integers(2, 300), st.integers(1, 12), st.integers(1, 40), st.integers(0, 1000))
def test_gives_fastclusters_partition_at_any_size(count, dimensions, n_clusters, seed):
    points = noise(count, dimensions, seed)
    merges = fastcluster.linkage_vector(points, "ward")
    members = {leaf: [leaf] for leaf in range(count)}
    for step, (first, second, _, _) in enumerate(merges[: max(count - n_clusters, 0)]):
        members[count + step] = members.pop(first) + members.pop(second)
    labels = ward(points, n_clusters)
    found = {frozenset(np.flatnonzero(labels == label)) for label in set(labels)}
    assert found == set(map(frozenset, members.values()))


@pytest.mark.parametrize("scale", [2.0**-1060, 2.0**-200, 2.0**200, 2.0**1011])
def test_scale_makes_no_difference(scale):
    points = np.round(noise(600, 6) * 1000)
    assert same_partition(
        ward(points * scale, 30), fcluster(linkage(points, "ward"), 30, "maxclust")
    )


def test_distance_from_the_origin_makes_no_difference():
    points = np.round(noise(1000, 4) * 1000)
    far = points + np.array([2.0**52, -(2.0**52), 1e12, 0])
    assert same_partition(ward(far, 100), fcluster(linkage(points, "ward"), 100, "maxclust"))


@given(
    arrays(
        np.float64,
        st.tuples(st.integers(1, 60), st.integers(1, 3)),
        elements=st.floats(allow_nan=False, allow_infinity=False),
    ),
    st.integers(1, 10),
)
def test_any_finite_points_get_labels_in_order_of_appearance(points, n_clusters):
    labels = ward(points, n_clusters)
    distinct = len(set(map(tuple, points)))
    assert labels.dtype == np.int64
    assert list(dict.fromkeys(labels)) == list(range(min(n_clusters, distinct)))
    assert len(set(zip(map(tuple, points), labels, strict=True))) == distinct


def test_equal_rows_make_one_cluster():
    assert not ward(np.ones((50_000, 3))).any()
    assert ward([[0.0], [-0.0]], 2).tolist() == [0, 0]


@pytest.fixture(scope="module")
def zones():
    return np.random.default_rng(0).poisson(0.3, size=(3000, 19))


def test_ties_fall_the_same_way_on_any_number_of_threads(zones, monkeypatch):
    results = set()
    for threads in ("1", "2", "5"):
        monkeypatch.setenv("PLAYPRINT_THREADS", threads)
        results.add(ward(zones, 100).tobytes())
    assert len(results) == 1


def test_ties_fall_the_same_way_in_any_order_of_rows(zones):
    assert same_partition(ward(zones, 100), ward(zones[::-1], 100)[::-1])


def test_overlapping_calls_agree(zones):
    expected = ward(zones, 100)
    with ThreadPoolExecutor(3) as pool:
        assert all((labels == expected).all() for labels in pool.map(ward, [zones] * 3, [100] * 3))


def test_takes_any_layout_and_leaves_the_input_alone():
    points = np.round(noise(200, 3) * 100)
    original = points.copy()
    expected = ward(points, 9)
    assert (points == original).all()
    for form in (
        points.tolist(),
        points.astype(np.float32),
        points.astype(np.int16),
        np.asfortranarray(points),
        pl.DataFrame(points),
    ):
        assert (ward(form, n_clusters=np.int32(9)) == expected).all()


def test_memory_is_far_below_a_distance_matrix(monkeypatch):
    monkeypatch.setenv("PLAYPRINT_THREADS", "2")
    points = noise(8000, 5)
    ward(points[:600])
    tracemalloc.start()
    try:
        ward(points)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1000 * len(points)


def test_a_second_process_compiles_nothing():
    ward(noise(600, 2))
    script = "from playprint.clustering import ward; ward([[i * i] for i in range(99)], 2)"
    environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
    log = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert "data loaded" in log
    assert "data saved" not in log


def approximate(points, n_clusters, exact_limit=2000, **options):
    with pytest.warns(PlayprintWarning, match="pre-clustered"):
        return ward(points, n_clusters, exact_limit=exact_limit, **options)


def test_the_limit_counts_distinct_points():
    points = np.tile(noise(100, 2), (5, 1))
    assert (ward(points, 5, exact_limit=100) == ward(points, 5)).all()
    approximate(points, 5, exact_limit=99)


def test_preclustering_finds_separate_blobs():
    labels = approximate(blobs(10_000, 10, groups=40, spread=10), 40)
    assert same_partition(labels, np.arange(10_000) % 40)


@pytest.mark.parametrize("tails", [0, 1])
def test_preclustering_is_nearly_as_tight_as_exact_ward(tails):
    points = noise(10_000, 5) * np.exp(tails * noise(10_000, 1, 1))
    assert scatter(points, approximate(points, 100)) < 1.03 * scatter(points, ward(points, 100))


def test_preclustering_depends_on_the_seed_and_not_on_threads(monkeypatch):
    points = noise(5000, 3)
    monkeypatch.setenv("PLAYPRINT_THREADS", "3")
    labels = approximate(points, 50, seed=1)
    monkeypatch.setenv("PLAYPRINT_THREADS", "1")
    assert (approximate(points, 50, seed=1) == labels).all()
    assert (approximate(points, 50, seed=2) != labels).any()


@pytest.mark.parametrize("n_clusters", [1, 300])
def test_a_tiny_limit_still_gives_the_clusters_asked_for(n_clusters):
    assert len(set(approximate(noise(5000, 2), n_clusters, exact_limit=1))) == n_clusters


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([[1, 2], [3, np.nan]], "row 1, column 1: the value is NaN"),
        ([[-np.inf, 2]], "row 0, column 0: the value is infinite"),
        ([[1, None]], "NaN"),
        ([1, 2, 3], r"shape \(3,\)"),
        (np.zeros((2, 2, 2)), "shape"),
        (None, "shape"),
        ([], "empty"),
        (np.zeros((3, 0)), "empty"),
        ([[1, 2], [3]], "equal length"),
        ([["1", "2"]], "text"),
        ([[1j]], "complex"),
        ([[1, {}]], "real numbers"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
    ],
)
def test_bad_points_are_refused_with_the_cause(points, cause):
    with pytest.raises(InputError, match=cause):
        ward(points)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_clusters", 0),
        ("n_clusters", 2.5),
        ("n_clusters", True),
        ("exact_limit", 0),
        ("seed", -1),
    ],
)
def test_bad_settings_are_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        ward([[0], [1]], **{name: value})


def test_only_ward_is_public():
    assert clustering.__all__ == ["ward"]
