"""Everything that a trajectory model has learned."""

from copy import deepcopy
from typing import Any, Self

import numpy as np

from playprint.kernels import Floats
from playprint.learning.blas import single_threaded_blas
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.auto.imitator import AutoImitator
from playprint.trajectories.geometry import PATH_POINTS, SHORTEST, straight_length, to_world
from playprint.trajectories.identity import Identifier
from playprint.trajectories.intake import Intake
from playprint.trajectories.papers.clusters import ClustersImitator
from playprint.trajectories.papers.neighbours import NeighboursImitator
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.strokes import Situation, Stroke, Strokes

METHODS = ("auto", "clusters", "neighbours")
SCENES = 300  # Enough for correlations of 0.15 to stand out.

Imitator = AutoImitator | ClustersImitator | NeighboursImitator


def fit_imitator(
    method: str, strokes: Strokes, intake: Intake, settings: PaperSettings, seed: int
) -> Imitator:
    kinds = len(intake.kinds)
    with single_threaded_blas():
        if method == "clusters":
            return ClustersImitator.fit(strokes, kinds=kinds, settings=settings)
        if method == "neighbours":
            return NeighboursImitator.fit(strokes, kinds=kinds, settings=settings, seed=seed)
        return AutoImitator.fit(strokes, kinds=kinds, vectors=intake.context.vectors, seed=seed)


@storable
class Scene:
    """A situation from training, kept so that a model can be portrayed without its data."""

    ends: Floats = stored("ends", Shape(4))
    objects: Floats = stored("objects", Shape("objects", 3))
    context: Floats = stored("context", Shape("context"))

    @property
    def situation(self) -> Situation:
        return Situation(self.ends, self.objects, self.context)


@storable
class TrajectoryState:
    intake: Intake = stored("intake")
    imitator: Imitator = stored("imitator")
    identifier: Identifier = stored("identifier")
    scenes: tuple[Scene, ...] = stored("scenes")

    @classmethod
    def fit(
        cls, method: str, strokes: Strokes, intake: Intake, settings: PaperSettings, seed: int
    ) -> Self:
        imitator = fit_imitator(method, strokes, intake, settings, seed)
        with single_threaded_blas():
            identifier = Identifier.fit(strokes, seed)
        kept = np.random.default_rng(seed).permutation(len(strokes))[:SCENES]
        scenes = (Scene(*map(np.array, strokes.items[row].situation)) for row in kept)
        return cls(intake, imitator, identifier, tuple(scenes))

    def answer(
        self, player: str | None, situation: Situation, rng: np.random.Generator | None = None
    ) -> Floats:
        """Points in the world: the best guess, or with `rng` a sample."""
        if straight_length(situation.ends) < SHORTEST:
            return to_world(np.zeros((PATH_POINTS, 3)), situation.ends)
        if rng is None:
            return to_world(self.imitator.predict(player, situation), situation.ends)
        return to_world(self.imitator.sample(player, situation, rng), situation.ends)

    def learn(self, player: str, stroke: Stroke) -> None:
        self.imitator.learn(player, stroke)
        self.identifier.learn(player, stroke.points)

    def copy_of(self, player: str) -> tuple[Any, Any] | None:
        """All that is known of one player, for `put`."""
        if player not in self.identifier.players:
            return None
        return deepcopy((self.imitator.players.get(player), self.identifier.players[player]))

    def put(self, player: str, known: tuple[Any, Any] | None) -> None:
        """Replace all that is known of one player."""
        owners: tuple[dict[str, Any], ...] = (self.imitator.players, self.identifier.players)
        for players, own in zip(owners, known or (None, None), strict=True):
            if own is None:
                players.pop(player, None)
            else:
                players[player] = own

    def sizes(self) -> dict[str, int]:
        return {"context": self.intake.context.width}

    def check(self) -> None:
        kinds, context = len(self.intake.kinds), self.intake.context
        if isinstance(self.imitator, AutoImitator):
            own = self.imitator.featurizer
            same = (own.kinds, own.context, own.vectors) == (kinds, context.width, context.vectors)
        else:
            same = self.imitator.kinds == kinds
        expect(same and self.scenes, "a method that fits the kinds and the context")
        for scene in self.scenes:
            known = np.isin(scene.objects[:, 0], np.arange(kinds)).all()
            expect(known and straight_length(scene.ends) >= SHORTEST, "possible situations")
