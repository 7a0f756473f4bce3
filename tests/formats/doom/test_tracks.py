import gzip
import random
import struct

import polars as pl
import pytest
from formats.replay_cases import damaged, gst, is_read_soundly, lmp

from playprint.angles import turns
from playprint.errors import InputError, PlayprintWarning
from playprint.formats import read_recordings
from playprint.formats.doom.demo import parse_demo
from playprint.tables import read_tracks

# Map, tics, each player's deaths, and player 0's first and last place, as published with the data.
FACTS = [
    ("06", 3719, [6, 4, 5], (1056, 1000, 48, 794.457, 247.686, -16)),
    ("09", 3623, [9, 5, 3], (264, -1320, 0, 1288, 328, 32)),
    ("18", 2799, [2, 5, 3], (-808, 232, 8, 943.559, -204.219, 8)),
    ("21", 5204, [9, 8, 5, 14], (648, 216, 0, 42.011, 508.720, 0)),
    ("25", 4140, [7, 6, 8, 5], (96, -1344, 8, 292.768, -177.472, 0)),
]
PAUSE, SAVE = 129, 130


def duel(seed=0, length=60):
    draw = random.Random(seed)
    return [
        [(50, -24, draw.randint(-9, 9), draw.randrange(4)) for _ in "ab"] for _ in range(length)
    ]


DUEL = duel()
IDLE = [[(0, 0, 0, 0)]] * 7


@pytest.fixture
def write(tmp_path):
    def write(inputs, positions):
        (tmp_path / "match.lmp").write_bytes(inputs)
        (tmp_path / "match.gst").write_bytes(positions)
        return tmp_path / "match.lmp"

    return write


@pytest.mark.parametrize("facts", FACTS, ids=lambda facts: facts[0])
def test_real_matches_agree_with_their_published_facts(real_data, facts):
    number, tics, deaths, places = facts
    path = real_data / f"bots/freedm/dm{number}.lmp"
    assert len(parse_demo(path.read_bytes(), path).inputs) == tics
    tracks = read_recordings(path)
    players = tracks.partition_by("player")
    assert set(tracks["map"]) == {f"MAP{number}"}
    assert [each["player"][0] for each in players] == [str(n) for n in range(len(deaths))]
    # The ghost file has no frame for the last input.
    assert {each.height for each in players} == {tics - 1}
    assert [(each["alive"].cast(int).diff() == -1).sum() for each in players] == deaths
    for player, died in zip(players, deaths, strict=True):
        assert player["episode"].n_unique() == died + player["alive"][-1]
    first = players[0].select("x", "y", "z")
    assert first.row(0) + first.row(-1) == pytest.approx(places, abs=0.0005)


def test_in_real_matches_a_rows_turn_is_the_one_that_led_to_its_yaw(real_data):
    tracks = read_recordings(real_data / "bots/freedm")
    agrees = turns(tracks["yaw"]) == tracks["action_turn"].to_numpy()[1:]
    assert agrees[tracks["alive"].to_numpy()[1:]].mean() > 0.99
    lives = tracks.group_by("episode").agg(pl.struct("map", "player").n_unique())
    assert set(lives["map"]) == {1}


def test_a_row_holds_an_input_and_the_state_after_it(write):
    tics = [[(0, 0, 0, 0)] * 2, [(0, 0, 0, 0), (50, -40, -64, 1 | 4)], [(0, 0, 1, 2)] * 2]
    tracks = read_recordings(write(lmp(tics), gst(tics)))
    assert tracks.row(-1, named=True) == (
        {"player": "1", "episode": "match/1/0", "t": 1 / 35, "map": "MAP06"}
        | {"x": 1.0, "y": 1.0, "z": -0.5, "yaw": 270.0, "alive": True}
        | {"action_forward": 50, "action_side": -40, "action_turn": -90.0}
        | {"action_attack": 1, "action_use": 0, "game": "match"}
    )
    assert len(read_tracks(tracks)) == 4


