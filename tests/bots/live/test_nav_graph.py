"""The searches of the navigation graph, against plain versions."""

import numpy as np
import pytest
from bot_cases import map_index, roamer
from hypothesis import given
from hypothesis import strategies as st

PLACES = st.complex_numbers(max_magnitude=3000)


def courtyard():
    return map_index(roamer())


def gaps_to(nav, place, height):
    return np.hypot(np.abs(nav.places - place), nav.height_weight * (nav.centres[:, 2] - height))


@given(place=PLACES, height=st.floats(-50, 50))
def test_the_nearest_node_is_found(place, height):
    nav = courtyard().nav
    gaps = gaps_to(nav, place, height)
    assert gaps[nav.nearest(place, height)] == pytest.approx(gaps.min())


@given(place=PLACES, draw=st.floats(0, 0.999), player=st.sampled_from(["p01", "p02", "p03"]))
def test_rows_near_are_the_players_own_from_every_node_in_reach(place, draw, player):
    nav, among = courtyard().nav, courtyard().player_rows[player]
    gaps, own = gaps_to(nav, place, 0.0), np.arange(*among)
    near = own[gaps[nav.node[own]] <= gaps.min() + 3 * nav.cell]
    rows = nav.rows_near(place, 0.0, 3.0, among, draw)
    assert len(set(rows)) == len(rows)
    assert set(rows) <= set(near)
    assert set(nav.node[rows]) == set(nav.node[near])
