"""What gives a bot away: the plain measures in which it is further from people than a person is."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.bots.evaluation.fighting import bursts, reactions
from playprint.bots.evaluation.metrics import WINDOW_SECONDS
from playprint.bots.evaluation.motion import STILL, Motion
from playprint.kernels import Floats

_MIN_VALUES = 10  # of a measure on each side
_MIN_SEPARATION = 0.62  # an AUC; a watcher would not notice a smaller difference
_MARGIN = 0.05  # by which the bot must be easier to tell from people than the reference is
_SURE = 2.5  # standard errors of the AUC, as a dozen measures are tried
_SIDEWAYS = (45.0, 135.0)  # degrees from the view to the course; beyond is backwards
_AT_REST = 1.0  # degrees a second; a view that turns more slowly is held still
_SCHEMA = {"measure": pl.String, "bot": pl.Float64, "people": pl.Float64, "auc": pl.Float64}


class _Measure(NamedTuple):
    """`less` and `more` follow "It". `unit` is a format for a value, which is its first word."""

    name: str
    less: str
    more: str
    unit: str
    values: Callable[[Motion], Floats]


def find_tells(
    sides: Sequence[tuple[Motion, Motion, Motion]], tick: float, cell: float
) -> pl.DataFrame:
    """From the bot, the reference and the other people on each map. The plainest comes first."""
    rows = []
    for measure in _measures(tick, cell):
        bot, reference, people = (
            np.concatenate([measure.values(each) for each in side])
            for side in zip(*sides, strict=True)
        )
        if min(len(bot), len(people)) < _MIN_VALUES:
            continue
        auc, usual = _auc(bot, people), _auc(reference, people) if len(reference) else 0.5
        error = np.sqrt((len(bot) + len(people) + 1) / (12 * len(bot) * len(people)))
        least = max(_MIN_SEPARATION - 0.5, abs(usual - 0.5) + _MARGIN, _SURE * error)
        own, theirs = float(bot.mean()), float(people.mean())
        if abs(auc - 0.5) > least and (own > theirs) == (auc > 0.5):
            sentence = (
                f"It {measure.more if auc > 0.5 else measure.less} than people do: "
                f"{measure.unit.format(own)}, against {measure.unit.split()[0].format(theirs)}."
            )
            rows.append((measure.name, own, theirs, max(auc, 1 - auc), sentence))
    tells = pl.DataFrame(rows, _SCHEMA | {"sentence": pl.String}, orient="row")
    return tells.sort("auc", descending=True, maintain_order=True)


def _auc(first: Floats, second: Floats) -> float:
    """How often a value of the first is the greater. Values that differ by rounding are equal."""
    from scipy.stats import mannwhitneyu

    wins = mannwhitneyu(first.round(6), second.round(6), method="asymptotic").statistic
    return float(wins / (len(first) * len(second)))


def _measures(tick: float, cell: float) -> Iterator[_Measure]:
    def by_window(of: Callable[[Motion], np.ndarray]) -> Callable[[Motion], Floats]:
        """Steps are not independent, so each stretch gives one value: its mean, where known."""

        def values(motion: Motion) -> Floats:
            rows = motion.window_rows(max(round(WINDOW_SECONDS / tick), 2))
            means = np.ma.masked_invalid(of(motion)[rows].astype(np.float64)).mean(axis=1)
            return np.asarray(means.compressed())

        return values

    def change(values: Floats) -> Floats:
        return np.abs(np.diff(values, prepend=values[:1]))

    def strafing(motion: Motion) -> np.ndarray:
        return np.digitize(np.abs(motion.strafe), _SIDEWAYS)

    share, degrees = "{:.0%} of the time", "{:,.0f} degrees a second"
    for name, less, more, unit, of in (
        ("speed", "moves more slowly", "moves faster", "{:,.4g} units a second", lambda m: m.speed),
        (
            "standing",
            "stands still less",
            "stands still more",
            share,
            lambda m: m.speed < STILL * cell,
        ),
        ("turning", "turns less", "turns more", degrees, lambda m: np.abs(m.turn)),
        (
            "jitter",
            "turns more smoothly",
            "turns more jerkily",
            degrees + " of change in its turning from tick to tick",
            lambda m: change(m.turn),
        ),
        (
            "still_view",
            "holds its view still less",
            "holds its view still more",
            share,
            lambda m: np.abs(m.turn) < _AT_REST,
        ),
        ("sideways", "strafes less", "strafes more", share, lambda m: strafing(m) == 1),
        ("backwards", "backpedals less", "backpedals more", share, lambda m: strafing(m) == 2),
        (
            "aim_error",
            "aims more accurately",
            "aims less accurately",
            "{:.1f} degrees off on average when firing",
            lambda m: np.where(m.firing != 0, np.abs(m.error), np.nan),
        ),
        (
            "fire_in_view",
            "fires less at an opponent in view",
            "fires more at an opponent in view",
            share,
            lambda m: np.where(m.in_view, m.firing, np.nan),
        ),
        (
            "fire_otherwise",
            "fires less with nobody in view",
            "fires more with nobody in view",
            share,
            lambda m: np.where(m.in_view, np.nan, m.firing),
        ),
    ):
        yield _Measure(name, less, more, unit, by_window(of))
    unit = "{:.2f} s after an opponent comes into view"
    yield _Measure("reaction", "fires sooner", "fires later", unit, lambda m: reactions(m, tick))
    unit = "{:.2f} s each"
    yield _Measure(
        "burst", "fires shorter bursts", "fires longer bursts", unit, lambda m: bursts(m, tick)
    )
