import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playprint.activities.papers.kmeans import cluster
from playprint.errors import InputError


def noisy_copies(rng, activities, copies):
    scripts = np.tile(rng.integers(40, size=(activities, 30)), (copies, 1))
    return list(np.where(rng.random(scripts.shape) < 0.2, rng.permuted(scripts), scripts))


def test_noisy_copies_of_three_activities_are_told_apart():
    rng = np.random.default_rng(0)
    assert cluster(noisy_copies(rng, 3, 12), 3, rng).tolist() == [0, 1, 2] * 12


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 2), max_size=3), max_size=8), st.integers(1, 10))
def test_no_cluster_is_empty_whatever_the_sequences(episodes, k):
    sequences = [np.array(episode, dtype=np.int64) for episode in episodes]
    labels = cluster(sequences, k, np.random.default_rng(0))
    assert len(labels) == len(episodes)
    different = len(set(map(tuple, episodes)))
    assert list(dict.fromkeys(labels)) == list(range(min(k, different)))


def test_odd_episodes_among_many_equal_ones_get_clusters_of_their_own():
    sequences = [np.array([1])] * 40 + [np.array([2]), np.array([3])]
    assert cluster(sequences, 3, np.random.default_rng(0)).tolist() == [0] * 40 + [1, 2]


def test_the_clusters_are_the_same_on_any_number_of_threads(monkeypatch):
    noise = list(np.random.default_rng(0).integers(6, size=(20, 15)))
    found = []
    for threads in ("1", "3"):
        monkeypatch.setenv("PLAYPRINT_THREADS", threads)
        found.append(cluster(noise, 4, np.random.default_rng(1)))
    assert np.array_equal(*found)


def test_no_clusters_at_all_are_refused():
    with pytest.raises(InputError, match="number of clusters is 0"):
        cluster([], 0, np.random.default_rng(0))
