"""Motion and relative motion, derived from the positions in a series."""

from typing import Any

from playprint.core.library import ffi, lib, pointer
from playprint.kernels import Ints
from playprint.storage.layout import Shape, expect, storable, stored

MAX_BODIES: int = lib.PP_SERIES_MAX_BODIES
# The names of the signals, in the order in which the core derives them.
_OWN = (
    *("speed", "x velocity", "y velocity", "x speed", "y speed"),
    *("acceleration", "jolt", "turn", "turning"),
)
_FACING = ("spin", "spinning", "forward speed", "sideways speed")
_BETWEEN = ("distance", "parting", "relative speed", "in step")
_EACH_WAY = ("approach", "circling", "facing")


@storable
class Motion:
    """`bodies` has the channels of each body's x, y and yaw; its x again if it has no yaw."""

    names: tuple[str, ...] = stored("names")
    bodies: Ints = stored("bodies", Shape("bodies", 3, into="channels"))
    pairs: Ints = stored("pairs", Shape("pairs", 2, into="bodies"))

    @property
    def measures(self) -> list[tuple[str, tuple[int, ...]]]:
        """What each signal measures, and of which body or bodies."""
        found: list[tuple[str, tuple[int, ...]]] = [
            (measure, (body,)) for body in range(len(self.names)) for measure in (*_OWN, *_FACING)
        ]
        for a, b in self.pairs.tolist():
            found += [(measure, (a, b)) for measure in _BETWEEN]
            found += [(measure, pair) for measure in _EACH_WAY for pair in ((a, b), (b, a))]
            found.append(("aligned", (a, b)))
        return found

    @property
    def signals(self) -> list[str]:
        """The names of what is derived. Those that need a yaw which is lacking are NaN."""
        return [
            f"{measure}({', '.join(self.names[body] for body in bodies)})"
            for measure, bodies in self.measures
        ]

    def struct(self) -> Any:
        """For the core. It points into this record, which must outlast it."""
        arrays = self.bodies, self.pairs
        return ffi.new("pp_series_motion *", (*map(pointer, arrays), *map(len, arrays)))

    def check(self) -> None:
        expect(len(self.names) == len(self.bodies), "a name for each body")
        expect(len(self.bodies) <= MAX_BODIES, "fewer bodies")
