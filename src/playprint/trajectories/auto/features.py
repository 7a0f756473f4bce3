"""A situation as numbers: the way itself, the context, and the objects around the way."""

import math
from typing import Self

import numpy as np

from playprint.kernels import Floats, kernel
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.strokes import Situation, Strokes

# The features come in this order. The first few are those in which hands differ most.
AIM_FEATURES = 3
WAY_FEATURES = 18
VECTOR_FEATURES = 4  # further ones for each vector in the context
PUSH_FEATURES = 4  # for each kind: how its objects press on the way from either side
LAYOUT_FEATURES = 10  # for each kind: where its objects are

# People keep a distance from obstacles that does not grow with the stroke, so these reaches are
# shares of the typical stroke's length.
NEAR_REACH, FAR_REACH = 0.1, 0.3


@storable
class Featurizer:
    """`field` is the centre (x, y) of all strokes and their typical length."""

    field: Floats = stored("field", Shape(3))
    kinds: int = stored("kinds")
    vectors: int = stored("vectors")
    context: int = stored("context")

    @classmethod
    def fit(cls, strokes: Strokes, kinds: int, vectors: int) -> Self:
        corners = np.quantile(strokes.ends.reshape(-1, 2), [0.02, 0.98], axis=0)
        field = np.r_[corners.mean(axis=0), np.median(strokes.lengths)]
        return cls(field, kinds, vectors, len(strokes.items[0].situation.context))

    @property
    def personal(self) -> int:
        """How many of the leading features a player may react to in their own way."""
        context = self.context + VECTOR_FEATURES * self.vectors
        return WAY_FEATURES + context + PUSH_FEATURES * self.kinds

    @property
    def width(self) -> int:
        return self.personal + LAYOUT_FEATURES * self.kinds

    def __call__(self, situation: Situation) -> Floats:
        features = np.zeros(self.width)
        _describe_way(situation.ends, self.field, features)
        if self.context:
            _describe_context(situation.ends, situation.context, self.vectors, features)
        if self.kinds:
            _describe_objects(situation.ends, situation.objects, self.field, self.kinds, features)
        return features

    def check(self) -> None:
        expect(self.kinds >= 0 and 0 <= 2 * self.vectors <= self.context, "counts that agree")
        expect(self.field[2] > 0, "a typical length above zero")


@kernel
def _describe_way(ends: Floats, field: Floats, out: Floats) -> None:
    way = complex(ends[2] - ends[0], ends[3] - ends[1])
    heading = way / abs(way)
    size = math.log(abs(way) / field[2])
    start = complex(ends[0] - field[0], ends[1] - field[1]) / field[2]
    goal = start + way / field[2]
    doubled = heading * heading
    # Where the field's centre lies, seen from the way: people bend away from edges.
    centre = -(start + goal) / 2 / heading
    near_centre = centre / (4 * math.exp(size) + abs(centre))
    out[0] = size
    pairs = (heading, doubled, doubled * doubled, size * heading, centre, near_centre, start, goal)
    for index, pair in enumerate(pairs):
        out[1 + 2 * index], out[2 + 2 * index] = pair.real, pair.imag
    out[WAY_FEATURES - 1] = size * size


@kernel
def _describe_context(ends: Floats, context: Floats, vectors: int, out: Floats) -> None:
    way = complex(ends[2] - ends[0], ends[3] - ends[1])
    heading = way / abs(way)
    at = WAY_FEATURES
    for index in range(vectors):
        vector = complex(context[2 * index], context[2 * index + 1])
        # A pair of columns may be a direction or a place. Both readings are offered.
        turned = vector / heading
        place = (vector - complex(ends[0], ends[1])) / heading
        for pair in (turned, turned / max(abs(turned), 1e-12), place / (abs(place) + abs(way))):
            out[at], out[at + 1] = pair.real, pair.imag
            at += 2
    for index in range(2 * vectors, len(context)):
        out[at] = context[index]
        at += 1


@kernel
def _describe_objects(
    ends: Floats, objects: Floats, field: Floats, kinds: int, out: Floats
) -> None:
    way = complex(ends[2] - ends[0], ends[3] - ends[1])
    size = abs(way) / field[2]
    counts, nearest = np.zeros(kinds), np.full(kinds, np.inf)
    for index in range(len(objects)):
        kind = int(objects[index, 0])
        push = len(out) - kinds * (PUSH_FEATURES + LAYOUT_FEATURES) + kind * PUSH_FEATURES
        layout = len(out) - (kinds - kind) * LAYOUT_FEATURES
        place = complex(objects[index, 1] - ends[0], objects[index, 2] - ends[1]) / way
        along, across = place.real, place.imag
        gap = size * math.hypot(max(-along, along - 1, 0.0), across)
        near, far = math.exp(-((gap / NEAR_REACH) ** 2)), math.exp(-((gap / FAR_REACH) ** 2))
        inside = min(max(along, 0.0), 1.0)
        hump, wave = math.sin(math.pi * inside), math.sin(2 * math.pi * inside)
        # An object in the way is passed on its clear side; one further off may draw the path.
        shove, pull = math.tanh(across * size / NEAR_REACH * 4) * near, across * far
        out[push] += shove * hump
        out[push + 1] += pull * hump
        out[push + 2] += near * hump
        out[push + 3] += pull * wave
        out[layout] += shove * wave
        out[layout + 1] += near * wave
        out[layout + 2] += far * hump
        out[layout + 3] += far * (1 - 2 * inside)
        counts[kind] += 1
        bearing = place / (abs(place) + 0.5)
        middle = (place - 0.5) / (abs(place - 0.5) + 0.5)
        out[layout + 4] += (middle.real - out[layout + 4]) / counts[kind]
        out[layout + 5] += (middle.imag - out[layout + 5]) / counts[kind]
        if abs(place) < nearest[kind]:
            nearest[kind] = abs(place)
            out[layout + 6], out[layout + 7] = bearing.real, bearing.imag
            out[layout + 8] = 1 - abs(bearing)
        out[layout + 9] = math.log1p(counts[kind])
