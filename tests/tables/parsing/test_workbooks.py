from datetime import datetime, time

import polars as pl
import pytest
import xlsxwriter

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import read_frame, read_tracks, write_table


@pytest.fixture
def book(tmp_path):
    def write(*rows):
        path = tmp_path / "runs.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "hh:mm:ss"}) as workbook:
            sheet = workbook.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
        return path

    return write


def test_ids_and_numbers_keep_their_digits_below_a_title(book):
    rows = [("007", 1e-12, True), ("76561198000000102", 0.123456789012, False)]
    path = book(["Runs"], [], ["player", "x", "alive"], *rows, [123456789012345, 2, True])
    with pytest.warns(PlayprintWarning, match="above the header on line 3"):
        assert read_frame(path).rows() == [*rows, ("123456789012345", 2, True)]


@pytest.mark.parametrize("moment", [time, lambda *clock: datetime(2024, 3, 1, *clock)])
def test_dates_and_times_keep_their_milliseconds(book, moment):
    path = book(["t", "x", "y"], [moment(9, 0, 0), 1, 2], [moment(9, 0, 1, 40_000), 1, 2])
    assert read_tracks(path).frame["t"].diff()[1] == pytest.approx(1.04)


def test_a_damaged_workbook_is_refused(book, file):
    with pytest.raises(InputError, match="cut short, damaged"):
        read_frame(file(book(["t"], [0]).read_bytes()[:-99], "cut.xlsx"))


def test_a_workbook_counts_towards_the_memory_limit(book, monkeypatch):
    monkeypatch.setenv("PLAYPRINT_MEMORY_GB", "0.00001")
    with pytest.raises(InputError, match="beyond the limit"):
        read_frame(book(["t"], [0]))


def test_a_workbook_beside_logs_is_passed_over(book, file):
    file("t\n1\n")
    with pytest.warns(PlayprintWarning, match=r"passed over .*runs\.xlsx"):
        assert read_frame(book(["t"], [0]).parent).rows() == [(1,)]


def test_a_workbook_is_never_written(tmp_path):
    with pytest.raises(InputError, match="no extension that can be written"):
        write_table(pl.DataFrame({"t": [0]}), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_long_id_stored_as_a_number_is_refused(book):
    with pytest.raises(InputError, match=r"line 2: player is .* digits"):
        read_tracks(book(["player", "t", "x", "y"], [76561198000000102, 0, 1, 2]))
