import numpy as np
import pytest
from bot_cases import map_index, roamer
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from playprint.bots.live.graph import Graph
from playprint.bots.live.route import Route
from playprint.core.library import lib

NODES = st.integers(0, 5)


def shortest_paths(graph, ends, penalties):
    route = Route(graph)
    for edge, ticks in penalties.items():
        route.penalise(edge, ticks)
    route.plan(ends)
    return route.cost_to_go, route.next_node


@given(edges=st.lists(st.tuples(NODES, NODES, st.floats(1, 9)), min_size=1), end=NODES)
def test_shortest_paths_are_those_of_bellman_and_ford(edges, end):
    graph = Graph.of(6, *map(np.array, zip(*edges, strict=True)))
    plain = np.where(np.arange(6) == end, 0, np.inf)
    for source, target, cost in edges * 6:
        plain[source] = min(plain[source], cost + plain[target])
    cost_to_go, next_node = shortest_paths(graph, np.array([end]), {})
    assert cost_to_go == pytest.approx(plain)
    for node in np.flatnonzero(next_node >= 0):
        cost = graph.cost[graph.edge(node, next_node[node])]
        assert cost_to_go[node] == pytest.approx(cost + cost_to_go[next_node[node]])


@settings(max_examples=20)
@given(seed=st.integers(0, 1000), count=st.integers(1, 4))
def test_costs_to_several_ends_with_penalties_are_those_of_scipy(seed, count):
    graph, rng = map_index(roamer()).nav.graph, np.random.default_rng(seed)
    ends = rng.choice(graph.nodes, count, replace=False)
    extra = np.zeros(len(graph.cost))
    extra[rng.choice(len(extra), lib.PP_MAX_PENALTIES)] = 50 * rng.random(lib.PP_MAX_PENALTIES)
    penalties = {edge: extra[edge] for edge in np.flatnonzero(extra)}
    edges = (graph.target.astype(np.int32), graph.source.astype(np.int32))
    backwards = csr_array((graph.cost + extra, edges), shape=(graph.nodes, graph.nodes))
    cost_to_go, next_node = shortest_paths(graph, ends, penalties)
    assert cost_to_go == pytest.approx(dijkstra(backwards, indices=ends, min_only=True))
    assert set(np.flatnonzero((next_node < 0) & np.isfinite(cost_to_go))) == set(ends)


def test_an_avoided_edge_is_gone_round_until_it_is_the_oldest_of_too_many():
    count = lib.PP_MAX_PENALTIES + 4
    source, target = np.r_[0, 0, 1, 3:count], np.r_[1, 2, 2, 2 : count - 1]
    graph = Graph.of(count, source, target, np.ones(len(source)))
    route = Route(graph)
    route.plan(np.array([2]))
    route.avoid(0, 1, 5)
    assert route.next_node[0] == 1
    route.avoid(count - 1, lib.PP_MAX_PENALTIES, 5)
    assert route.next_node[0] == 2
