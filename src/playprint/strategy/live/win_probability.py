"""The probability of winning, at any moment of a game, from that moment and the ones before it.

A logistic regression on how the sides differ, whose weights drift with time, is blended with extra
trees, which can learn what beats what. The two sides' probabilities add up to 1, and a draw counts
as half a win.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from playprint.core.library import lib, pointer
from playprint.kernels import Floats, Ints, Singles, blocks
from playprint.learning.forest import Forest
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.structs import doubles, indices, singles, struct

TERMS: int = lib.PP_WIN_TERMS  # of the regression, for each feature
_BATCH = 512  # snapshots that descend a few trees together, while those are in the cache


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

    def tree_inputs(self) -> Singles:
        """All from the first side's point of view, and then all from the second's."""
        features = self.now.shape[2]
        found = np.empty((len(self.t), 2, 1 + lib.PP_WIN_TREE_PARTS * features), np.float32)
        lib.pp_win_tree_inputs(self.in_core(), features, pointer(found))
        return np.concatenate([found[:, 0], found[:, 1]])

    def in_core(self) -> Any:
        states = {"now": singles(self.now), "before": singles(self.before)}
        return struct("pp_win_snapshots", t=doubles(self.t), count=len(self.t), **states)


@storable
class Trees:
    """The first side's probability in each leaf. Answers stay `margin` away from 0 and 1."""

    forest: Forest = stored("forest")
    probability: Singles = stored("probability", Shape("leaves"))
    margin: float = stored("margin")

    def in_core(self) -> dict[str, Any]:
        """Their fields of a `pp_win_model`."""
        own = self.forest
        forest = {
            **{name: indices(getattr(own, name)) for name in ("roots", "feature", "children")},
            "threshold": singles(own.threshold),
            "inputs": own.inputs,
            "trees": len(own.roots),
        }
        probability = singles(self.probability)
        return {"forest": forest, "leaf_probability": probability, "margin": self.margin}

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
        found, lag = np.empty(len(rows)), self.settings.trend_steps * step
        for part in blocks(len(rows), 20_000):
            logits = self.logits(Snapshots.of(cases, rows[part], lag))
            lib.pp_win_blend(self._in_core(), pointer(logits), len(logits), pointer(found[part]))
        return found

    def logits(self, snapshots: Snapshots) -> Floats:
        """For each snapshot, the regression's and the trees'."""
        found, model = np.empty((len(snapshots.t), 2)), self._in_core()
        work = struct(
            "pp_win_work",
            terms=pointer(np.empty(TERMS * len(self.scales), np.float32)),
            inputs=pointer(np.empty((_BATCH, 2, model.forest.inputs), np.float32)),
            leaves=pointer(np.empty((_BATCH, 2, model.forest.trees), np.int32)),
            capacity=_BATCH,
        )
        lib.pp_win_logits(model, snapshots.in_core(), work, pointer(found))
        return found

    def terms(self, snapshots: Snapshots) -> Singles:
        """For each feature: the difference, the same as a share, its trend, and its square."""
        found = np.empty((len(snapshots.t), TERMS * len(self.scales)), np.float32)
        lib.pp_win_terms(self._in_core(), snapshots.in_core(), pointer(found))
        return found

    def basis(self, t: Floats) -> Floats:
        """How much each knot counts at each time."""
        found = np.zeros((len(t), len(self.knots)))
        lib.pp_win_basis(self._in_core(), doubles(t), len(t), pointer(found))
        return found

    def _in_core(self) -> Any:
        return struct(
            "pp_win_model",
            settings=vars(self.settings),
            features=len(self.scales),
            knot_count=len(self.knots),
            scales=singles(self.scales),
            knots=doubles(self.knots),
            weights=doubles(self.weights),
            blend=doubles(self.blend),
            **(self.trees.in_core() if self.trees else {}),
        )

    def check(self) -> None:
        expect(len(self.knots) and (self.scales > 0).all(), "knots, and scales above 0")
        inputs = 1 + lib.PP_WIN_TREE_PARTS * len(self.scales)
        expect(not self.trees or self.trees.forest.inputs == inputs, "the trees' inputs")
