"""Bots that are made from a pack, through the runtime's public calls."""

import copy
import math
import pickle
from functools import cache

import numpy as np
import polars as pl
import pytest
from bot_cases import deathmatch, fighter, laps, roamer, roaming

import playprint as pp
from playprint.core.library import call, created, ffi, lib
from playprint.games import race_track

POSE = ("x", "y", "z", "yaw", "pitch")
MOTION = ("vx", "vy", "vz", "yaw_rate", "pitch_rate")
NAN, HERE = math.nan, (1000, 800, 0, 0, 0)


@cache
def races():
    return race_track.simulate(players=2, laps=1, tick=0.1)


@cache
def driver():
    return pp.BotModel().fit(races())


def opened(model, folder, *players):
    model.pack(folder / "bot.pack", players=players)
    pack = (folder / "bot.pack").read_bytes()
    return created("pp_model", lib.pp_model_open, lib.pp_model_destroy, pack, len(pack), ffi.NULL)


def names(core, group):
    slots = range(lib.pp_model_count(core, group))
    return [ffi.string(lib.pp_model_name(core, group, slot)).decode() for slot in slots]


def spawned(core, *, map=0, player=lib.PP_NONE, skill=NAN, seed=3):
    settings = (core, map, player, skill, seed)
    return created("pp_bot", lib.pp_bot_create, lib.pp_bot_destroy, *settings, needs=core)


def act(bot, pose, *, t=NAN, features=ffi.NULL, opponents=()):
    motion, outputs = ffi.new("pp_motion *"), names(bot.model, lib.PP_OUTPUTS)
    inputs = ffi.new("double[]", len(outputs))
    call(lib.pp_bot_act, bot, t, [pose], features, opponents, len(opponents), motion, inputs)
    return {name: getattr(motion, name) for name in MOTION} | dict(
        zip(outputs, inputs, strict=True)
    )


@pytest.mark.parametrize(
    ("fitted", "tracks"), [(roamer, roaming), (fighter, deathmatch), (driver, races)]
)
def test_a_packed_bot_acts_as_one_in_python(fitted, tracks, tmp_path):
    player, rows = fitted().players[1], tracks().head(200).rows(named=True)
    core = opened(fitted(), tmp_path, player)
    packed, own = (
        spawned(core, player=0, skill=0.8),
        fitted().spawn(player=player, skill=0.8, seed=3),
    )
    for at, row in enumerate(rows):
        if at == 120:
            own.go_to({"x": rows[0]["x"]})
            call(lib.pp_bot_go_to, packed, [(rows[0]["x"], NAN, NAN, NAN, NAN)], ffi.NULL)
        seen = [(row["x"] + 200, row["y"], NAN, 7)] if fitted is fighter and at % 50 < 30 else []
        expected = own.act(row, [{"x": x, "y": y, "id": "b"} for x, y, _, _ in seen])
        features = [row[name] for name in names(core, lib.PP_FEATURES)]
        pose = [row.get(name, NAN) for name in POSE]
        found = act(packed, pose, t=row["t"], features=features, opponents=seen)
        assert found == dict.fromkeys(MOTION, 0) | expected
        assert lib.pp_bot_arrived(packed) == own.arrived


def test_a_pack_names_only_the_players_asked_for_and_says_that_it_holds_everyones_tracks(tmp_path):
    core = opened(fighter(), tmp_path, "p02")
    notice = ffi.string(lib.pp_model_notice(core)).decode()
    assert "tracks of everyone" in notice
    assert "p02" in notice
    assert names(core, lib.PP_PLAYERS) == ["p02"]
    assert not any(
        name + b"\0" in (tmp_path / "bot.pack").read_bytes() for name in (b"p01", b"p03")
    )
    fights = ffi.cast("pp_bot_parameters *", core.parameters).combat.fights
    assert set(ffi.unpack(fights.player, fights.count)) == {lib.PP_NONE, 0}
    with pytest.raises(pp.InputError, match="there is no player zed"):
        fighter().pack(tmp_path / "bot.pack", players=["zed"])


