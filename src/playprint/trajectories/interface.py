"""What the server, the reports and the command need of a model, beyond its public methods."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from playprint.core.library import seed_of
from playprint.kernels import Floats
from playprint.tables import read_strokes
from playprint.trajectories.analysis.identification import warn_of_sampling_rate
from playprint.trajectories.analysis.reactions import reactions
from playprint.trajectories.analysis.styles import MIN_STROKES as MIN_STROKES
from playprint.trajectories.analysis.styles import (
    PROBE_SCENES,
    MedianPlayer,
    median_player,
    radial_paths,
    sidestep,
    styles,
)
from playprint.trajectories.encoding.encoder import usable_points
from playprint.trajectories.encoding.objects import Objects
from playprint.trajectories.evaluation.hits import gaps_by_kind
from playprint.trajectories.evaluation.levels import Level, LevelReaction, reactions_by_level
from playprint.trajectories.fitted import Profile as Profile
from playprint.trajectories.live.descriptors import USUAL_INTERVAL, describe
from playprint.trajectories.live.geometry import PATH_POINTS as PATH_POINTS
from playprint.trajectories.live.geometry import acd, straight_length, to_path
from playprint.trajectories.live.identifier import PlayerEmbedding as PlayerEmbedding
from playprint.trajectories.live.stroke import Situation as Situation
from playprint.trajectories.live.stroke import Stroke
from playprint.trajectories.model import TrajectoryModel

if TYPE_CHECKING:
    from playprint.trajectories.evaluation.evaluate import TrajectoryEvaluation

_RANKED_STROKES = 400  # enough to show the range of errors
_TRIED_PLAYERS = 8  # for pictures of ways round; bounds the time if nobody avoids anything
_WARM_UP_STROKES = 4  # Some kernels run only once a profile has a few.


def prepare_learning(
    model: TrajectoryModel,
    player: str,
    points: ArrayLike,
    objects: Objects | None,
    context: Mapping[str, Any] | None,
) -> Callable[[], None] | None:
    """`learn_one` in two steps, so that a stroke can be stored in between.

    The stroke is checked at once, and the function that is returned learns it. There is none for
    a stroke that goes nowhere.
    """
    stroke = model._checked_stroke(player, points, objects, context)
    return (lambda: model._learn(player, stroke)) if stroke else None


def detached(model: TrajectoryModel, player: str | None) -> TrajectoryModel:
    """A model that answers for one player as `model` does at this moment, under a lock of its own.

    A long search in it keeps nobody waiting for `model`. Only the profile is copied.
    """
    with model._lock:
        fitted = model._fitted
        profiles = {player: deepcopy(fitted.profiles[player])} if player in fitted.profiles else {}
    apart = TrajectoryModel(method=model.method, seed=model.seed, paper=model.paper)
    apart._adopt(replace(fitted, profiles=profiles), model._origin)
    apart._rng = model._rng
    return apart


def warm_up(model: TrajectoryModel) -> None:
    """Run every kernel that a call may need, under the empty name, which no caller can have."""
    with model._lock:
        fitted = model._fitted
        situation = fitted.scenes[0].situation
        for _ in range(_WARM_UP_STROKES):
            points = fitted.answer("", situation, 0)
            fitted.learn("", Stroke(situation, points))
            fitted.answer("", situation)
        fitted.identifier.best_matches([fitted.profiles[""].embedding], [[points]])
        styles(replace(fitted, profiles={"": fitted.profiles[""]}))
        model.forget("")


def has_profile(model: TrajectoryModel, player: str) -> bool:
    """Whether a player is among `model.players`, without listing them all."""
    return player in model._fitted.profiles


def context_columns(model: TrajectoryModel) -> dict[str, bool]:
    """The names that a call's context must have, each with whether it holds numbers."""
    return {each.name: not each.levels for each in model._fitted.encoder.context.columns}


