"""The `clusters` method: likelihoods from state clusters to response clusters, updated in play."""

from functools import cached_property
from typing import Self

import numpy as np

from playprint.kernels import Bools, Floats
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.geometry import straight_length, to_path
from playprint.trajectories.papers.database import Clustered, Database
from playprint.trajectories.papers.generator import Generator
from playprint.trajectories.papers.likelihoods import Likelihoods
from playprint.trajectories.papers.responses import Responses
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.papers.traits import traits
from playprint.trajectories.strokes import Situation, Stroke, Strokes
from playprint.trajectories.zones import ZONES, zone_state


@storable(tag="clusters")
class ClustersImitator:
    """`lowest` and `spans` bring each value of a state between 0 and 1, as in training."""

    settings: PaperSettings = stored("settings")
    kinds: int = stored("kinds")
    lowest: Floats = stored("lowest", Shape("state"))
    spans: Floats = stored("spans", Shape("state"))
    database: Database = stored("database")
    traits: Bools = stored("traits", Shape("state_clusters", 3))
    players: dict[str, Likelihoods] = stored("players")

    @classmethod
    def fit(cls, strokes: Strokes, *, kinds: int, settings: PaperSettings) -> Self:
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
        imitator = cls(settings, kinds, lowest, spans, clustered.database, weighed, {})
        for player, state, path in zip(strokes.owners, states, strokes.paths, strict=True):
            imitator._update(player, state, path)
        return imitator

    def predict(self, player: str | None, situation: Situation) -> Floats:
        return self._responses(player, situation).combined()

    def sample(self, player: str | None, situation: Situation, rng: np.random.Generator) -> Floats:
        return self._responses(player, situation).sampled(rng)

    def learn(self, player: str, stroke: Stroke) -> None:
        self._update(player, self._state(stroke.situation), to_path(stroke.points))

    def learning_changes(self) -> Floats:
        """For each state cluster, how far the mean player's likelihoods have moved from generic."""
        generic = self._generator.generic
        changes = np.zeros(len(generic))
        for player in self.players.values():
            for cluster in np.unique(player.cells // generic.shape[1]):
                changes[cluster] += np.abs(player.row(generic, cluster) - generic[cluster]).sum()
        return changes / max(len(self.players), 1)

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self.database, self.settings.k)

    def _state(self, situation: Situation) -> Floats:
        raw = zone_state(situation.ends, situation.objects, self.kinds, self.settings.zone_falloff)
        return (raw - self.lowest) / self.spans

    def _responses(self, player: str | None, situation: Situation) -> Responses:
        own = None if player is None else self.players.get(player)
        return self._generator.responses(
            own, self._state(situation), straight_length(situation.ends)
        )

    def _update(self, player: str, state: Floats, path: Floats) -> None:
        if player not in self.players:
            self.players[player] = Likelihoods.generic(self.database.state_clusters)
        cell, columns = self.database.closest_cell(state, path), self.database.response_clusters
        increment = self.settings.update_increment * int(self.traits[cell // columns].sum())
        self.players[player].update(cell, increment, columns)

    def sizes(self) -> dict[str, int]:
        return {"state": ZONES * self.kinds + 1, **self.database.sizes()}

    def check(self) -> None:
        expect(self.kinds >= 0 and (self.spans > 0).all(), "spans above zero")
