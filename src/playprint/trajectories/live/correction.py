"""The residual of the linear stages, predicted by small networks and extra trees."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Floats, Singles
from playprint.learning.network import Network
from playprint.learning.scaling import StandardScores
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.coefficients import DURATION, LOW_FREQUENCIES, SHAPE
from playprint.trajectories.live.forest_medians import ForestMedians
from playprint.trajectories.live.kalman import FIELD_FEATURES, FilterSettings, KalmanState

# The coefficients of a player's offset that the correction is shown.
_SHOWN = np.r_[LOW_FREQUENCIES, SHAPE : DURATION + 1]
PROFILE_FEATURES = 2 * len(_SHOWN) + FIELD_FEATURES + 1


class LinearPrediction(NamedTuple):
    """What the population's weights and a player's filter predict for some situations."""

    coefficients: NDArray[Any]  # the linear stages' prediction
    situational: NDArray[Any]  # its shape, less the shape that this player draws on average
    local_residual: NDArray[Any]
    inputs: NDArray[Any]  # features, own and usual offsets, field features, experience


def predict_linear(
    kalman: KalmanState, settings: FilterSettings, population: Floats, design: Floats, ends: Floats
) -> LinearPrediction:
    offset = kalman.offset(design)
    inputs = np.empty((len(design), design.shape[1] - 1 + PROFILE_FEATURES))
    inputs[:, :-PROFILE_FEATURES] = design[:, 1:]
    personal, count = inputs[:, -PROFILE_FEATURES:], len(_SHOWN)
    personal[:, :count] = offset[:, _SHOWN]
    personal[:, count : 2 * count] = kalman.weights[0, _SHOWN]
    personal[:, 2 * count : -1] = kalman.field_features(ends, settings)
    personal[:, -1] = kalman.strokes / (kalman.strokes + settings.half_experience)
    coefficients = design @ population + offset
    situational = (coefficients - population[0] - kalman.weights[0])[:, :SHAPE]
    local_residual = kalman.local_residual(ends, settings)
    return LinearPrediction(coefficients, situational, local_residual, inputs)


@storable
class Correction:
    """`blend` weighs the networks, the trees and the player's local residual.

    The networks add to the linear prediction. The trees stand in for its situational part, so
    they also limit it where a linear rule extrapolates badly, as on very short strokes.
    """

    scores: StandardScores = stored("scores")
    networks: tuple[Network, ...] = stored("networks")
    medians: ForestMedians = stored("medians")
    blend: Floats = stored("blend", Shape(3))
    typical_residual: float = stored("typical_residual")
    amplitudes: Singles = stored("amplitudes", Shape(SHAPE))

    def shapes(self, linear: LinearPrediction) -> Floats:
        """What to add to the shape of each prediction."""
        inputs = self.scores.apply(linear.inputs).astype(np.float32)
        outputs = sum(network.predict(inputs) for network in self.networks)
        shapes: Floats = self.blend[2] * linear.local_residual
        gain = self.blend[0] * self.typical_residual / len(self.networks)
        shapes += outputs * self.amplitudes * gain
        if self.blend[1]:  # Small data often gives the trees no say, and they are the slowest part.
            shapes += self.blend[1] * (self.medians.shapes(inputs) - linear.situational)
        return shapes

    def check(self) -> None:
        width = len(self.scores.mean)
        fitting = (net.inputs == width and net.outputs == SHAPE for net in self.networks)
        expect(self.networks and all(fitting), "networks from the inputs to a shape")
        expect(self.medians.forest.inputs == width, "trees that take the inputs")
