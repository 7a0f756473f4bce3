import json

import polars as pl
import pytest

from playprint.tables import describe


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("player,episode,stroke,t,x,y", "strokes"),
        ("player,episode,t,x,y", "tracks"),
        ("stroke,kind,x,y", "objects"),
        ("stroke,start_x,start_y,goal_x,goal_y", "queries"),
        ("episode,fluent,start,end", "intervals"),
        ("episode,t,speed", "series"),
        ("episode,label,t,x,y", "series"),
    ],
)
def test_the_kind_is_told_from_the_columns(file, header, kind):
    assert describe(file(f"{header}\n1{',1' * header.count(',')}\n")).kind == kind


def test_a_summary_counts_and_says_what_looks_wrong(file):
    rows = "a,0,0,1,5\na,0,16,2,5\na,0,16,3,5\na,0,32,1,5\nb,0,0,9,5\nb,0,1,,5\n"
    summary = json.loads(json.dumps(describe(file("player,stroke,t,x,y\n" + rows)).to_dict()))
    assert (summary["rows"], summary["counts"]) == (5, {"players": 2, "strokes": 2})
    assert (summary["time_span"], summary["sample_rate"]) == (32, 1 / 16)
    assert list(summary["columns"][3].values()) == ["x", "number", 0, 4, 1, 9]
    signs = ["dropped 1 row", "y never", "t is the same", "--time-unit", "one point", "it began"]
    assert all(sign in each for sign, each in zip(signs, summary["problems"], strict=True))


def test_an_unknown_table_is_told_how_to_become_each_plausible_kind(file):
    summary = describe(file("client timestamp,x,y\n5,inf,2\n"))
    assert summary.kind is None
    advice, *kinds = summary.problems
    assert "--column OURS=YOURS" in advice
    assert [(each.split()[1], each.split("lacks ")[1]) for each in kinds] == [
        ("strokes", "stroke, t"),
        ("tracks", "t"),
        ("objects", "stroke, kind"),
    ]
    assert json.dumps(summary.to_dict(), allow_nan=False)


@pytest.mark.parametrize("header", ["user,ms,px,py", "player,t,px,py"])
def test_names_that_point_to_no_kind_get_the_needs_of_all(file, header):
    _, *kinds = describe(file(f"{header}\na,0,1,2\n")).problems
    expected = "strokes tracks objects queries intervals series matches decisions"
    assert " ".join(each.split()[1] for each in kinds) == expected


def test_a_bad_cell_is_listed_rather_than_raised(file):
    assert 'line 2: x is "far"' in describe(file("t,x,y\n0,far,2\n")).problems[0]


def test_a_series_in_milliseconds_is_pointed_out():
    series = pl.DataFrame({"episode": "e", "label": "run", "t": [0, 16, 32], "hp": [3, 2, 1]})
    summary = describe(series)
    assert summary.kind == "series"
    assert any("16 s apart" in problem for problem in summary.problems)


def test_a_fault_that_stops_both_ways_of_reading_is_listed_once(file):
    (problem,) = describe(file("t,x,y\n0,1,2\n"), features="hp").problems
    assert 'no column matches --features "hp"' in problem


def test_labelled_positions_are_checked_as_tracks_too():
    rows = {"episode": "e", "label": "a", "t": [0.0, 0.1, 0.2, 0.3], "x": [0, 1, 900, 2]}
    (problem,) = describe(pl.DataFrame(rows | {"y": [0, 1, 2, 3]})).problems
    assert problem.startswith("read as tracks, the data frame: dropped 1 row")
