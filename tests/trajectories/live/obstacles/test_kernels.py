import numpy as np
import pytest
from scenery import gap
from scipy.sparse import lil_array
from scipy.sparse.csgraph import dijkstra

from playprint.core.library import ffi, lib, pointer, view
from playprint.trajectories.live.binding import as_discs, as_line, as_path, core_situation
from playprint.trajectories.live.geometry import PROGRESS
from playprint.trajectories.live.stroke import Situation

CHECKED = np.linspace(0, 49, lib.PP_PATH_SEGMENTS + 1).round().astype(int)


@pytest.fixture
def bundle_of():
    """Makes the core's bundle of some lines, with a copy of the first one last."""
    arena = ffi.new("pp_arena *", lib.pp_arena_begin(ffi.NULL))

    def make(lines):
        count, first = lines.shape[2], np.c_[PROGRESS, lines[:, :, 0].T].copy(order="C")
        bundle = ffi.new("pp_path_bundle *", lib.pp_path_new_bundle(arena, count))
        origin = as_path(np.zeros((50, 3)))
        lib.pp_path_bundle_around(bundle, origin, pointer(lines), count, 1, as_path(first))
        return bundle

    yield make
    lib.pp_arena_end(arena[0])


def bows(*heights):
    lines = [[PROGRESS, height * np.sin(np.pi * PROGRESS)] for height in heights]
    return np.ascontiguousarray(np.moveaxis(lines, 0, -1), dtype=np.float32)


def test_features_of_passing_are_those_of_a_plain_search(bundle_of):
    rng, ranges = np.random.default_rng(0), np.array([0, 0.05, 0.1, 0.3])
    bundle = bows(*rng.normal(0, 0.2, 9))
    objects = np.c_[
        rng.integers(2, size=12), rng.normal((0.5, 0), 0.5, (12, 2)), rng.random(12) / 9
    ]
    own, situation = bundle_of(bundle), Situation(np.array([0.0, 0, 1, 0]), objects, np.zeros(0))
    found = np.empty((2, 2, 3, own.stride), dtype=np.float32)
    for kind, rows in enumerate(found):
        lib.pp_path_proximity(
            own, core_situation(situation), kind, (pointer(ranges), 3), pointer(rows)
        )
    for at in range(9):
        gaps = np.array([gap(bundle[:, CHECKED, at].T, [each]) - each[3] for each in objects])
        ramps = ((ranges[1:] - gaps[:, None]) / np.diff(ranges)).clip(0, 1)
        expected = [ramps[objects[:, 0] == kind].sum(axis=0) for kind in range(2)]
        np.testing.assert_allclose(found[:, 0, :, at], expected, atol=2e-3)


@pytest.mark.parametrize("count", [1, 4, 11])
def test_costs_are_the_weighted_sum_of_the_features(bundle_of, count):
    rng, edges = np.random.default_rng(count), np.geomspace(0.02, 0.4, count + 1)
    objects = np.c_[np.zeros(9), rng.normal((0.5, 0), 0.4, (9, 2)), rng.random(9) / 9]
    situation = Situation(np.array([0.0, 0, 1, 0]), objects, np.zeros(0))
    own, weights = bundle_of(bows(*rng.normal(0, 0.2, 20))), rng.normal(size=2 * count)
    question = own, core_situation(situation), 0, (pointer(edges), count)
    features, costs = np.zeros((2 * count, own.stride), np.float32), np.zeros(own.stride, "f4")
    lib.pp_path_proximity(*question, pointer(features))
    lib.pp_path_add_proximity_costs(*question, pointer(weights), pointer(costs))
    assert costs.std() > 0
    np.testing.assert_allclose(costs, weights @ features, atol=1e-4)


def test_candidates_on_one_side_share_a_way(bundle_of):
    bundle, disc = bundle_of(bows(-0.3, -0.2, 0.05, 0.2, 0.4)), as_discs(np.array([0.5, 0, 0.1]))
    clear, ways = ffi.new("bool[]", [True] * 6), ffi.new("uint64_t[6]")
    lib.pp_path_bar_candidates(bundle, disc[0], clear)
    lib.pp_path_ways_round(bundle, (disc, 1), ways)
    assert list(clear)[:5] == [True, True, False, True, True]
    assert ways[0] == ways[1] != ways[2] == ways[3] == ways[4]


