"""How near many candidate paths come to the objects, all at once.

Candidates are a *bundle*: an array of axis by point by candidate, in the start-to-goal frame.
With the candidates last, every inner loop runs in SIMD.
"""

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles, simd_kernel
from playprint.trajectories.live.geometry import PATH_POINTS

CHECKED = np.linspace(0, PATH_POINTS - 1, 18).round().astype(np.int64)  # for speed, not all
MEASURES = 2  # for each kind and range: the objects passed, and the share of the path beside one
# A path that lies wholly beside objects counts as much as this many that are passed.
ALONG_WEIGHT = 4.0
_FAR = np.float32(1e18)
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-12)


@simd_kernel
def proximity(bundle: Singles, objects: Floats, kinds: int, ranges: Floats) -> Singles:
    """Features by candidate, in rows of kind, measure and range.

    `objects` are rows of (kind, x, y, radius), and distances are to their edges. A feature is 1
    within its range, and falls to 0 at the next one, so a sum of weights is a curve of cost.
    """
    (segments, boxes), count = _segments(bundle), bundle.shape[2]
    features = np.zeros((kinds, MEASURES, len(ranges) - 1, count), dtype=np.float32)
    nearest, closest = np.empty((len(boxes), count), np.float32), np.empty(count, np.float32)
    for kind in range(kinds):
        seen = False
        nearest.fill(_FAR)
        for row in range(len(objects)):
            if objects[row, 0] == kind:
                x, y, radius = objects[row, 1], objects[row, 2], objects[row, 3]
                closest.fill(_FAR)
                if _approach(segments, boxes, (x, y, radius), ranges[-1], nearest, closest):
                    _add_ramps(closest, ranges, 1.0, features[kind, 0])
                    seen = True
        for point in range(len(nearest) if seen else 0):
            _add_ramps(nearest[point], ranges, ALONG_WEIGHT / len(nearest), features[kind, 1])
    return features.reshape(-1, count)


@simd_kernel
def ways_round(bundle: Singles, discs: Floats, core: float) -> tuple[Bools, Ints]:
    """Which candidates keep out of the share `core` of each disc, and their ways round them.

    Discs are rows of (x, y, radius). One of radius 0 only tells ways apart. Candidates get the
    same number if they pass every centre on the same side, and so can be averaged.
    """
    (segments, boxes), count = _segments(bundle), bundle.shape[2]
    nearest, margins = np.zeros((len(boxes), count), np.float32), np.full(count, _FAR)
    crossings, ways = np.empty(count, np.float32), np.zeros(count, np.int64)
    for row in range(len(discs)):
        if discs[row, 2] > 0:
            disc = discs[row, 0], discs[row, 1], core * discs[row, 2]
            _approach(segments, boxes, disc, 0.0, nearest, margins)
        x, y = np.float32(discs[row, 0]), np.float32(discs[row, 1])
        crossings.fill(0)
        for point in range(len(boxes)):
            for at in range(count if boxes[point, 0] <= x <= boxes[point, 2] else 0):
                ahead, step = x - segments[0, point, at], segments[2, point, at]
                above = (segments[1, point, at] - y) * step + segments[3, point, at] * ahead
                forth = (ahead > 0) & (ahead <= step) & (above > 0)
                back = (ahead <= 0) & (ahead > step) & (above < 0)
                crossings[at] += np.float32(forth) - np.float32(back)
        for at in range(count):
            ways[at] = ways[at] * 5 + int(crossings[at])  # Overflow only mixes the hash.
    return margins >= 0, ways


@simd_kernel
def geometric_median(bundle: Singles, weights: Singles, softness: float, rounds: int) -> Floats:
    """The path of least weighted ACD from the candidates, as rows of (x, y): Weiszfeld's method."""
    median, floor = np.empty((bundle.shape[1], 2)), np.float32(softness**2)
    for point in range(len(median)):
        x = y = _ZERO
        for round_ in range(1 + rounds):
            sum_x = sum_y = total = _ZERO
            reach = _ONE if round_ else _ZERO  # The first round gives the mean.
            for at in range(len(weights)):
                dx, dy = bundle[0, point, at] - x, bundle[1, point, at] - y
                weight = weights[at] / np.sqrt(reach * (dx * dx + dy * dy) + floor)
                sum_x, sum_y, total = sum_x + weight * dx, sum_y + weight * dy, total + weight
            x, y = x + sum_x / total, y + sum_y / total
        median[point, 0], median[point, 1] = x, y
    return median


