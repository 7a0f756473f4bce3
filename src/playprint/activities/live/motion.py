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
_BETWEEN = (
    *("distance({a}, {b})", "parting({a}, {b})", "relative speed({a}, {b})", "in step({a}, {b})"),
    *("approach({a}, {b})", "approach({b}, {a})", "circling({a}, {b})", "circling({b}, {a})"),
    *("facing({a}, {b})", "facing({b}, {a})", "aligned({a}, {b})"),
)


@storable
class Motion:
    """`bodies` has the channels of each body's x, y and yaw; its x again if it has no yaw."""

    names: tuple[str, ...] = stored("names")
    bodies: Ints = stored("bodies", Shape("bodies", 3, into="channels"))
    pairs: Ints = stored("pairs", Shape("pairs", 2, into="bodies"))

    @property
    def signals(self) -> list[str]:
        """The names of what is derived. Those that need a yaw which is lacking are NaN."""
        own = [f"{signal}({name})" for name in self.names for signal in (*_OWN, *_FACING)]
        between = (
            signal.format(a=self.names[a], b=self.names[b])
            for a, b in self.pairs
            for signal in _BETWEEN
        )
        return [*own, *between]

    def struct(self) -> Any:
        """For the core. It points into this record, which must outlast it."""
        arrays = self.bodies, self.pairs
        return ffi.new("pp_series_motion *", (*map(pointer, arrays), *map(len, arrays)))

    def check(self) -> None:
        expect(len(self.names) == len(self.bodies), "a name for each body")
        expect(len(self.bodies) <= MAX_BODIES, "fewer bodies")
