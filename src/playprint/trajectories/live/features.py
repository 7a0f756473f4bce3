"""A situation's features: of the chord from start to goal, the context, and the objects."""

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Floats
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.binding import InCore, as_doubles, core_situation
from playprint.trajectories.live.stroke import Situation

# The features come in this order. The first few are those in which players differ most.
HEADING_FEATURES = 3
CHORD_FEATURES: int = lib.PP_PATH_CHORD_FEATURES
VECTOR_FEATURES: int = lib.PP_PATH_VECTOR_FEATURES
PUSH_FEATURES: int = lib.PP_PATH_PUSH_FEATURES
LAYOUT_FEATURES: int = lib.PP_PATH_LAYOUT_FEATURES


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
class Featurizer(InCore):
    """`field` is the centre (x, y) of all strokes and their typical length."""

    reader = "pp_read_path_featurizer"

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
        features = np.empty(self.width)
        lib.pp_path_features(self.core.pointer, core_situation(situation), as_doubles(features))
        return features

    def check(self) -> None:
        expect(self.kinds >= 0 and 0 <= 2 * self.vectors <= self.context, "counts that agree")
        expect(self.field[2] > 0, "a typical length above zero")
