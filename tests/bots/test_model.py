"""The tracks, states and arguments that users bring."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
from bot_cases import METHODS, Plane, arrivals, laps, map_index, places, roamer, roaming

import playprint as pp
from playprint.angles import turns
from playprint.games.maze_arena import Arena

both_methods = pytest.mark.parametrize("method", METHODS)
MILLISECONDS = (pl.col("t") * 1000).round().cast(pl.Int64)
EPOCH = 1_700_000_000_000


def few():
    return roaming().filter(pl.col("episode").str.ends_with("1"))


def answers(model, states):
    return pl.DataFrame(map(model.spawn(seed=0).act, states))


def holed(name, every):
    return pl.when(pl.int_range(pl.len()) % every > 0).then(pl.col(name))


CHANGES = {
    "no yaw": lambda tracks: tracks.drop("yaw"),
    "no player or map": lambda tracks: tracks.drop("player", "map"),
    "no episode": lambda tracks: tracks.drop("episode"),
    "time and place alone": lambda tracks: tracks.head(400).select("t", "x", "y"),
    "tiny": lambda tracks: tracks.with_columns(pl.col("x", "y") * 1e-7),
    "huge": lambda tracks: tracks.with_columns(pl.col("x", "y") * 1e9 + 1e13),
    "10 Hz": lambda tracks: tracks.gather_every(2),
    "empty cells": lambda t: t.with_columns(
        holed("yaw", 7), holed("armor", 3), holed("action_turn", 5)
    ),
    "an empty column": lambda tracks: tracks.with_columns(z=pl.lit(None, pl.Float64)),
    "a vast condition": lambda tracks: tracks.with_columns(score=pl.col("armor") * 1e200),
    "height and pitch": lambda t: t.with_columns(z=pl.col("x") / 9, pitch=pl.col("t").sin() % 360),
}


@both_methods
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.filterwarnings("ignore:.*the inputs cannot steer")
def test_tracks_of_any_shape_give_a_bot_that_runs_as_fast(method, change, tmp_path):
    tracks = CHANGES[change](few())
    pp.BotModel(method=method).fit(tracks).save(tmp_path / "m.playprint")
    played = pp.load(tmp_path / "m.playprint").run(lives=2, seconds=5)
    bot, people = (np.median(np.abs(np.diff(places(each)))) for each in (played, tracks))
    assert 0.6 < bot / people < 1.4


@both_methods
def test_three_rows_are_enough(method):
    assert len(pp.BotModel(method=method).fit(laps().head(3)).run(lives=1, seconds=1)) == 20


@pytest.mark.parametrize(
    ("tracks", "message"),
    [
        (laps().head(1), "no track has two rows"),
        (laps().with_columns(x=1, y=1), "nobody moves"),
        (laps().with_columns(alive=False), "no two rows of normal play"),
    ],
)
def test_tracks_with_nothing_to_learn_are_refused(tracks, message):
    with pytest.raises(pp.InputError, match=message):
        pp.BotModel().fit(tracks)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (MILLISECONDS, "rows are 50 s apart"),
        (pl.col("yaw").radians(), "looks like radians"),
        ((pl.col("t") * 4).floor() / 4, "repeat the time"),
        (pl.when(pl.col("t") > 0).then(pl.lit("ring")).alias("map"), "1 row whose map is empty"),
    ],
)
def test_what_would_silently_make_a_poor_bot_is_warned_of(change, message):
    with pytest.warns(pp.PlayprintWarning, match=message):
        pp.BotModel().fit(laps().with_columns(change))


def test_a_spike_is_dropped_and_a_respawn_parts_clips():
    x = np.r_[np.arange(30.0), 900 + np.arange(30.0)]
    x[10] = -2048
    with pytest.warns(pp.PlayprintWarning, match="leaps away"):
        model = pp.BotModel().fit(pl.DataFrame({"t": np.arange(60) / 10, "x": x, "y": 0.0}))
    assert model._state.maps[""].recording.offsets.tolist() == [0, 30, 60]
    assert map_index(model).clips.step == pytest.approx(1)


@pytest.mark.parametrize("rate", [10, 64, 128])
def test_the_rate_of_the_log_and_the_wrap_of_yaw_change_no_speed(rate):
    tracks = (
        pp.BotModel().fit(laps(rate=rate)).run(Plane(200 + 0j, tick=1 / rate), lives=1, seconds=7)
    )
    assert np.median(np.abs(np.diff(places(tracks)))) * rate == pytest.approx(200, rel=0.05)
    assert np.abs(turns(tracks["yaw"])).max() * rate < 2 * np.degrees(1)


def test_metres_and_a_clockwise_yaw_that_starts_at_y_are_learned():
    tracks = laps().with_columns(pl.col("x", "y") / 50, yaw=(90 - pl.col("yaw")) % 360)
    model = pp.BotModel().fit(tracks)
    assert (model._state.encoder.yaw_sign, model._state.encoder.yaw_zero) == (-1, 90)
    assert np.median(turns(model.run(lives=1, seconds=2)["yaw"])) * 20 < -50


@pytest.mark.filterwarnings("ignore:.*since 1970")
@pytest.mark.parametrize(
    ("clock", "unit"),
    [
        (MILLISECONDS, "ms"),
        (MILLISECONDS + EPOCH, None),
        (MILLISECONDS // 50, 20),
        ((MILLISECONDS + EPOCH).cast(pl.Datetime("ms")), None),
        ((MILLISECONDS + EPOCH).cast(pl.Datetime("ms")).dt.to_string("%FT%T%.3fZ"), None),
    ],
    ids=["ms", "epoch", "ticks", "timestamps", "ISO text"],
)
def test_states_and_tracks_keep_the_users_clock_and_names(clock, unit):
    names = {"t": "When", "x": "Pos X", "yaw": "look"}
    roles = {"columns": names, "time_unit": unit}
    tracks = laps().with_columns(clock).rename(names)
    model = pp.BotModel().fit(tracks, **roles)
    found = answers(model, tracks.head(20).gather_every(2).rows(named=True))
    plain = answers(pp.BotModel().fit(laps()), laps().head(20).gather_every(2).rows(named=True))
    assert found.to_numpy() == pytest.approx(plain.to_numpy(), abs=0.1)
    played = model.run(lives=1, seconds=5).rename(names)
    if tracks["When"].dtype != pl.String:
        assert played["When"].to_list() == tracks["When"].head(100).to_list()
    speed = pp.evaluate_bots(played, tracks, **roles).scores["speed_ratio"][0]
    assert speed == pytest.approx(1, abs=0.1)


def test_numpy_timestamps_are_times_too():
    times = [datetime(2024, 3, 1) + timedelta(seconds=at / 10) for at in range(5)]
    rows = laps().head(5).rows(named=True)
    first, second = (
        answers(roamer(), [{**row, "t": kind(t)} for row, t in zip(rows, times, strict=True)])
        for kind in (np.datetime64, str)
    )
    assert first.equals(second)


@pytest.mark.parametrize("columns", [{"y": "z", "z": "y"}, {"y": "z"}])
@pytest.mark.filterwarnings("ignore:.*left out the column y")
def test_a_game_whose_y_is_up_works_under_its_own_names(columns):
    tracks = laps().select("t", "x", z="y", y=1.5)
    model = pp.BotModel().fit(tracks, columns=columns)
    assert model.spawn().act({"x": 200, "z": 0, "y": 1.5})["vy"] > 0
    assert model.spawn().act({"x": 0, "z": 200, "y": 1.5})["vx"] < 0
    met = arrivals(model.run(goal={"x": 0, "z": -200}, lives=1, seconds=10))
    met = pp.read_tracks(met, roles=model._roles).frame
    assert met["y"].item() == pytest.approx(-200, abs=15)


@both_methods
def test_on_a_grid_the_bot_keeps_to_the_squares_that_people_were_on(method):
    ring = [(at, 0) for at in range(5)] + [(5, at) for at in range(5)]
    ring += [(5 - x, 5 - y) for x, y in ring]
    tracks = pl.DataFrame(ring * 3, ["x", "y"], orient="row").with_row_index("t")
    played = pp.BotModel(method=method).fit(tracks, time_unit="s").run(lives=1, seconds=60)
    assert len(ring) / 2 <= len(seen := set(played.select("x", "y").rows()))
    assert seen <= set(ring)


@both_methods
def test_each_map_is_learned_apart(method):
    far = laps("bob").with_columns(pl.col("x") + 5000, map=pl.lit("far"))
    model = pp.BotModel(method=method).fit(
        pl.concat([laps().with_columns(map=pl.lit("near")), far])
    )
    assert (model.maps, model.players) == (["far", "near"], ["ann", "bob"])
    assert model.run(map="far", lives=2, seconds=1)["x"].min() > 4000
    for name, message in ((None, "say which map"), ("moon", "there is no map 'moon'")):
        with pytest.raises(pp.InputError, match=f"{message}; the model knows far, near"):
            model.spawn(map=name)


def test_ids_stay_as_typed():
    names = ["007", "7", "76561198000000102", "76561198000000103", "NA"]
    assert pp.BotModel().fit(pl.concat(laps(name, count=1) for name in names)).players == names


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ((1, 2), "not a mapping"),
        ({"x": 1, "y": 2}, "the state has no yaw"),
        ({"x": float("nan"), "y": 2, "yaw": 0}, "x is nan"),
        ({"x": 1, "y": 2, "yaw": 0, "armor": "lots"}, "armor is 'lots'"),
        ({"x": 1, "y": 2, "yaw": 0, "t": "noon"}, "t is 'noon'"),
    ],
)
def test_a_bad_state_is_refused(state, message):
    with pytest.raises(pp.InputError, match=message):
        roamer().spawn().act(state)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lives": 0}, "lives is 0"),
        ({"seconds": float("nan")}, "seconds is nan"),
        ({"seconds": 1e9}, "20,000,000 ticks"),
        ({"world": "maze"}, "'maze' is not a world"),
        ({"world": Plane(0j, tick=0)}, "tick is 0"),
        ({"world": Arena("maze")}, "there is no map 'maze'"),
    ],
)
def test_a_bad_run_is_refused(arguments, message):
    with pytest.raises(pp.InputError, match=message):
        roamer().run(**arguments)


@pytest.mark.parametrize("setting", [{"prototypes": 0}, {"primitives": 2001}, {"choice": "dice"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(pp.InputError, match=next(iter(setting))):
        pp.BotModel(method="bayesian", **setting)


@pytest.mark.filterwarnings("ignore:.*the inputs cannot steer")
def test_a_heading_under_another_name_is_pointed_out():
    with pytest.warns(pp.PlayprintWarning, match="--column yaw=boat_heading"):
        pp.BotModel().fit(few().rename({"yaw": "boat_heading"}))


@pytest.mark.filterwarnings("ignore:.*since 1970")
def test_play_in_a_world_with_its_own_clock_can_be_evaluated():
    class Timed(Plane):
        def state(self):
            return {**super().state(), "ms": 0}

    people = few().with_columns(ms=MILLISECONDS + EPOCH).drop("t")
    model = pp.BotModel().fit(people, columns={"t": "ms"})
    tracks = model.run(Timed(200 + 0j), lives=2, seconds=5)
    scores = pp.evaluate_bots(tracks, people, columns={"t": "ms"}).scores
    assert scores.filter(who="bot")["speed_ratio"].item() == pytest.approx(1, abs=0.3)
