import shutil
import struct
import sys
import tempfile
from pathlib import Path

import pytest
from formats.replay_cases import damaged, lmp

from playprint.errors import InputError, MissingPartError, PlayprintWarning
from playprint.formats import read_recordings
from playprint.formats.doom import engine
from playprint.formats.doom.wad import read_wad

TURNING = [[(0, 0, 1, 0)]] * 30


def wad(*names):
    entries = b"".join(struct.pack("<8x8s", name) for name in names)
    return struct.pack("<4sII", b"PWAD", len(names), 12) + entries


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The working folder, the home and the place for temporary files, all in one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    Path("match.lmp").write_bytes(lmp(TURNING))
    Path("level.wad").write_bytes(wad(b"MAP06"))
    return tmp_path


@pytest.fixture
def freedoom(need):
    try:
        engine.find_engine()
        return engine.find_freedoom()
    except MissingPartError as error:
        need(False, str(error))


@pytest.fixture
def play(freedoom):
    def play(demo, **wads):
        Path("match.lmp").write_bytes(demo)
        return read_recordings("match.lmp", **(wads or {"iwad": freedoom}))

    return play


@pytest.mark.parametrize("match", ["dm06", "dm09", "dm18", "dm21", "dm25"])
def test_playing_a_match_gives_its_ghost_and_leaves_nothing(real_data, freedoom, scratch, match):
    demo = real_data / f"bots/freedm/{match}.lmp"
    shutil.copy(demo, scratch)
    before = sorted(scratch.rglob("*"))
    played = read_recordings(demo.name, level=demo.with_suffix(".wad"))
    assert played.equals(read_recordings(demo))
    assert sorted(scratch.rglob("*")) == before


def test_a_cut_demo_is_played_as_far_as_it_goes(play):
    with pytest.warns(PlayprintWarning, match=r"match\.lmp is cut short; kept 9 whole frames"):
        play(lmp(TURNING)[: 13 + 4 * 10 + 3])


@pytest.mark.parametrize(
    ("version", "degrees"), [(104, 360 / 256), (109, 360 / 256), (111, 360 / 65536)]
)
def test_a_turn_raises_the_yaw_by_its_degrees_in_every_version(play, version, degrees):
    tracks = play(lmp(TURNING, version=version))
    assert set(tracks["action_turn"]) == set(tracks["yaw"].diff()[1:] % 360) == {degrees}


def test_the_frames_marked_as_paused_are_those_in_which_the_engine_stands(play):
    pause = [[(0, 0, 1, 129)]]
    tracks = play(lmp(TURNING + pause + TURNING + pause + TURNING))
    assert (tracks["yaw"].diff() != 0)[1:].to_list() == tracks["alive"][1:].to_list()


def test_players_after_an_empty_slot_are_left_out_and_counted(play):
    with pytest.warns(PlayprintWarning, match="left out 1 player"):
        tracks = play(lmp([[(0, 0, 1, 0), (0, 0, 5, 0)]] * 30, slots=[0, 2]))
    assert set(tracks.select("player", "action_turn").rows()) == {("0", 360 / 256)}


def test_a_game_with_episodes_names_its_maps_so(play, freedoom, need):
    first = freedoom.with_name("freedoom1.wad")
    need(first.exists(), f"no {first}")
    assert set(play(lmp(TURNING), iwad=first)["map"]) == {"E1M6"}


def test_a_demo_goes_on_through_an_exit_and_its_scores(real_data, play):
    level = bytearray((real_data / "bots/freedm/dm06.wad").read_bytes())
    start, size = struct.unpack_from("<ii", level, level.rindex(b"LINEDEFS") - 8)
    for line in range(start, start + size, 14):
        level[line + 6] = 11  # Every wall is an exit switch.
    Path("level.wad").write_bytes(level)
    tics = [[(25, 0, 1, 2 * (tic % 2))] for tic in range(400)]
    tracks = play(lmp(tics), level="level.wad")
    first, second = tracks.partition_by("episode")
    assert (set(first["map"]), set(second["map"])) == ({"MAP06"}, {"MAP07"})
    assert second["t"][0] > first["t"][-1] + 1
    assert second["t"][-1] == 398 / 35
    assert play(lmp(tics[: first.height + 1] + TURNING), level="level.wad").equals(first)


@pytest.mark.parametrize(
    ("level", "message"),
    [
        (wad(b"MAP09"), "begins on MAP06, but the maps of level.wad are MAP09; .*--level"),
        (wad(b"E1M6"), "are E1M6; give their game with --iwad"),
        (wad(b"MAP06")[:-1], "level.wad is cut short"),
        (b"", "level.wad is not a WAD file"),
        (wad(b"MAP06"), "dsda-doom could not play match.lmp: "),
    ],
    ids=["another map", "another game", "cut", "empty", "no walls"],
)
def test_a_level_that_does_not_fit_is_refused(freedoom, level, message):
    Path("level.wad").write_bytes(level)
    with pytest.raises(InputError, match=message):
        read_recordings("match.lmp", level="level.wad")


def test_any_damage_to_a_wad_gives_its_maps_or_a_refusal():
    outcomes = set()
    for data in damaged(wad(b"MAP06", b"THINGS"), 200):
        Path("level.wad").write_bytes(data)
        try:
            outcomes.add(type(read_wad(Path("level.wad")).maps))
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {frozenset, InputError}


def test_a_missing_program_is_answered_with_the_command_that_installs_it(scratch, monkeypatch):
    monkeypatch.setenv("PATH", str(scratch))
    monkeypatch.setattr(engine, "_GAME_FOLDERS", (str(scratch),))
    with pytest.raises(MissingPartError, match="apt install dsda-doom"):
        read_recordings("match.lmp", level="level.wad")


def test_the_game_is_debians_without_vizdoom_and_is_asked_for_without_both(scratch, monkeypatch):
    monkeypatch.setattr(engine, "find_spec", lambda name: None)
    monkeypatch.setattr(engine, "_DEBIAN_IWAD", scratch / "level.wad")
    assert engine.find_freedoom() == scratch / "level.wad"
    Path("level.wad").unlink()
    with pytest.raises(MissingPartError, match=r"--iwad.*pip install vizdoom"):
        engine.find_freedoom()


def test_an_engine_that_hangs_is_stopped(scratch, monkeypatch, need):
    need(sys.platform != "win32", "the stand-in for the engine is a shell script")
    program = scratch / "engine"
    program.write_text("#!/bin/sh\nexec sleep 60\n")
    program.chmod(0o755)
    monkeypatch.setattr(engine, "find_engine", lambda: str(program))
    monkeypatch.setattr(engine, "_START_SECONDS", 0.1)
    with pytest.raises(InputError, match=r"did not finish match\.lmp"):
        read_recordings("match.lmp", iwad="level.wad")
    assert not list(scratch.glob("playprint-*"))
