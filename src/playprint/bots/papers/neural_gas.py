"""Neural gas, by Martinetz, Berkovich and Schulten: prototypes spread along the data."""

import numpy as np

from playprint.kernels import Bools, Floats, Indices, blocks, in_threads, kernel

_DRAWS_PER_PROTOTYPE = 80  # enough for each to settle
# The step and the neighbourhood shrink from the first to the second value, as in their paper.
_STEP = (0.5, 0.01)
_NEIGHBOURHOOD = (10.0, 0.01)


def neural_gas(points: Floats, count: int, categorical: Bools, rng: np.random.Generator) -> Floats:
    """Return `count` prototypes. In `categorical` dimensions, values are equal or a unit apart."""
    prototypes = points[rng.choice(len(points), count, replace=False)]
    _adapt(
        prototypes,
        points[rng.integers(len(points), size=_DRAWS_PER_PROTOTYPE * count)],
        categorical,
    )
    return prototypes


def nearest_prototypes(points: Floats, prototypes: Floats, categorical: Bools) -> Indices:
    parts = blocks(len(points), 50_000)
    return np.concatenate(
        in_threads(lambda part: _assign(points[part], prototypes, categorical), parts)
    )


@kernel
def distances(point: Floats, prototypes: Floats, categorical: Bools) -> Floats:
    """Squared. A dimension that the point lacks, as NaN, is left out."""
    found = np.zeros(len(prototypes))
    for axis in range(len(point)):
        if np.isfinite(point[axis]):
            for at in range(len(prototypes)):
                apart = (prototypes[at, axis] - point[axis]) ** 2
                found[at] += min(apart, 1.0) if categorical[axis] else apart
    return found


@kernel
def _assign(points: Floats, prototypes: Floats, categorical: Bools) -> Indices:
    nearest = np.empty(len(points), dtype=np.int32)
    for row in range(len(points)):
        nearest[row] = distances(points[row], prototypes, categorical).argmin()
    return nearest


@kernel
def _adapt(prototypes: Floats, draws: Floats, categorical: Bools) -> None:
    for draw in range(len(draws)):
        done, point = draw / len(draws), draws[draw]
        step = _STEP[0] * (_STEP[1] / _STEP[0]) ** done
        reach = _NEIGHBOURHOOD[0] * (_NEIGHBOURHOOD[1] / _NEIGHBOURHOOD[0]) ** done
        gaps = distances(point, prototypes, categorical)
        # Ranks beyond four times the neighbourhood would hardly move.
        for rank in range(min(int(4 * reach) + 1, len(gaps))):
            at = gaps.argmin()
            gaps[at] = np.inf
            for axis in range(len(point)):
                if not categorical[axis]:
                    pull = step * np.exp(-rank / reach)
                    prototypes[at, axis] += pull * (point[axis] - prototypes[at, axis])
