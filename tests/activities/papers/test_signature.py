import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.activities.papers.allen import RELATIONS, encode
from playprint.activities.papers.signature import Signature, distances
from playprint.storage.layout import LayoutError
from playprint.storage.tree import from_tree, to_tree

NOTHING = np.empty(0, dtype=np.int64)
sequences = st.lists(st.integers(0, 5), max_size=12).map(lambda codes: np.array(codes, np.int64))


def codes(*relations):
    def code(text):
        return encode("ABCD".index(text[0]), RELATIONS.index(text[2:-2]), "ABCD".index(text[-1]))

    return np.array([code(text) for text in relations])


def weighted(weights, episodes):
    return Signature(codes(*weights), np.array(list(weights.values())), episodes)


def contents(signature):
    return signature.relations.tolist(), signature.weights.tolist(), signature.episodes


def learn(episodes, seed=0):
    return Signature.learn([np.array(e, np.int64) for e in episodes], np.random.default_rng(seed))


def test_an_update_gives_the_papers_table_1():
    before = {
        "A finishes with D": 1,
        "A overlaps B": 5,
        "A meets C": 5,
        "D overlaps B": 1,
        "D meets C": 1,
        "B overlaps C": 5,
    }
    new = ["C meets A", "C before B", "C before C"]
    shared = ["A overlaps B", "A meets C", "B overlaps C"]
    after = dict.fromkeys(new, 1) | before | dict.fromkeys(shared, 6)
    updated = weighted(before, 5).updated(codes(*new, *shared))
    assert contents(updated) == contents(weighted(after, 6))


@given(st.lists(sequences, max_size=9))
def test_nothing_is_lost_before_the_first_pruning(episodes):
    signature = learn(episodes)
    signature.check()
    assert signature.weights.sum() == sum(map(len, episodes))
    for episode in episodes:
        remaining = iter(signature.relations)
        assert all(code in remaining for code in episode)


def test_the_tenth_episode_prunes_what_was_seen_three_times_or_less():
    assert contents(learn([[1, 2]] * 3 + [[1, 3]] * 4 + [[1]] * 3)) == ([1, 3], [10, 4], 10)


def test_pruning_keeps_the_heaviest_rather_than_nothing():
    assert contents(learn([[1], [1], [2]] + [[]] * 17)) == ([1], [2], 20)


def test_frequent_relations_are_those_in_a_share_of_the_episodes_or_else_all():
    weights = {"A meets B": 2, "A meets C": 3}
    assert weighted(weights, 5).frequent().weights.tolist() == [3]
    assert weighted(weights, 6).frequent().weights.tolist() == [3]
    assert weighted(weights, 6).frequent(1 / 3).weights.tolist() == [2, 3]
    assert weighted(weights, 7).frequent().weights.tolist() == [2, 3]


def test_the_heaviest_hidden_relations_are_read_out():
    relations = codes("A meets D", "A meets B", "D before C", "A meets D", "D during B")
    signature = Signature(relations, np.array([2, 9, 5, 7, 1]), 9)
    hidden = np.array([False, False, False, True])
    assert signature.fluent_count == len(hidden)
    assert np.array_equal(signature.hidden_relations(hidden, 2), relations[[0, 2]])
    assert np.array_equal(signature.hidden_relations(hidden), relations[[0, 2, 4]])


def test_one_heavy_match_outweighs_two_light_ones():
    signature = Signature(np.array([1, 2, 3]), np.array([1, 1, 6]), 6)
    assert signature.distance(np.array([3, 1, 2])) == pytest.approx(1 - 7 / 11)


def test_empty_sequences_and_signatures_have_distances():
    table = distances([learn([]).frequent(), learn([[1]])], [NOTHING, np.array([1])])
    assert table.tolist() == [[0, 1], [1, 0]]
    assert distances([], [NOTHING]).shape == (1, 0)
    assert distances([learn([[1]])], []).shape == (0, 1)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_a_table_holds_the_single_distances_on_any_number_of_threads(monkeypatch, threads):
    monkeypatch.setenv("PLAYPRINT_THREADS", threads)
    episodes = list(np.random.default_rng(0).integers(6, size=(8, 30)))
    signatures = [learn(episodes[:4]), learn(episodes[4:])]
    expected = [[signature.distance(episode) for signature in signatures] for episode in episodes]
    assert distances(signatures, episodes).tolist() == expected


@pytest.mark.parametrize("episodes", [[], [[1, 2], [2, 3]]])
def test_a_signature_survives_storage(episodes):
    signature = learn(episodes)
    assert contents(from_tree(Signature, to_tree(signature))) == contents(signature)


@pytest.mark.parametrize(
    ("relations", "weights", "episodes"),
    [
        ([-8], [1], 1),
        ([7], [1], 1),
        ([1 << 43], [1], 1),
        ([1], [0], 1),
        ([1], [2], 1),
        ([1, 2], [1], 1),
        ([1], [1], 1 << 70),
        ([1, 2], [1 << 38, 1 << 38], 1 << 38),
    ],
)
def test_a_damaged_signature_is_refused(relations, weights, episodes):
    with pytest.raises(LayoutError):
        from_tree(Signature, to_tree(Signature(np.array(relations), np.array(weights), episodes)))


def test_a_recount_restores_the_weight_that_pruning_took():
    sequences = [np.array([1, 2])] * 3 + [np.array([1])] * 7 + [np.array([1, 2])] * 8
    signature = Signature.of(sequences[0])
    for sequence in sequences[1:]:
        signature = signature.updated(sequence)
    assert signature.weights.tolist() == [18, 8]
    assert signature.recounted(sequences).weights.tolist() == [18, 11]
    assert signature.without(np.array([1])).weights.tolist() == [17, 8]
