import polars as pl
import pytest

from playprint.errors import PlayprintWarning
from playprint.tables import read_strokes, read_tracks, track_pieces


def track(xs, **columns):
    return pl.DataFrame({"t": range(len(xs)), "x": xs, "y": 0, **columns})


@pytest.mark.parametrize(
    ("xs", "kept"),
    [
        ([-1102, -2048, -1102], [-1102, -1102]),
        ([0, 5, 9, 65535, 65535, 20, 24], [0, 5, 9, 20, 24]),
        ([0, 1, 2, 900, 4, 5, 6, 900, 8, 9], [0, 1, 2, 4, 5, 6, 8, 9]),
    ],
)
def test_spikes_are_dropped_and_counted(xs, kept):
    with pytest.warns(PlayprintWarning, match=f"dropped {len(xs) - len(kept)} row"):
        table = read_tracks(track(xs))
    assert table.frame["x"].to_list() == kept
    assert track_pieces(table).tolist() == [0, len(kept)]


@pytest.mark.parametrize("scale", [0.001, 1, 1000])
def test_a_respawn_splits_the_track_in_any_unit(scale):
    table = read_tracks(track([float(x * scale) for x in (0, 1, 900, 901)]))
    assert track_pieces(table).tolist() == [0, 2, 4]


@pytest.mark.parametrize(
    "rows",
    [
        track([5]),
        track([5, 5, 5]),
        track([0, 1, 0]),
        track([0, 50, 0, 50, 0]),
        track([0, 0, 32, 32, 64, 64, 96, 96]),
        track([0, 1, 2, 3, 10, 60, 300, 420, 440, 442, 443]),
        track([0, 1, 900, 901], t=[0, 1, 900, 901]),
        track([0, 1, 2, 3], t=[0, 1, 1, 2]),
    ],
    ids=["point", "rest", "jitter", "pacing", "grid", "flick", "dropped ticks", "repeated time"],
)
def test_real_movement_stays_in_one_segment(rows):
    assert track_pieces(read_tracks(rows)).tolist() == [0, rows.height]


def test_dead_rows_are_kept_but_belong_to_no_longer_segment():
    table = read_tracks(track([0, 1, 1, 1, 2, 3], alive=[1, 1, 0, 0, 1, 1]))
    assert track_pieces(table).tolist() == [0, 2, 3, 4, 6]


def test_strokes_keep_their_spikes():
    assert len(read_strokes(track([-1102, -2048, -1102], stroke=0))) == 3


@pytest.mark.filterwarnings("ignore::playprint.errors.PlayprintWarning")
@pytest.mark.parametrize(("name", "share"), [("sapimouse", 0), ("football", 0), ("balabit", 3e-4)])
def test_real_strokes_are_hardly_ever_taken_for_jumps(real_data, name, share):
    rows = pl.read_parquet(real_data / "trajectories" / f"{name}_train.parquet")
    table = read_tracks(rows.with_columns(episode=pl.format("{}/{}", "episode", "stroke")))
    flagged = rows.height - len(table) + len(track_pieces(table)) - len(table.offsets())
    assert flagged <= share * rows.height
