import gzip

import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import read_frame, read_tracks

CLEAN = "player,t,x,y,alive\nJosé,0.5,1.25,-2,true\nJosé,1,2.5,-3,false\n"
ROWS = [("José", 0.5, 1.25, -2.0, True), ("José", 1.0, 2.5, -3.0, False)]
QUOTED = "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines())
SAME = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,,\n"),
    "padded header": CLEAN.replace("player", " Player "),
    "capital header": CLEAN.replace("player,t,x", "PLAYER,T,X"),
    "capital booleans": CLEAN.replace("true", "TRUE").replace("false", "FALSE"),
    "yes and no": CLEAN.replace("true", "yes").replace("false", "No"),
    "1 and 0": CLEAN.replace("true", "1").replace("false", "0"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "quotes": QUOTED,
    "quotes and spaces": QUOTED.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_another_dialect_reads_as_the_clean_file(file, content):
    assert read_tracks(file(content)).frame.rows() == ROWS


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (CLEAN.encode("cp1252"), "Windows-1252"),
        ("Runs, March\n\n" + CLEAN, "skipped 1 line above the header on line 3"),
        ("Rows,2,,,\nwho,when,where,where,how\n" + CLEAN, "skipped 2 lines"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "skipped 1 line"),
        (CLEAN + "José,1.5,3", "dropped line 4, the last, which is cut off"),
        (CLEAN + "Total,1.5,3.75,-5,\n", "line 4: dropped a row of totals"),
        (CLEAN.replace("é", "e\N{COMBINING ACUTE ACCENT}", 1), "composed the accents of 1 value"),
        ("".join(f"{n or ''},{row}\n" for n, row in enumerate(CLEAN.split())), "has no name"),
    ],
)
def test_a_repair_gives_the_clean_rows_and_one_warning(file, content, note):
    with pytest.warns(PlayprintWarning, match=note) as caught:
        table = read_tracks(file(content))
    assert table.frame.rows() == ROWS
    assert table.notes == tuple(str(each.message) for each in caught)
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize("marks", [",.", ";,"])
def test_a_whole_row_called_total_goes_only_if_it_is_the_sum(file, marks):
    def ending_in(row):
        text = f"player,t,x,y\na,0.5,1.25,-2\na,1,2.5,-3\n{row}\n"
        return read_tracks(file(text.translate(str.maketrans(",.", marks))))

    with pytest.warns(PlayprintWarning, match="line 4: dropped a row of totals"):
        assert ending_in("Total,1.5,3.75,-5").frame["player"].to_list() == ["a", "a"]
    assert "Total" in ending_in("Total,1.5,3.75,-4").frame["player"]


def test_a_gzipped_file_reads_as_the_plain_one(file):
    assert read_tracks(file(gzip.compress(CLEAN.encode()), "runs.CSV.gz")).frame.rows() == ROWS


def test_a_title_is_skipped_above_names_that_are_not_ours(file):
    with pytest.warns(PlayprintWarning, match="skipped 1 line"):
        frame = read_frame(file("My export\na;b;c\n1,5;2;u\n"))
    assert frame.to_dicts() == [{"a": 1.5, "b": 2, "c": "u"}]


def test_line_numbers_count_titles_empty_rows_and_breaks_within_cells(file):
    path = file('Title\n\nplayer,t,x,y\n"two\nlines",0,1,2\n\na,1,"12,5,1",2\n')
    with pytest.raises(InputError, match=r'runs\.csv, line 7: x is "12,5,1", not a number'):
        read_tracks(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \r\n\n", "is empty"),
        ("t,x,y\n", "a header but no rows"),
        ("t,x,y\n0,1,2\n1,1,5,2\n", "line 3: .* has 4 cells, but the header has 3"),
        ("t,x,y,hp\n0,1,2\n1,1,5,2\n", "line 2: .* has 3 cells, but the header has 4"),
        ("t,x,y,x\n0,1,2,3\n", 'line 1: two columns are called "x"'),
        ("t,x,y,X\n0,1,2,3\n", "differ only in case"),
        ('t,x,y\n0,1,2\n1,"1,2\n2,1,2\n', "line 3: a quote in cell 2 is not closed"),
        ('t,x,y\n0,"1"2"3",2\n', "line 2: a quote in cell 2"),
        ("t,x,y,a\n0,1,2,é\n".encode() + b"1,1,2,\xe9\n", "line 3: the text is damaged"),
        (b"PK\x03\x04workbook", "is a ZIP or Excel file"),
        ("0,1,2\n1,2,3\n", "line 1: .* is data, not a header"),
    ],
)
def test_a_malformed_file_is_refused_with_its_cause(file, content, message):
    with pytest.raises(InputError, match=message):
        read_tracks(file(content))
