from functools import cache

import numpy as np
import polars as pl
import pytest
from bot_cases import METHODS, Plane, arrivals, places, roamer, roaming, weaving

import playprint as pp
from playprint.games.maze_arena import Arena, simulate

SPOT = roaming().select("x", "y").row(1000, named=True)
both_methods = pytest.mark.parametrize("method", METHODS)


@cache
def collector(method):
    """Its conditions are a text, a flag, and a number that 32 bits round upwards."""
    tracks = roaming().with_columns(
        weapon=pl.col("weapon").replace_strict({0: "fist", 1: "rail"}, return_dtype=pl.String),
        armor=pl.col("armor") / 1000,
        armed=pl.col("weapon") > 0,
    )
    return pp.BotModel(method=method).fit(tracks)


@both_methods
@pytest.mark.parametrize(("told", "least"), [(True, 10), (False, 6)])
def test_the_papers_maze_is_solved_also_by_imitation_alone(method, told, least):
    arena, tracks = Arena("maze"), simulate("maze", players=3, lives=6)
    model = pp.BotModel(method=method, prototypes=80).fit(tracks, ignore="armor,weapon")
    played = model.run(arena, goal=arena.goal._asdict() if told else None, lives=10, seconds=40)
    ends = places(played.unique("episode", keep="last"))
    assert (np.abs(ends - complex(*arena.goal)) <= arena.reach).sum() >= least


@both_methods
@pytest.mark.parametrize("goal", [{"weapon": 1, "armor": 100}, {"weapon": 1}])
def test_in_the_papers_extended_maze_the_armour_comes_before_the_nearer_weapon(method, goal):
    model = pp.BotModel(method=method).fit(simulate("extended-maze", players=3, lives=5))
    tracks = model.run(Arena("extended-maze"), goal=goal, lives=10, seconds=25)
    armed = tracks.filter(weapon=1).unique("episode", keep="first")
    assert (armed["armor"] == 100).sum() >= 9


@both_methods
def test_points_all_over_the_map_are_reached(method):
    for seed, goal in enumerate(roaming().select("x", "y").gather_every(500).rows(named=True)):
        bot, arena = roamer(method).spawn(goal=goal, seed=seed), Arena("courtyard")
        state = arena.reset(seed)
        while np.hypot(state["x"] - goal["x"], state["y"] - goal["y"]) > arena.reach:
            state = arena.step(bot.act(state))
            assert state["t"] < 40


@both_methods
@pytest.mark.parametrize(
    ("goal", "is_met"),
    [
        ({"weapon": "rail"}, pl.col("weapon") == "rail"),
        ({"armed": "yes"}, pl.col("armed")),
        ({"armor": 0.05}, pl.col("armor") > 0.05),
        ({" X": SPOT["x"]}, (pl.col("x") - SPOT["x"]).abs() < 30),
        ({"yaw": 90}, (pl.col("yaw") - 90).abs() < 10),
        ({**SPOT, "weapon": "rail"}, pl.col("armed") & ((pl.col("y") - SPOT["y"]).abs() < 30)),
    ],
    ids=["text", "flag", "at least", "one axis", "view", "item and place"],
)
def test_a_goal_may_be_in_any_state_columns(method, goal, is_met):
    tracks = collector(method).run(goal=goal, lives=1, seconds=40)
    assert len(arrivals(tracks).filter(is_met)) == 1


def test_a_condition_is_met_by_the_very_number_that_was_asked_for():
    bot = collector("auto").spawn(goal={"armor": 0.1})
    bot.act({**SPOT, "yaw": 0, "armor": 0.1})
    assert bot.arrived


def test_a_new_goal_replaces_one_that_was_met():
    bot = roamer().spawn(goal=SPOT)
    bot.act({**SPOT, "yaw": 0})
    assert bot.arrived
    bot.go_to({"x": 500})
    assert not bot.arrived


@both_methods
def test_a_bot_with_armour_finds_a_place_where_people_only_came_without(method):
    ring = weaving().with_columns(armor=100.0 * (pl.col("t") > 5))
    path = pl.DataFrame({"t": np.arange(-40, 0) / 20, "y": np.arange(-40, 0) * 10.0})
    path = path.with_columns(player=pl.lit("1"), x=200.0, yaw=90.0, armor=0.0)
    model = pp.BotModel(method=method).fit(pl.concat([path, ring], how="diagonal"))
    bot, world = model.spawn(goal={"x": 200, "y": -300}, seed=0), Plane(200j)
    state = world.reset(0)
    for _ in range(600):
        state = world.step(bot.act({**state, "armor": 100}))
    assert bot.arrived


@both_methods
@pytest.mark.parametrize(
    ("goal", "message"),
    [({"x": 1e6, "y": 0}, "nobody came within"), ({"armor": 500}, "bring armor to 500")],
)
def test_a_goal_out_of_reach_is_warned_of_and_never_met(method, goal, message):
    with pytest.warns(pp.PlayprintWarning, match=message):
        assert not roamer(method).run(goal=goal, lives=1, seconds=10)["arrived"].any()


def test_a_goal_that_lives_begin_with_is_met_without_a_warning():
    assert roamer().run(goal={"armor": 0}, lives=1, seconds=1)["arrived"].all()


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({"mana": 1}, "the goal has mana, but the state has only x, y, yaw"),
        ({"x": "left"}, "x is 'left', not a number"),
        ({"x": float("nan")}, "x is nan"),
        ({"weapon": "bfg"}, "people had fist, rail"),
        ((1, 2), "not a mapping"),
    ],
)
def test_a_bad_goal_is_refused(goal, message):
    with pytest.raises(pp.InputError, match=message):
        collector("auto").spawn(goal=goal)


def test_a_goal_needs_its_column_in_the_state():
    with pytest.raises(pp.InputError, match="the goal has armor, but the state does not"):
        roamer().spawn(goal={"armor": 100}).act({**SPOT, "yaw": 0})
