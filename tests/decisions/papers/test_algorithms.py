import numpy as np
import pytest

from playprint.decisions.papers import likelihoods
from playprint.decisions.papers.instances import Instances
from playprint.decisions.papers.likelihoods import Likelihoods, Offers, generic_likelihoods
from playprint.decisions.papers.space import Space
from playprint.learning.coded_column import CodedColumn


def instances(*players):
    """Each player is a list of pairs of a state cluster and a response."""
    states, responses = np.concatenate(players).T.copy()
    ends = np.cumsum([len(each) for each in players]).tolist()
    parts = list(map(slice, [0, *ends], ends))
    return Instances(states, responses, parts, (states.max() + 1, responses.max() + 1))


def matrix(player, generic):
    rows, columns = generic.shape
    offers = Offers(np.arange(rows), np.tile(np.arange(columns), rows), np.full(rows, columns))
    return player.of(generic, offers).reshape(rows, columns)


def taught(generic, increments, states, responses):
    player = Likelihoods.generic()
    offers = Offers.of_one(states, responses)
    return player, player.replay(generic, increments, offers, np.zeros_like(states))


def test_generic_likelihoods_are_each_rows_shares_and_an_empty_row_has_those_of_all():
    found = generic_likelihoods(np.array([0, 0, 0, 2]), np.array([0, 1, 1, 0]), (3, 2))
    np.testing.assert_allclose(found, [[1 / 3, 2 / 3], [0.5, 0.5], [1, 0]])


def test_the_sparse_update_is_algorithm_2():
    rng = np.random.default_rng(0)
    generic, increments = rng.dirichlet(np.ones(5), 4), np.array([0, 0.01, 0.03, 1])
    states, responses = rng.integers(4, size=300), rng.integers(5, size=300)
    dense, before = generic.copy(), []
    for state, response in zip(states, responses, strict=True):
        before.append(dense[state, response])
        dense[state, response] += increments[state]
        dense[state] /= 1 + increments[state]
    player, answers = taught(generic, increments, states, responses)
    np.testing.assert_allclose(answers, before, atol=1e-5)
    np.testing.assert_allclose(matrix(player, generic), dense, atol=1e-5)


def test_a_full_profile_gives_up_its_least_raised_cell(monkeypatch):
    monkeypatch.setattr(likelihoods, "MOST_CELLS", 3)
    generic = np.full((4, 2), 0.5)
    states = np.array([0, 0, 1, 3, 3, 2])
    player, _ = taught(generic, np.ones(4), states, np.zeros_like(states))
    assert player.cells.tolist() == [0, 4, 6]
    np.testing.assert_allclose(matrix(player, generic)[:, 0], [0.875, 0.5, 0.75, 0.875])


def test_options_of_one_response_share_its_likelihood():
    offers = Offers(np.array([0]), np.array([1, 0, 1]), np.array([3]))
    assert Likelihoods.generic().of(np.array([[0.2, 0.8]]), offers).tolist() == [0.4, 0.2, 0.4]


def test_rare_responses_small_clusters_and_one_players_clusters_are_pruned():
    usual = [(0, 0), (1, 0)] * 3
    found = instances([*usual, (0, 1), (2, 0)], [*usual, (2, 0)], [(3, 0)] * 50, *[usual] * 9)
    pruned = ~found.survivors()
    pairs = zip(found.states[pruned], found.responses[pruned], strict=True)
    assert set(pairs) == {(0, 1), (2, 0), (3, 0)}


def test_no_state_is_pruned_where_all_are_common():
    assert instances([(state, 0) for state in range(4)] * 200).survivors().all()


def test_a_state_in_which_players_differ_has_variance_and_utility():
    found = instances(*([(0, 0), (1, own)] * 16 for own in range(3)))
    generic = generic_likelihoods(found.states, found.responses, found.shape)
    assert found.mapping_variance().tolist() == [1, 3]
    assert found.modelling_utility(generic).tolist() == [0, 33]
    assert found.traits(generic).tolist() == [[False, False, False], [False, True, True]]


@pytest.mark.parametrize("kind", ["number", "text"])
def test_a_state_goes_to_its_own_cluster_and_so_does_a_missing_one(kind):
    column = CodedColumn("a", kind, ("x", "y", "z") if kind == "text" else ())
    values, rows = np.array([[0], [1], [2], [np.nan]], dtype=np.float32), np.arange(4)
    space = Space.fit([column], [0], values, rows, 4, np.random.default_rng(0))
    assert space.closest(values, rows).tolist() == [0, 1, 2, 3]
    assert space.closest(values - 1, rows)[0] == (3 if kind == "text" else 0)
