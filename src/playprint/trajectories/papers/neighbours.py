"""The `neighbours` method: k-NN in a database that is drawn to match a player's counts."""

import zlib
from dataclasses import field
from functools import cached_property
from typing import Self

import numpy as np

from playprint.kernels import Floats, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.geometry import PATH_POINTS, smooth, straight_length, to_path
from playprint.trajectories.live.stroke import Situation, Stroke, keep_latest
from playprint.trajectories.live.variation import VariationSettings
from playprint.trajectories.papers.database import Clustered, Database, squared_distances
from playprint.trajectories.papers.responses import Responses
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.papers.zones import ZONES, zone_state

# The paper's databases hold 1,500 instances, and its players drew 1,950 strokes each.
DATABASE_SHARE = 1500 / 1950
MIN_DATABASE = 50
MAX_LEARNED = 512  # strokes from after the fit that a player's database may draw on


@storable
class Instances:
    """Strokes to search among."""

    states: Floats = stored("states", Shape("held", "state"))
    paths: Singles = stored("paths", Shape("held", PATH_POINTS, 3))
    lengths: Floats = stored("lengths", Shape("held"))

    def nearest(self, state: Floats, length: float, settings: PaperSettings) -> Responses:
        """The k nearest, weighted by a Gaussian whose width is the distance of the furthest."""
        distances = squared_distances(self.states, state)
        k = min(settings.k, len(distances))
        close = np.flatnonzero(distances <= np.partition(distances, k - 1)[k - 1])
        rows = close[np.argsort(distances[close], kind="stable")[:k]]
        scaled = distances[rows] / max(distances[rows[-1]], 1e-300)
        weights = np.exp(settings.influence**2 * (scaled[0] - scaled))
        return Responses(self.paths[rows], weights, length / self.lengths[rows])

    def check(self) -> None:
        expect((self.lengths > 0).all(), "strokes that go somewhere")


@storable(tag="neighbours", frozen=False)
class CellCounts:
    """The player model: how often each cell was used. `learned` came after the fit."""

    cells: Ints = stored("cells", Shape("used", into="cells"))
    counts: Ints = stored("counts", Shape("used"))
    learned: Instances = stored("learned")
    learned_cells: Ints = stored("learned_cells", Shape("learned", into="cells"))
    drawn: Instances | None = field(default=None, init=False)

    def check(self) -> None:
        expect((self.counts > 0).all() and (np.diff(self.cells) > 0).all(), "counts by cell")
        expect(len(self.learned_cells) == len(self.learned.lengths), "a cell for each stroke")


