"""Fitting a method by its name, and a whole model around it."""

from typing import Any, NamedTuple

import numpy as np

from playprint.kernels import Floats
from playprint.learning.blas import single_threaded_blas
from playprint.trajectories.encoding.encoder import Encoder
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.fitted import FittedTrajectories, Method, Profile, Scene
from playprint.trajectories.live.stroke import Situation, Stroke
from playprint.trajectories.papers.clusters import ClustersMethod
from playprint.trajectories.papers.neighbours import NeighboursMethod
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.training.auto import fit_auto
from playprint.trajectories.training.identifier import fit_identifier

METHODS = ("auto", "clusters", "neighbours")
SCENES = 300  # Enough for correlations of 0.15 to stand out.


class TrainedMethod(NamedTuple):
    """A method with its part of each player's profile, which is all that a comparison needs."""

    method: Method
    profiles: dict[str, Any]

    def predict(self, player: str | None, situation: Situation) -> Floats:
        return self.method.predict(None if player is None else self.profiles.get(player), situation)

    def learn(self, player: str, stroke: Stroke) -> None:
        self.profiles[player] = self.method.learn(self.profiles.get(player), stroke)


def fit_method(
    name: str, strokes: Strokes, encoder: Encoder, settings: PaperSettings, seed: int
) -> TrainedMethod:
    kinds, vectors = len(encoder.kinds), encoder.context.vectors
    with single_threaded_blas():
        if name == "clusters":
            return TrainedMethod(*ClustersMethod.fit(strokes, kinds=kinds, settings=settings))
        if name == "neighbours":
            return TrainedMethod(
                *NeighboursMethod.fit(strokes, kinds=kinds, settings=settings, seed=seed)
            )
        return TrainedMethod(*fit_auto(strokes, kinds=kinds, vectors=vectors, seed=seed))


def fit_model(
    trained: TrainedMethod, strokes: Strokes, encoder: Encoder, seed: int
) -> FittedTrajectories:
    """Add the identifier, and some scenes, to a method that was fitted on the same strokes."""
    with single_threaded_blas():
        identifier, embeddings = fit_identifier(strokes, seed)
    kept = np.random.default_rng(seed).permutation(len(strokes))[:SCENES]
    scenes = tuple(Scene(*map(np.array, strokes.items[row].situation[:3])) for row in kept)
    profiles = {name: Profile(trained.profiles[name], own) for name, own in embeddings.items()}
    return FittedTrajectories(encoder, trained.method, identifier, scenes, profiles)
