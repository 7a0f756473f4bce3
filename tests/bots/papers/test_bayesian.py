"""The paper's parts, against its formulas."""

import copy
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from bot_cases import Plane, laps, map_index, roamer, roaming
from hypothesis import given
from hypothesis import strategies as st

import playprint as pp
from playprint.bots.papers import probabilities
from playprint.bots.papers.codebook import is_moving
from playprint.bots.papers.neural_gas import nearest_prototypes, neural_gas
from playprint.bots.papers.probabilities import Probabilities
from playprint.games.maze_arena import Arena


def tables_of(model):
    [tables] = model._tables.values()
    return tables


def test_neural_gas_puts_a_prototype_in_each_cluster():
    rng = np.random.default_rng(0)
    centres = np.array([(x, y) for x in (0, 10, 20) for y in (0, 10)], dtype=float)
    points = np.repeat(centres, 100, axis=0) + rng.normal(0, 0.3, (600, 2))
    found = neural_gas(points, 8, np.zeros(2, dtype=bool), rng)
    assert (np.linalg.norm(centres[:, None] - found, axis=2).min(axis=1) < 1.5).all()


@given(seed=st.integers(0, 1000))
def test_texts_are_a_unit_apart_and_missing_dimensions_are_left_out(seed):
    rng = np.random.default_rng(seed)
    points, prototypes = (np.c_[rng.random((n, 2)) * 3, rng.integers(4, size=n)] for n in (20, 6))
    points[::3, 1] = np.nan
    plain = np.nansum((points[:, None, :2] - prototypes[:, :2]) ** 2, axis=2)
    plain += points[:, None, 2] != prototypes[:, 2]
    found = nearest_prototypes(points, prototypes, np.array([False, False, True]))
    assert found.tolist() == plain.argmin(axis=1).tolist()


def row_weights(index, player):
    weights = np.ones(len(index.clips))
    if player:
        weights[slice(*index.player_rows[player])] = probabilities._OWN_WEIGHT
    return weights / weights.mean()


@pytest.mark.parametrize("player", [None, "p02"])
def test_the_weights_of_edges_and_of_pairs_of_edges_are_how_often_people_took_them(player):
    index, tables = map_index(roamer("bayesian")), tables_of(roamer("bayesian"))
    graph, found = tables.transitions.graph, Probabilities(tables, player)
    weights, singles, pairs = row_weights(index, player), Counter(), Counter()
    lives = np.split(tables.codebook.prototype, index.clips.starts[1:])
    for start, life in zip(index.clips.starts, lives, strict=True):
        edges = [graph.edge(a, b) for a, b in pairwise(life) if a != b]
        for edge in edges:
            singles[edge] += weights[start]
        for pair in pairwise(edges):
            pairs[pair] += weights[start]
    every = range(len(graph.cost))
    assert found.edge_weights == pytest.approx([singles[edge] for edge in every])
    for last in (-1, *list(singles)[::20]):
        assert found.edges_after(last) == pytest.approx([pairs[last, edge] for edge in every])


@pytest.mark.parametrize("player", [None, "p01", "p02"])
def test_the_posterior_is_the_papers_formula_of_plain_counts(player):
    index, tables = map_index(roamer("bayesian")), tables_of(roamer("bayesian"))
    action, count, edge_of = tables.codebook.primitive, len(tables.turn), tables.transitions.edge_of
    weights = row_weights(index, player) * is_moving(index.clips, index.scales)
    edge, previous = edge_of[300], int(action[299])

    def shares(rows, smoothing):
        counts = np.bincount(action, weights * rows, minlength=count) + smoothing
        return counts / counts.sum()

    prior = shares(True, 1e-3)
    follows = (np.roll(action, 1) == previous) & (index.clips.age > 0)
    given_previous = shares(follows, probabilities._SEQUENCE_PRIOR * prior)
    given_place = shares(edge_of == edge, probabilities._PLACE_PRIOR * prior)
    forward, styled = np.random.default_rng(0).random(count), Probabilities(tables, player)
    found = styled.posterior(forward, styled.given_place(np.array([edge])), previous)
    assert found == pytest.approx(forward * given_place * given_previous / prior, rel=1e-5)


@pytest.mark.parametrize("choice", ["roulette", "map"])
def test_a_choice_is_drawn_by_its_probability_or_is_the_likeliest(choice):
    policy = pp.BotModel(method="bayesian", choice=choice).fit(laps()).spawn(seed=0)._tick.policy
    picks = [policy._pick(np.array([2.0, 0.0, 6.0])) for _ in range(1000)]
    expected = {"roulette": [0.25, 0, 0.75], "map": [0, 0, 1]}[choice]
    assert np.bincount(picks) / 1000 == pytest.approx(expected, abs=0.05)


def test_the_settings_give_the_sizes_of_the_codebook():
    summary = pp.BotModel(method="bayesian", prototypes=30, primitives=20).fit(roaming()).summary()
    assert (summary["prototypes"], summary["primitives"]) == ([30], [20])


def test_babbling_is_kept_in_the_file_and_changes_the_forward_model(tmp_path):
    before = roamer("bayesian")
    babbled = copy.deepcopy(before).babble(Arena("courtyard"), lives=3, seconds=15)
    babbled.save(tmp_path / "m.playprint")
    loaded = pp.load(tmp_path / "m.playprint")
    assert loaded.summary()["babbled_trials"] > 30
    old, new, kept = (tables_of(model).outcomes for model in (before, babbled, loaded))
    assert new.sum() > old.sum()
    assert np.array_equal(new, kept)


def test_babbling_against_a_wall_adds_trials_but_no_outcomes():
    model = pp.BotModel(method="bayesian").fit(laps())
    before = tables_of(model)
    after = tables_of(model.babble(Plane(200 + 0j, is_open=lambda at: False), lives=1))
    assert after.trials.sum() > before.trials.sum()
    assert np.array_equal(after.outcomes, before.outcomes)


def test_auto_does_not_babble():
    with pytest.raises(pp.InputError, match="only the method bayesian"):
        roamer().babble(Arena("courtyard"))
