"""Real people among obstacles and in mazes: error, hits, and the time of a call with 50 objects."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.measuring import seconds_each
from benchmarks.real_data import folder
from playprint.trajectories.live.geometry import acd, clearance, to_path

OBJECTS, CALLS = 50, 3000


class DataSet(NamedTuple):
    """A path hits if it comes within `distance` of a `kind`, in the strokes that are `judged`."""

    context: str
    kind: str
    distance: float
    judged: pl.Expr
    most_acd: float
    most_hits: float
    most_sample_hits: float


SETS = {
    # People were asked to avoid obstacles only in two of the four tasks.
    "vrlegs": DataSet(
        "task", "obstacle", 0.2253, pl.col("task").is_in(["avoid", "both"]), 0.0975, 4, 6
    ),
    "tartarus": DataSet("trial", "wall", 0.45, pl.lit(True), 0.28, 2, 5),
}


class Test(NamedTuple):
    real: np.ndarray
    question: dict[str, Any]
    discs: np.ndarray | None  # what counts as a hit, if the stroke is judged


def figures() -> Iterator[Figure]:
    data = folder("trajectories")
    for name, own in SETS.items():
        tests = list(_tests(data, name, own))
        yield from _scores(f"{name}: people", [test.real for test in tests], tests)
        lines = [np.linspace(test.real[0], test.real[-1]) for test in tests]
        yield from _scores(f"{name}: straight line", lines, tests)
        for method in ("auto", "clusters", "neighbours"):
            model = pp.TrajectoryModel(method=method)
            model.fit(data / f"{name}_train.parquet", objects=data / f"{name}_objects.parquet")
            ours = method == "auto"
            guesses = [model.predict_one(**test.question) for test in tests]
            targets = (own.most_acd, own.most_hits) if ours else ()
            yield from _scores(f"{name}: {method}", guesses, tests, *targets)
            samples = [model.predict_one(**test.question, sample=True) for test in tests]
            targets = (None, own.most_sample_hits) if ours else ()
            yield from _scores(f"{name}: samples of {method}", samples, tests, *targets)
            if ours and name == "vrlegs":
                both = [pair for pair in zip(samples, tests, strict=True) if _has_targets(pair[1])]
                paths, asked = map(list, zip(*both, strict=True))
                yield from _scores(f"{name}: samples of auto, in the task both", paths, asked)
            if ours:
                generic = [model.predict_one(**test.question | {"player": None}) for test in tests]
                yield from _scores(f"{name}: auto, generic", generic, tests)
                yield _speed(name, model, tests)
        evaluation = pp.evaluate_trajectories(
            data / f"{name}_train.parquet",
            test=data / f"{name}_test.parquet",
            objects=data / f"{name}_objects.parquet",
        )
        yield Figure(f"{name}: AUC of samples", evaluation.sample_auc)


def _has_targets(test: Test) -> bool:
    return test.question["context"]["task"] == "both"


def _tests(data: Path, name: str, own: DataSet) -> Iterator[Test]:
    things = pl.read_parquet(data / f"{name}_objects.parquet").rows_by_key(["player", "stroke"])
    strokes = pl.read_parquet(data / f"{name}_test.parquet").with_columns(judged=own.judged)
    for key, rows in strokes.group_by("player", "stroke", maintain_order=True):
        real, objects = np.array(rows.select("t", "x", "y"), order="C"), things.get(key, [])
        question = {"player": key[0], "start": real[0, 1:], "goal": real[-1, 1:]}
        question |= {"objects": objects, "context": {own.context: rows[own.context][0]}}
        discs = [(x, y, own.distance) for kind, x, y in objects if kind == own.kind]
        yield Test(real, question, np.reshape(discs, (-1, 3)) if rows["judged"][0] else None)


def _scores(
    name: str,
    paths: list[np.ndarray],
    tests: list[Test],
    most_acd: float | None = None,
    most_hits: float | None = None,
) -> Iterator[Figure]:
    pairs = list(zip(paths, tests, strict=True))
    if error := float(np.mean([acd(to_path(path), to_path(test.real)) for path, test in pairs])):
        yield Figure(f"{name}: ACD", error, at_most=most_acd)
    hits = [
        clearance(p[:, 1:].copy(), test.discs) < 1 for p, test in pairs if test.discs is not None
    ]
    yield Figure(f"{name}: hits", 100 * np.mean(hits), "%", most_hits, beside=f"of {len(hits)}")


def _speed(name: str, model: pp.TrajectoryModel, tests: list[Test]) -> Figure:
    """Each scene's own objects are repeated, a little apart, until there are 50."""
    rng, questions = np.random.default_rng(0), []
    for at in rng.integers(len(tests), size=CALLS):
        objects = tests[at].question["objects"]
        more = [
            (kind, *rng.normal((x, y), 0.02).tolist())
            for kind, x, y in (objects * OBJECTS)[:OBJECTS]
        ]
        questions.append(tests[at].question | {"objects": [*objects, *more][:OBJECTS]})
    seconds = seconds_each(lambda question: model.predict_one(**question), questions)
    median, slow = np.percentile(seconds, [50, 99])
    beside = f"median {median * 1e3:.2f} ms"
    return Figure(
        f"{name}: predict_one, 50 objects, 99th percentile", slow * 1e3, "ms", 1, None, beside
    )
