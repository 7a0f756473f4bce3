import numpy as np
import polars as pl
import pytest

from playprint.errors import PlayprintWarning
from playprint.tables import read_matches, read_series, read_strokes, read_tracks
from playprint.trajectories.cutting import cut_strokes


def lap(y, start=0.0, rows=12):
    steps = np.arange(rows)
    return pl.DataFrame({"t": start + steps / 8, "x": steps * 2.0, "y": float(y)})


@pytest.mark.parametrize("start", [0.0, 0.05, 0.55])
def test_laps_are_cut_into_strokes_on_their_own_clock(start):
    laps = pl.concat([lap(0), lap(9, start)])
    with pytest.warns(PlayprintWarning, match=r"starts again 1 time \(first: row 13\)"):
        strokes = cut_strokes(laps)
    assert strokes.select("t", "x", "y").equals(laps)
    assert strokes["stroke"].to_list() == ["0"] * 12 + ["1"] * 12


@pytest.mark.parametrize(
    ("read", "key"), [(read_strokes, "stroke"), (read_series, "episode"), (read_matches, "game")]
)
def test_a_restart_gets_an_id_of_its_own(read, key):
    laps = pl.concat([lap(0), lap(9), lap(9)]).with_columns(pl.lit("a").alias(key), player=1)
    with pytest.warns(PlayprintWarning, match=f"starts again 2 times.* a new {key}"):
        assert read(laps).firsts()[key].to_list() == ["a", "a#2", "a#3"]


@pytest.mark.parametrize(
    "order",
    [
        np.r_[6:12, 0:6],
        np.r_[0:3, 7:12, 3:7],
        np.r_[0:12:2, 1:12:2],
        np.r_[0, 2:12, 1],
        np.arange(12)[::-1],
        np.random.default_rng(0).permutation(12),
    ],
)
def test_rows_that_are_only_out_of_order_are_sorted(order):
    with pytest.warns(PlayprintWarning, match="sorted"):
        assert read_tracks(lap(0)[order]).frame.equals(lap(0))


def test_one_id_in_two_places_is_counted_in_frames():
    rows = pl.concat([lap(0), lap(30)]).sort("t", maintain_order=True).with_columns(player=4)
    with pytest.warns(PlayprintWarning) as caught:
        read_tracks(rows)
    assert 'player "4" is in two places in 12 frames' in str(caught[0].message)


def test_a_coarse_clock_is_not_taken_for_two_bodies():
    assert read_tracks(lap(0, rows=40).with_columns(pl.col("t").floor())).notes == ()


def test_a_clock_that_slips_back_a_little_has_not_restarted():
    slipped = pl.col("t") - 0.55 * (pl.col("x") >= 60)
    with pytest.warns(PlayprintWarning, match="sorted 1 row"):
        assert read_tracks(lap(0, rows=60).with_columns(slipped)).keys == ()
