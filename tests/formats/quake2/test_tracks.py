import gzip
import struct

import pytest
from formats.replay_cases import END, blocks, damaged, frame, is_read_soundly, level, setting

from playprint.errors import InputError, PlayprintWarning
from playprint.formats import read_recordings, replays
from playprint.formats.quake2 import demo
from playprint.tables import read_tracks

# Demo, map, frames, first and last origin, and first pitch and yaw, as published with the data.
FACTS = [
    ("test", "q2dm1", 23, (1557.125, 1009.875, 1048.125) * 2, (19.2, -104.61)),
    ("testduel", "q2rdm2", 3199, (293.375, 1103.625, 84.75, -352, 784, -263.875), (14.33, -69.7)),
    (
        "AQtion-jumping-guide",
        "terminal",
        2109,
        (87.25, -1828.375, -167.875, 83.75, -1884.375, -167.875),
        (0, 89.82),
    ),
    (
        "AQtion-double-jumping-guide",
        "terminal",
        2536,
        (76.75, -1808.25, -167.875, 477.375, -1073, -31.875),
        (0, 90.02),
    ),
    (
        "AQtion-bandaging-guide",
        "terminal",
        1465,
        (1006.875, -963, 40.125, 462.75, -508, -167.875),
        (0, 179.39),
    ),
]
NORMAL, WATCHING, DEAD, GIBBED, FROZEN = range(5)
WALK = blocks(level(), frame(1, x=1), frame(2, 1, x=2), frame(3, 2, x=3)) + END

# Filler that is no message, so that a wrong size cannot pass.
POINT, SHORT, BYTE = b"\xee" * 6, b"\xee" * 2, b"\xee"
EFFECTS = {
    (5, 6, 7, 8, 17, 18, 20, 21, 22, 28, 35, 45, 47, 48, 49, 51, 52, 53, 54): POINT,
    (0, 1, 2, 4, 9, 12, 13, 14, 26, 30, 42, 43, 44, 46, 55): POINT + BYTE,
    (10, 15, 25, 29): BYTE + POINT + BYTE + BYTE,
    (3, 11, 23, 27, 34, 41): POINT + POINT,
    (16, 19, 38, 39): SHORT + POINT + POINT,
    (24,): SHORT + POINT * 3,
    (33,): SHORT * 2 + POINT * 2,
    (36, 50): POINT + SHORT,
    (37,): POINT * 2 + BYTE,
    (40,): SHORT + BYTE + POINT + BYTE * 2 + SHORT + BYTE * 4,
}
WHOLE_ENTITY = b"\xbf\xdf\xff\x0f\xff\x03" + BYTE * (4 + 3 + 12 + 6 + 3 + 6 + 1 + 1 + 2)
SKIPPED = [
    *(bytes([3, kind]) + fields for kinds, fields in EFFECTS.items() for kind in kinds),
    b"\x03\x28\xff\xff" + BYTE + POINT + BYTE * 2 + SHORT,
    b"\x01" + SHORT + BYTE,
    b"\x02" + SHORT + BYTE,
    b"\x04scores\0",
    b"\x05" + SHORT * 256,
    b"\x06\x07\x08",
    b"\x09\x00" + BYTE,
    b"\x09\x1f" + BYTE * 4 + SHORT + POINT,
    b"\x0a\x00hello\0",
    b"\x0bprecache\0",
    b"\x0e" + WHOLE_ENTITY,
    b"\x0fFight!\0",
    b"\x10\x02\0" + BYTE + SHORT,
    b"\x10\xff\xff" + BYTE,
]


