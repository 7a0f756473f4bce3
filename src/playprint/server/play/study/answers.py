"""The stored answers as a table, with the measures that the paper takes of each."""

from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.server.play.study.candidates import KINDS, LETTERS, as_places, distance, resampled
from playprint.server.play.study.materials import Scene
from playprint.server.play.study.store import FILE, StudyStore, Trial


def read_answers(folder: Path) -> pl.DataFrame:
    """A row for each answer. docs/study.md lists the columns."""
    if not (folder / FILE).is_file():
        raise InputError(
            f"{folder} holds no {FILE}, so no answers; give the folder of playprint play --study"
        )
    store = StudyStore(folder)
    if not (trials := store.answers()):
        raise InputError(f"{folder} holds no answers yet; collect some with playprint play --study")
    scenes = store.scenes()
    return pl.DataFrame([_measured(trial, scenes[trial.scene - 1]) for trial in trials])


def _measured(trial: Trial, scene: Scene) -> dict[str, object]:
    (start, goal), stroke = scene.ends, resampled(as_places(trial.points))
    paths = {kind: as_places(rows) for kind, rows in trial.offered.items()}
    distances = {kind: float(distance(paths[kind], stroke)) for kind in KINDS}
    between = [distance(first, second) for first, second in combinations(paths.values(), 2)]
    chosen = list(paths)[LETTERS.index(trial.choice)]
    return {
        "participant": trial.participant,
        "simulated": trial.simulated,
        "scene": trial.scene,
        "length": abs(goal - start),
        "intra_distance": float(np.mean(between)),
        **{f"distance_{kind}": value for kind, value in distances.items()},
        "letter": trial.choice,
        "chosen": chosen,
        # The straight line is in no database, and can be nearer than the database's nearest.
        "agrees": distances[chosen] == min(distances.values()),
    }
