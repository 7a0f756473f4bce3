import numpy as np
import polars as pl
import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import Roles, read_intervals, read_tracks


def track(times, name="t"):
    return pl.DataFrame({name: times, "x": range(len(times)), "y": 0})


@pytest.mark.parametrize("times", [["23:59:59.5", "00:00:00", "00:00:00.5"], [86_399.5, 0, 0.5]])
def test_a_clock_counts_on_past_midnight(times):
    with pytest.warns(PlayprintWarning, match=r"midnight \(row 2\)"):
        frame = read_tracks(track(times)).frame
    assert frame.select("t", "x").rows() == [(86_399.5, 0), (86_400, 1), (86_400.5, 2)]


def test_an_interval_may_span_midnight():
    rows = pl.DataFrame([{"episode": "e", "fluent": "f", "start": "23:59:59", "end": "00:00:01"}])
    with pytest.warns(PlayprintWarning, match="midnight"):
        assert read_intervals(rows).frame.select("start", "end").rows() == [(86_399, 86_401)]


def test_deltas_are_added_up_for_each_player_in_file_order():
    rows = track([0, 0, 20, 30, 10, 5], "dt").with_columns(player=pl.Series(list("ababab")))
    table = read_tracks(rows, columns={"t": "dt"}, time_unit="ms", time_deltas=True)
    assert table.clock.restore(table.frame["t"]).to_list() == [0, 20, 30, 0, 30, 35]
    assert table.frame["x"].to_list() == [0, 2, 4, 1, 3, 5]


@pytest.mark.parametrize(
    ("name", "deltas"),
    [
        ("dt", [0, 20, 19, 21]),
        ("deltaTime", [0.02] * 4),
        ("t", np.random.default_rng(0).normal(0.016, 0.001, 50)),
        ("t", np.random.default_rng(0).integers(15, 19, 50)),
    ],
)
def test_deltas_are_refused_rather_than_sorted(name, deltas):
    with pytest.raises(InputError, match="--time-deltas"):
        read_tracks(track(deltas, name), columns={"t": name})


def test_a_clock_with_the_name_of_a_delta_can_be_sorted():
    with pytest.warns(PlayprintWarning, match="sorted"):
        table = read_tracks(track([2, 1, 3], "dt"), columns={"t": "dt"}, time_deltas=False)
    assert table.frame["t"].to_list() == [1, 2, 3]


def test_a_negative_delta_is_refused():
    with pytest.raises(InputError, match="row 2: t is -1"):
        read_tracks(track([0, -1]), time_deltas=True)


def test_remembered_deltas_go_with_their_column():
    roles = Roles.from_dict(Roles(columns={"t": "dt"}, time_deltas=True).to_dict())
    assert read_tracks(track([1, 2, 3], "dt"), roles=roles).frame["t"].to_list() == [1, 3, 6]
    assert read_tracks(track([1, 2, 3]), roles=roles).frame["t"].to_list() == [1, 2, 3]
