"""How `segment` and `watch` fare with ever more labels, on simulated episodes."""

from collections.abc import Iterator

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure

SIZES = ((50, 30), (200, 30), (500, 30), (1000, 400))  # labels, and the moves that they are made of
TESTED = 150  # labels, of one new episode each


def figures() -> Iterator[Figure]:
    for labels, moves in SIZES:
        model = pp.ActivityModel().fit(combos(range(labels), each=4, moves=moves))
        new = combos(range(min(labels, TESTED)), each=1, seed=1, moves=moves)
        name = f"{labels:,} labels of {moves} moves"
        yield Figure(f"{name}: segment", 100 * share_right(model, new), "%")
        yield Figure(f"{name}: segment, joined end to end", 100 * _joined_right(model, new), "%")
        yield Figure(f"{name}: watch, at the end", 100 * share_watched(model, new), "%")


def combos(labels: range, each: int, seed: int = 0, moves: int = 30) -> pl.DataFrame:
    """Each label is its own sequence of four moves."""
    rng, rows = np.random.default_rng(seed), []
    for label in labels:
        own = np.random.default_rng(label).choice(moves, 4, replace=False)
        for example in range(each):
            times = np.r_[0, np.cumsum(rng.integers(8, 16, 4))].tolist()
            rows += [
                (f"{label}-{example}", f"combo {label}", f"move {move}", start, end)
                for move, start, end in zip(own, times, times[1:], strict=False)
            ]
    return pl.DataFrame(rows, ["episode", "label", "fluent", "start", "end"], orient="row")


def share_right(model: pp.ActivityModel, episodes: pl.DataFrame) -> float:
    spans = model.segment(episodes).with_columns(ticks=pl.col("end") - pl.col("start"))
    right = spans.filter(label="combo " + pl.col("episode").str.split("-").list.first())
    return right["ticks"].sum() / spans["ticks"].sum()


def share_watched(model: pp.ActivityModel, episodes: pl.DataFrame) -> float:
    right = []
    for episode in episodes.partition_by("episode"):
        watch = model.watch()
        for _, label, move, start, end in episode.rows():
            watch.observe(start, [move])
            named = watch.observe(end - 1, [move]).label == label
        right.append(named)
    return float(np.mean(right))


def _joined_right(model: pp.ActivityModel, episodes: pl.DataFrame) -> float:
    ticks = pl.col("end") - pl.col("start")
    joined = episodes.with_columns(start=ticks.cum_sum() - ticks, end=ticks.cum_sum())
    both = model.segment(joined.drop("label").with_columns(episode=0)).join(joined, on="label")
    shared = pl.min_horizontal("end", "end_right") - pl.max_horizontal("start", "start_right")
    return both.select(shared.clip(0).sum()).item() / joined["end"].max()
