import polars as pl
import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import read_queries, read_series, read_tracks


@pytest.fixture
def channel(file):
    def read(*cells, separator=";", **options):
        rows = [("episode", "t", "v"), *(("e", str(t), cell) for t, cell in enumerate(cells))]
        path = file("".join(separator.join(row) + "\n" for row in rows))
        return read_series(path, **options).frame["v"]

    return read


def test_ids_stay_as_typed_beside_an_empty_cell(file):
    ids = ["76561198000000102", "76561198000000103", "007", "7", "NA", ""]
    path = file("player,t,x,y\n" + "".join(f"{each},0,1,2\n" for each in ids))
    with pytest.warns(PlayprintWarning, match=r"1 row whose player is empty \(first: line 7\)"):
        assert set(read_tracks(path).frame["player"]) == set(ids[:-1])


def test_whole_floats_are_ids_unless_they_have_lost_digits():
    rows = pl.DataFrame({"episode": [7.0, 10.0], "t": [0, 0]})
    assert read_series(rows).frame["episode"].to_list() == ["7", "10"]
    with pytest.raises(InputError, match=r"row 1: episode .* too large to keep an id"):
        read_series(rows.with_columns(episode=76561198000000102.0))


@pytest.mark.parametrize(
    ("players", "note"),
    [(["bob", "Bob "], "kept them as different"), (["7", "7.0"], "kept them as different")],
)
def test_doubtful_ids_are_kept_and_pointed_out(players, note):
    rows = pl.DataFrame({"player": players, "episode": "e", "t": 0})
    with pytest.warns(PlayprintWarning, match=note):
        assert set(read_series(rows).frame["player"]) == set(players)


@pytest.mark.parametrize("cell", ["", "NaN", "n/a", "inf", "-Infinity"])
def test_a_row_without_a_coordinate_is_dropped_and_counted(file, cell):
    with pytest.warns(PlayprintWarning, match="dropped 1 row whose x is empty.*line 3"):
        table = read_tracks(file(f"t,x,y\n0,5,5\n1,{cell},5\n2,6,5\n"))
    assert table.frame["x"].to_list() == [5.0, 6.0]


@pytest.mark.parametrize("cell", ["1,234.5", "1.234,5", "1\N{NO-BREAK SPACE}234,5", "1'234.5"])
def test_thousands_separators_are_read_where_the_column_proves_them(channel, cell):
    with pytest.warns(PlayprintWarning, match="1 value of v with thousands separators"):
        assert channel(cell, "7").to_list() == [1234.5, 7.0]


@pytest.mark.parametrize(("cell", "mark"), [("1,234", ","), ("1.234", ".")])
def test_an_ambiguous_number_needs_the_decimal_mark(channel, cell, mark):
    with pytest.raises(InputError, match=r"line 2: v is .*--decimal"):
        channel(cell)
    assert channel(cell, decimal=mark).to_list() == [1.234]
    with pytest.warns(PlayprintWarning, match="thousands"):
        assert channel(cell, decimal=".,".replace(mark, "")).to_list() == [1234.0]


def test_other_cells_settle_an_ambiguous_number(channel, file):
    assert channel("1,234", "0,5").to_list() == [1.234, 0.5]
    assert channel("1.234", separator=",").to_list() == [1.234]
    assert read_tracks(file("t;x;y\n0,5;1,234;2\n")).frame["x"].to_list() == [1.234]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1.5", "2.5", "3,5"], 'line 4: v is "3,5", but the decimal mark elsewhere'),
        (["10", "2O", "30"], 'line 3: v is "2O", but most of the column is numbers'),
        (["true", "ture", "false"], 'line 3: v is "ture", but most of the column is true or'),
    ],
)
def test_a_stray_cell_in_a_feature_is_refused(channel, cells, message):
    with pytest.raises(InputError, match=message):
        channel(*cells)


@pytest.mark.parametrize("cells", [("TRUE", "false"), ("yes", "no"), ("1", "0"), ("Yes", "0")])
def test_a_boolean_feature_is_the_same_in_every_spelling(channel, cells):
    values = channel(*cells, "")
    assert (values.dtype, values.to_list()) == (pl.Boolean, [True, False, None])


def test_features_keep_their_rows_when_a_value_is_missing(channel):
    assert channel("2", "NA", "").to_list() == [2.0, None, None]
    assert channel("none").to_list() == ["none"]
    assert channel("none", "bow", "NA").to_list() == ["none", "bow", "NA"]
    with pytest.warns(PlayprintWarning, match="emptied 1 infinite value of v"):
        assert channel("2", "inf").to_list() == [2.0, None]


def test_queries_keep_their_order_without_repeats_or_gaps(file):
    header = "stroke,start_x,start_y,goal_x,goal_y\n"
    with pytest.warns(PlayprintWarning):
        table = read_queries(file(header + "9,0,0,1,1\n2,5,5,5,5\n9,0,0,1,1\n3,,0,1,1\n"))
    assert table.frame.rows() == [("9", 0, 0, 1, 1), ("2", 5, 5, 5, 5)]
    assert len(table.notes) == 2
    with pytest.raises(InputError, match=r'line 3: stroke "9" is also a different query.*line 2'):
        read_queries(file(header + "9,0,0,1,1\n9,0,0,2,2\n"))


@pytest.mark.parametrize(
    "account",
    ["9.1234567890123e+16", "9,12346E+16", "9.1234567890123E16", "1.23457E+11", "1.23457e+06"],
)
def test_an_id_that_was_printed_as_a_rounded_float_is_refused(file, account):
    with pytest.raises(InputError, match=r"line 3: player is .* an id's last digits"):
        read_tracks(file(f"player;t;x;y\nann;0;0;0\n{account};0;0;0\n"))


def test_an_id_that_only_resembles_a_float_is_kept(file):
    table = read_tracks(file("player,t,x,y\n12e34,0,0,0\n5e17,0,0,0\n1e+05,0,0,0\n"))
    assert set(table.frame["player"]) == {"12e34", "5e17", "1e+05"}
