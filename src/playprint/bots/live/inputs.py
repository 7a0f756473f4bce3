"""What each input does, and which inputs give a move.

The body keeps a share of its last step, `inertia`, and makes up the rest from its velocity
*command*: the step that it would settle to if the inputs were held. Each level of each input adds
a command along the heading, a command along the map's axes, and a turn.
"""

import numpy as np

from playprint.bots.live.vehicle import VehicleModel
from playprint.core.library import ffi, lib, pointer
from playprint.kernels import Floats, Indices, Ints
from playprint.storage.layout import Shape, expect, storable, stored


@storable
class InputModel:
    """`effects` has a row for each level of each input: forward, left, x, y and turn.

    `bounds` says where each input's rows begin. `steers` and `turns` say whether the inputs explain
    the body's course and its turns. `shift` is how many ticks late they were logged, or early if
    negative; the recordings hold them in step.

    A `vehicle` has a model of its own, and no `effects`. `fault` says in words why the inputs
    cannot steer, if they cannot.
    """

    steers: bool = stored("steers")
    turns: bool = stored("turns")
    inertia: float = stored("inertia")
    bounds: Ints = stored("bounds", Shape("input_bounds"))
    effects: Floats = stored("effects", Shape("all_levels", 5))
    shift: int = stored("shift", default=0)
    vehicle: VehicleModel | None = stored("vehicle", default=None)
    fault: str = stored("fault", default="")

    @property
    def steers_by(self) -> str:
        return "inputs" if self.vehicle or (self.steers and not self.fault) else "velocity"

    def check(self) -> None:
        bounds = self.bounds
        expect(len(bounds) and bounds[0] == 0 and bounds[-1] == len(self.effects), "all levels")
        expect(0 <= self.inertia < 1, "an inertia below 1")
        expect(not self.vehicle or self.vehicle.fits(np.diff(bounds).tolist()), "known controls")


def nearest_inputs(
    effects: Floats,
    bounds: Ints,
    command: complex,
    turn: float,
    heading: float,
    usual: Indices,
    last: Indices,
    command_scale: float,
    turn_scale: float,
) -> Indices:
    """The levels nearest to a command and a turn, by coordinate descent from the `usual` ones."""
    held = [pointer(np.ascontiguousarray(each)) for each in (effects, bounds)]
    model = (ffi.cast("pp_level_effect *", held[0]), held[1], len(usual))
    wanted = ((command.real, command.imag), turn, heading, command_scale, turn_scale)
    chosen = np.empty(len(usual), dtype=np.int32)
    lib.pp_nearest_inputs([model], [wanted], usual.tolist(), last.tolist(), pointer(chosen))
    return chosen
