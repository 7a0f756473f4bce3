"""The paper's Figures 4 to 6."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from playprint.kernels import Floats
from playprint.reports.drawing import BLUE, INK, ORANGE, chart, figure_of
from playprint.reports.study.results import CHANCE, Bin, Threshold

LENGTH = "straight-line length, in the field's units"
INTRA_DISTANCE = "average intra-trajectory distance"
_HEIGHT = 3.2  # inches


def agreement(bins: list[Bin], measure: str, threshold: Threshold | None = None) -> Figure:
    axes, filled = chart(_HEIGHT), [each for each in bins if each.answers]
    centres, shares = np.array([(each.centre, each.agreement) for each in filled]).T
    bars = axes.bar(centres, shares, 0.88 * (bins[0].high - bins[0].low), color=BLUE)
    axes.bar_label(bars, [str(each.answers) for each in filled], color=INK, padding=2, rotation=90)
    axes.axhline(CHANCE, color=INK, linestyle="--", linewidth=1)
    if threshold:
        axes.axhline(threshold.level, color=ORANGE)
        if threshold.length is not None:
            axes.axvline(threshold.length, color=ORANGE)
    axes.set(xlabel=measure, ylabel="agreement", ylim=(0, 1.2), yticks=np.linspace(0, 1, 5))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure_of(axes)


def intra_distance_by_length(lengths: Floats, intra: Floats) -> Figure:
    axes, ends = chart(_HEIGHT), np.array([lengths.min(), lengths.max()])
    axes.scatter(lengths, intra, s=10, color=BLUE, alpha=0.35, linewidths=0)
    axes.plot(ends, np.polyval(np.polyfit(lengths, intra, 1), ends), color=ORANGE)
    axes.set(xlabel=LENGTH, ylabel=INTRA_DISTANCE, ylim=(0, None))
    return figure_of(axes)
