import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesClassifier

from playprint.errors import InputError
from playprint.games.maze_arena import LEVELS, Arena, simulate
from playprint.games.maze_arena.body import Body, Inputs
from playprint.games.maze_arena.layout import CELL
from playprint.games.maze_arena.levels import LAYOUTS
from playprint.tables import read_tracks

INPUTS = ["action_forward", "action_strafe", "action_turn"]
SEEDS = st.integers(0, 2**32)


@pytest.mark.parametrize("level", LEVELS)
def test_the_lives_are_a_tracks_table_that_needs_no_repair(level):
    tracks = simulate(level, players=2, lives=3, seconds=5)
    assert tracks.columns == [
        *("player", "episode", "t", "map", "x", "y", "yaw", "armor", "weapon"),
        *INPUTS,
    ]
    assert tracks["episode"].value_counts()["count"].to_list() == [100] * 6
    assert not read_tracks(tracks).notes


@settings(max_examples=15)
@given(st.sampled_from(["maze", "extended-maze"]), SEEDS)
def test_every_run_ends_at_the_goal(level, seed):
    arena = Arena(level)
    ends = simulate(level, lives=3, seed=seed).group_by("episode").last()
    assert np.hypot(ends["x"] - arena.goal.x, ends["y"] - arena.goal.y).max() <= arena.reach


@settings(max_examples=15)
@given(SEEDS)
def test_the_armour_is_taken_first_and_then_the_weapon(seed):
    for life in simulate("extended-maze", lives=3, seed=seed).partition_by("episode"):
        held = life.select("armor", "weapon").unique(maintain_order=True)
        assert held.rows() == [(0, 0), (100, 0), (100, 1)]


@settings(max_examples=15)
@given(SEEDS)
def test_roaming_players_never_get_stuck(seed):
    for life in simulate("courtyard", lives=1, seed=seed).partition_by("episode"):
        x, y = (life[axis].rolling_max(100) - life[axis].rolling_min(100) for axis in "xy")
        assert len(life) == 600
        assert (x + y).min() > 100


def test_the_inputs_of_a_row_lead_to_the_next_row():
    rows = simulate("courtyard", players=1, lives=1).to_dicts()
    body = Body(complex(rows[0]["x"], rows[0]["y"]), rows[0]["yaw"])
    for row in rows:
        assert (body.place.real, body.place.imag, body.yaw) == (row["x"], row["y"], row["yaw"])
        body.advance(Inputs(*(row[name] for name in INPUTS)), LAYOUTS["courtyard"])


def test_keys_are_held_and_the_mouse_moves_smoothly():
    for life in simulate("courtyard", lives=1).partition_by("episode"):
        presses = life.select(pl.struct(INPUTS[:2]).rle().struct.field("len")).to_series()
        assert presses[:-1].min() >= 3
        turn = life["action_turn"].to_numpy()
        assert np.corrcoef(turn[:-1], turn[1:])[0, 1] > 0.8


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(3))
def test_a_player_is_recognised_from_held_out_lives(level, seed):
    x, y = pl.col("x"), pl.col("y")
    speed = (x.diff() ** 2 + y.diff() ** 2).sqrt()
    side = x.diff() * (y % CELL - CELL / 2) - y.diff() * (x % CELL - CELL / 2)
    turn = pl.col("action_turn")
    lives = (
        simulate(level, lives=16, seconds=20, seed=seed)
        .group_by("player", "episode", maintain_order=True)
        .agg(
            pl.col("x", "y").mean(),
            speed=speed.mean(),
            side=side.sum() / speed.sum(),
            strafing=pl.col("action_strafe").abs().mean(),
            turning=turn.abs().mean(),
            jerk=turn.diff().diff().abs().median(),
        )
    )
    features, players = lives.drop("player", "episode").to_numpy(), lives["player"].to_numpy()
    held_out = np.arange(len(lives)) % 2 == 1
    forest = ExtraTreesClassifier(50, random_state=0).fit(features[~held_out], players[~held_out])
    assert forest.score(features[held_out], players[held_out]) >= 0.6  # chance is 0.25


def test_the_seed_decides_and_more_players_and_lives_leave_the_earlier_ones():
    few = simulate(players=2, lives=2, seed=3)
    more = simulate(players=3, lives=3, seed=3)
    assert more.filter(pl.col("episode").is_in(few["episode"].to_list())).equals(few)
    assert not simulate(players=2, lives=2, seed=4).equals(few)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("level", "castle"),
        ("players", 0),
        ("lives", 1.5),
        ("seconds", 0),
        ("seconds", math.nan),
        ("seconds", "20"),
        ("seed", -1),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} is"):
        simulate(**{name: value})
