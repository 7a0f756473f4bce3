"""Decisions on three real games: log loss, a newcomer's gain, speed beside river, and scale."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.measuring import alone
from benchmarks.real_data import folder

# The greatest log loss: that of boosting with features that were picked for each set.
TARGETS = {"overcooked": 0.786, "rps": 1.046, "fourinarow": 1.92}
NEWCOMERS = 3  # One pair of players in so many is left out of the fit.
PEER_DECISIONS = 6000  # of each part; river takes minutes for more
SIZES = (100_000, 1_000_000)


def figures() -> Iterator[Figure]:
    data = folder("decisions")
    for name, most in TARGETS.items():
        train, test = (
            pl.read_parquet(data / f"{name}_{part}.parquet") for part in ("train", "test")
        )
        evaluation = pp.evaluate_decisions(train, test=test)
        for score in evaluation.scores.iter_rows(named=True):
            model = f"{score['method']}, {score['model_of']}"
            yield Figure(
                f"{name}: log loss of {model}",
                score["log_loss"],
                at_most=most if model == "auto, own" else None,
                beside=f"{score['accuracy']:.1%} right",
            )
        for known in evaluation.identification.iter_rows(named=True):
            what = f"{name}: identified from {known['decisions']} decisions"
            yield Figure(what, known["accuracy"], beside=f"chance {known['chance']:.3f}")
        if name == "overcooked":
            yield from _newcomers(evaluation.model, train, test)
        if name != "fourinarow":
            yield from _beside_river(name, train, test)
    yield from _scale(pl.read_parquet(data / "overcooked_train.parquet"))


def _calls(frame: pl.DataFrame) -> Iterator[tuple[dict[str, Any], str]]:
    for row in frame.drop("t").iter_rows(named=True):
        action, keys = row.pop("action"), {key: row.pop(key) for key in ("player", "episode")}
        yield {**keys, "state": row}, action


def _log_loss(model: pp.DecisionModel, test: pl.DataFrame) -> float:
    losses = []
    for question, action in _calls(test):
        losses.append(-np.log(model.predict_one(**question)[action]))
        model.learn_one(**question, action=action)
    return float(np.mean(losses))


def _newcomers(full: pp.DecisionModel, train: pl.DataFrame, test: pl.DataFrame) -> Iterator[Figure]:
    """The first share also counts against the newcomer what the smaller fit's population lacks."""
    pair = pl.col("player").str.split("-").list.first()
    left_out = pair.is_in(
        train.select(pair.unique().sort().gather_every(NEWCOMERS)).to_series().implode()
    )
    taught, theirs = pp.DecisionModel().fit(train.filter(~left_out)), test.filter(left_out)
    for question, action in _calls(train.filter(left_out)):
        taught.learn_one(**question, action=action)
    strangers = theirs.with_columns(player="stranger " + pl.col("player"))
    keys = ["player", "episode", "t", "action"]
    generic, smaller = (
        -model.predict(strangers).join(strangers, on=keys, how="semi")["probability"].log().mean()
        for model in (full, taught)
    )
    online, fitted = _log_loss(taught, theirs), _log_loss(full, theirs)
    yield Figure(
        "overcooked: share of the personal gain, by learn_one alone",
        (generic - online) / (generic - fitted),
        at_least=0.75,
        beside=f"population {generic:.4f}, taught {online:.4f}, full fit {fitted:.4f}",
    )
    yield Figure(
        "overcooked: the same, each gain over its own fit's population",
        (smaller - online) / (generic - fitted),
        beside=f"the population without them {smaller:.4f}",
    )


def _beside_river(name: str, train: pl.DataFrame, test: pl.DataFrame) -> Iterator[Figure]:
    """Both learn the same few players. River is given the player and their last action too."""
    from river.forest import ARFClassifier

    players = train.head(PEER_DECISIONS)["player"].unique().implode()
    train, test = (part.filter(pl.col("player").is_in(players)) for part in (train, test))
    ours, last = pp.DecisionModel().fit(train), {}
    texts = [column for column, dtype in train.schema.items() if dtype == pl.String]
    forest = ARFClassifier(seed=0, nominal_attributes=[*texts, "last"])

    def for_river(question: dict[str, Any], action: str) -> dict[str, Any]:
        key = question["player"], question["episode"]
        row = question["state"] | {"player": key[0], "last": last.get(key)}
        last[key] = action
        return {column: value for column, value in row.items() if value is not None}

    for question, action in _calls(train):
        forest.learn_one(for_river(question, action), action)
    seconds, right = np.empty((len(test), 4)), np.empty((len(test), 2))
    for at, (question, action) in enumerate(_calls(test)):
        row, marks = for_river(question, action), [time.perf_counter()]
        answers = [ours.predict_one(**question)]
        marks.append(time.perf_counter())
        ours.learn_one(**question, action=action)
        marks.append(time.perf_counter())
        answers.append(forest.predict_proba_one(row))
        marks.append(time.perf_counter())
        forest.learn_one(row, action)
        seconds[at] = np.diff([*marks, time.perf_counter()])
        right[at] = [max(odds, key=odds.get) == action for odds in answers]
    means, slow = seconds[10:].mean(axis=0), np.percentile(seconds[10:], 99, axis=0)
    for at, call in enumerate(("predict_one", "learn_one")):
        beside = f"{means[at] * 1e3:.3f} ms against {means[2 + at] * 1e3:.3f}"
        yield Figure(
            f"{name}: {call}, beside river", means[2 + at] / means[at], "x", None, 1, beside
        )
        yield Figure(f"{name}: {call}, 99th percentile", slow[at] * 1e3, "ms", at_most=1)
    own, theirs = right.mean(axis=0) * 100
    yield Figure(f"{name}: right, beside river", own, "%", at_least=round(theirs, 1))


def _scale(real: pl.DataFrame) -> Iterator[Figure]:
    """Copies of the real players, under new names."""
    copies = (
        real.with_columns(pl.col("player") + f"/{n}") for n in range(1 + SIZES[-1] // len(real))
    )
    many, seconds = pl.concat(copies), []
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            many.head(size).write_parquet(path := Path(scratch, "decisions.parquet"))
            _, taken, peak = alone(_fit, path)
            seconds.append(taken)
            yield Figure(f"fit on {size:,}: peak memory", peak, "MB", 2000, beside=f"{taken:.0f} s")
    yield Figure("time for ten times the decisions", seconds[1] / seconds[0], "x", at_most=10)


def _fit(path: Path) -> None:
    pp.DecisionModel().fit(path)