@pytest.fixture
def write(tmp_path):
    def write(data, name="match.dm2"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.fixture
def read(write):
    return lambda *contents: read_recordings(write(blocks(*contents) + END))


@pytest.mark.parametrize("facts", FACTS, ids=lambda facts: facts[0])
def test_real_demos_match_their_published_facts(real_data, facts):
    name, map_name, frames, origins, angles = facts
    tracks = read_recordings(real_data / f"bots/quake2/{name}.dm2")
    places = tracks.select("x", "y", "z")
    assert (set(tracks["map"]), tracks.height) == ({map_name}, frames)
    assert places.row(0) + places.row(-1) == origins
    assert tracks.select("pitch", "yaw").row(0) == pytest.approx(angles, abs=0.005)
    assert tracks["t"][-1] == (frames - 1) / 10


def test_the_duel_has_its_frames_of_normal_play_its_armour_and_its_lives(real_data):
    tracks = read_recordings(real_data / "bots/quake2/testduel.dm2")
    assert (tracks["alive"].sum(), tracks["armor"].max()) == (3127, 100)
    assert {"railgun", "rocket launcher"} < set(tracks["weapon"])
    lives = tracks.partition_by("episode")
    assert [life["alive"][-1] for life in lives] == [False, False, False, True]
    assert all(life["alive"][0] for life in lives)


def test_a_frame_becomes_a_row_of_tracks(read):
    first = frame(9, x=1.125, view=(8192, -16384, 5), gun=2, stats={0: 3, 1: 90, 5: 25, 31: 1})
    tracks = read(level(), first)
    assert tracks.to_dicts() == [
        {"player": "ann", "episode": "match/0", "t": 0.0, "map": "q2dm1"}
        | {"x": 1.125, "y": 1.0, "z": -0.5, "yaw": -90.0, "pitch": 45.0, "alive": True}
        | {"armor": 25, "health": 90, "weapon": "railgun", "game": "match"}
    ]
    assert len(read_tracks(tracks)) == 1


def test_every_field_of_a_player_state_is_passed_in_its_order(read):
    fields = b"\0" + struct.pack("<3h", 8, 16, 24) + BYTE * 19 + struct.pack("<3h", 0, 16384, 0)
    fields += BYTE * 3 + b"\x02" + BYTE * 13 + struct.pack("<I32h", 2**32 - 1, *range(32))
    whole = struct.pack("<BiiBBBH", 20, 1, -1, 0, 0, 17, 0x7FFF) + fields + b"\x12\0\0"
    assert read(level(), whole).row(0)[4:-1] == (1, 2, 3, 90, 0, True, 5, 1, "railgun")


def test_changes_apply_to_the_frame_that_they_name(read):
    tracks = read(
        level(),
        frame(1, x=1, stats={5: 10}),
        frame(2, 1, x=2, stats={5: 20}),
        frame(3, 1),
        frame(6, 2),
        frame(7, -1),
    )
    rows = [(0, 1, 10), (0.1, 2, 20), (0.2, 1, 10), (0.5, 2, 20), (0.6, 0, 0)]
    assert tracks.select("t", "x", "armor").rows() == rows


def test_changes_to_a_frame_that_is_missing_are_left_out_and_counted(read):
    with pytest.warns(PlayprintWarning, match="left out 2 frames given as changes"):
        tracks = read(level(), frame(5, 4), frame(6, 5), frame(7, x=3))
    assert tracks.select("t", "x").rows() == [(0, 3)]


def test_no_other_message_disturbs_the_frames(read):
    entities = WHOLE_ENTITY + b"\x40\x05" + b"\x80\x80\x01\x06" + BYTE + b"\x80\x80\x08\x07" + SHORT
    frames = [each + frame(n, x=n, entities=entities) for n, each in enumerate(SKIPPED, 1)]
    assert read(level(), *frames)["x"].to_list() == list(range(1, len(SKIPPED) + 1))


def test_time_runs_on_through_levels_which_have_their_own_maps_and_weapons(read):
    second = level(b"Base2", player=b"renamed", weapon=b"v_m4")
    tracks = read(level(), frame(500, gun=2), b"\x08", b"", second, frame(3, gun=2), frame(4))
    assert tracks.select("player", "episode", "t", "map", "weapon").rows() == [
        ("ann", "match/0", 0, "q2dm1", "railgun"),
        ("ann", "match/1", 0.1, "base2", "m4"),
        ("ann", "match/1", 0.2, "base2", "unarmed"),
    ]


@pytest.mark.parametrize(
    ("moves", "places", "lives"),
    [
        ([NORMAL, DEAD, GIBBED, NORMAL], [0, 0, 0, 0], "0001"),
        ([WATCHING, NORMAL, WATCHING, NORMAL], [0, 0, 0, 0], "0001"),
        ([NORMAL, FROZEN, FROZEN, NORMAL], [0, 30, 30, 60], "0000"),
        ([NORMAL, FROZEN, FROZEN, NORMAL], [0, 900, 900, 0], "0001"),
        ([NORMAL, FROZEN, FROZEN, NORMAL], [0, 0, 0, 900], "0001"),
        ([FROZEN, FROZEN], [0, 0], "00"),
    ],
    ids=["death", "watching", "pause", "scores", "restart", "following"],
)
def test_a_life_keeps_the_frames_that_end_it_and_outlasts_a_pause(read, moves, places, lives):
    frames = [frame(n + 1, move=move, x=places[n]) for n, move in enumerate(moves)]
    tracks = read(level(), *frames)
    assert tracks["episode"].to_list() == [f"match/{life}" for life in lives]
    assert tracks["alive"].to_list() == [move == NORMAL for move in moves]


def test_a_player_without_a_name_is_called_by_their_slot(read):
    assert read(level(player=b""), frame(1))["player"].item() == "2"


def test_files_of_one_name_keep_their_episodes_apart(write, tmp_path):
    for name in ("a/x.dm2", "b/x.DM2", "b/x#2.dm2"):
        write(WALK, name)
    assert read_recordings(tmp_path)["episode"].n_unique() == 3


def test_roles_apply_but_a_time_unit_does_not(write):
    with pytest.warns(PlayprintWarning, match="has its own clock"):
        tracks = read_recordings(
            write(WALK), columns={"player": "@file"}, ignore="health", time_unit="ms"
        )
    assert tracks.select("player", "t").row(-1) == ("match", 0.2)
    assert "health" not in tracks.columns


def test_a_demo_cut_anywhere_keeps_its_whole_frames(write):
    ends = [len(WALK) - len(END) - n * len(blocks(frame(1, x=1))) for n in (2, 1, 0)]
    for length in range(1, len(WALK)):
        if whole := sum(end <= length for end in ends):
            with pytest.warns(PlayprintWarning, match=f"cut short; kept {whole} whole frame"):
                assert read_recordings(write(WALK[:length]))["x"].to_list() == [1, 2, 3][:whole]
        else:
            with pytest.raises(InputError, match="ends before any frame is whole"):
                read_recordings(write(WALK[:length]))


def test_a_gzipped_demo_is_read_even_when_cut(write):
    assert read_recordings(write(gzip.compress(WALK), "a.dm2.gz")).height == 3
    with pytest.warns(PlayprintWarning, match="kept 2 whole frames"):
        read_recordings(write(gzip.compress(WALK, compresslevel=0)[:-20], "a.dm2.gz"))


def test_bytes_after_the_end_are_counted(write):
    with pytest.warns(PlayprintWarning, match="left out 3 bytes after the demo's end"):
        assert read_recordings(write(WALK + b"abc")).height == 3


REFUSALS = {
    "is empty": b"",
    "does not begin as a Quake II demo": b"player,t,x,y\n",
    "multi-view demo": b"MVD2" + WALK,
    r"protocol 31 \(an early Quake II\)": blocks(level(protocol=31)),
    r"protocol 35 \(R1Q2\)": blocks(level(protocol=35)),
    "recorded by the server": blocks(level(recorder=2)),
    "holds no whole frame": blocks(level()) + END,
    f"byte {len(WALK) - 4}: a block cannot be 2,147,483,647": WALK[:-4] + b"\xff\xff\xff\x7f",
    f"byte {len(WALK)}: a message of type 99": WALK[:-4] + blocks(b"\x63"),
    "no temporary entity of type 99": blocks(level(), b"\x03\x63"),
    "no configstring 5000": blocks(level(), setting(5000, b"")),
    "no entity 5000": blocks(level(), frame(1, entities=b"\x80\x01\x88\x13")),
    "a message runs past": blocks(level(), frame(1)[:-1]),
    "a text runs past": blocks(level(), b"\x0fno end"),
    "before the map is named": blocks(level(b""), frame(1)),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(write, message):
    with pytest.raises(InputError, match=rf"match\.dm2 .*{message}"):
        read_recordings(write(REFUSALS[message]))


def test_a_demo_past_a_limit_is_refused_with_the_limit(write, monkeypatch):
    monkeypatch.setattr(demo, "MOST_FRAMES", 2)
    with pytest.raises(InputError, match="limit of 2 frames"):
        read_recordings(write(WALK))
    monkeypatch.setattr(replays, "LARGEST_REPLAY", 2**20)
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read_recordings(write(gzip.compress(bytes(2**20)) * 2000, "bomb.dm2.gz"))


def test_any_damage_to_a_small_demo_gives_sound_tracks_or_a_refusal(write):
    frames = [each + frame(n, n - 1, x=n, gun=2) for n, each in enumerate(SKIPPED[::3], 1)]
    data = blocks(level(), *frames, level(b"two"), frame(1, entities=WHOLE_ENTITY)) + END
    assert {is_read_soundly(write(each)) for each in damaged(data, 500)} == {True, False}


def test_any_damage_to_a_real_demo_gives_sound_tracks_or_a_refusal(real_data, write):
    data = (real_data / "bots/quake2/testduel.dm2").read_bytes()[:30_000]
    assert {is_read_soundly(write(each)) for each in damaged(data, 100)} == {True, False}
