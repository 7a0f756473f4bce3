import warnings

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import read_intervals, read_series


def intervals(rows, **options):
    frame = pl.DataFrame(rows, schema=["fluent", "start", "end"], orient="row")
    return read_intervals(frame.with_columns(episode=0), **options).frame.drop("episode").rows()


def test_repeats_and_overlaps_merge_and_instants_stay():
    rows = [("a", 0, 5), ("a", 0, 5), ("a", 3, 8), ("a", 4, 4), ("a", 8, 9), *[("b", 4, 4)] * 2]
    with pytest.warns(PlayprintWarning, match="merged 4 intervals"):
        assert intervals(rows) == [("a", 0, 8), ("b", 4, 4), ("a", 8, 9)]


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 20), st.integers(0, 6)), min_size=1)
)
def test_merging_keeps_exactly_the_times_at_which_a_fluent_holds(spans):
    def moments(rows):
        return [(name, t) for name, start, end in rows for t in range(int(start), int(end))]

    rows = [(name, start, start + length) for name, start, length in spans]
    with warnings.catch_warnings(action="ignore", category=PlayprintWarning):
        assert sorted(moments(intervals(rows))) == sorted(set(moments(rows)))


def test_an_end_before_its_start_is_refused():
    with pytest.raises(InputError, match="row 2: end is 300, before its start 500"):
        intervals([("a", 900, 950), ("a", 500, 300)], time_unit="ms")


def test_patterns_mark_hidden_fluents_and_ticks_become_seconds():
    rows = intervals([("goal(eat)", 0, 32), ("up", 64, 96)], hidden="goal*", time_unit=64)
    assert rows == [("goal(eat)", 0, 0.5, True), ("up", 1, 1.5, False)]
    with pytest.warns(PlayprintWarning, match="no fluent matches"):
        intervals([("up", 0, 1)], hidden="gaol*")


def test_a_label_may_be_empty_or_change_within_an_episode():
    rows = pl.DataFrame({"episode": "e", "t": [0, 1, 2], "label": [7, None, 8]})
    assert read_series(rows).frame["label"].to_list() == ["7", None, "8"]


def test_real_intervals_with_overlaps_are_merged(real_data):
    with pytest.warns(PlayprintWarning, match="merged 7,471 intervals"):
        assert len(read_intervals(real_data / "activities" / "hepatitis.parquet")) == 46_450
