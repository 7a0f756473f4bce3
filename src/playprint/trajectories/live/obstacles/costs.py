"""What it costs a path to come near each kind of object, by context and by player.

A path is likelier, by the factor exp(-cost), than the objects' absence would make it. A high cost
near a kind means that people avoid it, and a negative one that they seek or follow it.
"""

from typing import Any

import numpy as np

from playprint.core.library import ffi, lib
from playprint.kernels import Floats, Singles
from playprint.learning.scaling import StandardScores
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.binding import (
    InCore,
    as_doubles,
    as_floats,
    as_path,
    converted,
    core_situation,
)
from playprint.trajectories.live.stroke import Situation

# For each kind and range: the objects passed, and the share of the path beside one.
MEASURES: int = lib.PP_PATH_MEASURES
PASSING: float = lib.pp_path_passing_share()


@storable(frozen=False)
class PlayerCosts:
    """What a player's weights add to the population's, after so many strokes among objects."""

    weights: Floats = stored("weights", Shape("costs"))
    strokes: int = stored("strokes")

    def check(self) -> None:
        expect(self.strokes >= 0, "a count from zero")


@storable
class CostModel(InCore):
    """`weights` has a row for the population, and one for each standardised value of the context.

    `ranges` are in the game's units. `contrasts` are real departures from expected paths: what a
    player could have drawn, had the objects not mattered. They are of a stroke of `typical_length`,
    and grow with the power `growth` of the length. A player's step size starts at `rate`, halves
    after `half_rate` strokes, and ends at the share `last_rate` of it.
    """

    reader = "pp_read_path_costs"

    kinds: int = stored("kinds")
    ranges: Floats = stored("ranges", Shape("ranges"))
    context: StandardScores = stored("context")
    weights: Floats = stored("weights", Shape("terms", "costs"))
    contrasts: Singles = stored("contrasts", Shape(2, "path_points", "contrasts"))
    typical_length: float = stored("typical_length")
    growth: float = stored("growth")
    rate: float = stored("rate")
    half_rate: float = stored("half_rate")
    last_rate: float = stored("last_rate")

    def weights_for(self, player: PlayerCosts | None, context: Floats) -> Floats:
        weights, own = (
            np.empty(self.weights.shape[1]),
            as_doubles(player.weights) if player else ffi.NULL,
        )
        lib.pp_path_cost_weights(
            self.core.pointer, own, converted(as_doubles, context), as_doubles(weights)
        )
        return weights

    def contrast(
        self, expected: Floats, real: Floats, situation: Situation, contrasts: Singles
    ) -> Singles:
        """The features of what a player might have drawn, and last of what they drew."""
        assert contrasts.shape == self.contrasts.shape
        features = np.empty((self.weights.shape[1], contrasts.shape[2] + 1), dtype=np.float32)
        paths = as_floats(contrasts), converted(as_path, expected), converted(as_path, real)
        scene = core_situation(situation)
        lib.pp_path_contrast(self.core.pointer, *paths, scene, self._room(), as_floats(features))
        return features

    def learn(self, player: PlayerCosts, features: Singles, context: Floats) -> float:
        """Learn a stroke from its `contrast`, in place. Returns its log-likelihood beforehand."""
        own = ffi.new("pp_path_player_costs *", (as_doubles(player.weights), player.strokes))
        stroke = as_floats(features), converted(as_doubles, context)
        likelihood: float = lib.pp_path_learn_costs(self.core.pointer, own, *stroke, self._room())
        player.strokes = own.strokes
        return likelihood

    def berths(self, weights: Floats, cost: float) -> Floats:
        """By kind: the distance within which passing costs so much more than beyond."""
        berths = np.empty(self.kinds)
        lib.pp_path_berths(self.core.pointer, as_doubles(weights), cost, as_doubles(berths))
        return berths

    def _room(self) -> Any:
        return self.core.room(lib.pp_path_new_cost_room, 0)

    def check(self) -> None:
        costs, terms = self.kinds * MEASURES * (len(self.ranges) - 1), 1 + len(self.context.mean)
        expect(costs > 0 and self.weights.shape == (terms, costs), "a weight for each range")
        expect(self.ranges[0] == 0 and (np.diff(self.ranges) > 0).all(), "ranges that rise from 0")
        expect(min(self.typical_length, self.half_rate) > 0, "scales above zero")
