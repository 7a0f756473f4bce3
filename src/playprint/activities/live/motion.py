"""Motion and relative motion, derived from the positions in a series."""

import math

import numpy as np

from playprint.angles import wrap_radians
from playprint.kernels import Floats, Ints, kernel
from playprint.storage.layout import Shape, expect, storable, stored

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
        """The names of what `derive` returns. Those that need a yaw which is lacking are NaN."""
        own = [f"{signal}({name})" for name in self.names for signal in (*_OWN, *_FACING)]
        between = (
            signal.format(a=self.names[a], b=self.names[b])
            for a, b in self.pairs
            for signal in _BETWEEN
        )
        return [*own, *between]

    def derive(self, rows: Floats) -> Floats:
        """From rows one tick apart, the signals of all but the first two."""
        return _derive(rows, self.bodies, self.pairs)

    def check(self) -> None:
        expect(len(self.names) == len(self.bodies), "a name for each body")


_PER_BODY, _PER_PAIR = len(_OWN) + len(_FACING), len(_BETWEEN)


@kernel
def _derive(rows: Floats, bodies: Ints, pairs: Ints) -> Floats:
    out = np.empty((len(rows) - 2, _PER_BODY * len(bodies) + _PER_PAIR * len(pairs)))
    position = np.empty(len(bodies), dtype=np.complex128)
    step, facing = position.copy(), position.copy()
    for row in range(len(out)):
        at = 0
        for body in range(len(bodies)):
            x, y, yaw = bodies[body, 0], bodies[body, 1], bodies[body, 2]
            position[body] = complex(rows[row + 2, x], rows[row + 2, y])
            before = complex(rows[row + 1, x], rows[row + 1, y])
            now, last = position[body] - before, before - complex(rows[row, x], rows[row, y])
            angle = math.radians(rows[row + 2, yaw]) if yaw != x else math.nan
            spin = wrap_radians(angle - math.radians(rows[row + 1, yaw]))
            step[body], facing[body] = now, complex(math.cos(angle), math.sin(angle))
            rotation, ahead = now * last.conjugate(), now * facing[body].conjugate()
            turn = 0.0 if rotation == 0 else math.atan2(rotation.imag, rotation.real)
            for value in (
                *(abs(now), now.real, now.imag, abs(now.real), abs(now.imag)),
                *(abs(now) - abs(last), abs(now - last), turn, abs(turn)),
                *(spin, abs(spin), ahead.real, ahead.imag),
            ):
                out[row, at] = value
                at += 1
        for pair in range(len(pairs)):
            a, b = pairs[pair, 0], pairs[pair, 1]
            gap = position[b] - position[a]
            to_line = gap.conjugate() / (abs(gap) + 1e-12)
            first, second = step[a] * to_line, -step[b] * to_line
            in_step = (step[a] * step[b].conjugate()).real / (abs(step[a] * step[b]) + 1e-12)
            for measure in (
                *(
                    abs(gap),
                    abs(gap) - abs(gap - step[b] + step[a]),
                    abs(step[a] - step[b]),
                    in_step,
                ),
                *(first.real, second.real, abs(first.imag), abs(second.imag)),
                *((facing[a] * to_line).real, -(facing[b] * to_line).real),
                (facing[a] * facing[b].conjugate()).real,
            ):
                out[row, at] = measure
                at += 1
    return out