def test_dead_frames_stay_with_their_life_even_when_the_corpse_is_crushed(write):
    looks = [{"frame": 32773}, {"frame": 7}, {"frame": 22}, {"sprite": 98}, {}, {"frame": 6}]
    tracks = read_recordings(write(lmp(IDLE), gst(IDLE, edit=lambda tic, _: looks[tic])))
    assert tracks["alive"].to_list() == [True, False, False, False, True, True]
    assert tracks["episode"].to_list() == ["match/0/0"] * 4 + ["match/0/1"] * 2


def test_a_pause_is_not_play_and_a_command_is_not_a_button(write):
    tics = [[(0, 0, 0, buttons)] for buttons in (0, PAUSE, 0, PAUSE, SAVE, 0)]
    tracks = read_recordings(write(lmp(tics), gst(tics)))
    assert tracks["alive"].to_list() == [True, False, False, True, True]
    assert tracks["episode"].n_unique() == 1
    assert tracks["action_attack"].sum() == tracks["action_use"].sum() == 0


def test_a_new_level_is_a_new_life_and_its_frames_find_their_inputs(write):
    tics = [[(forward, 0, 0, 0)] for forward in range(7)]
    positions = gst(tics, edit=lambda tic, _: {"map": 7} if tic > 1 else {})
    without_scores = positions[: 8 + 2 * 36] + positions[8 + 4 * 36 :]
    tracks = read_recordings(write(lmp(tics), without_scores))
    assert tracks.select("episode", "map", "t", "action_forward").rows() == [
        ("match/0/0", "MAP06", 0, 0),
        ("match/0/0", "MAP06", 1 / 35, 1),
        ("match/0/1", "MAP07", 4 / 35, 4),
        ("match/0/1", "MAP07", 5 / 35, 5),
    ]


def test_maps_of_the_first_doom_are_named_by_episode(write, tmp_path):
    assert read_recordings(write(lmp(IDLE, episode=3), gst(IDLE, episode=3)))["map"][0] == "E3M6"
    (tmp_path / "doom.wad").write_bytes(struct.pack("<4sII8x8s", b"IWAD", 1, 12, b"E1M1"))
    path = write(lmp(IDLE), gst(IDLE))
    with pytest.warns(PlayprintWarning, match="walls of E1M6 cannot be read"):
        assert read_recordings(path, iwad=tmp_path / "doom.wad")["map"][0] == "E1M6"


def test_a_footer_gzip_and_the_first_ghost_version_change_nothing(write, tmp_path):
    tics = [tic[:1] for tic in DUEL]
    expected = read_recordings(write(lmp(tics), gst(tics)))
    assert read_recordings(write(lmp(tics) + b"PWAD\x80 a footer", gst(tics))).equals(expected)
    assert read_recordings(write(lmp(tics), b"\1\0\0\0" + gst(tics)[8:])).equals(expected)
    (tmp_path / "match.lmp.gz").write_bytes(gzip.compress(lmp(tics)))
    assert read_recordings(tmp_path / "match.lmp.gz").equals(expected)


def test_a_half_turn_is_not_taken_for_the_end_mark(write):
    tics = [[(0, 0, -128, 0)]] * 4
    assert read_recordings(write(lmp(tics), gst(tics)))["yaw"].to_list() == [180, 0, 180]