def test_a_nameless_map_has_one_slot_and_text_has_its_categories(tmp_path):
    half = pl.when(pl.col("t") > 5).then(pl.lit("rail")).otherwise(pl.lit("fist"))
    core = opened(pp.BotModel().fit(laps().with_columns(weapon=half)), tmp_path)
    assert names(core, lib.PP_MAPS) == [""]
    bot, rail = spawned(core), lib.pp_model_category(core, lib.PP_FEATURES, 0, b"rail")
    call(lib.pp_bot_go_to, bot, ffi.NULL, [rail])
    act(bot, HERE, features=[1 - rail])
    assert not lib.pp_bot_arrived(bot)
    act(bot, HERE, features=[rail])
    assert lib.pp_bot_arrived(bot)
    with pytest.raises(pp.InputError, match="no possible value for weapon"):
        call(lib.pp_bot_go_to, bot, ffi.NULL, [lib.PP_NONE])


def test_a_player_who_was_not_on_a_map_plays_there_in_everyones_style(tmp_path):
    tracks = [laps(name).with_columns(map=pl.lit(name)) for name in ("ann", "bob")]
    core = opened(pp.BotModel().fit(pl.concat(tracks)), tmp_path, "bob")
    styled, plain = spawned(core, player=0), spawned(core)
    assert all(act(styled, (200, y, 0, 90, 0)) == act(plain, (200, y, 0, 90, 0)) for y in range(20))


@pytest.mark.parametrize("bad", [{"map": 1}, {"map": -1}, {"player": 0}, {"skill": 1.1}])
def test_a_bot_that_cannot_be_made_is_refused(bad, tmp_path):
    with pytest.raises(pp.InputError, match=next(iter(bad))):
        spawned(opened(roamer(), tmp_path), **bad)


def test_a_refused_call_changes_nothing(tmp_path):
    core = opened(fighter(), tmp_path)
    troubled, calm = spawned(core), spawned(core)
    for bad in (
        lambda: act(troubled, (NAN, 0, 0, 0, 0)),
        lambda: act(troubled, HERE, t=math.inf),
        lambda: act(troubled, HERE, opponents=[(1e308, 0, 0, 1)]),
        lambda: act(troubled, HERE, opponents=[(1, 0, 0, 1)] * (lib.PP_MAX_OPPONENTS + 1)),
        lambda: call(lib.pp_bot_go_to, troubled, [(math.inf, 0, 0, 0, 0)], ffi.NULL),
    ):
        with pytest.raises(pp.InputError):
            bad()
        assert act(troubled, HERE) == act(calm, HERE)


def test_in_a_crowd_the_nearest_opponents_are_kept_in_mind():
    bot = fighter().spawn(seed=0)
    crowd = [{"id": at, "x": 1000 + 10 * at, "y": 900} for at in range(200, 0, -1)]
    bot.act({"x": 1000, "y": 800, "yaw": 0}, crowd)
    kept = sorted(each.place.x for each in bot._bot.fighter.attention.contacts)
    assert kept == [1010 + 10 * at for at in range(lib.PP_MAX_CONTACTS)]


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_of_a_model_plays_alike(copied):
    played = fighter().run(lives=1, seconds=2)
    assert copied(fighter()).run(lives=1, seconds=2).equals(played)


def test_a_state_of_text_or_of_numpy_numbers_acts_as_one_of_floats():
    rows = roaming().head(20).select("t", "x", "y", "yaw", "armor").rows(named=True)
    plain = list(map(roamer().spawn(seed=0).act, rows))
    for kind in (str, np.float64):
        states = [{name.upper(): kind(value) for name, value in row.items()} for row in rows]
        assert list(map(roamer().spawn(seed=0).act, states)) == plain
