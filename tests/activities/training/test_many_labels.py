import numpy as np
import polars as pl
import pytest

import playprint as pp


def combos(labels, each, seed=0):
    """Simulated episodes. Each label is its own sequence of four out of thirty moves."""
    rng, rows = np.random.default_rng(seed), []
    for label in labels:
        moves = np.random.default_rng(label).choice(30, 4, replace=False)
        for example in range(each):
            times = np.r_[0, np.cumsum(rng.integers(8, 16, 4))].tolist()
            rows += [
                (f"{label}-{example}", f"combo {label}", f"move {move}", start, end)
                for move, start, end in zip(moves, times, times[1:], strict=False)
            ]
    return pl.DataFrame(rows, ["episode", "label", "fluent", "start", "end"], orient="row")


def share_right(model, episodes):
    spans = model.segment(episodes).with_columns(ticks=pl.col("end") - pl.col("start"))
    right = spans.filter(label="combo " + pl.col("episode").str.split("-").list.first())
    return right["ticks"].sum() / spans["ticks"].sum()


@pytest.fixture(scope="module")
def model():
    return pp.ActivityModel().fit(combos(range(160), each=4))


def test_segment_names_each_of_many_labels(model):
    assert share_right(model, combos(range(160), each=1, seed=1)) > 0.95


def test_what_is_none_of_many_labels_is_still_none(model):
    labels = model.segment(combos(range(1000, 1050), each=1))["label"]
    assert (labels == "none").mean() > 0.8


def test_a_watch_names_each_of_many_labels_by_its_end(model):
    right = []
    for episode in combos(range(160), each=1, seed=1).partition_by("episode"):
        watch = model.watch()
        for _, label, move, start, end in episode.rows():
            watch.observe(start, [move])
            named = watch.observe(end - 1, [move]).label == label
        right.append(named)
    assert np.mean(right) > 0.85