def test_either_file_cut_anywhere_gives_the_whole_frames(write):
    tics = DUEL[:5]
    inputs, positions = lmp(tics), gst(tics)
    expected = read_recordings(write(inputs, positions))
    cuts = [("lmp", inputs[:n], positions, min((n - 13) // 8, 4)) for n in range(29, len(inputs))]
    cuts += [("gst", inputs, positions[:n], (n - 8) // 72) for n in range(80, len(positions), 7)]
    for suffix, *files, whole in cuts:
        with pytest.warns(PlayprintWarning, match=rf"\.{suffix} is cut short.*kept {whole} whole"):
            assert read_recordings(write(*files)).equals(expected.filter(pl.col("t") < whole / 35))


@pytest.mark.parametrize(
    ("positions", "why"),
    [
        (gst([tic[:1] for tic in DUEL]), "holds 1 player, not 2"),
        (gst(DUEL, edit=lambda *_: {"map": 9}), "begins on map 9, not 6"),
        (gst(duel(length=70)), "goes on to tic 69, but the demo has 60"),
        (gst(duel(seed=1)), "turns follow the inputs"),
        (gst(DUEL[1:]), "turns follow the inputs"),
        (gst(DUEL, edit=lambda *_: {"angle": 0, "x": 0}), "turns follow the inputs"),
    ],
    ids=["players", "map", "longer", "another match", "shifted", "standing"],
)
def test_a_ghost_of_another_demo_is_refused(write, positions, why):
    with pytest.raises(InputError, match=rf"match\.gst does not belong to .*match\.lmp: .*{why}"):
        read_recordings(write(lmp(DUEL), positions))


def test_a_real_ghost_is_refused_for_another_match_with_the_same_header(real_data, write):
    folder = real_data / "bots/freedm"
    inputs = (folder / "dm09.lmp").read_bytes()[:13] + (folder / "dm06.lmp").read_bytes()[13:]
    with pytest.raises(InputError, match="turns follow the inputs"):
        read_recordings(write(inputs, (folder / "dm09.gst").read_bytes()))


REFUSALS = {
    "lmp is empty": (b"", gst(DUEL)),
    "lmp ends within its header": (lmp(DUEL)[:9], gst(DUEL)),
    "lmp ends before any frame": (lmp(DUEL)[:20], gst(DUEL)),
    "lmp looks like a demo of Doom 1.2": (lmp(DUEL, version=3), b""),
    "lmp looks like a demo of Eternity": (b"\xffETERN\0", b""),
    "lmp begins at a saved state": (b"\xff\x1dDSDA\xe6\2" + bytes(8) + b"\1", b""),
    "lmp looks like a demo of ZDoom": (b"FORM\0\0\0\0ZDEM", b""),
    "lmp is not a Doom demo": (b"PK\3\4", b""),
    "lmp has a damaged header: skill is 111": (b"more text than a header", b""),
    "lmp has a damaged header: it names no player": (lmp(DUEL, slots=[9]), b""),
    "lmp has no player 0": (lmp(DUEL, slots=[1, 2]), gst(DUEL)[:8]),
    "gst is empty": (lmp(DUEL), b""),
    "gst is not a ghost file": (lmp(DUEL), lmp(DUEL)),
    "gst ends before any frame": (lmp(DUEL), gst(DUEL)[:50]),
    "gst is damaged at frame 3": (lmp(DUEL), gst(DUEL)[:160] + gst(DUEL)[161:]),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(write, message):
    with pytest.raises(InputError, match=rf"match\.{message}"):
        read_recordings(write(*REFUSALS[message]))


def test_a_demo_alone_is_refused_with_the_ways_to_its_positions(tmp_path):
    (tmp_path / "match.lmp").write_bytes(lmp(DUEL))
    with pytest.raises(InputError, match=r"no match\.gst beside it; .*--level"):
        read_recordings(tmp_path)


def test_any_damage_to_small_files_gives_sound_tracks_or_a_refusal(write):
    inputs, positions = lmp(DUEL[:30]), gst(DUEL[:30])
    assert {is_read_soundly(write(each, positions)) for each in damaged(inputs, 200)} == {0, 1}
    assert {is_read_soundly(write(inputs, each)) for each in damaged(positions, 200)} == {0, 1}


def test_any_damage_to_a_real_match_gives_sound_tracks_or_a_refusal(real_data, write):
    folder = real_data / "bots/freedm"
    inputs, positions = ((folder / name).read_bytes() for name in ("dm18.lmp", "dm18.gst"))
    assert {is_read_soundly(write(each, positions)) for each in damaged(inputs, 40)} == {0, 1}
    assert {is_read_soundly(write(inputs, each)) for each in damaged(positions, 40)} == {0, 1}