def test_a_disc_that_all_pass_on_one_side_parts_no_ways(bundle_of):
    discs, ways = as_discs(np.array([0.5, -2, 0, 0.5, 2, 0, 3, 0, 0.0])), ffi.new("uint64_t[4]")
    lib.pp_path_ways_round(bundle_of(bows(-0.3, 0.05, 0.4)), (discs, 3), ways)
    assert len(set(ways)) == 1


def median_of(median, lines, weights, softness, rounds):
    count, line = lines.shape[2], np.zeros((50, 2))
    table = pointer(np.empty(count * lib.PP_PATH_LINE_VALUES, np.float32))
    for row, own in enumerate(np.ascontiguousarray(lines.T, np.float64)):
        lib.pp_path_put_line(as_line(own), row, count, table)
    rows, shares = pointer(np.arange(count, dtype=np.int32)), pointer(np.float32(weights))
    median((table, count, rows, shares, count), softness, rounds, as_line(line))
    return line[1:-1]


def test_the_median_sides_with_the_majority():
    line = median_of(lib.pp_path_median_line, bows(0.2, -0.4), [0.7, 0.3], 0.001, 20)
    assert line[24, 1] == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(
    ("median", "within"), [(lib.pp_path_median_line, 1e-6), (lib.pp_path_smooth_median_line, 2e-3)]
)
def test_medians_are_those_of_a_plain_iteration(median, within):
    rng = np.random.default_rng(0)
    waves = np.sin(np.pi * np.outer(PROGRESS, [1, 2, 3])) / [10, 20, 40]
    lines, weights = waves @ rng.normal(size=(2, 3, 30)), rng.random(30)
    expected = np.average(lines, axis=2, weights=weights)
    for _ in range(4):
        pulls = weights / np.sqrt(((lines - expected[..., None]) ** 2).sum(axis=0) + 0.03**2)
        expected = (pulls * lines).sum(axis=2) / pulls.sum(axis=1)
    found = median_of(median, lines, weights, 0.03, 4)
    np.testing.assert_allclose(found, expected.T[1:-1], atol=within)


@pytest.mark.parametrize("seed", range(3))
def test_sweeping_finds_the_distances_that_scipy_does(seed):
    costs = np.random.default_rng(seed).choice([1.0, 3.0, 500.0], (9, 13))
    graph = lil_array((costs.size, costs.size))
    for one in np.ndindex(costs.shape):
        for other in np.ndindex(costs.shape):
            if 0 < (length := np.hypot(*np.subtract(one, other))) < 2:
                nodes = (np.ravel_multi_index(each, costs.shape) for each in (one, other))
                graph[tuple(nodes)] = length * (costs[one] + costs[other]) / 2
    found = ffi.new("pp_path_distances *")
    lib.pp_path_find_distances(pointer(costs), *costs.shape, 40, found)
    distances = view(found.from_source, np.float64, costs.size)
    np.testing.assert_allclose(distances, dijkstra(graph, indices=40))


def test_both_ways_round_a_disc_are_offered_the_shorter_first():
    planner, disc = ffi.new("pp_path_planner *"), as_discs(np.array([5.0, -0.5, 2]))
    grid = lib.pp_path_grid_over(((-1, -5), (11, 5)), 1300, lib.PP_PATH_GRID_NODES)
    lib.pp_path_plan(planner, grid, ((0, 0), (10, 0)), (disc, 1), 0.7, 0)
    routes, detours = [], []
    while lib.pp_path_next_route(planner):
        routes.append(view(planner.route, np.float64, planner.points, 2).copy())
        detours.append(planner.detour)
    assert [np.sign(route[len(route) // 2, 1]) for route in routes] == [1, -1]
    assert 0 == detours[0] < detours[1] < 0.2


@pytest.mark.parametrize(("opening", "passable"), [(0.5, True), (-0.1, False)])
def test_the_finest_grid_finds_a_slit_in_a_wall(opening, passable):
    heights = np.r_[-51:30:5, 35 + opening : 56 : 5]
    discs = np.column_stack([np.full(len(heights), 50.0), heights, np.full(len(heights), 3.0)])
    planner, box = ffi.new("pp_path_planner *"), ((-5, -50), (105, 50))
    wall = as_discs(discs), len(discs)
    assert lib.pp_path_flood(planner, box, ((0, 0), (100, 0)), wall) == passable
    if passable:
        route = view(planner.route, np.float64, planner.points, 2)
        assert route[[0, -1]].tolist() == [[0, 0], [100, 0]]
        assert gap(route, [("wall", *disc) for disc in discs]) > 3
