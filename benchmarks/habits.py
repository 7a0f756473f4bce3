"""How far the prediction follows a change of habit, on simulated arcs, from four fitted models."""

import tempfile
from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.real_data import folder
from playprint.games.space_navigator import simulate
from playprint.server.play.base_model import base_model

BOWS = (0.1, -0.1, 0.2, -0.35)  # the first habit; the second is its mirror image
HISTORIES = (12, 60)
CHANGED = 8  # strokes of the second habit
NOISE = 0.02  # the deviation of a clean arc's bow
FEW_PLACES = 3
ANYWHERE = 200  # places: more than any case has strokes
QUERIES = 36  # Fewer would leave much chance in the mean of samples.

Scene = tuple[np.ndarray, np.ndarray, list[tuple]]  # start, goal, objects


def figures() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    ends = [(start, start + rng.normal(0, 300, 2), []) for start in rng.uniform(0, 1000, (600, 2))]
    frames = [
        pl.DataFrame(
            _arc(0.2 * (index % 3 - 1), scene, rng), ["t", "x", "y"], orient="row"
        ).with_columns(player=index % 3, stroke=index)
        for index, scene in enumerate(ends)
    ]
    yield from _followed("arcs", pp.TrajectoryModel().fit(pl.concat(frames)), ends)

    with tempfile.TemporaryDirectory() as scratch:
        game = pp.load(base_model(Path(scratch)))
    play = simulate(players=2, games=1, seed=1)
    yield from _followed("game", game, _scenes(play.strokes, None))
    among = _scenes(play.strokes, play.objects)
    yield from _followed("game with objects", game, among, places=(ANYWHERE,))
    # The arcs ignore zones, and the ghost does not. In a few scenes that does not average out.
    yield from _followed("game with objects, few places", game, among, (FEW_PLACES,))

    data = folder("trajectories")
    strokes = pl.read_parquet(data / "shapematch_train.parquet")
    objects = pl.read_parquet(data / "shapematch_objects.parquet")
    model = pp.TrajectoryModel().fit(strokes, objects=objects)
    yield from _followed("shapematch", model, _scenes(strokes, objects))


def _followed(
    name: str,
    model: pp.TrajectoryModel,
    scenes: list[Scene],
    places: tuple[int, ...] = (FEW_PLACES, ANYWHERE),
) -> Iterator[Figure]:
    """The bend as a share of the new arcs' own, in the worst of all cases."""
    rng, shares = np.random.default_rng(0), []
    for bow, history, known, count in product(BOWS, HISTORIES, (False, True), places):
        player = str(rng.choice(model.players)) if known else "newcomer"
        own = [scenes[at] for at in rng.permutation(len(scenes))[:count]]
        drawn = [own[at % count] for at in range(history + CHANGED + QUERIES)]
        taught = deepcopy(model)
        context = dict.fromkeys(model.summary()["features"])
        for index, scene in enumerate(drawn[:-QUERIES]):
            points = _arc(bow if index < history else -bow, scene, rng)
            taught.learn_one(player=player, points=points, objects=scene[2], context=context)
        bends = [
            [
                _bend(taught, scene, player=player, context=context, sample=sample)
                for scene in drawn[-QUERIES:]
            ]
            for sample in (False, True)
        ]
        shares.append(np.mean(bends, axis=1) / -bow)
    for answer, column in zip(("best guess", "samples"), np.array(shares).T, strict=True):
        beside = f"median {np.median(column):.2f} of {len(column)} cases"
        yield Figure(f"{name}: least bend of {answer}", column.min(), at_least=0.5, beside=beside)


def _arc(bow: float, scene: Scene, rng: np.random.Generator) -> np.ndarray:
    share, start, goal = np.linspace(0, 1, 20), complex(*scene[0]), complex(*scene[1])
    places = start + (goal - start) * (share + 1j * rng.normal(bow, NOISE) * np.sin(np.pi * share))
    return np.column_stack([share / 2, places.real, places.imag])


def _bend(model: pp.TrajectoryModel, scene: Scene, **question: object) -> float:
    """How far to the left a path lies where it is halfway to the goal, in chords."""
    start, goal, objects = scene
    path = model.predict_one(start=start, goal=goal, objects=objects, **question)
    places = (path[:, 1] + 1j * path[:, 2] - complex(*start)) / complex(*(goal - start))
    return float(places.imag[np.abs(places.real - 0.5).argmin()])


def _scenes(strokes: pl.DataFrame, objects: pl.DataFrame | None) -> list[Scene]:
    columns = ["stroke", "kind", "x", "y"]
    things = {} if objects is None else objects.select(columns).rows_by_key("stroke")
    ends = strokes.group_by("stroke", maintain_order=True).agg(
        pl.col("x", "y").first().name.prefix("start_"), pl.col("x", "y").last()
    )
    return [
        (np.array(row[:2], dtype=float), np.array(row[2:], dtype=float), things.get(stroke, []))
        for stroke, *row in ends.iter_rows()
        if row[:2] != row[2:]
    ]
