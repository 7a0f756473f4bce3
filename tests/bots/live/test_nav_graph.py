"""The searches of the navigation graph, against plain versions."""

from functools import cache

import numpy as np
import polars as pl
import pytest
from bot_cases import map_index, roamer, roaming
from hypothesis import given, settings
from hypothesis import strategies as st

import playprint as pp

PLACES = st.complex_numbers(max_magnitude=3000)


def searched(model):
    [name] = model.maps
    return map_index(model), model._core_map(name)


@cache
def hills():
    """Several nodes lie above each other."""
    return pp.BotModel().fit(roaming().with_columns(z=40 * pl.col("t").sin()))


def gaps_to(nav, place, height):
    return np.hypot(np.abs(nav.places - place), nav.height_weight * (nav.centres[:, 2] - height))


@pytest.mark.parametrize("fitted", [roamer, hills])
@settings(deadline=None)
@given(place=PLACES, height=st.floats(-50, 50))
def test_the_nearest_node_is_found(fitted, place, height):
    index, core_map = searched(fitted())
    gaps = gaps_to(index.nav, place, height)
    assert gaps[core_map.nearest(place, height)] == pytest.approx(gaps.min())


@pytest.mark.parametrize("fitted", [roamer, hills])
@settings(deadline=None)
@given(place=PLACES, draw=st.floats(0, 0.999), player=st.sampled_from(["p01", "p02", "p03"]))
def test_rows_near_are_the_players_own_from_every_node_in_reach(fitted, place, draw, player):
    index, core_map = searched(fitted())
    nav, among = index.nav, index.player_rows[player]
    gaps, own = gaps_to(nav, place, 0.0), np.arange(*among)
    near = own[gaps[nav.node[own]] <= gaps.min() + 3 * nav.cell]
    rows = core_map.rows_near(place, 0.0, 3.0, among, draw)
    assert len(set(rows)) == len(rows)
    assert set(rows) <= set(near)
    assert set(nav.node[rows]) == set(nav.node[near])
