"""The features and scales of the kernel that compares episodes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.live.channels import ANGLE
from playprint.activities.live.episodes import Episode, Series
from playprint.activities.live.fluent_features import RELATION_KINDS, FluentFeatures
from playprint.activities.live.kernel import MultiViewKernel, View, feature_views
from playprint.activities.live.signal_features import MIXED, TAPS, THRESHOLDS, SignalFeatures
from playprint.kernels import Ints, Singles
from playprint.learning.scaling import NormalScores

BUCKETS = 4096  # Relations are hashed into so many counts, if there are more kinds of them.
RELATED_TICKS = 5.0  # as the paper's window
OCCUPANCY_STEPS = 16  # enough for the order of an activity's phases
MAX_OCCUPANCY_COLUMNS = 6000  # With many fluents there are fewer steps, to bound the model's size.
MAX_SIGNALS = 320  # This bounds the time for each episode.
MAX_CORRELATED = 48  # The correlations grow with the square of this.
MAX_TICKS = 2000  # A longer episode is downsampled.
FILTERS = 800  # Time grows in step with this.
QUANTILES = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)  # the extremes, the tails and the quartiles
LAGS = (1, 2, 4, 8, 16)  # ticks, of the autocorrelations
SMOOTHINGS = (1.0, 6.0)  # ticks; swings are counted in the raw signal and in a smoothed one
SWING = 0.3  # A swing must pass the mean by so many deviations, so that noise is not counted.
# Rare fluents would dominate if each column had unit variance, so variances are padded by this
# share of the mean variance.
PADDING = 0.1


class ViewSettings(NamedTuple):
    """How a view is used. `scaling` is "none", "padded" (variances evened out) or "ranked"."""

    weight: float
    scaling: str
    by_relevance: bool
    distance: float  # the mean squared distance between two episodes, in the kernel's widths


# For the relations, the occupancy and the amounts.
FLUENT_VIEWS = (
    ViewSettings(1.5, "none", True, 0.5),
    ViewSettings(1, "none", False, 0.5),
    ViewSettings(1, "padded", True, 0.5),
)
# For the statistics, the filters and the correlations.
SIGNAL_VIEWS = (
    ViewSettings(4, "ranked", True, 1),
    ViewSettings(2, "ranked", True, 1),
    ViewSettings(0.7, "ranked", True, 1),
)


def fit_kernel(
    episodes: Sequence[Episode],
    labels: Ints | None,
    encoder: Encoder,
    rng: np.random.Generator,
) -> MultiViewKernel:
    observed = episodes[0].observed
    has_fluents = not isinstance(observed, Series) or observed.discretizer.discrete.any()
    fluents = _fluent_features(len(encoder.observable)) if has_fluents else None
    # Without labels to say otherwise, the same moves in another place are the same activity.
    signal_features = _fit_signal_features(episodes, labels is None, rng)
    all_settings = [*(FLUENT_VIEWS if fluents else ()), *(SIGNAL_VIEWS if signal_features else ())]
    features = feature_views(episodes, fluents, signal_features)
    views = (
        _fit_view(rows, labels, settings)
        for rows, settings in zip(features, all_settings, strict=True)
    )
    return MultiViewKernel(fluents, signal_features, tuple(views))


def _fluent_features(fluents: int) -> FluentFeatures:
    steps = max(min(OCCUPANCY_STEPS, MAX_OCCUPANCY_COLUMNS // fluents), 2)
    return FluentFeatures(fluents, min(RELATION_KINDS * fluents**2, BUCKETS), RELATED_TICKS, steps)


def _fit_signal_features(
    episodes: Sequence[Episode], relative: bool, rng: np.random.Generator
) -> SignalFeatures | None:
    """With `relative`, absolute positions and headings are left out."""
    series = [e.observed for e in episodes if isinstance(e.observed, Series)]
    if not series:
        return None
    discretizer = series[0].discretizer
    chosen = np.flatnonzero(
        discretizer.used & ~discretizer.discrete & ~(relative & discretizer.absolute)
    )[:MAX_SIGNALS]
    if not len(chosen):
        return None
    types = [channel.type for channel in discretizer.channels.items]
    angles = np.array([at < len(types) and types[at] == ANGLE for at in chosen])
    ticks = np.concatenate(
        [each.signals[:: 1 + len(each.signals) // 20, chosen] for each in series]
    )
    taps = rng.permuted(np.tile([2, 2, 2, -1, -1, -1, -1, -1, -1], (FILTERS, 1)), axis=1)
    sources = rng.integers(len(chosen), size=(FILTERS, MIXED))
    sources = np.where(rng.random((FILTERS, MIXED)) < 0.5, sources, sources[:, :1])
    widest = max(np.median([len(each.signals) for each in series]) / TAPS, 2)
    return SignalFeatures(
        chosen,
        angles,
        NormalScores.fit(ticks.astype(np.float64)),
        taps.astype(np.float32),
        sources,
        (widest ** rng.random(FILTERS)).astype(np.int64),
        rng.normal(0, 6, (FILTERS, THRESHOLDS)).astype(np.float32),
        np.array(QUANTILES),
        np.array(LAGS),
        np.array(SMOOTHINGS),
        SWING,
        MAX_CORRELATED,
        MAX_TICKS,
    )


def _fit_view(rows: NDArray[Any], labels: Ints | None, settings: ViewSettings) -> View:
    scores = NormalScores.fit(rows) if settings.scaling == "ranked" else None
    rows = scores.apply(rows).astype(np.float32) if scores else rows
    centre = rows.mean(axis=0)
    rows = rows - centre
    variance = np.einsum("ij,ij->j", rows, rows) / len(rows)
    gain = np.ones_like(centre)
    if settings.scaling == "padded":
        gain /= np.sqrt(variance + PADDING * variance.mean() + 1e-12)
    if labels is not None and settings.by_relevance:
        gain *= _relevance(rows, variance, labels)
    total = float(variance @ gain**2)
    gain *= math.sqrt(settings.distance / 2 / total) if total > 1e-9 else 0
    rows *= gain
    return View(scores, centre, gain, rows, settings.weight)


def _relevance(centred: Singles, variance: Singles, labels: Ints) -> Singles:
    """The root of the share of each column's variance that lies between the classes."""
    members = (labels == np.unique(labels)[:, None]).astype(np.float32)
    between = (np.square(members @ centred) / members.sum(axis=1, keepdims=True)).sum(axis=0)
    relevance: Singles = np.sqrt(between / len(labels) / (variance + 1e-12) + 0.01)
    return relevance
