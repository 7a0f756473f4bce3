"""The probability of winning, at any moment of a game, from that moment and the ones before it.

A logistic regression on how the sides differ, whose weights drift with time, is blended with extra
trees, which can learn what beats what. The two sides' probabilities add up to 1, and a draw counts
as half a win.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from playprint.kernels import Floats, Ints, Singles, blocks
from playprint.learning.forest import Forest
from playprint.learning.probabilities import sigmoid
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.live.cases import Cases

TERMS = 4  # of the regression, for each feature


class Snapshots(NamedTuple):
    """Both sides' states now and a little earlier."""

    t: Floats
    now: Singles
    before: Singles

    @classmethod
    def of(cls, cases: Cases, rows: Ints, lag: float) -> Self:
        earlier = cases.rows_at(cases.game[rows], cases.t[rows] - lag)
        return cls(cases.t[rows], cases.states[rows], cases.states[earlier])

    def subset(self, chosen: Any) -> Self:
        return type(self)(*(each[chosen] for each in self))

    def tree_inputs(self) -> tuple[Singles, Singles]:
        """From the first side's point of view, and from the second's."""
        t, first, second = self.t[:, None].astype(np.float32), self.now[:, 0], self.now[:, 1]
        lead = first - second
        return np.hstack([t, first, second, lead]), np.hstack([t, second, first, -lead])


@storable
class Trees:
    """The first side's probability in each leaf. Answers stay `margin` away from 0 and 1."""

    forest: Forest = stored("forest")
    probability: Singles = stored("probability", Shape("leaves"))
    margin: float = stored("margin")

    def logits(self, snapshots: Snapshots) -> Floats:
        own, other = (
            self.probability[self.forest.leaves(rows)].mean(axis=1, dtype=float)
            for rows in snapshots.tree_inputs()
        )
        probability = np.clip((own + 1 - other) / 2, self.margin, 1 - self.margin)
        logits: Floats = np.log(probability / (1 - probability))
        return logits

    def sizes(self) -> dict[str, int]:
        return {"leaves": self.forest.leaf_count}

    def check(self) -> None:
        expect(0 < self.margin < 0.5, "a margin between 0 and a half")


@storable
class TermSettings:
    """How states become the regression's terms. See `training.win_probability.SETTINGS`."""

    trend_steps: int = stored("trend_steps")
    max_difference: float = stored("max_difference")
    share_smoothing: float = stored("share_smoothing")
    trend_gain: float = stored("trend_gain")
    square_gain: float = stored("square_gain")

    def check(self) -> None:
        expect(min(vars(self).values()) > 0, "settings above 0")


@storable
class WinProbability:
    """`weights` hold for the times in `knots`, and are interpolated between them.

    `blend` weighs the logits of the regression and of the trees.
    """

    scales: Singles = stored("scales", Shape("features"))
    knots: Floats = stored("knots", Shape("knots"))
    weights: Floats = stored("weights", Shape(TERMS, "features", "knots"))
    blend: Floats = stored("blend", Shape(2))
    trees: Trees | None = stored("trees")
    settings: TermSettings = stored("settings")

    def predict(self, cases: Cases, rows: Ints, step: float) -> Floats:
        """The first side's probability in each of the rows."""
        found = []
        for part in blocks(len(rows), 20_000):
            snapshots = Snapshots.of(cases, rows[part], self.settings.trend_steps * step)
            terms, basis = self.terms(snapshots), self.basis(snapshots.t)
            logits = self.blend[0] * linear_logits(terms, basis, self.weights)
            if self.trees:
                logits += self.blend[1] * self.trees.logits(snapshots)
            found.append(logits)
        return sigmoid(np.concatenate(found))

    def terms(self, snapshots: Snapshots) -> Singles:
        """For each feature: the difference, the same as a share, its trend, and its square."""
        settings, limit = self.settings, self.settings.max_difference

        def share(states: Singles) -> Any:
            total = np.abs(states).sum(axis=1) + settings.share_smoothing * self.scales
            return (states[:, 0] - states[:, 1]) / total

        now, lead = share(snapshots.now), (snapshots.now[:, 0] - snapshots.now[:, 1]) / self.scales
        trend = settings.trend_gain * (now - share(snapshots.before))
        square = settings.square_gain * now * np.abs(now)
        return np.hstack([np.clip(lead, -limit, limit), now, trend, square])

    def basis(self, t: Floats) -> Floats:
        """How much each knot counts at each time."""
        return np.column_stack([np.interp(t, self.knots, peak) for peak in np.eye(len(self.knots))])

    def check(self) -> None:
        expect(len(self.knots) and (self.scales > 0).all(), "knots, and scales above 0")
        inputs = 1 + 3 * len(self.scales)
        expect(not self.trees or self.trees.forest.inputs == inputs, "the trees' inputs")


def linear_logits(terms: Singles, basis: Floats, weights: Floats) -> Floats:
    by_knot, order = weights.reshape(-1, basis.shape[1]), ["einsum_path", (0, 1), (0, 1)]
    logits: Floats = np.einsum("rf,fk,rk->r", terms, by_knot, basis, optimize=order)
    return logits
