"""Accuracy on four sets of real strokes, each with its own test split, and on simulated play."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.real_data import folder
from playprint.games.space_navigator import simulate
from playprint.trajectories.live.geometry import acd, to_path

# The greatest ACD, the least share identified, and the greatest AUC of samples.
TARGETS = {
    "shapematch": (0.061, 0.87, 0.62),
    "sapimouse": (0.156, 0.50, 0.62),
    "balabit": (0.237, 0.72, None),
    "football": (0.101, None, None),
}
NEWCOMER_FOLDS = 5
VELOCITY_SECONDS = 0.2


def figures() -> Iterator[Figure]:
    data = folder("trajectories")
    for name, (most_acd, least_identified, most_auc) in TARGETS.items():
        objects = data / f"{name}_objects.parquet"
        evaluation = pp.evaluate_trajectories(
            data / f"{name}_train.parquet",
            test=data / f"{name}_test.parquet",
            objects=objects if objects.exists() else None,
        )
        yield from _errors(name, evaluation, most_acd)
        known = evaluation.identification
        beside = (
            f"{known['blocks']} blocks; mean stated probability {known['mean_probability']:.2f}"
        )
        yield Figure(f"{name}: identified", known["accuracy"], "", None, least_identified, beside)
        yield Figure(f"{name}: AUC of samples", evaluation.sample_auc, at_most=most_auc)
        if name == "shapematch":
            yield _newcomers(data, evaluation.model)
    yield from _with_starting_velocity(data)
    play = simulate(players=32, games=16)
    evaluation = pp.evaluate_trajectories(play.strokes, objects=play.objects, train_episodes=5)
    yield from _errors("simulated", evaluation, None)


def _errors(name: str, evaluation: pp.TrajectoryEvaluation, most: float | None) -> Iterator[Figure]:
    for score in evaluation.scores.iter_rows(named=True):
        model = f"{score['method']}, {score['model_of']}"
        beside = (
            f"{score['acd_low']:.4f} to {score['acd_high']:.4f}; shape {score['shape_acd']:.4f}"
        )
        target = most if model == "auto, own" else None
        yield Figure(f"{name}: ACD of {model}", score["acd"], at_most=target, beside=beside)


def _newcomers(data: Path, full: pp.TrajectoryModel) -> Figure:
    """Every player in turn is left out of the fit, and taught by `learn_one` alone."""
    train, test = (
        pl.read_parquet(data / f"shapematch_{part}.parquet") for part in ("train", "test")
    )
    objects = pl.read_parquet(data / "shapematch_objects.parquet")
    things = objects.rows_by_key("stroke")

    def strokes(frame: pl.DataFrame, players: list[str]) -> Iterator[tuple[str, np.ndarray, list]]:
        own = frame.filter(pl.col("player").is_in(players))
        for (player, stroke), rows in own.group_by("player", "stroke", maintain_order=True):
            yield player, np.array(rows.select("t", "x", "y"), order="C"), things.get(stroke, [])

    errors = []
    for fold in range(NEWCOMER_FOLDS):
        newcomers = full.players[fold::NEWCOMER_FOLDS]
        others = train.filter(~pl.col("player").is_in(newcomers))
        taught = pp.TrajectoryModel().fit(others, objects=objects)
        for player, points, near in strokes(train, newcomers):
            taught.learn_one(player=player, points=points, objects=near)
        for player, points, near in strokes(test, newcomers):
            question = {"start": points[0, 1:], "goal": points[-1, 1:], "objects": near}
            answers = (
                model.predict_one(player=name, **question)
                for model, name in ((full, None), (taught, player), (full, player))
            )
            errors.append([acd(to_path(answer), to_path(points)) for answer in answers])
    generic, online, fitted = np.mean(errors, axis=0)
    return Figure(
        "shapematch: share of the full fit's gain, by learn_one alone",
        (generic - online) / (generic - fitted),
        at_least=0.75,
        beside=f"generic {generic:.4f}, taught {online:.4f}, full fit {fitted:.4f}",
    )


def _with_starting_velocity(data: Path) -> Iterator[Figure]:
    """Once from the track before each run, and once from the run's own first samples."""
    tracks = pl.read_parquet(data / "football_tracks.parquet").sort("player", "episode", "t")
    for source, steps in (("before the start", 2), ("over the first 0.2 s", -2)):
        change = {axis: pl.col(axis).diff(steps).over("player", "episode") for axis in "txy"}
        recent = pl.when(change["t"].abs() < 1.5 * VELOCITY_SECONDS)
        velocities = tracks.select(
            "player",
            "episode",
            "t",
            vx=recent.then(change["x"] / change["t"]),
            vy=recent.then(change["y"] / change["t"]),
        ).unique(["player", "episode", "t"], keep="first")
        train, test = (
            pl.read_parquet(data / f"football_{part}.parquet").join(
                velocities, on=["player", "episode", "t"], how="left", maintain_order="left"
            )
            for part in ("train", "test")
        )
        objects = data / "football_objects.parquet"
        scores = pp.evaluate_trajectories(train, test=test, objects=objects, methods="auto").scores
        own = scores.filter(method="auto", model_of="own")["acd"].item()
        yield Figure(f"football: ACD of auto, with velocity {source}", own)
