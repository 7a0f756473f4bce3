import struct
import sys

import numpy as np
import pytest
from bot_cases import room, write_wad

import playprint as pp
from playprint.games.doom import DoomWorld, maps_in


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with DoomWorld(write_wad(tmp_path_factory.mktemp("a level é") / "room.wad", room())) as world:
        yield world


def after(world, action, tics):
    world.reset(0)
    return [world.step(action) for _ in range(tics)][-1]


def test_a_life_begins_at_the_deathmatch_start(world):
    state = world.reset(0)
    assert state == {"x": 448, "y": 256, "z": 0, "yaw": 0, "pitch": 0, "armor": 0, "health": 100}


@pytest.mark.parametrize(
    ("action", "name", "change"),
    [
        ({"action_forward": -50}, "x", -50 / 32),
        ({"action_side": 40}, "y", -40 / 32),
        ({"action_turn": 45}, "yaw", 45),
    ],
)
def test_inputs_mean_what_they_do_in_a_demo(world, action, name, change):
    before = world.reset(0)[name]
    assert world.step(action)[name] - before == pytest.approx(change, abs=0.02)


def test_a_wished_motion_is_carried_out_by_inputs(world):
    wish = {"vx": -140, "vy": 70, "yaw_rate": 35}
    before, state = after(world, wish, 20), world.step(wish)
    changes = [(state[name] - before[name]) * 35 for name in ("x", "y", "yaw")]
    assert changes == pytest.approx(list(wish.values()), abs=2)


def test_use_presses_the_switch_that_ends_the_life(world):
    assert after(world, {"action_forward": 25}, 20)
    assert None in (world.step({"action_use": tic % 2}) for tic in range(10))
    assert world.reset(0)["x"] == 448


def test_attack_fires(world):
    from vizdoom import GameVariable

    def bullets(action):
        after(world, action, 35)
        return world._game.get_game_variable(GameVariable.SELECTED_WEAPON_AMMO)

    assert bullets({"action_attack": True}) < bullets({})


def test_a_level_for_one_player_is_played_and_no_files_are_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wad = write_wad(tmp_path / "e1.wad", room("E1M1", start=1))
    with DoomWorld("e1.wad") as world:
        assert (world.map, world.reset(0)["x"]) == ("E1M1", 448)
    assert list(tmp_path.iterdir()) == [wad]


@pytest.mark.parametrize(
    ("lumps", "message"),
    [
        ({"DEMO1": b""}, "holds no level"),
        ({"MAP01": b""}, "MAP01 has no THINGS"),
        ({**room(), "MAP02": b""}, "say which map to play; its maps are MAP01, MAP02"),
        (room(start=2001), "no place for a player to start"),
        ({**room(), "VERTEXES": bytes(16)}, "do not fit together"),
        ({**room(), "VERTEXES": struct.pack("<2h", 1, 2)}, "do not fit together"),
        ({**room(), "SIDEDEFS": b"\x07" * 120}, "do not fit together"),
    ],
)
def test_a_level_that_would_hang_or_crash_the_engine_is_refused(tmp_path, lumps, message):
    with pytest.raises(pp.InputError, match=message):
        DoomWorld(write_wad(tmp_path / "level.wad", lumps))


def test_a_wrong_file_or_map_is_refused(tmp_path):
    wad = write_wad(tmp_path / "level.wad", room())
    with pytest.raises(pp.InputError, match="there is no map MAP07; its maps are MAP01"):
        DoomWorld(wad, map="MAP07")
    for content, message in ((wad.read_bytes()[:-9], "cut short"), (b"", "not a WAD")):
        wad.write_bytes(content)
        with pytest.raises(pp.InputError, match=message):
            maps_in(wad)
    with pytest.raises(pp.InputError, match="cannot be read"):
        DoomWorld(tmp_path / "absent.wad")


def test_without_the_extra_the_command_that_installs_it_is_given(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "vizdoom", None)
    with pytest.raises(pp.MissingPartError, match="pip install vizdoom"):
        DoomWorld(write_wad(tmp_path / "level.wad", room()))


def test_a_deathmatch_has_opponents_who_are_in_sight_only_in_front(real_data):
    with DoomWorld(real_data / "bots" / "freedm" / "dm06.wad", opponents=2) as world:
        state, angles = world.reset(seed=0), []
        while not world.deaths:
            for other in (each for each in world.others if each["in_sight"]):
                way = complex(other["x"] - state["x"], other["y"] - state["y"])
                angles.append(np.angle(way / np.exp(1j * np.radians(state["yaw"])), deg=True))
            state = world.step({"action_turn": 3})
        assert state is None
        assert world.reset(seed=1)["deaths"] == 1
        assert {each["id"] for each in world.others} <= {"opponent-1", "opponent-2"}
    assert np.quantile(np.abs(angles), 0.9) < 50


@pytest.mark.parametrize(
    ("start", "opponents", "message"), [(11, 8, "the most is 7"), (1, 1, "no deathmatch starts")]
)
def test_opponents_without_room_are_refused(tmp_path, start, opponents, message):
    with pytest.raises(pp.InputError, match=message):
        DoomWorld(write_wad(tmp_path / "room.wad", room(start=start)), opponents=opponents)


def test_the_first_seed_decides_a_deathmatch(real_data):
    def played(seed):
        with DoomWorld(real_data / "bots" / "freedm" / "dm06.wad", opponents=2) as world:
            return [world.reset(seed), *((world.step({}), world.others) for _ in range(30))]

    assert played(1) == played(1) != played(2)
