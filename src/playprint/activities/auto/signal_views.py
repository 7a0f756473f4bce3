"""Views of the numbers in a series: their statistics, their rhythms, and how they go together."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from playprint.activities.channels import ANGLE
from playprint.activities.episodes import Episode, Series
from playprint.kernels import Bools, Floats, Ints, Singles, in_threads, vector_kernel
from playprint.learning.scaling import NormalScores
from playprint.storage.layout import Shape, expect, storable, stored

MAX_SIGNALS, MAX_CORRELATED = 320, 48
FILTERS, TAPS, MIXED, THRESHOLDS = 800, 9, 3, 3
MAX_TICKS = 2000  # A longer episode is thinned out.
_QUANTILES = np.array([0, 0.05, 0.25, 0.5, 0.75, 0.95, 1])
_LAGS = (1, 2, 4, 8, 16)
_SMOOTHINGS = (1, 6)


@storable
class SignalViews:
    """The filters follow Dempster, Schmidt and Webb, "MiniRocket": each is the share of ticks in
    which a fixed pattern of taps, at some spacing and over a few signals, exceeds a threshold.
    """

    chosen: Ints = stored("chosen", Shape("columns"))
    angles: Bools = stored("angles", Shape("columns"))
    scores: NormalScores = stored("scores")
    taps: Singles = stored("taps", Shape("filters", TAPS))
    sources: Ints = stored("sources", Shape("filters", MIXED, into="columns"))
    spacings: Ints = stored("spacings", Shape("filters"))
    thresholds: Singles = stored("thresholds", Shape("filters", THRESHOLDS))

    @classmethod
    def fit(
        cls, episodes: Sequence[Episode], anywhere: bool, rng: np.random.Generator
    ) -> Self | None:
        """With `anywhere`, places and headings are left out, and only motion is seen."""
        series = [e.observed for e in episodes if isinstance(e.observed, Series)]
        if not series:
            return None
        sensor = series[0].sensor
        chosen = np.flatnonzero(sensor.used & ~sensor.discrete & ~(anywhere & sensor.placed))[
            :MAX_SIGNALS
        ]
        if not len(chosen):
            return None
        types = [channel.type for channel in sensor.channels.items]
        angles = np.array([at < len(types) and types[at] == ANGLE for at in chosen])
        ticks = np.concatenate(
            [each.signals[:: 1 + len(each.signals) // 20, chosen] for each in series]
        )
        taps = rng.permuted(np.tile([2, 2, 2, -1, -1, -1, -1, -1, -1], (FILTERS, 1)), axis=1)
        sources = rng.integers(len(chosen), size=(FILTERS, MIXED))
        sources = np.where(rng.random((FILTERS, MIXED)) < 0.5, sources, sources[:, :1])
        widest = max(np.median([len(each.signals) for each in series]) / TAPS, 2)
        return cls(
            chosen,
            angles,
            NormalScores.fit(ticks.astype(np.float64)),
            taps.astype(np.float32),
            sources,
            (widest ** rng.random(FILTERS)).astype(np.int64),
            rng.normal(0, 6, (FILTERS, THRESHOLDS)).astype(np.float32),
        )

    @property
    def widths(self) -> list[int]:
        count, related = len(self.chosen), min(len(self.chosen), MAX_CORRELATED)
        return [count * (_STATISTICS + 1) + 4, self.thresholds.size, related * (related + 1) // 2]

    def views(self, episodes: Sequence[Episode]) -> list[Floats]:
        series = [e.observed for e in episodes if isinstance(e.observed, Series)]
        return [np.array(rows) for rows in zip(*in_threads(self._of, series), strict=True)]

    def check(self) -> None:
        expect(
            (self.chosen >= 0).all() and (abs(self.spacings) < 10**9).all(), "signals and spacings"
        )

    def _of(self, series: Series) -> tuple[Floats, Floats, Floats]:
        values = series.signals[:: 1 + len(series.signals) // MAX_TICKS, self.chosen].astype(
            np.float64
        )
        missing = np.isnan(values)
        values = np.ascontiguousarray(np.where(missing, self.scores.medians, values))
        scores = np.ascontiguousarray(self.scores.apply(values).T, dtype=np.float32)
        values[:, self.angles] = np.unwrap(values[:, self.angles], period=360, axis=0)
        rows = np.ascontiguousarray(values.T)
        statistics = _statistics(rows, np.sort(rows, axis=1))
        whole = np.r_[statistics.ravel(), missing.mean(axis=0), [len(series.signals)] * 4]

        centred = scores[:MAX_CORRELATED] - scores[:MAX_CORRELATED].mean(axis=1, keepdims=True)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-3
        together = np.einsum("at,bt->ab", centred, centred)[np.triu_indices(len(centred))]
        shares = _filter(scores, self.taps, self.sources, self.spacings, self.thresholds)
        return whole, shares.ravel(), together.astype(np.float64)


_STATISTICS = len(_QUANTILES) + 14 + len(_LAGS) + 3 * len(_SMOOTHINGS)


@vector_kernel
def _statistics(rows: Floats, ordered: Floats) -> Floats:
    out, ticks = np.zeros((len(rows), _STATISTICS)), rows.shape[1]
    for signal in range(len(rows)):
        row, own, at = rows[signal], out[signal], 0
        for share in _QUANTILES:
            own[at] = ordered[signal, int(share * (ticks - 1) + 0.5)]
            at += 1
        total = variance = skew = trend = above = active = size = peak = trough = 0.0
        for tick in range(ticks):
            total += row[tick]
        mean, lowest, highest = total / ticks, ordered[signal, 0], ordered[signal, -1]
        for tick in range(ticks):
            gap = row[tick] - mean
            variance += gap * gap / ticks
            skew += gap * gap * gap / ticks
            trend += gap * (tick / ticks - 0.5) / ticks
            above += (gap > 0) / ticks
            active += row[tick] != 0
            size += abs(row[tick])
            if row[tick] == highest:
                peak = tick / ticks
            if row[tick] == lowest:
                trough = tick / ticks
        spread = math.sqrt(variance) + 1e-6 * abs(mean) + 1e-12
        for value in (
            *(mean, spread, highest - lowest, row[0], row[-1] - row[0], abs(row[-1] - row[0])),
            *(abs(total), size / max(active, 1.0), active / ticks),
            *(skew / spread**3, trend / spread, above, peak, trough),
        ):
            own[at] = value
            at += 1
        for lag in _LAGS:
            for tick in range(lag, ticks):
                own[at] += (row[tick] - mean) * (row[tick - lag] - mean) / (ticks * spread * spread)
            at += 1
        for width in _SMOOTHINGS:
            # Swings from well below the mean to well above it, or back; and the smoothed peak.
            smooth, side = 0.0, 0
            for tick in range(ticks):
                smooth += (row[tick] - mean - smooth) / width
                own[at + 2] = max(own[at + 2], abs(smooth))
                if abs(smooth) > 0.3 * spread and side != (1 if smooth > 0 else -1):
                    side = 1 if smooth > 0 else -1
                    own[at] += 1
            own[at + 1] = own[at] / ticks
            at += 3
    return out


@vector_kernel
def _filter(
    scores: Singles, taps: Singles, sources: Ints, spacings: Ints, thresholds: Singles
) -> Floats:
    ticks = scores.shape[1]
    shares = np.zeros(thresholds.shape)
    mixed, response = np.empty(3 * ticks, dtype=np.float32), np.empty(ticks, dtype=np.float32)
    for at in range(len(taps)):
        a, b, c = scores[sources[at, 0]], scores[sources[at, 1]], scores[sources[at, 2]]
        for tick in range(ticks):
            mixed[ticks + tick] = a[tick] + b[tick] + c[tick]
        for tick in range(ticks):
            mixed[tick], mixed[2 * ticks + tick], response[tick] = (
                mixed[ticks],
                mixed[2 * ticks - 1],
                0,
            )
        for tap in range(TAPS):
            shift = min(max((tap - TAPS // 2) * spacings[at], -ticks), ticks)
            shifted, weight = mixed[ticks + shift : 2 * ticks + shift], taps[at, tap]
            for tick in range(ticks):
                response[tick] += weight * shifted[tick]
        for level in range(THRESHOLDS):
            count = 0
            for tick in range(ticks):
                count += response[tick] > thresholds[at, level]
            shares[at, level] = count / ticks
    return shares
