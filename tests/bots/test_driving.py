"""Bots that drive a simulated car, through the public calls alone."""

import cmath
import math
from functools import cache

import numpy as np
import polars as pl
import pytest

import playprint as pp
from playprint.games import maze_arena
from playprint.games.race_track import RaceTrack, simulate

TICK = 0.1
PEDALS = ["action_throttle", "action_brake"]
STEER = pl.col("action_steer")


@cache
def races():
    return simulate(players=2, laps=2, tick=TICK)


@cache
def driver(*dropped):
    return pp.BotModel().fit(races().drop(dropped))


def lap(bot, track=None, *, state=None, played=dict, laps=1.0):
    """The seconds that a lap takes by the bot's inputs alone, or 90 if it takes longer."""
    track = track or RaceTrack(tick=TICK)
    state = state or track.reset(seed=1)
    while track.laps < laps and state["t"] < 90 and not bot.arrived:
        action = bot.act(state)
        state = track.step(played({k: v for k, v in action.items() if k.startswith("action_")}))
    return state["t"]


def recorded_lap():
    return races().group_by("player").agg(pl.col("t").max())["t"].mean() / 2


@pytest.mark.parametrize(
    "dropped", [(), ("yaw",), ("action_throttle",), ("yaw", "action_throttle")]
)
def test_a_bot_laps_by_its_inputs_in_about_the_recorded_time(dropped):
    assert driver(*dropped).summary()["steers_by"] == "inputs"
    assert lap(driver(*dropped).spawn(seed=0)) == pytest.approx(recorded_lap(), rel=0.12)


def test_the_summary_says_what_each_input_does():
    assert driver().summary()["vehicle"] == {
        "steering": ["action_steer"],
        "pedals": sorted(PEDALS),
        "drift": [],
    }


def test_a_constant_throttle_column_changes_nothing():
    plain = driver("action_throttle")
    constant = pp.BotModel().fit(races().with_columns(action_throttle=pl.lit(1.0)))
    ours, theirs = (each.run(RaceTrack(tick=TICK), lives=1) for each in (plain, constant))
    assert ours.equals(theirs.drop("action_throttle"))


def test_steering_is_learned_from_an_uneven_log_with_the_other_sign_and_no_throttle():
    tracks = races().drop("action_throttle").with_columns(-STEER)
    tracks = tracks.filter(np.random.default_rng(0).random(len(tracks)) < 0.7)
    bot = pp.BotModel().fit(tracks).spawn(seed=0)
    mirrored = lap(bot, played=lambda action: action | {"action_steer": -action["action_steer"]})
    assert mirrored < 1.15 * recorded_lap()


@pytest.mark.parametrize(("power", "lock"), [(0.6, 1), (1.5, 1), (1, 2), (1, 0.8)])
def test_a_bot_corrects_for_another_engine_or_other_steering(power, lock):
    def played(action):
        return action | {"action_steer": lock * action["action_steer"]}

    seconds = lap(driver().spawn(seed=0), RaceTrack(tick=TICK, power=power), played=played)
    assert 0.85 < seconds / recorded_lap() < 1.2 / min(power, 1)


def test_a_bot_may_be_called_faster_than_the_logs_were_written():
    assert lap(driver().spawn(seed=0), RaceTrack(tick=TICK / 3)) < 1.15 * recorded_lap()


@pytest.mark.parametrize("dropped", [(), ("action_throttle",)])
def test_more_skill_gives_faster_laps(dropped):
    slow, middling, fast = (lap(driver(*dropped).spawn(seed=0, skill=s)) for s in (0, 0.5, 1))
    assert 90 > slow > 1.1 * middling > 1.2 * fast


@pytest.mark.parametrize("dropped", [(), ("yaw",)])
def test_a_bot_backs_away_from_a_wall(dropped):
    track, bot = RaceTrack(tick=TICK), driver(*dropped).spawn(seed=0)
    for steer in [-1] * 16 + [0] * 14:
        bot.act(state := track.step({"action_steer": steer}))
    assert lap(bot, track, state=state, laps=0.5) < 0.5 * recorded_lap() + 12


@pytest.mark.parametrize("dropped", [(), ("yaw",)])
def test_a_bot_drives_on_when_it_is_put_back_on_the_track(dropped):
    bot = driver(*dropped).spawn(seed=0)
    lap(bot, laps=0.4)
    assert lap(bot) < 1.15 * recorded_lap()


def test_a_goal_beside_the_lines_is_reached_on_the_way_round():
    passed = races().row(180, named=True)
    goal = complex(passed["x"], passed["y"]) + cmath.rect(3, math.radians(passed["yaw"] + 90))
    bot = driver().spawn(goal={"x": goal.real, "y": goal.imag}, seed=0)
    assert lap(bot) < recorded_lap()
    assert bot.arrived


def test_a_saved_driver_drives_as_before(tmp_path):
    driver().save(tmp_path / "driver.playprint")
    models = driver(), pp.load(tmp_path / "driver.playprint")
    ours, loaded = (each.run(RaceTrack(tick=TICK), lives=1, seconds=5) for each in models)
    assert ours.equals(loaded)


def test_without_a_world_a_driver_goes_round_by_its_wanted_velocity():
    tracks = driver().run(lives=1, seconds=recorded_lap())
    around = np.unwrap(np.arctan2(tracks["y"].to_numpy(), tracks["x"].to_numpy()))
    assert around[-1] - around[0] == pytest.approx(math.tau, rel=0.15)


def test_steering_that_is_logged_late_is_moved_into_step():
    late = races().with_columns(pl.col("^action_.*$").shift(6).over("player"))
    with pytest.warns(pp.PlayprintWarning, match="after the motion"):
        model = pp.BotModel().fit(late)
    assert lap(model.spawn(seed=0)) < 1.15 * recorded_lap()


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda rows: rows.drop(PEDALS).with_columns(STEER.shuffle(0)), "too little"),
        (
            lambda rows: rows.with_columns(STEER.shuffle(0), **dict.fromkeys(PEDALS, 1)),
            "too little",
        ),
        (lambda rows: rows.drop("action_steer"), "too little|none of them turns"),
        (lambda rows: rows.drop(PEDALS).with_columns(action_steer=0), "none of them ever changes"),
    ],
    ids=["noise", "noise and held pedals", "pedals alone", "constant"],
)
def test_inputs_that_cannot_steer_bring_a_warning_that_says_why(change, why):
    with pytest.warns(pp.PlayprintWarning, match=f"cannot steer, as .*({why})") as caught:
        summary = pp.BotModel().fit(change(races())).summary()
    assert summary["steers_by"] == "velocity"
    assert summary["input_fault"] in str(caught[0].message)


def test_the_papers_method_warns_that_it_is_no_driver():
    with pytest.warns(pp.PlayprintWarning, match="use the method auto"):
        pp.BotModel(method="bayesian", prototypes=8, primitives=4).fit(races())


def test_a_walker_who_seldom_strafes_is_not_taken_for_a_vehicle():
    tracks = maze_arena.simulate("maze", players=1, lives=4, seconds=20, seed=2)
    assert pp.BotModel().fit(tracks).summary()["vehicle"] is None
