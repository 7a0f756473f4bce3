"""The discrete states and actions: prototypes by neural gas, and movement primitives by k-means."""

from typing import Any

import numpy as np

from playprint.bots.live.body import MotionScales
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.papers.neural_gas import nearest_prototypes, neural_gas
from playprint.kernels import Bools, Floats, Indices, Ints
from playprint.learning.kmeans import k_means
from playprint.storage.layout import Shape, expect, storable, stored

PRIMITIVES = 150  # the default number of actions
_CELLS_PER_PROTOTYPE = 8  # by default, so that the number of states grows with the map
_MIN_PROTOTYPES = 50  # the fewest that the paper took for its mazes
_MAX_PROTOTYPES = 600  # bounds the time of a tick
_UNIT_CELLS = 12.0  # this distance counts as much as a condition's whole range
_DIRECTIONS = 12  # few enough that the forward model has counts for each
_HORIZON_SECONDS = 0.35  # long enough for an action to overcome the body's inertia
_MAX_CLUSTERED = 30_000  # bounds the time of k-means
_TURN_GRAIN = 4  # turns are compared finely up to a fast one over this, and on a log scale beyond
_SPEED_WEIGHT = 2  # what a full command counts among the movements
_CLIMB_SHARE = 1 / 4  # and a climb, as a share of that
_IDLE = 1 / 8  # of a run; a slower row is idle


@storable
class Codebook:
    """Each recorded row has a prototype and a primitive, from which all counts follow.

    Attributes:
        primitives: The recorded row nearest to each cluster's centre: something that a person did.
        babbled: A row for each trial: prototype, direction, prototype reached.
        unit_cells: The unit of length of the prototypes.
        directions: The number of sectors by which the forward model counts.
        horizon_seconds: An action's direction is where it would take the body in this time.
    """

    prototypes: Floats = stored("prototypes", Shape("prototypes", "dimensions"))
    primitives: Ints = stored("primitives", Shape("primitives", into="rows"))
    prototype: Indices = stored("prototype", Shape("rows", into="prototypes"))
    primitive: Indices = stored("primitive", Shape("rows", into="primitives"))
    babbled: Ints = stored("babbled", Shape("trials", 3))
    unit_cells: float = stored("unit_cells")
    directions: int = stored("directions")
    horizon_seconds: float = stored("horizon_seconds")

    def direction_of(self, course: Any) -> Any:
        sector = np.round(np.angle(course) / (2 * np.pi) * self.directions)
        return sector.astype(np.int64) % self.directions

    def check(self) -> None:
        expect(self.unit_cells > 0 and 0 < self.horizon_seconds <= 60, "a unit and a horizon")
        expect(0 < self.directions <= 360, "up to 360 directions")
        limits = (len(self.prototypes), self.directions, len(self.prototypes))
        expect(((self.babbled >= 0) & (self.babbled < limits)).all(), "trials within the graph")


class StateSpace:
    """Position and conditions on one scale. In `categorical` dimensions, others are a unit away."""

    def __init__(self, clips: ClipIndex, nav: NavGraph, unit_cells: float) -> None:
        self._weights, self._unit = (1.0, 1.0, nav.height_weight), unit_cells * nav.cell
        self._ranges = np.where(clips.categorical, 1.0, clips.ranges)
        self.categorical = np.concatenate([np.zeros(3, dtype=np.bool_), clips.categorical])

    def points(self, position: Floats, conditions: Any) -> Floats:
        place = position * self._weights / self._unit
        return np.concatenate([place, conditions / self._ranges], axis=-1)


def fit_codebook(
    clips: ClipIndex,
    nav: NavGraph,
    scales: MotionScales,
    prototypes: int | None,
    primitives: int,
    seed: int,
) -> Codebook:
    rng, space = np.random.default_rng(seed), StateSpace(clips, nav, _UNIT_CELLS)
    states = space.points(clips.position, clips.conditions)
    moving = np.flatnonzero(is_moving(clips, scales))
    usual = np.clip(len(nav.visits) // _CELLS_PER_PROTOTYPE, _MIN_PROTOTYPES, _MAX_PROTOTYPES)
    count = int(min(prototypes or usual, len(moving)))
    found = neural_gas(states[moving], count, space.categorical, rng)
    nearest = nearest_prototypes(states, found, space.categorical)
    used, prototype = np.unique(nearest, return_inverse=True)
    rows, primitive = _primitives(_movements(clips, scales), moving, primitives, seed)
    arrays = (found[used], rows, prototype.astype(np.int32), primitive, np.zeros((0, 3), np.int64))
    return Codebook(*arrays, _UNIT_CELLS, _DIRECTIONS, _HORIZON_SECONDS)


def is_moving(clips: ClipIndex, scales: MotionScales) -> Bools:
    """Idle rows are not learned from: through P(a | previous a), standing would feed on itself."""
    moving = np.abs(clips.step) > scales.run_speed * _IDLE
    return moving if moving.any() else ~moving


def _movements(clips: ClipIndex, scales: MotionScales) -> Floats:
    """The paper's five numbers for each row: yaw, pitch, and forward, sideward and upward speed."""
    command = clips.command * np.exp(-1j * (clips.heading + clips.turn))
    turns = np.c_[clips.turn, np.radians(clips.pitch_change)] / scales.fast_turn
    speeds = np.c_[command.real, command.imag, clips.climb * _CLIMB_SHARE] / scales.full_command
    return np.hstack([np.arcsinh(_TURN_GRAIN * turns), _SPEED_WEIGHT * speeds])


def _primitives(movements: Floats, moving: Ints, count: int, seed: int) -> tuple[Ints, Indices]:
    rows = moving[:: -(-len(moving) // _MAX_CLUSTERED)]
    centres, _ = k_means(movements[rows], count, seed)
    plain = np.zeros(movements.shape[1], dtype=np.bool_)
    chosen = np.unique(rows[nearest_prototypes(centres, movements[rows], plain)])
    return chosen, nearest_prototypes(movements, movements[chosen], plain)
