"""The `clusters` method: likelihoods from state clusters to response clusters, updated in play."""

from collections.abc import Collection
from functools import cached_property
from typing import Self

import numpy as np

from playprint.kernels import Bools, Floats
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.geometry import straight_length, to_path
from playprint.trajectories.live.stroke import Situation, Stroke
from playprint.trajectories.live.variation import VariationSettings
from playprint.trajectories.papers.database import Clustered, Database
from playprint.trajectories.papers.generator import Generator
from playprint.trajectories.papers.likelihoods import Likelihoods
from playprint.trajectories.papers.responses import Responses
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.papers.traits import traits
from playprint.trajectories.papers.zones import ZONES, zone_state


@storable(tag="clusters")
class ClustersMethod:
    """`lowest` and `spans` bring each value of a state between 0 and 1, as in training."""

    settings: PaperSettings = stored("settings")
    kinds: int = stored("kinds")
    lowest: Floats = stored("lowest", Shape("state"))
    spans: Floats = stored("spans", Shape("state"))
    database: Database = stored("database")
    traits: Bools = stored("traits", Shape("state_clusters", 3))
    variation: VariationSettings = stored("variation")

    @classmethod
    def fit(
        cls, strokes: Strokes, *, kinds: int, settings: PaperSettings
    ) -> tuple[Self, dict[str, Likelihoods]]:
        situations = (stroke.situation for stroke in strokes.items)
        raw = np.array(
            [zone_state(s.ends, s.objects, kinds, settings.zone_falloff) for s in situations]
        )
        lowest, spans = raw.min(axis=0), np.ptp(raw, axis=0)
        spans[spans == 0] = 1
        states = (raw - lowest) / spans
        clustered = Clustered.build(
            states, strokes.paths, strokes.lengths, strokes.player_index, settings
        )
        weighed = traits(strokes, states, clustered, settings)
        variation = VariationSettings()
        method = cls(settings, kinds, lowest, spans, clustered.database, weighed, variation)
        profiles: dict[str, Likelihoods] = {}
        for player, state, path in zip(strokes.owners, states, strokes.paths, strict=True):
            profiles[player] = method._update(profiles.get(player), state, path)
        return method, profiles

    def predict(self, profile: Likelihoods | None, situation: Situation) -> Floats:
        return self._responses(profile, situation).combined()

    def sample(self, profile: Likelihoods | None, situation: Situation, seed: int) -> Floats:
        return self._responses(profile, situation).sampled(self.variation, seed)

    def learn(self, profile: Likelihoods | None, stroke: Stroke) -> Likelihoods:
        return self._update(profile, self._state(stroke.situation), to_path(stroke.points))

    def learning_changes(self, profiles: Collection[Likelihoods]) -> Floats:
        """For each state cluster, how far the mean player's likelihoods have moved from generic."""
        generic = self._generator.generic
        changes = np.zeros(len(generic))
        for player in profiles:
            for cluster in np.unique(player.cells // generic.shape[1]):
                changes[cluster] += np.abs(player.row(generic, cluster) - generic[cluster]).sum()
        return changes / max(len(profiles), 1)

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self.database, self.settings.k)

    def _state(self, situation: Situation) -> Floats:
        raw = zone_state(situation.ends, situation.objects, self.kinds, self.settings.zone_falloff)
        return (raw - self.lowest) / self.spans

    def _responses(self, profile: Likelihoods | None, situation: Situation) -> Responses:
        return self._generator.responses(
            profile, self._state(situation), straight_length(situation.ends)
        )

    def _update(self, profile: Likelihoods | None, state: Floats, path: Floats) -> Likelihoods:
        profile = profile or Likelihoods.generic(self.database.state_clusters)
        cell, columns = self.database.closest_cell(state, path), self.database.response_clusters
        increment = self.settings.update_increment * int(self.traits[cell // columns].sum())
        profile.update(cell, increment, columns)
        return profile

    def sizes(self) -> dict[str, int]:
        return {"state": ZONES * self.kinds + 1, **self.database.sizes()}

    def check(self) -> None:
        expect(self.kinds >= 0 and (self.spans > 0).all(), "spans above zero")