@simd_kernel
def bundle_around(path: Floats, departures: Singles, scale: float, last: Floats) -> Singles:
    """`path` plus each scaled departure, and then the path `last`. Paths are rows of (t, x, y)."""
    count = departures.shape[2]
    bundle = np.empty((2, PATH_POINTS, count + 1), dtype=np.float32)
    for axis in range(2):
        for point in range(PATH_POINTS):
            centre = np.float32(path[point, 1 + axis])
            for at in range(count):
                bundle[axis, point, at] = centre + np.float32(scale) * departures[axis, point, at]
            bundle[axis, point, count] = last[point, 1 + axis]
    return bundle


@simd_kernel
def _segments(bundle: Singles) -> tuple[Singles, Singles]:
    """Between checked points: x, y, dx, dy and 1 / length²; and the box around each such set."""
    segments = np.empty((5, len(CHECKED) - 1, bundle.shape[2]), dtype=np.float32)
    boxes = np.empty((len(CHECKED) - 1, 4), dtype=np.float32)
    for point in range(len(boxes)):
        first, second = CHECKED[point], CHECKED[point + 1]
        left, bottom, right, top = _FAR, _FAR, -_FAR, -_FAR
        for at in range(bundle.shape[2]):
            x, y = bundle[0, first, at], bundle[1, first, at]
            dx, dy = bundle[0, second, at] - x, bundle[1, second, at] - y
            segments[0, point, at], segments[1, point, at] = x, y
            segments[2, point, at], segments[3, point, at] = dx, dy
            segments[4, point, at] = _ONE / (dx * dx + dy * dy + _TINY)
            left, right = min(left, x, x + dx), max(right, x, x + dx)
            bottom, top = min(bottom, y, y + dy), max(top, y, y + dy)
        boxes[point, 0], boxes[point, 1], boxes[point, 2], boxes[point, 3] = (
            left,
            bottom,
            right,
            top,
        )
    return segments, boxes


@simd_kernel
def _approach(
    segments: Singles,
    boxes: Singles,
    disc: tuple[float, float, float],
    reach: float,
    nearest: Singles,
    closest: Singles,
) -> bool:
    """Lower each segment's `nearest`, and each candidate's `closest`, to its gap from a disc.

    Gaps beyond `reach` may be passed over. Returns False if all were.
    """
    x, y, radius, within = np.float32(disc[0]), np.float32(disc[1]), np.float32(disc[2]), False
    for point in range(len(boxes)):
        beyond_x = max(boxes[point, 0] - x, x - boxes[point, 2], _ZERO)
        beyond_y = max(boxes[point, 1] - y, y - boxes[point, 3], _ZERO)
        if beyond_x * beyond_x + beyond_y * beyond_y > (reach + radius) ** 2:
            continue
        within = True
        for at in range(len(closest)):
            dx, dy = x - segments[0, point, at], y - segments[1, point, at]
            step_x, step_y = segments[2, point, at], segments[3, point, at]
            share = min(max((dx * step_x + dy * step_y) * segments[4, point, at], _ZERO), _ONE)
            dx, dy = dx - share * step_x, dy - share * step_y
            gap = np.sqrt(dx * dx + dy * dy) - radius
            nearest[point, at], closest[at] = min(nearest[point, at], gap), min(closest[at], gap)
    return within


@simd_kernel
def _add_ramps(gaps: Singles, ranges: Floats, weight: float, out: Singles) -> None:
    for index in range(len(out)):
        end, slope = (
            np.float32(ranges[index + 1]),
            np.float32(1 / (ranges[index + 1] - ranges[index])),
        )
        for at in range(len(gaps)):
            out[index, at] += np.float32(weight) * min(max((end - gaps[at]) * slope, _ZERO), _ONE)