def usual_pace(model: TrajectoryModel) -> tuple[float, float]:
    """The seconds that a stroke takes, and those between two of its points."""
    fitted = model._fitted
    ends = [fitted.answer(None, scene.situation)[-1, 0] for scene in fitted.scenes[:PROBE_SCENES]]
    return float(np.median(ends)), float(np.median(fitted.identifier.scores.knots[USUAL_INTERVAL]))


def identity_scores(
    model: TrajectoryModel, strokes: pl.DataFrame
) -> Callable[[Sequence[PlayerEmbedding]], Floats]:
    """A function that scores any players for these strokes. `identify` is the softmax of all."""
    identifier = model._fitted.identifier
    table = read_strokes(strokes, roles=model._roles, time_deltas=False)
    warn_of_sampling_rate(identifier, table)
    group = np.array([describe(points) for points in usable_points(table).values()])

    def scores(players: Sequence[PlayerEmbedding]) -> Floats:
        [(_, [found])] = identifier.log_likelihoods(players, [group])
        return np.asarray(found / identifier.temperature)

    return scores


def busiest_players(model: TrajectoryModel, most: int) -> list[str]:
    """The players with most strokes, in the order in which they were met."""
    with model._lock:
        return model._fitted.busiest(most)


def strokes_by_player(model: TrajectoryModel) -> dict[str, int]:
    with model._lock:
        return {name: own.embedding.strokes for name, own in model._fitted.profiles.items()}


def median_player_of(model: TrajectoryModel) -> MedianPlayer:
    """What the words of a style compare with. It reads every profile, so a server keeps it."""
    with model._lock:
        return median_player(model._fitted)


def sidesteps(model: TrajectoryModel, player: str) -> Iterator[float]:
    """A player's sidestep for each kind of object. The model is free between two of them."""
    for kind in range(len(model._fitted.encoder.kinds)):
        with model._lock:
            found = sidestep(model._fitted, player, kind)
        yield found


def styles_of(
    model: TrajectoryModel,
    players: Sequence[str],
    probed: Mapping[str, Sequence[float]] | None = None,
    usual: MedianPlayer | None = None,
) -> pl.DataFrame:
    """Some players' rows of `model.styles()`.

    `probed` has the `sidesteps` that are known. With `usual`, from `median_player_of`, no other
    player's profile is read.
    """
    with model._lock:
        y_down = model._roles.y_down
        return styles(model._fitted, players, y_down=y_down, usual=usual, probed=probed)


def outward_paths(model: TrajectoryModel, player: str | None) -> Floats:
    """A player's paths in eight directions, as (x, y) from (0, 0) in typical lengths."""
    with model._lock:
        return radial_paths(model._fitted, player)


def path_distance(first: Floats, second: Floats) -> float:
    """The ACD between two strokes, each given as rows of (t, x, y)."""
    return float(acd(to_path(first), to_path(second)))


def reactions_of(
    model: TrajectoryModel,
    players: Sequence[str | None],
    context: Mapping[str, Any] | Level | None = None,
) -> pl.DataFrame:
    """Some players' rows of `model.reactions()`. The player None is the population."""
    setting: Floats | None = None
    if isinstance(context, Level):
        setting = context.context
    elif context is not None:
        setting = model._situation(np.zeros(4), None, context).context
    with model._lock:
        return reactions(model._fitted, players, setting)


def reactions_by_context(model: TrajectoryModel) -> dict[str, list[LevelReaction]]:
    """For each kind, the population's reaction at each value of the categories that change it."""
    with model._lock:
        return reactions_by_level(model._fitted)


