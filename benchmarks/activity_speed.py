"""Fitting and predicting beside MiniRocket, and the time of one `observe`."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.interval_sets import INTERVAL_SETS, LabelledSet
from benchmarks.measuring import seconds_each
from playprint.games import wubble_arena


def figures() -> Iterator[Figure]:
    sets = [LabelledSet(name) for name in INTERVAL_SETS]
    binned = [data.binned() for data in sets]
    tables = [
        [(data.rows(a), data.rows(b).drop("label")) for a, b in data.folds()] for data in sets
    ]
    sets[2].answers(), sets[2].minirocket_accuracy(binned[2])  # Both compile.

    start = time.perf_counter()
    for data, matrices in zip(sets, binned, strict=True):
        data.minirocket_accuracy(matrices)
    peer, start = time.perf_counter() - start, time.perf_counter()
    for folds in tables:
        for train, test in folds:
            pp.ActivityModel().fit(train, classifier_only=True).predict(test)
    ours = time.perf_counter() - start
    beside = f"{ours:.1f} s from unchecked tables, against {peer:.1f} s from ready matrices"
    yield Figure(
        "fit the classifier and predict, 10 folds of 10 sets, beside MiniRocket",
        peer / ours,
        "x",
        at_least=3,
        beside=beside,
    )

    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        for folds in tables:
            pp.ActivityModel().fit(folds[0][0]).save(Path(scratch, "model.playprint"))
        whole = (time.perf_counter() - start) / len(tables)
    beside = f"the classifier alone, with its predictions: {ours / 10 / len(tables):.2f} s"
    yield Figure("mean fit with signatures, segment and watch, saved", whole, "s", beside=beside)
    yield from _observe(sets[1])


def _observe(data: LabelledSet) -> Iterator[Figure]:
    rows = data.rows(np.array([0])).select("fluent", "start", "end").rows()
    fluents = [[name for name, start, end in rows if start <= t < end] for t in range(2000)]
    episodes, recording = wubble_arena.simulate(), wubble_arena.simulate_recording()
    streams = {
        "intervals (ww2d)": (pp.ActivityModel().fit(data.frame), enumerate(fluents)),
        "a series (the simulated arena)": (
            pp.ActivityModel().fit(episodes, hidden=wubble_arena.HIDDEN),
            zip(recording["t"], recording.rows(named=True), strict=True),
        ),
    }
    for name, (model, samples) in streams.items():
        observe = model.watch().observe
        seconds = seconds_each(lambda sample, observe=observe: observe(*sample), samples)
        median, slow = 1e3 * np.percentile(seconds, [50, 99])
        yield Figure(
            f"observe, {name}: 99th percentile",
            slow,
            "ms",
            at_most=1,
            beside=f"median {median:.2f} ms",
        )
