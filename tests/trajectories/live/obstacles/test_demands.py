import numpy as np
import playthings
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenery import gap

import playprint as pp

ENDS = {"start": (0, 0), "goal": (100, 0)}


@pytest.fixture(scope="module", params=["auto", "neighbours"])
def model(request):
    """It has never seen an object."""
    return pp.TrajectoryModel(method=request.param).fit(playthings.arcs(each=20))


def wall(x, ys):
    return [("wall", x, y, 3) for y in ys]


def test_a_path_that_is_allowed_stays_as_it_is(model):
    free = model.predict_one(player="left", **ENDS)
    demands = {"objects": wall(50, [-40]), "never_touch": "wall", "bounds": (-9, -99, 200, 99)}
    assert model.predict_one(player="left", **ENDS, **demands).tolist() == free.tolist()


def test_the_way_round_is_on_the_players_own_side_and_takes_longer(model):
    pit = [("pit", 50, 0, 30)]
    for player, side in (("left", 1), ("right", -1)):
        path = model.predict_one(player=player, **ENDS, objects=pit, never_touch={"pit": 5})
        assert 35 < gap(path, pit) < 40
        assert path[25, 2] * side > 30
        assert path[-1, 0] > model.predict_one(player=player, **ENDS)[-1, 0]


@given(seed=st.integers(0, 10**6), count=st.integers(1, 40), sample=st.booleans())
def test_no_segment_ever_touches_a_forbidden_object(model, seed, count, sample):
    rng = np.random.default_rng(seed)
    discs = np.c_[rng.uniform(15, 85, count), rng.normal(0, 25, count), rng.uniform(0.1, 12, count)]
    pits = [("pit", *disc) for disc in discs]
    path = model.predict_one(**ENDS, objects=pits, never_touch=["pit"], sample=sample, seed=seed)
    assert all(gap(path, [pit]) > pit[3] for pit in pits)
    assert path[[0, -1], 1:].tolist() == [[0, 0], [100, 0]]


def test_a_narrow_gap_far_to_the_side_is_found_within_the_bounds(model):
    walls = wall(50, [*range(-60, 41, 5), *np.arange(46.8, 70, 5)])
    path = model.predict_one(**ENDS, objects=walls, never_touch="wall", bounds=(-5, -60, 105, 60))
    assert gap(path, walls) > 3
    assert np.abs(path[:, 2]).max() <= 60


def test_a_wall_is_gone_round_unless_the_bounds_close_that_way(model):
    question = {**ENDS, "objects": wall(50, range(-300, 301, 5)), "never_touch": "wall"}
    assert np.abs(model.predict_one(**question)[:, 2]).max() > 303
    with pytest.raises(pp.NoPathError, match="keeps within the bounds"):
        model.predict_one(**question, bounds=(-50, -200, 150, 200))


def test_an_enclosed_or_covered_goal_is_named(model):
    ring = [("wall", 100 + 15 * np.cos(a), 15 * np.sin(a), 3) for a in np.linspace(0, 6.3, 30)]
    with pytest.raises(pp.NoPathError, match="no path of 50 points"):
        model.predict_one(**ENDS, objects=ring, never_touch="wall")
    with pytest.raises(pp.NoPathError, match=r"the goal, \(100, 0\), touches"):
        model.predict_one(**ENDS, objects=wall(100, [1]), never_touch="wall")


def test_a_table_keeps_the_queries_that_have_a_way(model):
    ends = {"start_x": 0, "start_y": 0, "goal_x": 100, "goal_y": 0}
    queries = pl.DataFrame({"stroke": ["open", "shut"], **ends})
    pits = pl.DataFrame({"stroke": ["open", "shut"], "kind": "pit", "x": [50, 99], "y": 0})
    with pytest.warns(pp.PlayprintWarning, match="left 1 path empty .*stroke shut: .*the goal"):
        found = model.predict(queries, objects=pits, never_touch={"pit": 10})
    assert gap(found.filter(stroke="open")["x", "y"].to_numpy(), [("pit", 50, 0)]) > 10
    assert found.filter(stroke="shut")["x"].null_count() == 50


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"objects": [("pit", 50, 0)], "never_touch": "pit"}, "has no radius"),
        ({"objects": [("pit", 50, 0, -1)]}, "radius is not a number from 0 up"),
        ({"never_touch": {"pit": -1}}, "never_touch is"),
        ({"never_touch": 3}, "never_touch is"),
        ({"bounds": (0, 0, 1)}, "bounds is"),
        ({"bounds": (9, 0, 1, 5)}, "bounds is"),
    ],
)
def test_a_bad_demand_is_named(model, keywords, message):
    with pytest.raises(pp.InputError, match=message):
        model.predict_one(**ENDS, **keywords)


def test_a_misspelt_kind_is_warned_of(model):
    with pytest.warns(pp.PlayprintWarning, match="never_touch has no effect for walls"):
        model.predict_one(**ENDS, objects=wall(50, [-40]), never_touch=["wall", "walls"])
