"""All that a trajectory model has learned: its parameters, and a profile of each player."""

from typing import Any

import numpy as np

from playprint.kernels import Floats, Ints
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.encoding.encoder import Encoder
from playprint.trajectories.live.auto import AutoMethod, AutoProfile
from playprint.trajectories.live.geometry import PATH_POINTS, SHORTEST, straight_length, to_world
from playprint.trajectories.live.identifier import Identifier, PlayerEmbedding
from playprint.trajectories.live.obstacles.costs import CostModel
from playprint.trajectories.live.obstacles.demands import meet_demands
from playprint.trajectories.live.stroke import UNBOUNDED, Situation, Stroke
from playprint.trajectories.papers.clusters import ClustersMethod
from playprint.trajectories.papers.likelihoods import Likelihoods
from playprint.trajectories.papers.neighbours import CellCounts, NeighboursMethod

Method = AutoMethod | ClustersMethod | NeighboursMethod
"""Each has `predict`, `sample` and `learn`, which take its kind of profile, or None for generic."""

_PROFILE_OF = {AutoMethod: AutoProfile, ClustersMethod: Likelihoods, NeighboursMethod: CellCounts}


@storable
class Scene:
    """A situation from training, kept so that a model can be described without its data."""

    ends: Floats = stored("ends", Shape(4))
    objects: Floats = stored("objects", Shape("objects", 4))
    context: Floats = stored("context", Shape("context"))

    @property
    def situation(self) -> Situation:
        return Situation(self.ends, self.objects, self.context)


@storable
class Profile:
    """What has been learned of one player. `neighbours` may have kept none of their strokes."""

    method: AutoProfile | Likelihoods | CellCounts | None = stored("method")
    embedding: PlayerEmbedding = stored("embedding")


@storable
class FittedTrajectories:
    """The root of a model file. Only `profiles` changes after the fit."""

    encoder: Encoder = stored("encoder")
    method: Method = stored("method")
    identifier: Identifier = stored("identifier")
    scenes: tuple[Scene, ...] = stored("scenes")
    profiles: dict[str, Profile] = stored("profiles", stacked=True)

    def predict(self, player: str | None, situation: Situation) -> Floats:
        """The best guess, as a path in the start-to-goal frame."""
        return self.method.predict(self.method_profile(player), situation)

    def answer(self, player: str | None, situation: Situation, seed: int | None = None) -> Floats:
        """Points in the world: the best guess, or with a seed a sample."""
        if straight_length(situation.ends) < SHORTEST:
            path = np.zeros((PATH_POINTS, 3))
        elif seed is None:
            path = self.predict(player, situation)
        else:
            path = self.method.sample(self.method_profile(player), situation, seed)
        points = to_world(path, situation.ends)
        if len(situation.forbidden) or situation.bounds is not UNBOUNDED:
            meet_demands(points, situation)
        return points

    def learn(self, player: str, stroke: Stroke) -> None:
        known = self.profiles.get(player)
        self.profiles[player] = Profile(
            self.method.learn(self.method_profile(player), stroke),
            self.identifier.learn(known.embedding if known else None, stroke.points),
        )

    def identify(self, groups: list[list[Floats]]) -> tuple[Ints, Floats]:
        """For each group of strokes by one person, the likeliest of `profiles`, and how likely."""
        embeddings = [profile.embedding for profile in self.profiles.values()]
        return self.identifier.best_matches(embeddings, groups)

    @property
    def costs(self) -> CostModel | None:
        """What objects cost a path. Only `auto` learns that, and only from strokes among some."""
        steering = self.method.steering if isinstance(self.method, AutoMethod) else None
        return steering.costs if steering else None

    def method_profile(self, player: str | None) -> Any:
        """The method's part of a profile, or None. `check` sees that it is the method's kind."""
        return self.profiles[player].method if player in self.profiles else None

    def busiest(self, most: int) -> list[str]:
        """The players with most strokes, in the order in which they were met."""
        ranked = sorted(self.profiles, key=lambda name: -self.profiles[name].embedding.strokes)
        chosen = set(ranked[:most])
        return [player for player in self.profiles if player in chosen]

    def sizes(self) -> dict[str, int]:
        own = {"context": self.encoder.context.width, "dimensions": len(self.identifier.centre)}
        return own | self.method.sizes()

    def check(self) -> None:
        kinds, context = len(self.encoder.kinds), self.encoder.context
        if isinstance(self.method, AutoMethod):
            own = self.method.featurizer
            same = (own.kinds, own.context, own.vectors) == (kinds, context.width, context.vectors)
        else:
            same = self.method.kinds == kinds
        expect(same and self.scenes, "a method that fits the kinds and the context")
        found = {type(profile.method) for profile in self.profiles.values() if profile.method}
        expect(found <= {_PROFILE_OF[type(self.method)]}, "profiles of the model's method")
        for scene in self.scenes:
            known = np.isin(scene.objects[:, 0], np.arange(kinds)).all()
            expect(known and straight_length(scene.ends) >= SHORTEST, "possible situations")
