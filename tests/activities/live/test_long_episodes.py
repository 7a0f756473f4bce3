import tracemalloc

import polars as pl
import pytest
from playthings import pursuits, routines
from polars.testing import assert_frame_equal

import playprint as pp

TRAIN = routines(each=6)


@pytest.fixture(scope="module")
def model():
    return pp.ActivityModel().fit(TRAIN)


def spread_out(gap):
    """One episode of activities that lie ever further apart, under a fluent that never ends."""
    rows = routines(each=2, seed=1).filter(~pl.col("hidden"))
    shift = pl.col("episode").rank("dense").cast(pl.Int64) ** 2 * gap
    rows = rows.select("fluent", pl.col("start", "end") + shift)
    lasting = pl.DataFrame({"fluent": "wind", "start": 20 * gap, "end": 50 * gap})
    return pl.concat([rows.filter(pl.col("fluent") != "wind"), lasting]).with_columns(episode=0)


def peak_megabytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("verb", ["infer", "segment"])
def test_skipping_settled_stretches_changes_no_answer(model, verb, monkeypatch):
    episode = spread_out(1500)
    skipping = getattr(model, verb)(episode)
    monkeypatch.setattr("playprint.activities.live.traces.SETTLED", 10**6)
    monkeypatch.setattr("playprint.activities.live.ensemble.BLOCK_STEPS", 10**9)
    assert len(skipping) > 5
    assert_frame_equal(skipping, getattr(model, verb)(episode))


@pytest.mark.parametrize("verb", ["infer", "segment"])
def test_memory_does_not_grow_with_the_gaps(model, verb):
    getattr(model, verb)(spread_out(10))
    assert peak_megabytes(lambda: getattr(model, verb)(spread_out(30_000))) < 20


def test_an_interval_that_was_never_closed_costs_fit_little(model):
    unclosed = TRAIN.with_columns(pl.col("end") + 1_500_000 * (pl.int_range(pl.len()) == 0))
    assert peak_megabytes(lambda: pp.ActivityModel().fit(unclosed)) < 100


def test_a_series_gives_the_same_answers_in_blocks(monkeypatch):
    episodes = pursuits(each=2)
    moving = pp.ActivityModel().fit(episodes, hidden="mood")
    whole = moving.infer(episodes), moving.segment(episodes)
    for module in ("live.discretizer", "encoding.encoder"):
        monkeypatch.setattr(f"playprint.activities.{module}.BLOCK_TICKS", 7)
    monkeypatch.setattr("playprint.activities.live.ensemble.BLOCK_STEPS", 5)
    assert_frame_equal(moving.infer(episodes), whole[0])
    assert_frame_equal(moving.segment(episodes), whole[1])


def test_a_series_stands_still_in_a_long_pause():
    episodes = pursuits(each=2)
    moving = pp.ActivityModel().fit(episodes, hidden="mood")
    two_rows = episodes[[0, 20]].with_columns(t=pl.Series([0.0, 4999.0]))
    moving.infer(episodes)
    assert peak_megabytes(lambda: moving.infer(two_rows)) < 150
    assert moving.infer(two_rows).filter(pl.col("start").is_between(100, 4900)).is_empty()
