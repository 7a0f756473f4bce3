import polars as pl
import pytest

import playprint as pp

pytestmark = pytest.mark.filterwarnings("ignore::playprint.PlayprintWarning")


def log(events, x=None, t=None):
    """A row for each letter: move, press, release, drag."""
    names = {"m": "Move", "P": "Pressed", "R": "Released", "d": "Drag"}
    return pl.DataFrame(
        {
            "t": t or [index / 10 for index in range(len(events))],
            "x": x or range(len(events)),
            "y": 0,
            "state": [names[event] for event in events],
        }
    )


def spans(strokes):
    ends = strokes.group_by("stroke", maintain_order=True).agg(a=pl.first("x"), b=pl.last("x"))
    return ends.select("a", "b").rows()


def test_a_stroke_is_an_unbroken_run_of_moves_that_ends_in_a_press():
    assert spans(pp.cut_strokes(log("mmmmPddRmmmmmPRmmmmmm"))) == [(0, 4), (8, 13)]


def test_a_long_gap_breaks_a_stroke():
    times = [0.0, 0.1, 0.2, 5.0, 5.1, 5.2, 5.3, 5.4]
    assert spans(pp.cut_strokes(log("mmmmmmmP", t=times))) == [(3, 7)]


def test_a_held_flag_counts_as_one_press():
    held = log("m" * 14).drop("state").with_columns(pressed=pl.col("x").is_in([4, 5, 6, 12]))
    assert spans(pp.cut_strokes(held)) == [(0, 4), (7, 12)]


def test_drags_are_cut_out_by_naming_the_move():
    assert spans(pp.cut_strokes(log("mmPdddddRmm"), by="pauses", move={"state": "drag"})) == [
        (3, 7)
    ]


def test_a_pause_parts_strokes_and_a_hesitation_does_not():
    x = [0, 1, 2, 2, 3, 4, 4, 4, 4, 5, 6, 7, 8]
    assert spans(pp.cut_strokes(log("m" * len(x), x))) == [(0, 4), (4, 8)]


def test_a_respawn_parts_strokes_and_a_spike_does_not():
    x = [0, 1, 2, -2048, 4, 5, 900, 901, 902, 903, 904]
    assert spans(pp.cut_strokes(log("m" * len(x), x))) == [(0, 5), (900, 904)]


def test_small_strokes_are_counted_and_the_clock_is_kept():
    tracks = log("mPRmmmmP", t=[1_700_000_000_000 + 16 * i for i in range(8)])
    with pytest.warns(pp.PlayprintWarning, match="left out 1 stroke"):
        strokes = pp.cut_strokes(tracks, time_unit="ms")
    assert strokes["t"].to_list() == tracks["t"].to_list()[3:]


def test_the_velocity_is_that_before_the_stroke_and_features_are_kept_on_request():
    tracks = log("mmPRmmmmP", x=[0, 1, 2, 3, 4, 6, 8, 10, 12]).with_columns(armor=pl.col("x") * 2)
    strokes = pp.cut_strokes(tracks, velocity=True, features="armor")
    assert strokes.select("vx", "vy", "armor").row(0) == pytest.approx((10, 0, 8))
    assert pp.cut_strokes(tracks).columns == ["stroke", "t", "x", "y"]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"by": "presses", "ignore": "state"}, "no column seems to mark presses"),
        ({"press": {"state": "Down"}}, "never .Down.; it holds Move, Pressed"),
        ({"min_length": 99}, "none is large enough"),
        ({"max_gap": -1}, "max_gap"),
    ],
)
def test_a_cut_that_cannot_work_says_why(keywords, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.cut_strokes(log("mmmmP"), **keywords)


def test_a_real_log_gives_the_strokes_that_were_published_with_it(real_data):
    def ends(strokes):
        last = strokes.group_by("player", "episode", "stroke").agg(pl.last("t").round(3))
        return set(last.drop("stroke").rows())

    folder, press = real_data / "trajectories", {"button": "Left", "event": "Pressed"}
    ours = ends(pp.cut_strokes(folder / "sapimouse_tracks.parquet", press=press, min_length=100))
    theirs = ends(pl.read_parquet([folder / f"sapimouse_{p}.parquet" for p in ("train", "test")]))
    assert len(ours & theirs) > 0.98 * len(ours | theirs)
