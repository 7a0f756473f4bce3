"""Recognition, hidden state, discovery and segmentation, on real episodes."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score, f1_score

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.interval_sets import INTERVAL_SETS, LabelledSet

CAVE_SEEDS = 3


def figures() -> Iterator[Figure]:
    for part in (beside_peers, hidden_goals, segmentation, discovery, cave, charades):
        yield from part()


def beside_peers() -> Iterator[Figure]:
    found = []
    for name in INTERVAL_SETS:
        data = LabelledSet(name)
        answers = data.answers()
        ours, bag, rocket = (
            _percent(answers),
            data.bag_accuracy(),
            data.minirocket_accuracy(data.binned()),
        )
        found.append((ours, bag, rocket))
        beside = f"bag {bag:.1f}, MiniRocket {rocket:.1f}; {_stated(answers)}"
        yield Figure(f"{name}: auto", ours, "%", at_least=max(bag, rocket) - 1, beside=beside)
    ours, bag, rocket = np.mean(found, axis=0)
    beside = f"bag {bag:.1f}, MiniRocket {rocket:.1f}"
    yield Figure(
        "mean of the interval sets: auto", ours, "%", at_least=max(bag, rocket), beside=beside
    )


def charades() -> Iterator[Figure]:
    for name in ("charades1", "charades2"):
        answers = LabelledSet(name).answers()
        yield Figure(f"{name}: auto", _percent(answers), "%", at_least=44, beside=_stated(answers))


def cave() -> Iterator[Figure]:
    """The seed sets the order in which episodes are merged."""
    for name, least in (("ww3d", 98), ("ww2d", 92)):
        data = LabelledSet(name, hidden="observable")
        first, *others = (_percent(data.answers("cave", seed)) for seed in range(CAVE_SEEDS))
        beside = "other seeds: " + ", ".join(f"{each:.1f}" for each in others)
        yield Figure(f"{name}, all fluents: cave", first, "%", at_least=least, beside=beside)
    table = pp.evaluate_activities(
        LabelledSet("ww2d", "kept").frame, methods="cave", folds=2
    ).hidden_relations
    own = table.filter(pl.col("signature") == pl.col("label"))["overlap"].mean()
    other = table.filter(pl.col("signature") != pl.col("label"))["overlap"].mean()
    blind = table.filter(pl.col("signature").is_null())["overlap"].mean()
    beside = f"another class's signature {other:.2f}; the class-blind baseline {blind:.2f}"
    yield Figure("ww2d: cave's inferred relations that occur", own, beside=beside)


def hidden_goals() -> Iterator[Figure]:
    data, true, inferred = LabelledSet("ww2d", hidden="kept"), [], []
    goals = sorted(name for name in data.frame["fluent"].unique() if name.startswith("(goal("))
    for train, test in data.folds(5):
        tested = data.rows(test)
        observable = tested.filter(~pl.col("hidden")).drop("label", "hidden")
        timelines = pp.ActivityModel().fit(data.rows(train)).infer(observable)
        for (episode,), rows in tested.group_by("episode"):
            for own, ticks in ((rows, true), (timelines.filter(episode=episode), inferred)):
                ticks.append(_by_tick(own, "fluent", goals, rows["end"].max()))
    scores = f1_score(np.concatenate(true), np.concatenate(inferred), average=None)
    beside = ", ".join(f"{goal[14:-5]} {f1:.2f}" for goal, f1 in zip(goals, scores, strict=True))
    yield Figure("ww2d: macro-F1 of the hidden goals", scores.mean(), at_least=0.88, beside=beside)


def segmentation() -> Iterator[Figure]:
    data, rng, right, watched = LabelledSet("ww3d"), np.random.default_rng(0), [], []
    for train, test in data.folds(5):
        model, offset, parts, truth = pp.ActivityModel().fit(data.rows(train)), 0, [], []
        for episode in rng.permutation(test):
            rows = data.rows(np.array([episode]))
            parts.append(
                rows.select("fluent", pl.col("start", "end") + offset, episode=pl.lit("all"))
            )
            truth += [data.labels[episode]] * rows["end"].max()
            offset = len(truth)
        recording = pl.concat(parts)
        found = _by_tick(model.segment(recording), "label", model.labels, offset)
        right += found[np.arange(offset), np.searchsorted(model.labels, truth)].tolist()
        watched += (np.array(_watched(model, recording)) == truth).tolist()
    yield Figure("ww3d, joined: ticks right by segment", 100 * np.mean(right), "%", at_least=85)
    yield Figure(
        "ww3d, joined: ticks right by watch, from the past alone", 100 * np.mean(watched), "%"
    )

    known, wander = LabelledSet("ww2d"), LabelledSet("ww2d_wander")
    train, test = next(known.folds(5))
    model = pp.ActivityModel().fit(known.rows(train))
    shares = [_shares_of_none(model, frame) for frame in (wander.frame, known.rows(test))]
    for way, strange, usual in zip(("segment", "watch"), *shares, strict=True):
        beside = f"{usual:.0f}% of held-out ww2d, whose episodes also begin by wandering"
        yield Figure(f'ww2d_wander: ticks that {way} calls "none"', strange, "%", beside=beside)


def discovery() -> Iterator[Figure]:
    for name, least in (("ww3d", 0.70), ("pen_wes", 0.93)):
        data = LabelledSet(name)
        count = len(set(data.labels))
        for method, clusters in (("auto", count), ("cave", count), ("auto", None)):
            found = pp.discover_activities(
                data.frame.drop("label"), clusters=clusters, method=method
            )
            index = adjusted_rand_score(data.labels, found.sort("episode")["cluster"])
            how = "given" if clusters else "choosing"
            target = least if clusters and method == "auto" else None
            beside = f"{found['cluster'].n_unique()} clusters for {count} classes"
            yield Figure(
                f"{name}: ARI of {method}, {how} the number", index, at_least=target, beside=beside
            )


def _percent(answers: pl.DataFrame) -> float:
    return 100 * answers["right"].mean()


def _stated(answers: pl.DataFrame) -> str:
    return f"mean stated probability {100 * answers['probability'].mean():.1f}"


def _by_tick(spans: pl.DataFrame, column: str, names: list[str], ticks: int) -> np.ndarray:
    holds = np.zeros((ticks, len(names)), dtype=bool)
    for name, start, end in (
        spans.filter(pl.col(column).is_in(names)).select(column, "start", "end").rows()
    ):
        holds[start:end, names.index(name)] = True
    return holds


def _watched(model: pp.ActivityModel, recording: pl.DataFrame) -> list[str]:
    names, watch = recording["fluent"].unique().sort().to_list(), model.watch()
    holds = _by_tick(recording, "fluent", names, recording["end"].max())
    return [
        watch.observe(t, [names[at] for at in np.flatnonzero(row)]).label
        for t, row in enumerate(holds)
    ]


def _shares_of_none(model: pp.ActivityModel, frame: pl.DataFrame) -> tuple[float, float]:
    spans = model.segment(frame.drop("label")).with_columns(ticks=pl.col("end") - pl.col("start"))
    watched = [label for rows in frame.partition_by("episode") for label in _watched(model, rows)]
    by_segment = spans.filter(label="none")["ticks"].sum() / spans["ticks"].sum()
    return 100 * by_segment, 100 * np.mean(np.array(watched) == "none")
