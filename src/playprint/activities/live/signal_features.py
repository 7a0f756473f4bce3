"""Views of the numbers in a series: statistics, convolutions and correlations."""

import math
from collections.abc import Sequence

import numpy as np

from playprint.activities.live.episodes import Episode, Series
from playprint.kernels import Bools, Floats, Ints, Singles, in_threads, vector_kernel
from playprint.learning.scaling import NormalScores
from playprint.storage.layout import Shape, expect, storable, stored

TAPS = 9  # the length of a filter, as in MiniRocket
MIXED = 3  # signals that are summed before a filter
THRESHOLDS = 3  # for each filter's response
_FIXED_STATISTICS = 14  # those of `_statistics` that need no setting


@storable
class SignalFeatures:
    """The filters follow Dempster, Schmidt and Webb, "MiniRocket": each is the share of ticks in
    which a fixed pattern of taps, at some dilation and over a few signals, exceeds a threshold.

    The fields from `quantiles` on are explained where they are set, in training/kernel.py.
    """

    chosen: Ints = stored("chosen", Shape("columns"))
    angles: Bools = stored("angles", Shape("columns"))
    scores: NormalScores = stored("scores")
    taps: Singles = stored("taps", Shape("filters", TAPS))
    sources: Ints = stored("sources", Shape("filters", MIXED, into="columns"))
    dilations: Ints = stored("dilations", Shape("filters"))
    thresholds: Singles = stored("thresholds", Shape("filters", THRESHOLDS))
    quantiles: Floats = stored("quantiles", Shape("quantiles"))
    lags: Ints = stored("lags", Shape("lags"))
    smoothings: Floats = stored("smoothings", Shape("smoothings"))
    swing: float = stored("swing")
    max_correlated: int = stored("max_correlated")
    max_ticks: int = stored("max_ticks")

    @property
    def _statistic_count(self) -> int:
        return len(self.quantiles) + _FIXED_STATISTICS + len(self.lags) + 3 * len(self.smoothings)

    @property
    def widths(self) -> list[int]:
        count, related = len(self.chosen), min(len(self.chosen), self.max_correlated)
        return [
            count * (self._statistic_count + 1) + 4,
            self.thresholds.size,
            related * (related + 1) // 2,
        ]

    def views(self, episodes: Sequence[Episode]) -> list[Floats]:
        series = [e.observed for e in episodes if isinstance(e.observed, Series)]
        return [np.array(rows) for rows in zip(*in_threads(self._of, series), strict=True)]

    def check(self) -> None:
        expect(
            (self.chosen >= 0).all() and (abs(self.dilations) < 10**9).all(),
            "signals and dilations",
        )
        expect(((self.quantiles >= 0) & (self.quantiles <= 1)).all(), "quantiles from 0 to 1")
        lengths = np.r_[self.lags, self.smoothings, self.max_correlated, self.max_ticks]
        expect((lengths >= 1).all() and self.swing >= 0, "lags, widths and limits from 1 up")

    def _of(self, series: Series) -> tuple[Floats, Floats, Floats]:
        values = series.signals[:: 1 + len(series.signals) // self.max_ticks, self.chosen].astype(
            np.float64
        )
        missing = np.isnan(values)
        values = np.ascontiguousarray(np.where(missing, self.scores.medians, values))
        scores = np.ascontiguousarray(self.scores.apply(values).T, dtype=np.float32)
        values[:, self.angles] = np.unwrap(values[:, self.angles], period=360, axis=0)
        rows = np.ascontiguousarray(values.T)
        statistics = np.zeros((len(rows), self._statistic_count))
        _statistics(
            rows,
            np.sort(rows, axis=1),
            self.quantiles,
            self.lags,
            self.smoothings,
            self.swing,
            statistics,
        )
        whole = np.r_[statistics.ravel(), missing.mean(axis=0), [len(series.signals)] * 4]

        centred = scores[: self.max_correlated] - scores[: self.max_correlated].mean(
            axis=1, keepdims=True
        )
        centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-3
        correlations = np.einsum("at,bt->ab", centred, centred)[np.triu_indices(len(centred))]
        shares = _filter(scores, self.taps, self.sources, self.dilations, self.thresholds)
        return whole, shares.ravel(), correlations.astype(np.float64)


@vector_kernel
def _statistics(
    rows: Floats,
    ordered: Floats,
    quantiles: Floats,
    lags: Ints,
    smoothings: Floats,
    swing: float,
    out: Floats,
) -> None:
    ticks = rows.shape[1]
    for signal in range(len(rows)):
        row, own, at = rows[signal], out[signal], 0
        for share in quantiles:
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
        for lag in lags:
            for tick in range(lag, ticks):
                own[at] += (row[tick] - mean) * (row[tick - lag] - mean) / (ticks * spread * spread)
            at += 1
        for width in smoothings:
            # Swings from well below the mean to well above it, or back; and the smoothed peak.
            smooth, side = 0.0, 0
            for tick in range(ticks):
                smooth += (row[tick] - mean - smooth) / width
                own[at + 2] = max(own[at + 2], abs(smooth))
                if abs(smooth) > swing * spread and side != (1 if smooth > 0 else -1):
                    side = 1 if smooth > 0 else -1
                    own[at] += 1
            own[at + 1] = own[at] / ticks
            at += 3


@vector_kernel
def _filter(
    scores: Singles, taps: Singles, sources: Ints, dilations: Ints, thresholds: Singles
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
            shift = min(max((tap - TAPS // 2) * dilations[at], -ticks), ticks)
            shifted, weight = mixed[ticks + shift : 2 * ticks + shift], taps[at, tap]
            for tick in range(ticks):
                response[tick] += weight * shifted[tick]
        for level in range(THRESHOLDS):
            count = 0
            for tick in range(ticks):
                count += response[tick] > thresholds[at, level]
            shares[at, level] = count / ticks
    return shares
