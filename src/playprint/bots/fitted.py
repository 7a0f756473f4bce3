"""All that a bot model has learned, which is what its file holds."""

from dataclasses import replace
from typing import Self

import numpy as np

from playprint.bots.encoding.encoder import Encoder
from playprint.bots.encoding.engagements import Engagements
from playprint.bots.encoding.recording import Recording
from playprint.bots.live.combat import CombatModel
from playprint.bots.live.inputs import InputModel
from playprint.bots.papers.codebook import Codebook
from playprint.errors import InputError
from playprint.messages import listing
from playprint.storage.layout import expect, storable, stored


@storable
class GridSettings:
    """What fixes the size of a map's cells, which is also the unit of the stored prototypes.

    Attributes:
        cell_seconds: A cell is as wide as people run in this time.
        max_nodes: A map that would have more cells gets wider ones.
        height_weight: Being above or below a place counts this much more than being beside it.
        top_quantile: The quantile of all steps that is the top speed.
        idle_ratio: Someone who is this many times slower than that is not moving.
        run_quantile: The quantile of the moving steps that is a run.
    """

    cell_seconds: float = stored("cell_seconds")
    max_nodes: int = stored("max_nodes")
    height_weight: float = stored("height_weight")
    top_quantile: float = stored("top_quantile")
    idle_ratio: float = stored("idle_ratio")
    run_quantile: float = stored("run_quantile")

    def check(self) -> None:
        expect(min(self.cell_seconds, self.height_weight, self.idle_ratio) > 0, "scales above 0")
        expect(0 <= self.top_quantile <= 1 and 0 <= self.run_quantile <= 1, "quantiles")
        # However wide the cells are, eight of them meet at the origin.
        expect(self.max_nodes >= 8, "room for eight cells")


@storable
class FittedMap:
    """Only the method `bayesian` has a codebook, and only a model that fights engagements."""

    recording: Recording = stored("recording")
    codebook: Codebook | None = stored("codebook", default=None)
    engagements: Engagements | None = stored("engagements", default=None)

    def sizes(self) -> dict[str, int]:
        return {"rows": len(self.recording)}


@storable
class FittedBots:
    """Tracks without a player, or without a map, have one that is called "".

    There are no profiles: a player's style is their part of each map's recording. `style_weight`
    is the mismatch that a bot accepts to keep to that player's shares of each way of moving.
    """

    tick: float = stored("tick")
    players: tuple[str, ...] = stored("players", stacked=True)
    encoder: Encoder = stored("encoder")
    input_model: InputModel = stored("input_model")
    grid: GridSettings = stored("grid")
    maps: dict[str, FittedMap] = stored("maps")
    combat: CombatModel | None = stored("combat", default=None)
    style_weight: float = stored("style_weight", default=0.0)

    def map_named(self, name: str | None) -> str:
        """The only map needs no name, and tracks that had no map do for any."""
        if list(self.maps) == [""] or (name is None and len(self.maps) == 1):
            return next(iter(self.maps))
        if name not in self.maps:
            problem = "say which map" if name is None else f"there is no map {name!r}"
            raise InputError(f"{problem}; the model knows {listing(self.maps)}")
        return name

    def with_codebook(self, name: str, codebook: Codebook) -> Self:
        return replace(self, maps=self.maps | {name: replace(self.maps[name], codebook=codebook)})

    def sizes(self) -> dict[str, int]:
        conditions = len(self.encoder.conditions)
        return {
            "players": len(self.players),
            "conditions": conditions,
            "dimensions": 3 + conditions,
            "inputs": len(self.encoder.inputs),
        }

    def check(self) -> None:
        counts = [len(each.levels) for each in self.encoder.inputs]
        expect(self.tick > 0 and self.maps, "a tick and a map")
        expect(np.diff(self.input_model.bounds).tolist() == counts, "an effect for each level")
        for each in self.maps.values():
            inputs = each.recording.inputs
            expect(((inputs >= 0) & (inputs < counts)).all(), "inputs within their levels")
        if combat := self.combat:
            fought = (each.engagements for each in self.maps.values() if each.engagements)
            expect(any(len(each.rows) for each in fought), "a recorded fight")
            expect(-1 <= combat.trigger < len(counts), "a trigger among the inputs")
            expect(combat.trigger < 0 or 0 <= combat.rest < counts[combat.trigger], "its level")
