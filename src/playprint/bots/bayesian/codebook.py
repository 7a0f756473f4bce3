"""The discrete states and actions: prototypes by neural gas, and movement primitives by k-means."""

from dataclasses import field
from typing import Any, Self

import numpy as np

from playprint.bots.bayesian.neural_gas import nearest_prototypes, neural_gas
from playprint.bots.floor import HEIGHT_WEIGHT
from playprint.bots.territory import Territory
from playprint.kernels import Bools, Floats, Indices, Ints
from playprint.learning.kmeans import k_means
from playprint.storage.layout import Shape, expect, storable, stored

PRIMITIVES = 150
DIRECTIONS = 12
# The paper took 50 to 200 prototypes for its mazes. By default there is one for this many cells.
_CELLS_A_PROTOTYPE, _FEWEST, _MOST = 8, 50, 600
# A unit of the state space is this many cells, and as much as a condition's whole range.
UNIT_CELLS = 12
_MOST_CLUSTERED = 30_000
# Turns are compared finely up to a brisk one over this, and on a log scale beyond.
_TURN_GRAIN = 4
# Among the movements: what a full drive counts, and a climb as a share of that.
_SPEED_WEIGHT, _CLIMB_SHARE = 2, 1 / 4
# Below this share of a run, a row is idle.
_IDLE = 1 / 8


@storable(frozen=False)
class Codebook:
    """Each recorded row has a prototype and a primitive, from which all counts follow.

    A primitive is the recorded row nearest to its cluster's centre, so it is something that a
    person did. `babbled` has a row for each trial: prototype, direction, prototype reached.
    """

    prototypes: Floats = stored("prototypes", Shape("prototypes", "dimensions"))
    primitives: Ints = stored("primitives", Shape("primitives", into="rows"))
    prototype: Indices = stored("prototype", Shape("rows", into="prototypes"))
    primitive: Indices = stored("primitive", Shape("rows", into="primitives"))
    babbled: Ints = stored("babbled", Shape("trials", 3))
    counted: dict[int | None, Any] = field(default_factory=dict, init=False)

    @classmethod
    def fit(cls, territory: Territory, prototypes: int | None, primitives: int, seed: int) -> Self:
        rng, recording = np.random.default_rng(seed), territory.recording
        states = as_states(territory, recording.position, recording.conditions)
        moving = np.flatnonzero(is_moving(territory))
        wanted = prototypes or np.clip(
            len(territory.floor.visits) // _CELLS_A_PROTOTYPE, _FEWEST, _MOST
        )
        exact = exact_dimensions(territory)
        found = neural_gas(states[moving], int(min(wanted, len(moving))), exact, rng)
        used, prototype = np.unique(nearest_prototypes(states, found, exact), return_inverse=True)
        rows, primitive = _primitives(movements(territory), moving, primitives, seed)
        nothing = np.zeros((0, 3), dtype=np.int64)
        return cls(found[used], rows, prototype.astype(np.int32), primitive, nothing)

    def check(self) -> None:
        limits = (len(self.prototypes), DIRECTIONS, len(self.prototypes))
        expect(((self.babbled >= 0) & (self.babbled < limits)).all(), "trials within the graph")


def as_states(territory: Territory, position: Floats, conditions: Any) -> Floats:
    """Points of the state space. Height counts for more, as it parts floors."""
    scales = np.where(territory.texts, 1.0, territory.recording.spreads)
    place = position * (1.0, 1.0, HEIGHT_WEIGHT) / (UNIT_CELLS * territory.floor.cell)
    return np.concatenate([place, conditions / scales], axis=-1)


def exact_dimensions(territory: Territory) -> Bools:
    return np.concatenate([np.zeros(3, dtype=np.bool_), territory.texts])


def is_moving(territory: Territory) -> Bools:
    """Idle rows are not learned from: through P(a | previous a), standing would feed on itself."""
    moving = np.abs(territory.recording.step) > territory.floor.cruise * _IDLE
    return moving if moving.any() else ~moving


def movements(territory: Territory) -> Floats:
    """The paper's five numbers for each row: yaw, pitch, and forward, sideward and upward speed."""
    recording = territory.recording
    drive = territory.drive * np.exp(-1j * (recording.heading + recording.turn))
    turns = np.c_[recording.turn, np.radians(territory.nod)] / territory.brisk_turn
    speeds = np.c_[drive.real, drive.imag, territory.climb * _CLIMB_SHARE] / territory.full_drive
    return np.hstack([np.arcsinh(_TURN_GRAIN * turns), _SPEED_WEIGHT * speeds])


def _primitives(movements: Floats, moving: Ints, count: int, seed: int) -> tuple[Ints, Indices]:
    rows = moving[:: -(-len(moving) // _MOST_CLUSTERED)]
    centres, _ = k_means(movements[rows], count, seed)
    plain = np.zeros(movements.shape[1], dtype=np.bool_)
    chosen = np.unique(rows[nearest_prototypes(centres, movements[rows], plain)])
    return chosen, nearest_prototypes(movements, movements[chosen], plain)
