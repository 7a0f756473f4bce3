"""The similarity of two episodes: the mean of a Gaussian kernel on each view."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.activities.live.episodes import Episode
from playprint.activities.live.fluent_features import FluentFeatures
from playprint.activities.live.signal_features import SignalFeatures
from playprint.kernels import Floats, Singles
from playprint.learning.scaling import NormalScores
from playprint.storage.layout import Shape, expect, storable, stored


@storable
class View:
    """The training episodes in one view, centred and scaled."""

    scores: NormalScores | None = stored("scores")
    centre: Singles = stored("centre", Shape("columns"))
    gain: Singles = stored("gain", Shape("columns"))
    points: Singles = stored("points", Shape("examples", "columns"))
    weight: float = stored("weight")

    def transform(self, rows: NDArray[Any]) -> Singles:
        rows = self.scores.apply(rows).astype(np.float32) if self.scores else rows
        scaled: Singles = (rows - self.centre) * self.gain
        return scaled

    def kernel(self, scaled: Singles) -> Singles:
        own, theirs = (np.einsum("ij,ij->i", rows, rows) for rows in (scaled, self.points))
        exponents: Singles = scaled @ self.points.T
        exponents *= 2
        exponents -= own[:, None] + theirs
        return np.exp(np.clip(exponents, -30, 0, out=exponents), out=exponents)


@storable
class MultiViewKernel:
    """A series of numbers alone has no `fluent_features`, and intervals no `signal_features`."""

    fluent_features: FluentFeatures | None = stored("fluent_features")
    signal_features: SignalFeatures | None = stored("signal_features")
    views: tuple[View, ...] = stored("views")

    def gram(self) -> Floats:
        return self._mean([view.points for view in self.views])

    def to_training(self, episodes: Sequence[Episode]) -> Floats:
        features = feature_views(episodes, self.fluent_features, self.signal_features)
        return self._mean(
            [view.transform(rows) for view, rows in zip(self.views, features, strict=True)]
        )

    def _mean(self, scaled: list[Singles]) -> Floats:
        total = sum(
            view.weight * view.kernel(rows) for view, rows in zip(self.views, scaled, strict=True)
        )
        return np.asarray(total, dtype=np.float64) / sum(view.weight for view in self.views)

    def accepts(self, fluents: int, signals: int) -> bool:
        """Whether it can read episodes with so many fluents and signals."""
        known = not self.signal_features or self.signal_features.chosen.max(initial=0) < signals
        return bool(known) and (not self.fluent_features or self.fluent_features.fluents == fluents)

    def check(self) -> None:
        widths = [
            *(self.fluent_features.widths if self.fluent_features else ()),
            *(self.signal_features.widths if self.signal_features else ()),
        ]
        expect(widths and widths == [len(view.gain) for view in self.views], "views of these sizes")
        expect(all(view.weight > 0 for view in self.views), "weights above zero")


def feature_views(
    episodes: Sequence[Episode],
    fluent_features: FluentFeatures | None,
    signal_features: SignalFeatures | None,
) -> list[NDArray[Any]]:
    return [
        *(fluent_features.views(episodes) if fluent_features else ()),
        *(signal_features.views(episodes) if signal_features else ()),
    ]
