"""CAVE's sparse alignment beside the dense table: `python -m benchmarks.alignment`."""

import math
import time
from collections.abc import Iterator

import numpy as np
import polars as pl

from benchmarks.figures import Figure, show
from benchmarks.measuring import alone
from benchmarks.real_data import folder
from playprint.activities.live.intervals import Intervals
from playprint.activities.papers.alignment import Occurrences, align, best_score
from playprint.activities.papers.allen import WINDOW, count_relations, qualitative_sequence
from playprint.kernels import Ints, kernel

RELATIONS = 400_000
# The paper's longest activity.
ACTIVITY = "fight"
# The dense table's time is proportional to its rows, so a few of them are enough.
DENSE_ROWS = 1000
LEAST_RATIO = 100
MOST_MEGABYTES = 1000


def figures() -> Iterator[Figure]:
    episodes = _episodes()
    joined = [
        np.concatenate([qualitative_sequence(episode) for episode in episodes[half::2]])
        for half in range(2)
    ]
    how = f"every other ww2d {ACTIVITY} joined, window {WINDOW:g}"
    yield from _compare("joined episodes", *joined, how)
    long = [episode for episode in episodes if count_relations(episode, math.inf) >= RELATIONS]
    unbounded = [qualitative_sequence(episode, math.inf) for episode in long[:2]]
    how = f"the first two ww2d {ACTIVITY}s that are long enough with no window"
    yield from _compare("no window", *unbounded, how)


def _episodes() -> list[Intervals]:
    table = (
        pl.read_parquet(folder("activities") / "ww2d.parquet")
        .filter(label=ACTIVITY)
        .with_columns(pl.col("fluent").rank("dense") - 1)
        .sort("episode")
    )
    return [
        Intervals.of(part["fluent"], part["start"], part["end"])
        for part in table.partition_by("episode")
    ]


def _compare(case: str, rows: Ints, columns: Ints, how: str) -> Iterator[Figure]:
    rows, columns = rows[:RELATIONS], columns[:RELATIONS]
    name = f"align {len(rows):,} x {len(columns):,}, {case}"
    # As when the first episode is the signature: both sides weigh 1.
    gains = np.full(len(rows), 2)
    (scoring, tracing, agree), _, megabytes = alone(_sparse, rows, gains, columns)

    _dense_score(rows[:1], gains[:1], columns)
    start = time.perf_counter()
    expected = _dense_score(rows[:DENSE_ROWS], gains[:DENSE_ROWS], columns)
    dense = (time.perf_counter() - start) * len(rows) / DENSE_ROWS
    found = _score(rows[:DENSE_ROWS], gains[:DENSE_ROWS], columns)

    ordered = np.sort(columns)
    pairs = (np.searchsorted(ordered, rows, "right") - np.searchsorted(ordered, rows)).sum()
    yield Figure(
        f"{name}: score",
        dense / scoring,
        "x",
        at_least=LEAST_RATIO,
        beside=f"{scoring:.2f} s, dense table {dense:.0f} s from {DENSE_ROWS:,} rows; {how}, cut",
    )
    yield Figure(
        f"{name}: traceback",
        dense / tracing,
        "x",
        at_least=LEAST_RATIO,
        beside=f"{tracing:.2f} s for {pairs:,} matching pairs; the dense table only scores",
    )
    yield Figure(
        f"{name}: peak memory", megabytes, "MB", at_most=MOST_MEGABYTES, beside="whole process"
    )
    yield Figure(f"{name}: same scores", float(agree and found == expected), at_least=1)


def _sparse(rows: Ints, gains: Ints, columns: Ints) -> tuple[float, float, bool]:
    """The seconds to score and to trace, indexing included, and whether the two agree."""
    _score(rows[:10], gains[:10], columns[:10])
    align(rows[:10], gains[:10], columns[:10])
    start = time.perf_counter()
    score = _score(rows, gains, columns)
    middle = time.perf_counter()
    matched, _ = align(rows, gains, columns)
    return middle - start, time.perf_counter() - middle, gains[matched].sum() == score


def _score(rows: Ints, gains: Ints, columns: Ints) -> int:
    return best_score(Occurrences.of(rows), gains, Occurrences.of(columns))


@kernel
def _dense_score(rows: Ints, gains: Ints, columns: Ints) -> int:
    """Needleman and Wunsch's table, kept one row at a time."""
    scores = np.zeros(len(columns), dtype=np.int64)
    for row in range(len(rows)):
        relation, gain = rows[row], gains[row]
        diagonal = left = 0
        for column in range(len(columns)):
            above = scores[column]
            left = max(left, max(above, diagonal + gain * (columns[column] == relation)))
            scores[column] = left
            diagonal = above
    return scores[-1]


if __name__ == "__main__":
    show(figures())
