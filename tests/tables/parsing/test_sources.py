import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import read_objects, read_series, read_strokes

STROKE = "stroke,t,x,y\n0,0,1,1\n0,1,2,2\n"


def groups(table):
    return table.frame.select(table.keys)[table.offsets()[:-1]].rows()


def test_a_folder_is_one_table_without_hidden_and_other_files(file, tmp_path):
    file("player,stroke,t,x,y\nann,0,0,1,1\n", "a.csv")
    file('{"Player": "bob", "stroke": 0, "t": 0, "x": 2, "y": 2}', "day [2]/b.jsonl")
    for name in ("._a.csv", ".cache/c.csv", "~$a.csv", "ghost.playprint", "README.md"):
        file(b"\0\1junk", name)
    assert groups(read_strokes(tmp_path)) == [("ann", "0"), ("bob", "0")]


def test_ids_can_come_from_the_names_of_files_and_folders(file, tmp_path):
    file(STROKE, "ann/007.csv")
    file(STROKE, "bob/007.csv")
    table = read_strokes(tmp_path, columns={"player": "@folder", "episode": "@file"})
    assert groups(table) == [("ann", "007", "0"), ("bob", "007", "0")]


@pytest.mark.parametrize(
    ("names", "episodes"),
    [(["a.csv", "b.csv"], ["a", "b"]), (["a/s.csv", "b/s.csv"], ["a/s.csv", "b/s.csv"])],
)
def test_the_same_stroke_id_in_two_files_is_kept_apart(file, names, episodes):
    with pytest.warns(PlayprintWarning, match='both hold stroke "0"; kept the files apart'):
        table = read_strokes([file(STROKE, name) for name in names])
    assert groups(table) == [(episode, "0") for episode in episodes]


def test_a_log_that_rolls_over_to_another_file_is_joined(file):
    paths = [file(STROKE, "a.csv"), file("stroke,t,x,y\n0,2,3,3\n", "b.csv")]
    with pytest.warns(PlayprintWarning, match="one goes on where the other stops"):
        assert read_strokes(paths).offsets().tolist() == [0, 3]


def test_files_that_overlap_under_a_full_key_are_merged_with_a_warning(file):
    paths = [file(f"player,episode,t\na,0,0\na,0,{n}\n", f"{n}.csv") for n in (1, 2)]
    with pytest.warns(PlayprintWarning) as caught:
        assert read_series(paths).frame["t"].to_list() == [0, 0, 1, 2]
    assert "at overlapping times" in str(caught[0].message)


def test_objects_of_one_stroke_id_in_two_files_are_refused(file):
    with pytest.raises(InputError, match="add a column episode"):
        read_objects([file("stroke,kind,x,y\n0,a,1,1\n", name) for name in ("a.csv", "b.csv")])


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("episode,t,v\nb,0,high\n", r'b\.csv, line 2: v is the text "high", but in .*a\.csv'),
        ("episode,t,v\nb,2024-03-01,1\n", "holds numbers, but t in .* holds timestamps"),
        ("player,episode,t,v\np,b,0,1\n", r"a\.csv has no column player, which other files have"),
    ],
)
def test_files_that_disagree_are_refused(file, other, message):
    with pytest.raises(InputError, match=message):
        read_series([file("episode,t,v\na,0,5\n", "a.csv"), file(other, "b.csv")])


def test_a_feature_that_one_file_lacks_is_empty_there(file):
    paths = [file("episode,t,v\na,0,5\n", "a.csv"), file("episode,t\nb,0\n", "b.csv")]
    with pytest.warns(PlayprintWarning, match=r"b\.csv: no column v"):
        assert read_series(paths).frame["v"].to_list() == [5.0, None]


def test_what_is_not_a_table_is_refused(file, tmp_path):
    pl.DataFrame({"a": range(99)}).write_parquet(tmp_path / "whole.parquet")
    (tmp_path / "none").mkdir()
    for source, message in [
        (file((tmp_path / "whole.parquet").read_bytes()[:-20], "cut.parquet"), "cut short"),
        (file(b"", "empty.parquet"), "is empty"),
        (file(b"not gzip", "a.csv.gz"), "cannot be read"),
        (file("a", "a.dat"), r"unknown extension; known are \.parquet, \.csv.*--format csv"),
        (tmp_path / "gone.csv", "does not exist"),
        (tmp_path / "none", "holds no file"),
        ([], "no file was named"),
        ({"t": [0]}, "cannot read a table from this dict"),
    ]:
        with pytest.raises(InputError, match=message):
            read_strokes(source)


def test_a_pandas_frame_keeps_its_ids_zone_and_gaps():
    frame = pd.DataFrame(
        {
            "episode": pd.array([76561198000000102, 76561198000000103], dtype="Int64"),
            "t": pd.date_range("2024-03-01", periods=2, freq="16ms", tz="Europe/Zurich"),
            "mode": pd.Categorical(["air", None]),
            "name": ["NA", "Ann"],
            "speed": [1.5, float("nan")],
        }
    )
    table = read_series(frame.set_index("episode"))
    assert table.clock.zone == "Europe/Zurich"
    assert table.frame.rows() == [
        ("76561198000000102", 0.0, "air", "NA", 1.5),
        ("76561198000000103", 0.016, None, "Ann", None),
    ]


def test_importing_tables_loads_no_heavy_library():
    code = "import sys, playprint.tables; print({'numba', 'sklearn', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_named_format_is_for_unknown_extensions_only(file, tmp_path):
    file("episode,t\na,0\n", "session_01")
    file("episode,t\nb,0\n", "session.log")
    file('{"episode": "c", "t": 0}', "c.jsonl")
    file("# Notes", "README.md")
    assert groups(read_series(tmp_path, format="csv")) == [("a",), ("b",), ("c",)]
