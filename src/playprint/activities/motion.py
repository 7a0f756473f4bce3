"""Motion and relative motion, derived from the positions in a series."""

import math
import re
from itertools import combinations
from typing import Self

import numpy as np

from playprint.activities.channels import ANGLE, NUMBER, Channels
from playprint.errors import warn
from playprint.kernels import Floats, Ints, kernel
from playprint.messages import listing
from playprint.names import xy_pairs
from playprint.storage.layout import Shape, expect, storable, stored

MAX_BODIES, MAX_PAIRS = 8, 15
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
_PLAYER = ("", "self", "player", "agent", "me")
_RATE = re.compile(r"^(v|a|d|vel|velocity|acc|speed|dir)$")


@storable
class Motion:
    """`bodies` has the channels of each body's x, y and yaw; its x again if it has no yaw."""

    names: tuple[str, ...] = stored("names")
    bodies: Ints = stored("bodies", Shape("bodies", 3, into="channels"))
    pairs: Ints = stored("pairs", Shape("pairs", 2, into="bodies"))

    @classmethod
    def find(cls, channels: Channels) -> Self:
        """A body is a pair such as x1 and y1, or ball_x and ball_y; its yaw is yaw1 or ball_yaw."""
        numbers = [channel.name for channel in channels.items if channel.type == NUMBER]
        angles = [channel.name for channel in channels.items if channel.type == ANGLE]
        found: dict[str, list[int]] = {}
        for x, y in xy_pairs(numbers):
            name = "".join(a for a, b in zip(x, y, strict=True) if a == b).strip("_.")
            if not _RATE.match(name):
                stem = re.sub(r"pos(ition)?|loc(ation)?", "", name).strip("_.")
                own = (a for a in angles if _without_angle(a) == stem)
                found.setdefault(stem, [channels.names.index(n) for n in (x, y, next(own, x))])
        # The player comes first, so that a crowd keeps at least the pairs that they are in.
        stems = sorted(found, key=lambda stem: (stem not in _PLAYER, stem))[:MAX_BODIES]
        if len(found) * (len(found) - 1) // 2 > MAX_PAIRS:
            warn(
                f"of {len(found)} bodies, only {listing(stems)} are followed, "
                f"and only their first {MAX_PAIRS} pairs"
            )
        bodies = np.array([found[stem] for stem in stems], dtype=np.int64).reshape(-1, 3)
        pairs = np.array(list(combinations(range(len(stems)), 2))[:MAX_PAIRS], dtype=np.int64)
        return cls(tuple(stem or "self" for stem in stems), bodies, pairs.reshape(-1, 2))

    @classmethod
    def none(cls) -> Self:
        return cls((), np.zeros((0, 3), dtype=np.int64), np.zeros((0, 2), dtype=np.int64))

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

    def derive(self, even: Floats) -> Floats:
        """From rows one tick apart, the signals of all but the first two."""
        return _derive(even, self.bodies, self.pairs)

    def check(self) -> None:
        expect(len(self.names) == len(self.bodies), "a name for each body")


def _without_angle(name: str) -> str:
    return re.sub(r"yaw|heading|facing|angle|rot(ation)?", "", name).strip("_.")


_PER_BODY, _PER_PAIR = len(_OWN) + len(_FACING), len(_BETWEEN)


@kernel
def _derive(even: Floats, bodies: Ints, pairs: Ints) -> Floats:
    out = np.empty((len(even) - 2, _PER_BODY * len(bodies) + _PER_PAIR * len(pairs)))
    place = np.empty(len(bodies), dtype=np.complex128)
    step, facing = place.copy(), place.copy()
    for row in range(len(out)):
        at = 0
        for body in range(len(bodies)):
            x, y, yaw = bodies[body, 0], bodies[body, 1], bodies[body, 2]
            place[body] = complex(even[row + 2, x], even[row + 2, y])
            before = complex(even[row + 1, x], even[row + 1, y])
            now, last = place[body] - before, before - complex(even[row, x], even[row, y])
            angle = math.radians(even[row + 2, yaw]) if yaw != x else math.nan
            spin = (angle - math.radians(even[row + 1, yaw]) + math.pi) % (2 * math.pi) - math.pi
            step[body], facing[body] = now, complex(math.cos(angle), math.sin(angle))
            bend, ahead = now * last.conjugate(), now * facing[body].conjugate()
            turn = 0.0 if bend == 0 else math.atan2(bend.imag, bend.real)
            for value in (
                *(abs(now), now.real, now.imag, abs(now.real), abs(now.imag)),
                *(abs(now) - abs(last), abs(now - last), turn, abs(turn)),
                *(spin, abs(spin), ahead.real, ahead.imag),
            ):
                out[row, at] = value
                at += 1
        for pair in range(len(pairs)):
            a, b = pairs[pair, 0], pairs[pair, 1]
            gap = place[b] - place[a]
            back = gap.conjugate() / (abs(gap) + 1e-12)
            first, second = step[a] * back, -step[b] * back
            in_step = (step[a] * step[b].conjugate()).real / (abs(step[a] * step[b]) + 1e-12)
            for measure in (
                *(
                    abs(gap),
                    abs(gap) - abs(gap - step[b] + step[a]),
                    abs(step[a] - step[b]),
                    in_step,
                ),
                *(first.real, second.real, abs(first.imag), abs(second.imag)),
                *((facing[a] * back).real, -(facing[b] * back).real),
                (facing[a] * facing[b].conjugate()).real,
            ):
                out[row, at] = measure
                at += 1
    return out
