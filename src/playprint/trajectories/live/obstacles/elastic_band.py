"""Bending a path towards another without letting it cross an obstacle.

Lines are rows of (x, y), and discs rows of (x, y, radius). The idea is that of Quinlan and Khatib,
"Elastic Bands: Connecting Path Planning and Control".
"""

import math

import numpy as np

from playprint.kernels import Floats, kernel

ROUNDS = 12  # enough to cover several radii, and for a bend to settle
STEP = 0.4  # of the smallest radius: the longest move in a round, so that no disc is jumped
STIFFNESS = 0.7  # how far a point follows its neighbours, which spreads a bend smoothly
_RUN = 5  # segments that share a box, by which most discs are passed over


@kernel
def clearance(line: Floats, discs: Floats) -> float:
    """The line's least distance from a centre, in radii. Below 1 it touches a disc."""
    least = np.inf
    for x, y, radius in discs:
        for at in range(len(line) - 1):
            _, dx, dy = _nearest(line, at, x, y)
            least = min(least, (dx * dx + dy * dy) / (radius * radius))
    return math.sqrt(least)


@kernel
def pull(anchor: Floats, target: Floats, discs: Floats) -> Floats:
    """The line nearest to `target` that goes round the discs as `anchor` does.

    Only the offset from the target is smoothed, so the target's own fine grain stays.
    """
    line, step = anchor.copy(), STEP * discs[:, 2].min() if len(discs) else np.inf
    for _ in range(ROUNDS):
        offsets = line - target
        for at in range(1, len(line) - 1):
            dx = STIFFNESS * (offsets[at - 1, 0] + offsets[at + 1, 0]) / 2 - offsets[at, 0]
            dy = STIFFNESS * (offsets[at - 1, 1] + offsets[at + 1, 1]) / 2 - offsets[at, 1]
            share = min(1.0, step / (math.sqrt(dx * dx + dy * dy) + 1e-300))
            for moved in (offsets, line):
                moved[at, 0] += share * dx
                moved[at, 1] += share * dy
        push_out(line, discs)
    for _ in range(2):
        push_out(line, discs)
    return line


@kernel
def push_out(line: Floats, discs: Floats) -> None:
    """Move each segment out of each disc in turn, in place. The ends stay."""
    for first in range(0, len(line) - 1, _RUN):
        last = min(first + _RUN, len(line) - 1)
        left = right = line[first, 0]
        bottom = top = line[first, 1]
        for at in range(first + 1, last + 1):
            left, right = min(left, line[at, 0]), max(right, line[at, 0])
            bottom, top = min(bottom, line[at, 1]), max(top, line[at, 1])
        for row in range(len(discs)):
            x, y, radius = discs[row, 0], discs[row, 1], discs[row, 2]
            if max(left - x, x - right, bottom - y, y - top) < radius:
                for at in range(first, last):
                    _push_segment(line, at, x, y, radius)


@kernel
def _push_segment(line: Floats, at: int, x: float, y: float, radius: float) -> None:
    share, dx, dy = _nearest(line, at, x, y)
    if 0 < dx * dx + dy * dy < radius * radius:
        first, second = (1 - share) * (at > 0), share * (at < len(line) - 2)
        # Beside a fixed end, the free one would otherwise be thrown far.
        force = (radius / math.sqrt(dx * dx + dy * dy) - 1) / max(first**2 + second**2, 0.25)
        line[at, 0] -= first * force * dx
        line[at, 1] -= first * force * dy
        line[at + 1, 0] -= second * force * dx
        line[at + 1, 1] -= second * force * dy


@kernel
def _nearest(line: Floats, at: int, x: float, y: float) -> tuple[float, float, float]:
    """How far along a segment its nearest point to (x, y) is, and the way from there to (x, y)."""
    step_x, step_y = line[at + 1, 0] - line[at, 0], line[at + 1, 1] - line[at, 1]
    dx, dy = x - line[at, 0], y - line[at, 1]
    share = min(max((dx * step_x + dy * step_y) / (step_x**2 + step_y**2 + 1e-300), 0.0), 1.0)
    return share, dx - share * step_x, dy - share * step_y