def ways_round(
    model: TrajectoryModel, players: Sequence[str], most: int, count: int, rng: np.random.Generator
) -> list[tuple[str | None, str, "SampledPaths"]]:
    """Player, kind and paths, in situations from training where an avoided kind is in the way.

    Situations are chosen by the straight line alone, so that no path is cherry-picked. The
    players take turns, after the population.
    """
    with model._lock:
        fitted, found = model._fitted, []
        scenes = sorted(fitted.scenes, key=lambda scene: -straight_length(scene.ends))
        left = [scene.situation for scene in scenes[: len(scenes) // 2 + 1]]
        for player in islice(cycle([None, *players]), _TRIED_PLAYERS):
            depths = np.array([_depths(model, player, situation) for situation in left])
            if not depths.size or depths.max() <= 0:
                continue
            at, kind = divmod(int(depths.argmax()), depths.shape[1])
            situation = left[at]
            left = [other for other in left if (other.ends != situation.ends).any()]
            samples = [fitted.answer(player, situation, seed_of(rng)) for _ in range(count)]
            paths = SampledPaths(situation, samples, fitted.answer(player, situation))
            found.append((player, fitted.encoder.kinds[kind], paths))
            if len(found) == most:
                break
        return found


def _depths(model: TrajectoryModel, player: str | None, situation: Situation) -> Floats:
    """By kind: how much further than its ends the straight line goes into the player's berth."""
    table, ends = reactions(model._fitted, [player], situation.context), situation.ends
    berths = np.where(table["reaction"] == "avoids", table["distance"].fill_null(0), -np.inf)
    line, start, goal = (
        gaps_by_kind(ends.reshape(2, 2)[rows], situation.objects, len(table))
        for rows in ([0, 1], [0, 0], [1, 1])
    )
    depths: Floats = np.minimum(berths, np.minimum(start, goal)) - line
    return depths


class SampledPaths(NamedTuple):
    """One player's samples and best guess, as rows of (t, x, y)."""

    situation: Situation
    samples: list[Floats]
    guess: Floats


def sample_paths(
    model: TrajectoryModel, player: str, count: int, rng: np.random.Generator
) -> SampledPaths:
    """Paths for a fairly long stroke from training, which is the same for every player."""
    with model._lock:
        fitted = model._fitted
        scenes = sorted(fitted.scenes, key=lambda scene: straight_length(scene.ends))
        situation = scenes[len(scenes) * 3 // 4].situation
        samples = [fitted.answer(player, situation, seed_of(rng)) for _ in range(count)]
        return SampledPaths(situation, samples, fitted.answer(player, situation))


class PredictedStroke(NamedTuple):
    """A test stroke with two predictions, and the ACD of the player's own."""

    player: str
    situation: Situation
    real: Floats
    own: Floats
    generic: Floats
    error: float


def example_predictions(evaluation: "TrajectoryEvaluation", count: int) -> list[PredictedStroke]:
    """Long test strokes, spread evenly over the range of errors so that none is cherry-picked."""
    fitted, test = evaluation.model._fitted, evaluation._test
    long = np.flatnonzero(test.lengths >= np.median(test.lengths))
    found = []
    for row in np.random.default_rng(0).permutation(long)[:_RANKED_STROKES]:
        player, (situation, real) = test.owners[row], test.items[row]
        own, generic = fitted.answer(player, situation), fitted.answer(None, situation)
        found.append(
            PredictedStroke(player, situation, real, own, generic, path_distance(own, real))
        )
    found.sort(key=lambda stroke: stroke.error)
    ranks = dict.fromkeys(int((at + 0.5) / count * len(found)) for at in range(count))
    return [found[rank] for rank in ranks]


def database_responses(model: TrajectoryModel) -> tuple[list[int], Floats]:
    """A `clusters` model's database: each instance's state cluster, and its (x, y) in the frame."""
    database = _clusters_method(model).database
    clusters = database.cells // database.response_clusters
    return clusters.tolist(), database.paths[:, :, 1:].astype(np.float64)


def state_cluster_distances(model: TrajectoryModel, ends: Floats, objects: Objects) -> Floats:
    """How far a situation's state lies from the centre of each of a `clusters` model's clusters."""
    method = _clusters_method(model)
    state = method._state(model._situation(ends, objects, None))
    distances: Floats = np.linalg.norm(method.database.state_centres - state, axis=1)
    return distances


def _clusters_method(model: TrajectoryModel) -> Any:
    assert model.method == "clusters"
    return model._fitted.method
