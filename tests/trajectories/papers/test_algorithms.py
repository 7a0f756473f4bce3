from collections import Counter

import numpy as np
import playthings
import pytest
from hypothesis import given
from hypothesis import strategies as st

import playprint as pp
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.papers import neighbours, traits
from playprint.trajectories.papers.database import Clustered, Database, survivors
from playprint.trajectories.papers.generator import Generator
from playprint.trajectories.papers.likelihoods import Likelihoods
from playprint.trajectories.papers.settings import PaperSettings


def database(cells, states):
    """Three state clusters at 0, 10 and 20, and three response clusters. Path i lies at y = i."""
    paths = np.zeros((len(cells), 50, 3), dtype=np.float32)
    paths[:, :, 2] = np.arange(len(cells))[:, None]
    centres = np.array([[0.0], [10], [20]])
    states = np.array(states, dtype=float)[:, None]
    return Database(
        centres, np.zeros((3, 100)), np.array(cells), states, paths, np.ones(len(cells))
    )


@pytest.fixture
def small():
    return database(cells=[0, 0, 0, 1, 5, 5], states=[-1, 0, 1, 2, 9, 11])


def answer(generator, player, state, **keywords):
    return generator.responses(player, np.array([float(state)]), 1.0, **keywords).combined()[0, 2]


def test_the_generic_model_is_the_share_of_each_response_in_a_state(small):
    assert Generator(small, 2).generic.tolist() == [[0.75, 0.25, 0], [0, 0, 1], [0, 0, 0]]


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from([0, 0.01, 0.03, 1])), max_size=40))
def test_sparse_updates_equal_the_papers_matrix(updates):
    generic = np.array([[0.75, 0.25, 0], [0, 0, 1]])
    dense, sparse = generic.copy(), Likelihoods.generic(2)
    for cell, delta in updates:
        dense[divmod(cell, 3)] += delta
        dense[cell // 3] /= 1 + delta
        sparse.update(cell, delta, 3)
    np.testing.assert_allclose([sparse.row(generic, 0), sparse.row(generic, 1)], dense)


def test_a_response_weighs_the_closest_instance_of_the_likeliest_cells(small):
    assert answer(Generator(small, 2), None, 0.9) == pytest.approx(0.75 * 2 + 0.25 * 3)
    assert answer(Generator(small, 1), None, 0.9) == 2
    assert answer(Generator(small, 1), None, 0.9, without=2) == 1


def test_a_raised_cell_without_instances_borrows_from_its_response_cluster(small):
    player = Likelihoods.generic(3)
    player.update(2, 10.0, 3)
    assert answer(Generator(small, 1), player, 0) == 4


def test_a_pruned_state_is_answered_from_the_nearest_one_that_is_left(small):
    assert answer(Generator(small, 2), None, 20) == 5


def test_pruning_drops_rare_responses_rare_states_and_states_of_few_players():
    states = np.array([0] * 6 + [1] * 4 + [2] * 3 + [3] * 2)
    responses = np.array([*(3, 0, 0, 1, 1, 2), *(0, 1, 2, 2), *(0, 1, 2), *(0, 1)])
    players = np.array([0, 1] * 3 + [0] * 4 + [0, 1, 2] + [0, 1])
    kept = survivors(states, responses, players, PaperSettings(min_players=2))
    assert np.flatnonzero(kept).tolist() == [1, 2, 3, 4, 5, 10, 11, 12]


def test_mapping_variance_is_all_responses_over_those_of_the_mean_player(small):
    cells = np.array([0, 0, 3, 1, 1, 3, 2, 3])
    strokes = Strokes([None] * 8, list("aaabbbcc"), np.arange(8))
    assert traits.mapping_variance(strokes, Clustered(small, cells, cells)).tolist() == [3, 1]


def test_a_database_is_drawn_as_the_papers_loop_would(small):
    usage, rng = (
        neighbours.count_cells(small, np.array([0, 1, 1, 1, 1, 1, 1, 5, 5])),
        np.random.default_rng(0),
    )

    def plainly():
        left, taken = {0: [0, 1, 2], 1: [3], 5: [4, 5]}, []
        while len(taken) < 3:
            if cell := left[rng.choice(usage.cells, p=usage.counts / 9)]:
                taken.append(cell.pop(rng.integers(len(cell))))
        return taken

    def at_once():
        return neighbours.draw_database(small, usage, 3, rng).paths[:, 0, 2].astype(int).tolist()

    slow, fast = (Counter(i for _ in range(1500) for i in draw()) for draw in (plainly, at_once))
    assert [fast[i] / 1500 for i in range(6)] == pytest.approx(
        [slow[i] / 1500 for i in range(6)], abs=0.05
    )


def test_neighbours_are_weighed_by_a_gaussian_of_their_distance(small):
    instances = neighbours.Instances(small.states, small.paths, small.lengths)
    found = instances.nearest(np.array([2.0]), 1.0, PaperSettings(k=3, influence=2))
    assert found.paths[:, 0, 2].tolist() == [3, 2, 1]
    np.testing.assert_allclose(found.weights, np.exp(-((2 * np.array([0, 1, 2]) / 2) ** 2)))


def test_three_kinds_make_the_papers_18_and_19_features():
    from playprint.games.space_navigator import simulate

    play = simulate(players=2, games=1)
    for method, features in (("neighbours", 18), ("clusters", 19)):
        model = pp.TrajectoryModel(method=method).fit(play.strokes, objects=play.objects)
        assert model._fitted.method.database.states.shape[1] == features


def test_thresholds_decide_the_traits_and_with_none_met_nothing_is_learned():
    def fit(threshold):
        names = ("population_threshold", "variance_threshold", "utility_threshold")
        paper = dict.fromkeys(names, threshold) | {"response_clusters": 3, "update_increment": 0.05}
        return pp.TrajectoryModel(method="clusters", paper=paper).fit(playthings.arcs())

    eager, deaf = fit(0), fit(1e6)
    assert eager._fitted.method.traits.all()
    assert playthings.bow_of(eager, "left") > 0.15
    assert playthings.bow_of(deaf, "left") == playthings.bow_of(deaf, None)


@pytest.mark.parametrize("paper", [{"k": 0}, {"k": 1.5}, {"prune_share": 1}, {"eta": 1}])
def test_a_bad_setting_is_named(paper):
    with pytest.raises(pp.InputError, match=next(iter(paper))):
        pp.TrajectoryModel(method="clusters", paper=paper)
