"""How one player departs from the population, learned a stroke at a time.

A Kalman filter holds the player's own linear weights. They may drift, and they are loosened
when the misses keep pointing one way, so a changed habit is followed. Beside it, a memory of
recent misses by start and goal catches manoeuvres that the player repeats.
"""

import math
from typing import Self

import numpy as np

from playprint.kernels import Floats, Singles, kernel, vector_kernel
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.auto.code import CODE, SHAPE
from playprint.trajectories.strokes import keep_latest

MEMORY = 2048  # strokes; bounds the time of a prediction and the size of a profile
# A remembered stroke counts 1/e when its ends lie this share of the length away.
MEMORY_REACH = 0.1
MEMORY_DOUBT = 3.0  # in strokes: what the memory must outweigh

# The mean direction of the last ten misses or so has a length near 0.2 by chance, and near 1
# after a change of habit.
TREND_RATE, TREND_ALARM = 0.1, 0.6
LOOSENING = 0.1  # the share of the prior that comes back with each stroke during an alarm
SCALE_RATE = 0.05
WILD = 0.5  # A miss of more straight lengths than this is a fumble, from anyone.

BEARINGS, FIELD_STROKES = 6, 200


@storable
class Prior:
    """How much players differ in each weight, as a variance over that of one stroke's noise."""

    variance: Floats = stored("variance", Shape("personal"))
    drift: float = stored(
        "drift"
    )  # the share of that variance by which a habit moves with each stroke
    typical_miss: float = stored("typical_miss")

    def check(self) -> None:
        expect((self.variance > 0).all() and self.drift >= 0, "variances above zero")


@storable(frozen=False)
class Profile:
    weights: Floats = stored("weights", Shape("personal", CODE))
    covariance: Floats = stored("covariance", Shape("personal", "personal"))
    trend: Floats = stored("trend", Shape(SHAPE))
    typical_miss: float = stored("typical_miss")
    strokes: int = stored("strokes")
    places: Floats = stored("places", Shape("remembered", 4))
    misses: Singles = stored(
        "misses", Shape("remembered", SHAPE + 1)
    )  # times their trust, then the trust

    @classmethod
    def blank(cls, prior: Prior) -> Self:
        return cls(
            weights=np.zeros((len(prior.variance), CODE)),
            covariance=np.diag(prior.variance),
            trend=np.zeros(SHAPE),
            typical_miss=prior.typical_miss,
            strokes=0,
            places=np.zeros((0, 4)),
            misses=np.zeros((0, SHAPE + 1), dtype=np.float32),
        )

    def learn(self, prior: Prior, design: Floats, ends: Floats, departures: Floats) -> None:
        """Take in strokes, in order. `departures` are their codes less the population's."""
        misses = np.empty((len(design), SHAPE + 1), dtype=np.float32)
        self.typical_miss = _filter(
            design,
            departures,
            prior.variance,
            prior.drift,
            self.weights,
            self.covariance,
            self.trend,
            self.typical_miss,
            misses,
        )
        self.strokes += len(design)
        self.places = keep_latest(self.places, ends, MEMORY)
        self.misses = keep_latest(self.misses, misses, MEMORY)

    def departure(self, design: Floats) -> Floats:
        return design[:, : len(self.weights)] @ self.weights

    def recollection(self, ends: Floats) -> Floats:
        """What the filter missed on this player's strokes between nearly the same places."""
        return _recollect(ends, self.places, self.misses)

    def bearings(self, ends: Floats) -> Floats:
        """Where each way lies in this player's own field, which may be a screen of any size."""
        return _bearings(ends, self.places[-FIELD_STROKES:])

    def check(self) -> None:
        expect(self.strokes >= 0 and self.typical_miss > 0, "counts above zero")


