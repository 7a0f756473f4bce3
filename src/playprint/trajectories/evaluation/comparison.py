"""The models that are compared, and their errors on test strokes."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.core.library import seed_of
from playprint.kernels import Floats
from playprint.learning.bootstrap import mean_interval
from playprint.progress import counted
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.evaluation.hits import HitCounter
from playprint.trajectories.live.geometry import (
    STRAIGHT,
    acd,
    by_arc_length,
    in_frame,
    straight_length,
)
from playprint.trajectories.live.stroke import Situation
from playprint.trajectories.papers.neighbours import (
    Instances,
    NeighboursMethod,
    state_of,
    states_and_paths,
)
from playprint.trajectories.training.pipeline import TrainedMethod

STRAIGHT_LINE = "straight line"

Predictor = Callable[[str, Situation], Floats]


class Candidate(NamedTuple):
    """`player` says whose model answers: own, generic (the population's), or wrong (another's)."""

    method: str
    player: str
    predict: Predictor


def candidates(
    methods: Mapping[str, TrainedMethod], train: Strokes, seed: int
) -> Iterator[Candidate]:
    yield Candidate(STRAIGHT_LINE, "generic", lambda player, situation: STRAIGHT)
    rng = np.random.default_rng(seed)
    ring = [list(train.by_player)[at] for at in rng.permutation(len(train.by_player))]
    other = dict(zip(ring, ring[1:] + ring[:1], strict=True)) if len(ring) > 1 else {}
    for method, trained in methods.items():
        if isinstance(trained.method, NeighboursMethod):
            yield Candidate("own strokes", "own", _own_database(trained.method, train, rng))
        yield Candidate(method, "generic", _as_player(trained, {}))
        yield Candidate(method, "own", trained.predict)
        if other:
            yield Candidate(method, "wrong", _as_player(trained, other))


def errors(compared: list[Candidate], test: Strokes, hits: HitCounter) -> pl.DataFrame:
    """One row for each candidate and stroke, with the three distances.

    The straight line and each method's best guess for the player are also added to `hits`.
    """
    shapes = [by_arc_length(in_frame(stroke.points)) for stroke in test.items]
    frames = []
    for candidate in counted("Testing", compared):
        paths = np.array(
            [
                candidate.predict(p, s.situation)
                for p, s in zip(test.owners, test.items, strict=True)
            ]
        )
        if candidate.player == "own" or candidate.method == STRAIGHT_LINE:
            hits.add(candidate.method, paths, test)
        distances = acd(paths, test.paths)
        columns = {
            "method": candidate.method,
            "model_of": candidate.player,
            "player": test.owners,
            "acd": distances,
            "shape_acd": acd(np.array([by_arc_length(p[:, -2:]) for p in paths]), np.array(shapes)),
            "euclidean": distances * test.lengths,
        }
        frames.append(pl.DataFrame(columns))
    return pl.concat(frames)


def sampled(trained: TrainedMethod, test: Strokes, seed: int) -> Iterator[Floats]:
    """One sample for each stroke, from its player's own model."""
    rng = np.random.default_rng(seed)
    for player, stroke in zip(test.owners, test.items, strict=True):
        yield trained.method.sample(trained.profiles.get(player), stroke.situation, seed_of(rng))


def scores(errors: pl.DataFrame, confidence: float, seed: int) -> pl.DataFrame:
    """Means with intervals over players, and each model's gain over its method's generic one."""
    parts = errors.partition_by("method", "model_of", as_dict=True)
    rows = []
    for (method, model_of), part in parts.items():
        players = part["player"].rank("dense").to_numpy()
        measures = {name: part[name].to_numpy() for name in ("acd", "shape_acd", "euclidean")}
        row: dict[str, object] = {"method": method, "model_of": model_of}
        if model_of != "generic" and (generic := parts.get((method, "generic"))) is not None:
            measures["gain"] = generic["acd"].to_numpy() - measures["acd"]
        for name, values in measures.items():
            low, high = mean_interval(values, players, confidence, seed)
            row |= {name: float(values.mean()), f"{name}_low": low, f"{name}_high": high}
        if "gain" in measures:
            row["players_gaining"] = int((np.bincount(players, measures["gain"]) > 0).sum())
        rows.append(row)
    return pl.DataFrame(rows)


def _as_player(trained: TrainedMethod, stand_ins: Mapping[str, str]) -> Predictor:
    return lambda player, situation: trained.predict(stand_ins.get(player), situation)


def _own_database(method: NeighboursMethod, train: Strokes, rng: np.random.Generator) -> Predictor:
    """The paper's "original user database": a random part of the player's strokes, not pruned."""
    states, paths = states_and_paths(train, method.kinds, method.settings)
    databases = {}
    for player, own in train.by_player.items():
        rows = rng.permutation(own)[: method.database_size]
        databases[player] = Instances(
            states[rows], paths[rows].astype(np.float32), train.lengths[rows]
        )

    def predict(player: str, situation: Situation) -> Floats:
        if player not in databases:
            return method.predict(None, situation)
        state = state_of(situation, method.kinds, method.settings)
        length = straight_length(situation.ends)
        return databases[player].nearest(state, length, method.settings).combined()

    return predict
