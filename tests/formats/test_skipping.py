import sys
from pathlib import Path

import polars as pl
import pytest
from formats.replay_cases import gst, lmp
from formats.starcraft2_cases import born, player, records, replay

from playprint.errors import InputError, MissingPartError, PlayprintWarning
from playprint.formats import read_recordings

EVENTS = [born(0, 1, "SCV"), born(0, 2, "Drone", 2), *records(1, 160)]
TICS = [[(0, 0, 0, 0)]] * 5
GOOD = {"b.SC2Replay": replay(EVENTS), "d.SC2Replay": replay(EVENTS)}
BAD = {
    "a.SC2Replay": replay(EVENTS, [player("a", n % 2, 1) for n in range(4)]),
    "c.SC2Replay": replay(EVENTS)[:-1],
    "e.dm2": b"",
    "f.mvd2.gz": b"MVD2",
}
CAUSES = ["4 players in 2 teams", "cut short or damaged", "is empty", "multi-view demo"]


@pytest.fixture
def folder(tmp_path):
    def write(files):
        (tmp_path / "in").mkdir()
        for name, data in files.items():
            (tmp_path / "in" / name).write_bytes(data)
        return tmp_path / "in"

    return write


@pytest.fixture(params=["1", "50000"], ids=["a partition a file", "one partition"])
def partitions(request, monkeypatch):
    monkeypatch.setenv("PLAYPRINT_PIECE_ROWS", request.param)


def assert_each_is_named_once(lines):
    for name, cause in zip(BAD, CAUSES, strict=True):
        assert [cause in line for line in lines if name in line] == [True]


@pytest.mark.parametrize("listed", [False, True])
def test_bad_replays_are_skipped_and_named(folder, listed):
    path = folder(GOOD | BAD)
    with pytest.warns(PlayprintWarning, match="^skipped ") as caught:
        matches = read_recordings(sorted(path.iterdir()) if listed else path)
    assert matches.equals(read_recordings([path / name for name in GOOD]))
    assert_each_is_named_once([str(each.message) for each in caught])


@pytest.mark.parametrize("out", ["out.parquet", "out"])
def test_convert_writes_the_good_replays(folder, run, partitions, out):
    result = run("convert", folder(GOOD | BAD), "--out", out)
    assert pl.read_parquet(out)["game"].to_list() == ["b"] * 4 + ["d"] * 4
    assert_each_is_named_once(result.stderr.splitlines())


def test_if_none_converts_all_are_refused_and_the_output_stays(folder, run, partitions):
    Path("out.csv").write_text("t\n1\n")
    result = run("convert", folder(BAD), "--out", "out.csv", code=2)
    assert result.stderr.startswith("error: none of the 4 replays can be read")
    assert_each_is_named_once(result.stderr.splitlines())
    assert Path("out.csv").read_text() == "t\n1\n"


def test_a_multiview_demo_alone_is_refused_as_what_it_is(folder):
    with pytest.raises(InputError, match=r"^\S*f\.mvd2\.gz is a multi-view demo"):
        read_recordings(folder(BAD) / "f.mvd2.gz")


def test_a_demo_with_a_damaged_ghost_is_skipped_under_its_own_name(folder):
    path = folder({"a.lmp": lmp(TICS), "a.gst": b"", "b.lmp": lmp(TICS), "b.gst": gst(TICS)})
    with pytest.warns(PlayprintWarning, match=r"skipped a\.lmp: .*a\.gst is empty"):
        assert set(read_recordings(path)["episode"]) == {"b/0/0"}


def test_a_missing_extra_is_not_skipped(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "sc2reader", None)
    with pytest.raises(MissingPartError, match="sc2reader"):
        read_recordings(folder(GOOD | {"a.lmp": lmp(TICS), "a.gst": gst(TICS)}))


def test_a_damaged_table_is_not_skipped(folder):
    with pytest.raises(InputError, match=r"a\.parquet"):
        read_recordings(folder(GOOD | {"a.parquet": b"?"}))
