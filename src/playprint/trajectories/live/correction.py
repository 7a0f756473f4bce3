"""The residual of the linear stages, predicted by small networks and extra trees."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playprint.core.library import ffi, lib
from playprint.kernels import Floats, Singles
from playprint.learning.network import Network
from playprint.learning.scaling import StandardScores
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.binding import as_doubles, as_ends, converted
from playprint.trajectories.live.coefficients import COEFFICIENTS, SHAPE
from playprint.trajectories.live.forest_medians import ForestMedians
from playprint.trajectories.live.kalman import KalmanState, Prior

PROFILE_FEATURES: int = lib.PP_PATH_PROFILE_FEATURES


class LinearPrediction(NamedTuple):
    """What the population's weights and a player's filter predict for some situations."""

    coefficients: NDArray[Any]  # the linear stages' prediction
    situational: NDArray[Any]  # its shape, less the shape that this player draws on average
    local_residual: NDArray[Any]
    inputs: NDArray[Any]  # features, own and usual offsets, field features, experience


def predict_linear(
    kalman: KalmanState, prior: Prior, population: Floats, design: Floats, ends: Floats
) -> LinearPrediction:
    count, width = design.shape
    widths = COEFFICIENTS, SHAPE, SHAPE, width - 1 + PROFILE_FEATURES
    linear = LinearPrediction(*(np.empty((count, each)) for each in widths))
    lib.pp_path_predict_linear(
        (prior.core.pointer, as_doubles(population), width),
        ffi.new("pp_path_kalman *", kalman.core_fields()),
        converted(as_doubles, design),
        converted(as_ends, ends),
        count,
        [as_doubles(column) for column in linear],
    )
    return linear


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

    def check(self) -> None:
        width = len(self.scores.mean)
        fitting = (net.inputs == width and net.outputs == SHAPE for net in self.networks)
        expect(self.networks and all(fitting), "networks from the inputs to a shape")
        expect(self.medians.forest.inputs == width, "trees that take the inputs")
