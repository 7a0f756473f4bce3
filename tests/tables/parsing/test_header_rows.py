import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import read_frame


@pytest.mark.parametrize("again", ["t,x\n1,6\n", '\ufeff"t","x"\n1,6\n', "X,T\n6,1\n"])
def test_a_header_written_again_names_the_rows_below_it(file, again):
    with pytest.warns(PlayprintWarning, match=r"1 repeated header \(first: line 3\)"):
        assert read_frame(file("t,x\n0,5\n" + again)).rows() == [(0, 5), (1, 6)]


@pytest.mark.parametrize("units", ["s,m,km/h", "[s],[m],[-]", "ms,,", ",-,-"])
def test_a_row_of_units_is_skipped(file, units):
    with pytest.warns(PlayprintWarning, match="skipped the units .* on line 2"):
        assert read_frame(file(f"t,x,speed\n{units}\n0,1,2\n")).rows() == [(0, 1, 2)]


def test_a_first_row_of_missing_values_is_not_units(file):
    assert len(read_frame(file("size,t,x\nm,NA,NA\ns,1,2\n"))) == 2


def test_paired_names_leave_every_column_readable(file):
    path = file(",Red,,Red,\n,7,,9,\nTime,Ann,,Bob,\n0,1,2,3,4\n")
    with pytest.warns(PlayprintWarning, match="skipped 2 lines"):
        frame = read_frame(path)
    assert frame.to_dicts() == [{"Time": 0, "Ann": 1, "unnamed_3": 2, "Bob": 3, "unnamed_5": 4}]


@pytest.mark.parametrize("row", ["0.5;-1;-1", "ann,0.5,7", "2024-03-01T10:00:00Z,walk"])
def test_a_file_without_a_header_is_refused(file, row):
    with pytest.raises(InputError, match=r"line 1: .* is data, not a header"):
        read_frame(file(f"{row}\n{row}\n"))


def test_numbers_may_name_columns_beside_words(file):
    assert read_frame(file("id,0,1\n5,6,7\n")).columns == ["id", "0", "1"]
