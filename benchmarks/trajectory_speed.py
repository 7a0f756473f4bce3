"""Single calls of each method, and a fit at the papers' size, on simulated play."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.measuring import alone, seconds_each
from playprint.games.space_navigator import simulate

PAPER_STROKES, PAPER_CLUSTERS = 63_030, 500
CALLS = 3000


def figures() -> Iterator[Figure]:
    play = simulate(players=33, games=16)
    kept = play.strokes["stroke"].unique(maintain_order=True).head(PAPER_STROKES)
    assert len(kept) == PAPER_STROKES
    strokes = play.strokes.filter(pl.col("stroke").is_in(kept.implode()))
    things = play.objects.rows_by_key("stroke")
    drawn = [
        (rows["player"][0], rows.select("t", "x", "y").to_numpy(), things.get(stroke, []))
        for (stroke,), rows in strokes.head(100 * CALLS).group_by("stroke", maintain_order=True)
    ][:CALLS]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        strokes.write_parquet(folder / "strokes.parquet")
        play.objects.write_parquet(folder / "objects.parquet")
        for method in ("auto", "clusters", "neighbours"):
            _, seconds, peak = alone(_fit, folder, method)
            name = f"{method}: peak memory of a fit on {PAPER_STROKES:,} strokes"
            yield Figure(
                name,
                peak,
                "MB",
                at_most=None if method == "auto" else 1000,
                beside=f"{seconds:.0f} s",
            )
            yield from _single_calls(pp.load(folder / "model.playprint"), drawn)


def _fit(folder: Path, method: str) -> None:
    clusters = {"state_clusters": PAPER_CLUSTERS, "response_clusters": PAPER_CLUSTERS}
    model = pp.TrajectoryModel(method=method, paper=None if method == "auto" else clusters)
    model.fit(folder / "strokes.parquet", objects=folder / "objects.parquet")
    model.save(folder / "model.playprint")


def _single_calls(model: pp.TrajectoryModel, drawn: list[tuple]) -> Iterator[Figure]:
    def predict(stroke: tuple, sample: bool = False) -> None:
        player, points, objects = stroke
        start, goal = points[0, 1:], points[-1, 1:]
        model.predict_one(player=player, start=start, goal=goal, objects=objects, sample=sample)

    def learn(stroke: tuple) -> None:
        model.learn_one(player=stroke[0], points=stroke[1], objects=stroke[2])

    calls = {
        "predict_one": predict,
        "predict_one(sample=True)": lambda stroke: predict(stroke, sample=True),
        "learn_one": learn,
        "learn_one, then predict_one": lambda stroke: (learn(stroke), predict(stroke)),
    }
    for name, call in calls.items():
        median, slow = 1e6 * np.percentile(seconds_each(call, drawn), [50, 99])
        yield Figure(f"{model.method}: {name}", median, "us", beside=f"99th percentile {slow:.0f}")
