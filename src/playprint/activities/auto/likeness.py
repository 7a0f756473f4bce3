"""How alike two episodes are: the mean of a Gaussian kernel on each view."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from playprint.activities.auto.fluent_views import fluent_views, fluent_widths
from playprint.activities.auto.signal_views import SignalViews
from playprint.activities.episodes import Episode, Series
from playprint.activities.intake import Intake
from playprint.kernels import Floats, Ints, Singles
from playprint.learning.scaling import NormalScores
from playprint.storage.layout import Shape, expect, storable, stored

# Rare fluents would dominate if each column had unit variance, so variances are padded by this
# share of the mean variance.
PADDING = 0.1


class Way(NamedTuple):
    """How a view is used. `scaling` is "none", "padded" (variances evened out) or "ranked"."""

    weight: float
    scaling: str
    by_relevance: bool
    distance: float  # the mean squared distance between two episodes, in the kernel's widths


# For the relations, the course and the amounts; and for the statistics, filters and correlations.
FLUENT_WAYS = (Way(1.5, "none", True, 0.5), Way(1, "none", False, 0.5), Way(1, "padded", True, 0.5))
SIGNAL_WAYS = (Way(4, "ranked", True, 1), Way(2, "ranked", True, 1), Way(0.7, "ranked", True, 1))


@storable
class View:
    """The training episodes in one view, centred and scaled."""

    scores: NormalScores | None = stored("scores")
    centre: Singles = stored("centre", Shape("columns"))
    gain: Singles = stored("gain", Shape("columns"))
    points: Singles = stored("points", Shape("examples", "columns"))
    weight: float = stored("weight")

    @classmethod
    def fit(cls, rows: NDArray[Any], labels: Ints | None, way: Way) -> Self:
        scores = NormalScores.fit(rows) if way.scaling == "ranked" else None
        rows = scores.apply(rows).astype(np.float32) if scores else rows
        centre = rows.mean(axis=0)
        rows = rows - centre
        variance = np.einsum("ij,ij->j", rows, rows) / len(rows)
        gain = np.ones_like(centre)
        if way.scaling == "padded":
            gain /= np.sqrt(variance + PADDING * variance.mean() + 1e-12)
        if labels is not None and way.by_relevance:
            gain *= _relevance(rows, variance, labels)
        total = float(variance @ gain**2)
        gain *= math.sqrt(way.distance / 2 / total) if total > 1e-9 else 0
        rows *= gain
        return cls(scores, centre, gain, rows, way.weight)

    def place(self, rows: NDArray[Any]) -> Singles:
        rows = self.scores.apply(rows).astype(np.float32) if self.scores else rows
        placed: Singles = (rows - self.centre) * self.gain
        return placed

    def kernel(self, placed: Singles) -> Singles:
        own, theirs = (np.einsum("ij,ij->i", rows, rows) for rows in (placed, self.points))
        likeness: Singles = placed @ self.points.T
        likeness *= 2
        likeness -= own[:, None] + theirs
        return np.exp(np.clip(likeness, -30, 0, out=likeness), out=likeness)


@storable
class Likeness:
    """`fluents` is how many there are, or 0 for a series of numbers alone."""

    fluents: int = stored("fluents")
    signal_views: SignalViews | None = stored("signal_views")
    views: tuple[View, ...] = stored("views")

    @classmethod
    def fit(
        cls,
        episodes: Sequence[Episode],
        labels: Ints | None,
        intake: Intake,
        rng: np.random.Generator,
    ) -> Self:
        observed = episodes[0].observed
        has_fluents = not isinstance(observed, Series) or observed.sensor.discrete.any()
        fluents = len(intake.seen) * has_fluents
        # Without labels to say otherwise, the same moves in another place are the same activity.
        signal_views = SignalViews.fit(episodes, labels is None, rng)
        ways = [*(FLUENT_WAYS if fluents else ()), *(SIGNAL_WAYS if signal_views else ())]
        described = _describe(episodes, int(fluents), signal_views)
        views = (View.fit(rows, labels, way) for rows, way in zip(described, ways, strict=True))
        return cls(int(fluents), signal_views, tuple(views))

    def among_training(self) -> Floats:
        return self._mean([view.points for view in self.views])

    def to_training(self, episodes: Sequence[Episode]) -> Floats:
        described = _describe(episodes, self.fluents, self.signal_views)
        return self._mean(
            [view.place(rows) for view, rows in zip(self.views, described, strict=True)]
        )

    def _mean(self, placed: list[Singles]) -> Floats:
        total = sum(
            view.weight * view.kernel(rows) for view, rows in zip(self.views, placed, strict=True)
        )
        return np.asarray(total, dtype=np.float64) / sum(view.weight for view in self.views)

    def fits(self, intake: Intake) -> bool:
        signals = len(intake.sensor.used) if intake.sensor else 0
        known = not self.signal_views or self.signal_views.chosen.max(initial=0) < signals
        return bool(known) and self.fluents in (0, len(intake.seen))

    def check(self) -> None:
        widths = [
            *(fluent_widths(self.fluents) if self.fluents else ()),
            *(self.signal_views.widths if self.signal_views else ()),
        ]
        expect(widths and widths == [len(view.gain) for view in self.views], "views of these sizes")
        expect(all(view.weight > 0 for view in self.views), "weights above zero")


def _describe(
    episodes: Sequence[Episode], fluents: int, signal_views: SignalViews | None
) -> list[NDArray[Any]]:
    return [
        *(fluent_views(episodes, fluents) if fluents else ()),
        *(signal_views.views(episodes) if signal_views else ()),
    ]


def _relevance(centred: Singles, variance: Singles, labels: Ints) -> Singles:
    """The root of the share of each column's variance that lies between the classes."""
    members = (labels == np.unique(labels)[:, None]).astype(np.float32)
    between = (np.square(members @ centred) / members.sum(axis=1, keepdims=True)).sum(axis=0)
    relevance: Singles = np.sqrt(between / len(labels) / (variance + 1e-12) + 0.01)
    return relevance