@storable(tag="neighbours")
class NeighboursMethod:
    settings: PaperSettings = stored("settings")
    kinds: int = stored("kinds")
    seed: int = stored("seed")
    database_size: int = stored("database_size")
    database: Database = stored("database")
    generic: CellCounts = stored("generic")
    max_learned: int = stored("max_learned")
    variation: VariationSettings = stored("variation")

    @classmethod
    def fit(
        cls, strokes: Strokes, *, kinds: int, settings: PaperSettings, seed: int
    ) -> tuple[Self, dict[str, CellCounts]]:
        states, paths = states_and_paths(strokes, kinds, settings)
        clustered = Clustered.build(states, paths, strokes.lengths, strokes.player_index, settings)
        database = clustered.database
        size = max(round(DATABASE_SHARE * len(strokes) / len(strokes.by_player)), MIN_DATABASE)
        profiles = {
            player: count_cells(database, clustered.cells[rows][clustered.rows[rows] >= 0])
            for player, rows in strokes.by_player.items()
        }
        generic = count_cells(database, database.cells)
        size, variation = settings.database_size or size, VariationSettings()
        return cls(settings, kinds, seed, size, database, generic, MAX_LEARNED, variation), profiles

    def predict(self, profile: CellCounts | None, situation: Situation) -> Floats:
        return self._responses(profile, situation).combined()

    def sample(self, profile: CellCounts | None, situation: Situation, seed: int) -> Floats:
        return self._responses(profile, situation).sampled(self.variation, seed)

    def learn(self, profile: CellCounts | None, stroke: Stroke) -> CellCounts | None:
        """Count the stroke's cell. The player's database is drawn again when it is next needed."""
        state = state_of(stroke.situation, self.kinds, self.settings)
        path = to_path(smooth(stroke.points))
        if np.abs(path[:, 1:]).max() > self._widest:
            return profile  # Pruning would have left it out.
        cell = self.database.closest_cell(state, path)
        usage = profile or count_cells(self.database, self.database.cells[:0])
        at = int(np.searchsorted(usage.cells, cell))
        if at == len(usage.cells) or usage.cells[at] != cell:
            usage.cells = np.insert(usage.cells, at, cell)
            usage.counts = np.insert(usage.counts, at, 0)
        usage.counts[at] += 1
        length = np.array([straight_length(stroke.situation.ends)])
        usage.learned = Instances(
            keep_latest(usage.learned.states, state[None], self.max_learned),
            keep_latest(usage.learned.paths, path[None], self.max_learned),
            keep_latest(usage.learned.lengths, length, self.max_learned),
        )
        usage.learned_cells = keep_latest(usage.learned_cells, np.array([cell]), self.max_learned)
        usage.drawn = None
        return usage

    @cached_property
    def _widest(self) -> float:
        return max(float(np.abs(self.database.paths[:, :, 1:]).max()), 2.0)

    def _responses(self, profile: CellCounts | None, situation: Situation) -> Responses:
        instances = self._database_of(profile)
        state = state_of(situation, self.kinds, self.settings)
        return instances.nearest(state, straight_length(situation.ends), self.settings)

    def _database_of(self, profile: CellCounts | None) -> Instances:
        usage = profile or self.generic
        if usage.drawn is None:
            rng = np.random.default_rng([self.seed, zlib.crc32(usage.counts.tobytes())])
            usage.drawn = draw_database(self.database, usage, self.database_size, rng)
        # Pruning may have left nothing of this player.
        return usage.drawn if len(usage.drawn.lengths) else self._database_of(None)

    def sizes(self) -> dict[str, int]:
        return {"state": max(ZONES * self.kinds, 1), **self.database.sizes()}

    def check(self) -> None:
        whole = np.array_equal(self.generic.cells, np.unique(self.database.cells))
        expect(whole and min(self.kinds, self.seed, self.database_size - 1) >= 0, "a generic model")
        expect(self.max_learned > 0, "a memory of some strokes")


def state_of(situation: Situation, kinds: int, settings: PaperSettings) -> Floats:
    """The zone scores: 18 for three kinds. A game without objects has only the length to go by."""
    state = zone_state(situation.ends, situation.objects, kinds, settings.zone_falloff)
    return state[:-1] if kinds else state


def states_and_paths(
    strokes: Strokes, kinds: int, settings: PaperSettings
) -> tuple[Floats, Floats]:
    """Each stroke's state, and its smoothed path."""
    states = np.array([state_of(stroke.situation, kinds, settings) for stroke in strokes.items])
    return states, np.array([to_path(smooth(stroke.points)) for stroke in strokes.items])


def draw_database(
    database: Database, usage: CellCounts, size: int, rng: np.random.Generator
) -> Instances:
    """Pick a cell by the player's odds, take an instance that is left in it, and repeat.

    Done at once: each cell hands out its instances at the ticks of a Poisson clock whose rate is
    the player's count, and the first `size` ticks win.
    """
    first = database.cell_starts[usage.cells]
    held = database.cell_starts[usage.cells + 1] - first
    rows = np.repeat(first - np.cumsum(held) + held, held) + np.arange(held.sum())
    cells = np.r_[database.cells[rows], usage.learned_cells]
    order = np.argsort(cells + rng.random(len(cells)) / 2)
    cells = cells[order]
    ticks = np.r_[0.0, np.cumsum(rng.exponential(size=len(cells)))]
    rate = usage.counts[np.minimum(np.searchsorted(usage.cells, cells), len(usage.cells) - 1)]
    chosen = order[np.argsort((ticks[1:] - ticks[np.searchsorted(cells, cells)]) / rate)[:size]]
    old, new = rows[chosen[chosen < len(rows)]], chosen[chosen >= len(rows)] - len(rows)
    return Instances(
        np.concatenate([database.states[old], usage.learned.states[new]]),
        np.concatenate([database.paths[old], usage.learned.paths[new]]),
        np.concatenate([database.lengths[old], usage.learned.lengths[new]]),
    )


def count_cells(database: Database, cells: Ints) -> CellCounts:
    nothing = Instances(database.states[:0], database.paths[:0], database.lengths[:0])
    used, counts = np.unique(cells, return_counts=True)
    return CellCounts(used, counts, nothing, cells[:0])
