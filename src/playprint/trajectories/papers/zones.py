"""The papers' state: how much of each kind of object lies in six zones around the chord.

Zones 1 to 3 are on the left: behind the start, along the chord, beyond the goal. Zones 4 to 6 are
the same on the right.
"""

import math

import numpy as np

from playprint.kernels import Floats, kernel

ZONES = 6


@kernel
def zone_state(ends: Floats, objects: Floats, kinds: int, falloff: float) -> Floats:
    """Algorithm 3: six scores for each kind, then the straight length. `falloff` is its eta."""
    state = np.zeros(ZONES * kinds + 1)
    dx, dy = ends[2] - ends[0], ends[3] - ends[1]
    squared = dx * dx + dy * dy
    for index in range(len(objects)):
        x, y = objects[index, 1] - ends[0], objects[index, 2] - ends[1]
        along, across = (x * dx + y * dy) / squared, (y * dx - x * dy) / squared
        zone = int(along >= 0) + int(along > 1) + 3 * int(across < 0)
        overhang = max(-along, along - 1, 0.0)
        weight = math.exp(-(falloff**2) * (overhang**2 + across**2))
        state[ZONES * int(objects[index, 0]) + zone] += weight
    state[-1] = math.sqrt(squared)
    return state
