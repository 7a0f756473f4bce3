"""A situation's features: of the chord from start to goal, the context, and the objects."""

import math

import numpy as np

from playprint.kernels import Floats, kernel
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.stroke import Situation

# The features come in this order. The first few are those in which players differ most.
HEADING_FEATURES = 3
CHORD_FEATURES = 18
VECTOR_FEATURES = 4  # further ones for each vector in the context
PUSH_FEATURES = 4  # for each kind: how its objects push a path from either side
LAYOUT_FEATURES = 10  # for each kind: where its objects are


@storable(kw_only=True)
class FeatureSettings:
    """The scales of the features, without which the weights mean nothing."""

    # How far an object repels a path. People keep a distance from obstacles that does not grow with
    # the stroke, so reaches are shares of the typical stroke's length.
    near_reach: float = stored("near_reach", default=0.1)
    # How far an object attracts a path.
    far_reach: float = stored("far_reach", default=0.3)
    # How quickly an object's push changes sign as it crosses the chord, per near reach.
    side_sharpness: float = stored("side_sharpness", default=4.0)
    # In chords: the distance at which the direction to the field's centre is half saturated.
    centre_scale: float = stored("centre_scale", default=4.0)
    # The same for the direction to an object.
    object_scale: float = stored("object_scale", default=0.5)

    def check(self) -> None:
        expect(min(vars(self).values()) > 0, "settings above zero")


@storable
class Featurizer:
    """`field` is the centre (x, y) of all strokes and their typical length."""

    field: Floats = stored("field", Shape(3))
    kinds: int = stored("kinds")
    vectors: int = stored("vectors")
    context: int = stored("context")
    settings: FeatureSettings = stored("settings")

    @property
    def personal(self) -> int:
        """How many of the leading features a player may react to in their own way."""
        context = self.context + VECTOR_FEATURES * self.vectors
        return CHORD_FEATURES + context + PUSH_FEATURES * self.kinds

    @property
    def width(self) -> int:
        return self.personal + LAYOUT_FEATURES * self.kinds

    def __call__(self, situation: Situation) -> Floats:
        features, settings = np.zeros(self.width), self.settings
        _describe_chord(situation.ends, self.field, settings.centre_scale, features)
        if self.context:
            _describe_context(situation.ends, situation.context, self.vectors, features)
        if self.kinds:
            reaches = settings.near_reach, settings.far_reach
            scales = *reaches, settings.side_sharpness, settings.object_scale
            _describe_objects(*situation[:2], self.field, self.kinds, scales, features)
        return features

    def check(self) -> None:
        expect(self.kinds >= 0 and 0 <= 2 * self.vectors <= self.context, "counts that agree")
        expect(self.field[2] > 0, "a typical length above zero")


@kernel
def _describe_chord(ends: Floats, field: Floats, centre_scale: float, out: Floats) -> None:
    chord = complex(ends[2] - ends[0], ends[3] - ends[1])
    heading = chord / abs(chord)
    size = math.log(abs(chord) / field[2])
    start = complex(ends[0] - field[0], ends[1] - field[1]) / field[2]
    goal = start + chord / field[2]
    doubled = heading * heading
    # Where the field's centre lies, seen from the chord: people bend away from edges.
    centre = -(start + goal) / 2 / heading
    near_centre = centre / (centre_scale * math.exp(size) + abs(centre))
    out[0] = size
    pairs = (heading, doubled, doubled * doubled, size * heading, centre, near_centre, start, goal)
    for index, pair in enumerate(pairs):
        out[1 + 2 * index], out[2 + 2 * index] = pair.real, pair.imag
    out[CHORD_FEATURES - 1] = size * size


@kernel
def _describe_context(ends: Floats, context: Floats, vectors: int, out: Floats) -> None:
    chord = complex(ends[2] - ends[0], ends[3] - ends[1])
    heading = chord / abs(chord)
    at = CHORD_FEATURES
    for index in range(vectors):
        vector = complex(context[2 * index], context[2 * index + 1])
        # A pair of columns may be a direction or a place. Both readings are offered.
        turned = vector / heading
        place = (vector - complex(ends[0], ends[1])) / heading
        for pair in (turned, turned / max(abs(turned), 1e-12), place / (abs(place) + abs(chord))):
            out[at], out[at + 1] = pair.real, pair.imag
            at += 2
    for index in range(2 * vectors, len(context)):
        out[at] = context[index]
        at += 1


@kernel
def _describe_objects(
    ends: Floats, objects: Floats, field: Floats, kinds: int, scales: tuple[float, ...], out: Floats
) -> None:
    near_reach, far_reach, side_sharpness, object_scale = scales
    chord = complex(ends[2] - ends[0], ends[3] - ends[1])
    size = abs(chord) / field[2]
    counts, nearest = np.zeros(kinds), np.full(kinds, np.inf)
    for index in range(len(objects)):
        kind = int(objects[index, 0])
        push = len(out) - kinds * (PUSH_FEATURES + LAYOUT_FEATURES) + kind * PUSH_FEATURES
        layout = len(out) - (kinds - kind) * LAYOUT_FEATURES
        place = complex(objects[index, 1] - ends[0], objects[index, 2] - ends[1]) / chord
        along, across = place.real, place.imag
        gap = size * math.hypot(max(-along, along - 1, 0.0), across)
        near, far = math.exp(-((gap / near_reach) ** 2)), math.exp(-((gap / far_reach) ** 2))
        inside = min(max(along, 0.0), 1.0)
        first_sine, second_sine = math.sin(math.pi * inside), math.sin(2 * math.pi * inside)
        # A blocking object is passed on its clear side; one further off may draw the path.
        repulsion, attraction = (
            math.tanh(across * size / near_reach * side_sharpness) * near,
            across * far,
        )
        out[push] += repulsion * first_sine
        out[push + 1] += attraction * first_sine
        out[push + 2] += near * first_sine
        out[push + 3] += attraction * second_sine
        out[layout] += repulsion * second_sine
        out[layout + 1] += near * second_sine
        out[layout + 2] += far * first_sine
        out[layout + 3] += far * (1 - 2 * inside)
        counts[kind] += 1
        bearing = place / (abs(place) + object_scale)
        middle = (place - 0.5) / (abs(place - 0.5) + object_scale)
        out[layout + 4] += (middle.real - out[layout + 4]) / counts[kind]
        out[layout + 5] += (middle.imag - out[layout + 5]) / counts[kind]
        if abs(place) < nearest[kind]:
            nearest[kind] = abs(place)
            out[layout + 6], out[layout + 7] = bearing.real, bearing.imag
            out[layout + 8] = 1 - abs(bearing)
        out[layout + 9] = math.log1p(counts[kind])
