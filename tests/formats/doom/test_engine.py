import shutil
import struct
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from formats.replay_cases import damaged, lmp

from playprint.errors import InputError, MissingPartError, PlayprintWarning
from playprint.formats import read_recordings
from playprint.formats.doom import engine
from playprint.formats.doom.demo import parse_demo
from playprint.formats.doom.header import parse_header
from playprint.formats.doom.wad import read_wad

TURNING = [[(0, 0, 1, 0)]] * 30
# Recorded by dsda-doom 0.25.6 in freedoom2.wad, with -recordfromto and each name's -complevel.
# The player runs for 10 tics, turns left by 45 degrees in 8, strafes right for 6, fires, and waits.
RECORDED = Path(__file__).with_name("demos")
FORMATS = ["doom-longtics", "boom201", "boom202", "mbf", "prboom2", "prboom6", "mbf21", "dsda"]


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
    assert played.drop("sees").equals(read_recordings(demo))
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


@pytest.mark.parametrize("name", FORMATS)
def test_the_inputs_of_each_port_explain_its_positions(play, name):
    tracks = play((RECORDED / f"{name}.lmp").read_bytes())
    assert tracks["action_forward"][:25].to_list() == [25] * 10 + [0] * 15
    assert tracks["action_side"][:25].to_list() == [0] * 18 + [24] * 6 + [0]
    assert (tracks["action_attack"] == 1).arg_true().to_list() == [24]
    assert tracks["action_turn"].sum() == 45
    assert (tracks["yaw"].diff()[1:] % 360).equals(tracks["action_turn"][1:])
    # An input adds 1/32 of itself to the step, and friction leaves 29/32 of the step before.
    steps = np.diff(tracks["x"].to_numpy() + 1j * tracks["y"].to_numpy())
    pushes = tracks["action_forward"].to_numpy() - 1j * tracks["action_side"].to_numpy()
    pushes = pushes * np.exp(1j * np.radians(tracks["yaw"].to_numpy())) / 32
    assert (steps[1:] - steps[:-1] * 29 / 32)[:23] == pytest.approx(pushes[2:25], abs=0.01)


@pytest.mark.parametrize("name", ["boom202", "mbf21", "dsda"])
def test_a_cut_demo_of_a_port_is_played_as_far_as_it_goes(play, name):
    data = (RECORDED / f"{name}.lmp").read_bytes()
    with pytest.warns(PlayprintWarning, match="is cut short"):
        cut = play(data[: data.index(b"\x80PWAD") - 23])
    assert cut.height > 20
    assert cut.equals(play(data).head(cut.height))


def test_a_pause_in_a_ports_demo_marks_the_frames_in_which_the_engine_stands(play):
    data = (RECORDED / "mbf.lmp").read_bytes()
    header = data[: parse_header(data, RECORDED).size]
    pause = [[(0, 0, 1, 129)]]
    tracks = play(header + lmp(TURNING + pause + TURNING + pause + TURNING)[13:])
    assert (~tracks["alive"]).sum() == 31
    assert (tracks["yaw"].diff() != 0)[1:].to_list() == tracks["alive"][1:].to_list()


def test_a_umapinfo_header_changes_nothing(play):
    header = b"\xffPR+UM\0\1\1\0\x08UMAPINFOMAP06\0\0\0"
    assert play(header + lmp(TURNING)).equals(play(lmp(TURNING)))


def test_a_demo_that_loads_a_saved_game_is_refused(play):
    data = bytearray((RECORDED / "dsda.lmp").read_bytes())
    data[data.index(b"\x80PWAD") - 7] = 4
    with pytest.raises(InputError, match="saves, loads or aims up or down at tic"):
        play(data)


def test_a_demo_of_another_game_is_refused_unless_a_level_brings_the_map(play, freedoom):
    data = (RECORDED / "mbf21.lmp").read_bytes().replace(b'"freedoom2.wad"', b'"plutonia2.wad"')
    with pytest.raises(InputError, match=r'recorded in "plutonia2\.wad", not freedoom2\.wad'):
        play(data)
    with pytest.warns(PlayprintWarning, match=r'recorded in "plutonia2\.wad".*may be false'):
        assert play(data, level=freedoom).height


def test_a_footers_game_is_known_in_any_folder_and_case_and_its_level_is_missed(play):
    footer = b'-iwad "C:\\Doom\\FREEDOOM2.WAD" -file "my arena.wad" "music.wad" -deh "a.deh" '
    with pytest.warns(PlayprintWarning, match=r'with "my arena\.wad", "music\.wad" but is played'):
        assert play(lmp(TURNING) + footer).height == 29


@pytest.mark.parametrize("name", ["mbf", "mbf21", "dsda"])
def test_any_damage_to_a_ports_demo_gives_its_inputs_or_a_refusal(name):
    outcomes = set()
    for data in filter(None, damaged((RECORDED / f"{name}.lmp").read_bytes(), 300)):
        try:
            outcomes.add(len(parse_demo(data, Path("match.lmp")).inputs) > 1)
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {True, InputError}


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
    with pytest.warns(PlayprintWarning, match="walls of MAP07 cannot be read"):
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
