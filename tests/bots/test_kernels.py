"""The fast searches, against plain versions."""

import numpy as np
import pytest
from bot_cases import roamer, roaming
from hypothesis import given
from hypothesis import strategies as st

from playprint.bots.auto import matching
from playprint.bots.body import Body
from playprint.bots.floor import HEIGHT_WEIGHT
from playprint.bots.graph import Graph

PLACES = st.complex_numbers(max_magnitude=3000)


def courtyard():
    return roamer()._state.territory("courtyard")


def gaps_to(floor, place, height):
    return np.hypot(np.abs(floor.places - place), HEIGHT_WEIGHT * (floor.centres[:, 2] - height))


@given(place=PLACES, height=st.floats(-50, 50))
def test_the_nearest_node_is_found(place, height):
    floor = courtyard().floor
    gaps = gaps_to(floor, place, height)
    assert gaps[floor.nearest(place, height)] == pytest.approx(gaps.min())


@given(place=PLACES, draw=st.floats(0, 0.999), player=st.integers(0, 2))
def test_rows_near_are_the_players_own_from_every_node_in_reach(place, draw, player):
    floor, among = courtyard().floor, courtyard().recording.rows_of(player)
    gaps, own = gaps_to(floor, place, 0.0), np.arange(*among)
    near = own[gaps[floor.node[own]] <= gaps.min() + 3 * floor.cell]
    rows = floor.rows_near(place, 0.0, 3.0, among, draw)
    assert len(set(rows)) == len(rows)
    assert set(rows) <= set(near)
    assert set(floor.node[rows]) == set(floor.node[near])


def test_mismatch_is_the_sum_of_its_terms():
    territory = courtyard()
    recording, cell, rows = territory.recording, territory.floor.cell, np.arange(0, 3600, 7)
    body = Body(territory, 1, {})
    for state in roaming().slice(300, 2).rows(named=True):
        body.sense(state)
    gap = (recording.place[rows] - body.place) / cell
    soon = gap + (recording.velocity[rows] - body.velocity) * matching._SOON_SECONDS * 20 / cell
    angle = np.angle(np.exp(1j * (recording.heading[rows] - body.heading)))
    turn = ((recording.turn[rows] - body.turning) / territory.brisk_turn) ** 2
    unlike = ((recording.conditions[rows] - body.conditions) / recording.spreads) ** 2
    worth = territory.ticks(matching._WORTH_SECONDS)
    end = recording.ahead(rows, worth)
    moved = np.abs(recording.place[[end, (rows + end) // 2]] - recording.place[rows]).max(axis=0)
    plain = (
        matching._NOW * np.abs(gap) ** 2
        + matching._SOON * np.abs(soon) ** 2
        + matching._HEADING * angle**2
        + matching._TURN * np.minimum(turn, 4)
        + matching._CONDITION * unlike.sum(axis=1) / np.sqrt(2)
        + matching._ENDING * (1 - (end - rows) / worth) ** 2
        + matching._IDLE * np.maximum(1 - moved / cell, 0)
    )
    assert matching.mismatch(territory, body, rows) == pytest.approx(plain)


NODES = st.integers(0, 5)


@given(edges=st.lists(st.tuples(NODES, NODES, st.floats(1, 9)), min_size=1), end=NODES)
def test_ways_are_those_of_bellman_and_ford(edges, end):
    graph = Graph.of(6, *map(np.array, zip(*edges, strict=True)))
    plain = np.where(np.arange(6) == end, 0, np.inf)
    for source, target, cost in edges * 6:
        plain[source] = min(plain[source], cost + plain[target])
    left, onward = graph.ways_to(np.array([end]), {})
    assert left == pytest.approx(plain)
    for node in np.flatnonzero(onward >= 0):
        cost = graph.cost[graph.edge(node, onward[node])]
        assert left[node] == pytest.approx(cost + left[onward[node]])
