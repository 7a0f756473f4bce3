"""The pictures of the strategy report."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter

from playprint.kernels import Floats
from playprint.reports.drawing import BLUE, FAINT, chart, data_url
from playprint.reports.grids import named_rows

Curve = tuple[Floats, Floats, str]
"""Times, values and a colour."""


def win_probability(t: Floats, probability: Floats, colour: str) -> str:
    axes = chart(3.4, 2.2)
    axes.axhline(0.5, color=FAINT, linewidth=1)
    axes.plot(t, probability, color=colour, linewidth=2, marker="o" if len(t) == 1 else "")
    axes.fill_between(t, 0.5, probability, color=colour, alpha=0.12, linewidth=0)
    axes.set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1], xlabel="time")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return data_url(axes)


def calibration(stated: Floats, outcome: Floats) -> str:
    axes = chart(4.6, 3.2)
    axes.plot([0, 1], [0, 1], color=FAINT, linestyle="--")
    axes.plot(stated, outcome, color=BLUE, marker="o", linewidth=2)
    axes.set(xlabel="stated chance", ylabel="mean outcome")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return data_url(axes)


def over_the_game(curves: Sequence[Curve], name: str, limits: tuple[float, float]) -> str:
    axes = chart(4.6, 3.2)
    for share, values, colour in curves:
        axes.plot(share, values, color=colour, linewidth=2)
    axes.set(xlabel="of the game", ylabel=name, ylim=limits)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if limits[1] < 2:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return data_url(axes)


def scores(
    names: Sequence[str], score: Floats, low: Floats, high: Floats, colours: Sequence[str]
) -> str:
    axes = named_rows(names, 4.6, 2.2 / max(len(names), 5))
    rows = np.arange(len(names))
    axes.hlines(rows, low, high, color=colours, linewidth=3)
    axes.scatter(score, rows, color=colours, s=60, zorder=3)
    axes.set(xlim=(0, 1.02), xlabel="score, with its 95% interval")
    axes.grid(axis="x", visible=True)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return data_url(axes)


def bars(names: Sequence[str], values: Floats, unit: str) -> str:
    axes = named_rows(names, 7, 0.28)
    axes.barh(np.arange(len(names)), values, color=BLUE)
    axes.set_xlabel(unit)
    return data_url(axes)
