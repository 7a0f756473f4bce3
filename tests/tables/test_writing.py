import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.errors import InputError
from playprint.tables import check_table_path, read_frame, read_strokes, read_tracks, write_table

AWKWARD = ["007", "7", "NA", "1.0", "<b>x</b>", "=1+1", "'=1", "-5", "../a", "名前", " a ", 'a"b']
IDS = st.sampled_from(AWKWARD) | st.text("ab,;\t\r\n \"'=-\\é", min_size=1) | st.text(min_size=1)
ROWS = st.tuples(
    IDS,
    st.none() | st.integers(-(2**63), 2**63 - 1),
    st.floats(allow_nan=False, allow_infinity=False),
    st.none() | st.booleans(),
)
SCHEMA = {"player": pl.String, "score": pl.Int64, "x": pl.Float64, "alive": pl.Boolean}


@pytest.mark.parametrize("suffix", [".parquet", ".csv", ".tsv", ".jsonl", ".json"])
@given(rows=st.lists(ROWS, min_size=1, max_size=6), spreadsheet=st.booleans())
def test_what_is_written_reads_back_exactly(tmp_path_factory, suffix, rows, spreadsheet):
    path = tmp_path_factory.getbasetemp() / f"round_trip{suffix}"
    write_table(pl.DataFrame(rows, schema=SCHEMA, orient="row"), path, spreadsheet=spreadsheet)
    assert read_frame(path).rows() == rows


def test_a_spreadsheet_gets_formulas_as_text(tmp_path):
    frame = pl.DataFrame({"player": ["=1+1", "-5", "-x"], "@n": [-1, 2, 3]})
    write_table(frame, tmp_path / "a.csv", spreadsheet=True)
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbfplayer,'@n\n'=1+1,-1\n-5,2\n'-x,3\n"


def test_conversion_keeps_rows_codes_and_unknown_columns(file):
    path = file("User;T;Zip;big;x\n007;500;01234;123456789012345678901;1,5\n;0;;;\n")
    assert read_frame(path, columns={"player": "user"}, time_unit="ms").to_dicts() == [
        {"player": "007", "t": 0.5, "Zip": "01234", "big": "123456789012345678901", "x": 1.5},
        {"player": None, "t": 0.0, "Zip": None, "big": None, "x": None},
    ]
    assert read_frame(path, features="z*").columns == ["t", "Zip", "x"]


def test_conversion_makes_text_of_a_column_that_files_disagree_on(file):
    paths = [file("t,v\n0,1.50\n", "a.csv"), file("t,V\n0.5,high\n", "b.csv")]
    assert read_frame(paths).rows() == [(0.0, "1.50"), (0.5, "high")]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_restored_timestamps_read_back_as_the_same_times(tmp_path, name):
    times = ["2024-03-01T10:00:00+01:00", "2024-03-01T10:00:00.000000001+01:00"]
    table = read_tracks(pl.DataFrame({"t": times, "x": 0, "y": 0}))
    write_table(table.frame.with_columns(table.clock.restore(table.frame["t"])), tmp_path / name)
    again = read_tracks(tmp_path / name)
    assert (again.clock, again.frame["t"].to_list()) == (table.clock, [0.0, 1e-9])


def test_a_refused_write_leaves_the_old_file(file, tmp_path):
    path = file("old")
    with pytest.raises(InputError, match="neither text nor numbers"):
        write_table(pl.DataFrame({"a": [b"\0"]}), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with pytest.raises(InputError, match=r"end it in \.parquet, \.csv"):
        check_table_path("out.xlsx")


def test_real_strokes_are_the_same_from_csv_and_parquet(real_data, tmp_path):
    path = real_data / "trajectories" / "shapematch_train.parquet"
    write_table(read_frame(path), tmp_path / "strokes.csv")
    table = read_strokes(tmp_path / "strokes.csv")
    assert table.frame.equals(read_strokes(path).frame)
    assert len(table.offsets()) == 7015 + 1
