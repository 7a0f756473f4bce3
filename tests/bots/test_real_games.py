"""Human Doom deathmatches played back in the engine, and Quake II demos."""

import numpy as np
import polars as pl
import pytest
from bot_cases import INPUTS, METHODS, arrivals, places

import playprint as pp
from playprint.bots.training.input_model import find_buttons
from playprint.formats import read_recordings
from playprint.games.doom import DoomWorld

both_methods = pytest.mark.parametrize("method", METHODS)
FRICTION = 0xE800 / 0x10000


@pytest.fixture(scope="module")
def match(real_data):
    """Without its last player, on whom the benchmarks are measured."""
    tracks = read_recordings([real_data / "bots" / "freedm" / "dm06.lmp"])
    return tracks.filter(pl.col("player") != "2")


@pytest.fixture(scope="module")
def level(real_data):
    with DoomWorld(real_data / "bots" / "freedm" / "dm06.wad") as world:
        yield world


@pytest.mark.parametrize("shift", [0, -1])
def test_dooms_friction_and_buttons_are_learned_at_either_lag(match, shift):
    model = pp.BotModel().fit(match.with_columns(INPUTS.shift(shift).over("player")))
    state = model._state
    assert model.summary()["input_shift"] == 1 + shift
    assert state.input_model.inertia == pytest.approx(FRICTION, abs=0.003)
    buttons = [state.encoder.inputs[at].column.name for at in find_buttons(state.input_model)]
    assert buttons == ["action_attack", "action_use"]
    assert model.summary()["fighting"]["trigger"] == "action_attack"


@both_methods
@pytest.mark.parametrize("inputs", [True, False])
def test_a_bot_runs_about_in_doom_as_people_did(match, level, method, inputs):
    model = pp.BotModel(method=method).fit(match if inputs else match.drop(INPUTS))
    tracks = model.run(level, lives=3, seconds=6)
    bot, reference, _ = pp.evaluate_bots(tracks, match).scores.rows(named=True)
    assert 0.7 < bot["speed_ratio"] < 1.4
    assert bot["standing_still"] < reference["standing_still"] + 0.1
    assert len(np.unique(np.round(places(tracks) / 128))) > 20


@both_methods
def test_points_are_reached_in_doom(match, level, method):
    model, reached = pp.BotModel(method=method).fit(match), 0
    goals = match.filter("alive").select("x", "y").gather_every(1200).head(5)
    for seed, goal in enumerate(goals.rows(named=True)):
        bot, state = model.spawn(goal=goal, seed=seed), level.reset(seed)
        for _ in range(20 * 35):
            if not state or np.hypot(state["x"] - goal["x"], state["y"] - goal["y"]) < 64:
                reached += bool(state)
                break
            state = level.step(bot.act(state))
    assert reached >= 4


@pytest.fixture(scope="module")
def duel(real_data):
    return read_recordings(real_data / "bots" / "quake2" / "testduel.dm2")


@pytest.mark.parametrize("goal", [{"armor": 25}, {"weapon": "railgun"}])
def test_a_quake_bot_fetches_items_without_a_world(duel, goal):
    assert len(arrivals(pp.BotModel().fit(duel).run(goal=goal, lives=4, seconds=30))) >= 3


@both_methods
def test_a_quake_bot_runs_and_climbs_without_a_world(duel, method):
    tracks = pp.BotModel(method=method).fit(duel).run(lives=4, seconds=15)
    assert 0.7 < pp.evaluate_bots(tracks, duel).scores["speed_ratio"][0] < 1.3
    assert tracks["z"].std() > duel["z"].std() / 2


def test_a_skilled_bot_beats_dooms_own(real_data):
    path = real_data / "combat" / "dm17.lmp"
    model = pp.BotModel().fit(read_recordings(path))
    with DoomWorld(path.with_suffix(".wad"), opponents=2) as world:
        model.run(world, lives=40, seconds=12, skill=1)
    assert model.summary()["fighting"]["trigger"] == "action_attack"
    assert world.frags > world.deaths
