import warnings

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.errors import PlayprintWarning
from playprint.tables import read_series, read_strokes


def strokes(rows):
    frame = pl.DataFrame(rows, schema=["player", "episode", "stroke", "t"], orient="row")
    return read_strokes(frame.with_columns(x=1, y=2))


def test_strokes_come_in_each_players_order_of_play():
    played = [
        ("p2", "late name", "9", 0),  # p2 has one clock, so time decides.
        ("p2", "late name", "1", 5),
        ("p2", "early name", "0", 10),
        ("p10", "ep2", "2", 1),  # p10 has a clock for each episode, so names decide.
        ("p10", "ep2", "10", 1),
        ("p10", "ep10", "0", 0),
        ("p10", "ep10", "1", 7),
    ]
    assert strokes(played[::-1]).frame.drop("x", "y").rows() == played


def test_rows_are_sorted_by_time_with_repeats_in_file_order():
    rows = pl.DataFrame({"episode": "e", "t": [2, 1, 1, 0], "v": [5, 7, 6, 8]})
    with pytest.warns(PlayprintWarning, match="sorted 2 rows"):
        assert read_series(rows).frame["v"].to_list() == [8, 7, 6, 5]


def test_offsets_follow_a_filter():
    table = read_series(pl.DataFrame({"episode": ["a", *"bbb", *"c" * 500], "t": range(504)}))
    assert table.offsets().tolist() == [0, 1, 4, 504]
    assert table.filter(pl.col("episode") != "b").offsets().tolist() == [0, 1, 501]
    assert table.filter(pl.col("t") < 0).offsets().tolist() == [0]


IDS = st.sampled_from(["7", "007", "10", "a2", "a10"])


@given(st.lists(st.tuples(IDS, IDS, IDS, st.integers(0, 9)), min_size=1), st.randoms())
def test_the_order_of_the_rows_changes_nothing(rows, random):
    with warnings.catch_warnings(action="ignore", category=PlayprintWarning):
        table, shuffled = strokes(rows), strokes(random.sample(rows, len(rows)))
    assert table.frame.equals(shuffled.frame)
    assert len(table.offsets()) - 1 == len({row[:3] for row in rows})
