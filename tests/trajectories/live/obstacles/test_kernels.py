import numpy as np
import pytest
from scenery import gap
from scipy.sparse import lil_array
from scipy.sparse.csgraph import dijkstra

from playprint.trajectories.live.geometry import PROGRESS
from playprint.trajectories.live.obstacles import planner
from playprint.trajectories.live.obstacles.proximity import (
    CHECKED,
    geometric_median,
    proximity,
    ways_round,
)


def bows(*heights):
    lines = [[PROGRESS, height * np.sin(np.pi * PROGRESS)] for height in heights]
    return np.ascontiguousarray(np.moveaxis(lines, 0, -1), dtype=np.float32)


def test_features_of_passing_are_those_of_a_plain_search():
    rng, ranges = np.random.default_rng(0), np.array([0, 0.05, 0.1, 0.3])
    bundle = bows(*rng.normal(0, 0.2, 9))
    objects = np.c_[
        rng.integers(2, size=12), rng.normal((0.5, 0), 0.5, (12, 2)), rng.random(12) / 9
    ]
    found = proximity(bundle, objects, 2, ranges).reshape(2, 2, 3, 9)
    for at in range(9):
        gaps = np.array([gap(bundle[:, CHECKED, at].T, [each]) - each[3] for each in objects])
        ramps = ((ranges[1:] - gaps[:, None]) / np.diff(ranges)).clip(0, 1)
        expected = [ramps[objects[:, 0] == kind].sum(axis=0) for kind in range(2)]
        np.testing.assert_allclose(found[:, 0, :, at], expected, atol=2e-3)


def test_candidates_on_one_side_share_a_way():
    clear, ways = ways_round(bows(-0.3, -0.2, 0.05, 0.2, 0.4), np.array([[0.5, 0, 0.1]]), 1.0)
    assert clear.tolist() == [True, True, False, True, True]
    assert ways[0] == ways[1] != ways[2] == ways[3] == ways[4]


def test_the_median_sides_with_the_majority():
    weights = np.array([0.7, 0.3], dtype=np.float32)
    assert geometric_median(bows(0.2, -0.4), weights, 0.001, 20)[25, 1] == pytest.approx(
        0.2, abs=0.01
    )


@pytest.mark.parametrize("seed", range(3))
def test_sweeping_finds_the_distances_that_scipy_does(seed):
    costs = np.random.default_rng(seed).choice([1.0, 3.0, 500.0], (9, 13))
    graph = lil_array((costs.size, costs.size))
    for one in np.ndindex(costs.shape):
        for other in np.ndindex(costs.shape):
            if 0 < (length := np.hypot(*np.subtract(one, other))) < 2:
                nodes = (np.ravel_multi_index(each, costs.shape) for each in (one, other))
                graph[tuple(nodes)] = length * (costs[one] + costs[other]) / 2
    np.testing.assert_allclose(planner._distances(costs, 40)[0], dijkstra(graph, indices=40))


def test_both_ways_round_a_disc_are_offered_the_shorter_first():
    ends, disc, box = (
        np.array([0.0, 0, 10, 0]),
        np.array([[5.0, -0.5, 2]]),
        np.array([-1.0, -5, 11, 5]),
    )
    routes, detours = planner.plan_routes(ends, disc, box, 0.3, 0.7)
    assert [np.sign(route[len(route) // 2, 1]) for route in routes] == [1, -1]
    assert 0 == detours[0] < detours[1] < 0.2
