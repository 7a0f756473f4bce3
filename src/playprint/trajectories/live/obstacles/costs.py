"""What it costs a path to come near each kind of object, by context and by player.

A path is likelier, by the factor exp(-cost), than the objects' absence would make it. A high cost
near a kind means that people avoid it, and a negative one that they seek or follow it.
"""

import math

import numpy as np

from playprint.kernels import Floats, Singles, kernel, vector_kernel
from playprint.learning.scaling import StandardScores
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.geometry import in_frame_of, straight_length
from playprint.trajectories.live.obstacles.proximity import MEASURES, bundle_around, proximity
from playprint.trajectories.live.stroke import Situation

# A path that passes an object spends about 15% of its length beside it.
PASSING = 0.6


@storable(frozen=False)
class PlayerCosts:
    """What a player's weights add to the population's, after so many strokes among objects."""

    weights: Floats = stored("weights", Shape("costs"))
    strokes: int = stored("strokes")

    def check(self) -> None:
        expect(self.strokes >= 0, "a count from zero")


@storable
class CostModel:
    """`weights` has a row for the population, and one for each standardised value of the context.

    `ranges` are in the game's units. `contrasts` are real departures from expected paths: what a
    player could have drawn, had the objects not mattered. They are of a stroke of `typical_length`,
    and grow with the power `growth` of the length. A player's step size starts at `rate`, halves
    after `half_rate` strokes, and ends at the share `last_rate` of it.
    """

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
        weights: Floats = self.weights[0] + (player.weights if player else 0)
        if len(context):
            weights += self.context.apply(context) @ self.weights[1:]
        return weights

    def bundle(self, path: Floats, departures: Singles, ends: Floats, last: Floats) -> Singles:
        """`path` with each departure, at the size that departures have between these `ends`."""
        scale = (straight_length(ends) / self.typical_length) ** self.growth
        return bundle_around(path, departures, scale, last)

    def features(self, bundle: Singles, situation: Situation) -> Singles:
        objects = in_frame_of(situation.objects, situation.ends)
        return proximity(bundle, objects, self.kinds, self.ranges / straight_length(situation.ends))

    def contrast(self, expected: Floats, real: Floats, situation: Situation) -> Singles:
        """The features of what a player might have drawn, and last of what they drew."""
        return self.features(self.bundle(expected, self.contrasts, situation.ends, real), situation)

    def learn(self, player: PlayerCosts, features: Singles, context: Floats) -> float:
        """Learn a stroke from its `contrast`, in place. Returns its log-likelihood beforehand."""
        slowing = max(self.half_rate / (self.half_rate + player.strokes), self.last_rate)
        weights = self.weights_for(player, context)
        player.strokes += 1
        return _descend(features, weights, self.rate * slowing, player.weights)

    def berths(self, weights: Floats, *costs: float) -> Floats:
        """By cost and kind: the distance within which passing costs so much more than beyond."""
        return _berths(weights.reshape(self.kinds, MEASURES, -1), self.ranges, costs)

    def check(self) -> None:
        costs, terms = self.kinds * MEASURES * (len(self.ranges) - 1), 1 + len(self.context.mean)
        expect(costs > 0 and self.weights.shape == (terms, costs), "a weight for each range")
        expect(self.ranges[0] == 0 and (np.diff(self.ranges) > 0).all(), "ranges that rise from 0")
        expect(min(self.typical_length, self.half_rate) > 0, "scales above zero")


@vector_kernel
def _descend(features: Singles, weights: Floats, rate: float, own: Floats) -> float:
    """One step on the log loss of picking the last candidate, damped as Newton's would be."""
    width, count = features.shape
    costs, slope, change = np.zeros(count), np.zeros(width), np.zeros(count)
    for row in range(width):
        for at in range(count):
            costs[at] += weights[row] * features[row, at]
    odds = np.exp(costs.min() - costs)
    likelihood = costs.min() - costs[-1] - math.log(odds.mean())
    odds /= odds.sum()
    for row in range(width):
        expected = 0.0
        for at in range(count):
            expected += odds[at] * features[row, at]
        slope[row] = features[row, -1] - expected
        for at in range(count):
            change[at] += slope[row] * (features[row, at] - expected)
    steepness = (slope * slope).sum() + 1e-12
    own -= slope * (rate * steepness / (steepness + rate * (odds * change * change).sum()))
    return float(likelihood)


@kernel
def _berths(weights: Floats, ranges: Floats, costs: tuple[float, ...]) -> Floats:
    berths = np.zeros((len(costs), len(weights)))
    for kind in range(len(weights)):
        cost = least = outer = 0.0
        # Inwards, where a later crossing of a level replaces an earlier one that did not last.
        for at in range(len(ranges) - 2, -1, -1):
            cost += weights[kind, 0, at] + PASSING * weights[kind, 1, at]
            least = min(least, cost)
            for row, level in enumerate(costs):
                if cost - least <= level:
                    berths[row, kind] = 0.0
                elif outer <= level:
                    share = (cost - least - level) / (cost - least - outer)
                    berths[row, kind] = ranges[at] + share * (ranges[at + 1] - ranges[at])
            outer = cost - least
    return berths
