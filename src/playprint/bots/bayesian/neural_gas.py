"""Neural gas, by Martinetz, Berkovich and Schulten: prototypes spread along the data."""

import numpy as np

from playprint.kernels import Bools, Floats, Indices, blocks, in_threads, kernel

_DRAWS_A_PROTOTYPE = 80
# The step and the neighbourhood shrink from the first to the second value, as in their paper.
_STEP, _NEIGHBOURHOOD = (0.5, 0.01), (10.0, 0.01)


def neural_gas(points: Floats, count: int, exact: Bools, rng: np.random.Generator) -> Floats:
    """Return `count` prototypes. In `exact` dimensions, values are the same or a unit apart."""
    prototypes = points[rng.choice(len(points), count, replace=False)]
    _adapt(prototypes, points[rng.integers(len(points), size=_DRAWS_A_PROTOTYPE * count)], exact)
    return prototypes


def nearest_prototypes(points: Floats, prototypes: Floats, exact: Bools) -> Indices:
    parts = blocks(len(points), 50_000)
    return np.concatenate(in_threads(lambda part: _assign(points[part], prototypes, exact), parts))


@kernel
def distances(point: Floats, prototypes: Floats, exact: Bools) -> Floats:
    """Squared. A dimension that the point lacks, as NaN, is left out."""
    found = np.zeros(len(prototypes))
    for axis in range(len(point)):
        if np.isfinite(point[axis]):
            for at in range(len(prototypes)):
                apart = (prototypes[at, axis] - point[axis]) ** 2
                found[at] += min(apart, 1.0) if exact[axis] else apart
    return found


@kernel
def _assign(points: Floats, prototypes: Floats, exact: Bools) -> Indices:
    nearest = np.empty(len(points), dtype=np.int32)
    for row in range(len(points)):
        nearest[row] = distances(points[row], prototypes, exact).argmin()
    return nearest


@kernel
def _adapt(prototypes: Floats, draws: Floats, exact: Bools) -> None:
    for turn in range(len(draws)):
        done, point = turn / len(draws), draws[turn]
        step = _STEP[0] * (_STEP[1] / _STEP[0]) ** done
        reach = _NEIGHBOURHOOD[0] * (_NEIGHBOURHOOD[1] / _NEIGHBOURHOOD[0]) ** done
        gaps = distances(point, prototypes, exact)
        # Ranks beyond four times the neighbourhood would hardly move.
        for rank in range(min(int(4 * reach) + 1, len(gaps))):
            at = gaps.argmin()
            gaps[at] = np.inf
            for axis in range(len(point)):
                if not exact[axis]:
                    pull = step * np.exp(-rank / reach)
                    prototypes[at, axis] += pull * (point[axis] - prototypes[at, axis])
