"""All that a bot model has learned, which is what its file holds."""

from dataclasses import field
from typing import Self

import numpy as np

from playprint.bots.bayesian.codebook import Codebook
from playprint.bots.columns import Columns
from playprint.bots.controls import Controls
from playprint.bots.intake import on_named_maps, record, warn_of_coarse_times, warn_of_headings
from playprint.bots.recording import Recording
from playprint.bots.sampling import Sampling, usual_tick
from playprint.bots.territory import Territory
from playprint.errors import InputError
from playprint.messages import listing
from playprint.storage.layout import expect, storable, stored
from playprint.tables import Table, warn_of_units


@storable(frozen=False)
class Level:
    """One map. Only the method `bayesian` has a codebook."""

    recording: Recording = stored("recording")
    codebook: Codebook | None = stored("codebook", default=None)
    territory: Territory | None = field(default=None, init=False)

    def sizes(self) -> dict[str, int]:
        return {"rows": len(self.recording)}


@storable
class BotState:
    """Tracks without a player, or without a map, have one that is called ""."""

    tick: float = stored("tick")
    players: tuple[str, ...] = stored("players")
    columns: Columns = stored("columns")
    controls: Controls = stored("controls")
    levels: dict[str, Level] = stored("levels")

    @classmethod
    def of(cls, table: Table) -> Self:
        table = on_named_maps(table)
        tick, columns = usual_tick(table), Columns.of(table)
        sampling = Sampling.of(table, tick)
        players = tuple(sampling.of_clips("player").unique().sort())
        recording = record(sampling, columns, players)
        if not recording.step.any():
            raise InputError(f"{table.source}: nobody moves, so there is nothing to learn")
        warn_of_units(table)
        warn_of_coarse_times(table)
        warn_of_headings(table, columns)
        controls, recording = Controls.fit(recording, sampling.logged, columns, tick)
        maps = sampling.of_clips("map").to_numpy()
        order = np.argsort(recording.player, kind="stable")
        levels = {m: Level(recording.clips(order[maps[order] == m])) for m in sorted(set(maps))}
        return cls(tick, players, columns, controls, levels)

    def map_named(self, name: str | None) -> str:
        """The only map needs no name, and tracks that had no map do for any."""
        if list(self.levels) == [""] or (name is None and len(self.levels) == 1):
            return next(iter(self.levels))
        if name not in self.levels:
            problem = "say which map" if name is None else f"there is no map {name!r}"
            raise InputError(f"{problem}; the model knows {listing(self.levels)}")
        return name

    def territory(self, name: str) -> Territory:
        level = self.levels[name]
        if level.territory is None:
            level.territory = Territory(level.recording, self.columns, self.controls, self.tick)
        return level.territory

    def sizes(self) -> dict[str, int]:
        conditions = len(self.columns.conditions)
        return {
            "players": len(self.players),
            "conditions": conditions,
            "dimensions": 3 + conditions,
            "inputs": len(self.columns.inputs),
        }

    def check(self) -> None:
        counts = [len(each.levels) for each in self.columns.inputs]
        expect(self.tick > 0 and self.levels, "a tick and a map")
        expect(np.diff(self.controls.bounds).tolist() == counts, "an effect for each level")
        for level in self.levels.values():
            inputs = level.recording.inputs
            expect(((inputs >= 0) & (inputs < counts)).all(), "inputs within their levels")