@vector_kernel
def _filter(
    design: Floats,
    departures: Floats,
    variance: Floats,
    drift: float,
    weights: Floats,
    covariance: Floats,
    trend: Floats,
    typical_miss: float,
    misses: Singles,
) -> float:
    size = len(weights)
    miss, gain = np.empty(CODE), np.empty(size)
    for row in range(len(design)):
        doubt = 0.0
        for output in range(CODE):
            miss[output] = departures[row, output]
        for first in range(size):
            total = 0.0
            for second in range(size):
                total += covariance[first, second] * design[row, second]
            gain[first] = total
            doubt += total * design[row, first]
            for output in range(CODE):
                miss[output] -= weights[first, output] * design[row, first]
        length = 1e-12
        for output in range(SHAPE):
            length += miss[output] ** 2
        length = math.sqrt(length)

        bias = 0.0
        for output in range(SHAPE):
            trend[output] += TREND_RATE * (miss[output] / length - trend[output])
            bias += trend[output] ** 2
        changed = bias > TREND_ALARM**2

        # Misses have heavy tails, so a wild stroke is taken for a noisy one, unless it is a trend.
        surprise = length / typical_miss / math.sqrt(1 + doubt)
        # Nor is anything much of a surprise from someone who is hardly known.
        credible = 2.0 if changed else 5.0 if covariance[0, 0] > variance[0] / 2 else math.inf
        noise = (0.5 + min(surprise, credible) ** 1.5) / 1.5
        if surprise > credible:
            noise *= max(1.0, length / WILD) ** 1.5
        typical_miss *= math.exp(SCALE_RATE * min(max(math.log(surprise), -2.0), 2.0))
        typical_miss = max(typical_miss, 1e-6)
        for output in range(SHAPE):
            misses[row, output] = miss[output] / (noise + doubt)
        misses[row, SHAPE] = 1 / (noise + doubt)

        loosening = LOOSENING if changed else drift
        for first in range(size):
            share = gain[first] / (doubt + noise)
            for output in range(CODE):
                weights[first, output] += share * miss[output]
            for second in range(size):
                covariance[first, second] -= share * gain[second]
            room = max(variance[first] - covariance[first, first], 0.0)
            covariance[first, first] += loosening * room
    return typical_miss


@kernel
def _recollect(ends: Floats, places: Floats, misses: Singles) -> Floats:
    recalled = np.zeros((len(ends), SHAPE))
    for row in range(len(ends)):
        x0, y0, x1, y1 = ends[row, 0], ends[row, 1], ends[row, 2], ends[row, 3]
        reach = MEMORY_REACH**2 * ((x1 - x0) ** 2 + (y1 - y0) ** 2)
        total = MEMORY_DOUBT
        for index in range(len(places)):
            gap = (places[index, 0] - x0) ** 2 + (places[index, 1] - y0) ** 2
            gap += (places[index, 2] - x1) ** 2 + (places[index, 3] - y1) ** 2
            if gap < 36 * reach:  # Beyond six reaches the weight is nothing.
                weight = math.exp(-math.sqrt(gap / reach))
                total += weight * misses[index, SHAPE]
                for output in range(SHAPE):
                    recalled[row, output] += weight * misses[index, output]
        for output in range(SHAPE):
            recalled[row, output] /= total
    return recalled


@kernel
def _bearings(ends: Floats, places: Floats) -> Floats:
    bearings = np.zeros((len(ends), BEARINGS))
    if len(places) < 3:
        return bearings
    home, spread_x, spread_y = 0j, 1e-12, 1e-12
    for index in range(len(places)):
        home += complex(places[index, 2], places[index, 3]) / len(places)
    for index in range(len(places)):
        spread_x += abs(places[index, 2] - home.real) / len(places)
        spread_y += abs(places[index, 3] - home.imag) / len(places)
    for row in range(len(ends)):
        start, goal = complex(ends[row, 0], ends[row, 1]), complex(ends[row, 2], ends[row, 3])
        seen = (home - start) / (goal - start)
        seen /= 4 + abs(seen)
        bearings[row, 0], bearings[row, 1] = seen.real, seen.imag
        for at, place in enumerate((start - home, goal - home)):
            bearings[row, 2 + 2 * at] = place.real / (3 * spread_x + abs(place.real))
            bearings[row, 3 + 2 * at] = place.imag / (3 * spread_y + abs(place.imag))
    return bearings
