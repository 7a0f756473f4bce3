"""The pictures of the strategy report."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from playprint.kernels import Floats
from playprint.reports.drawing import FAINT, chart, figure_of

Curve = tuple[Floats, Floats, str]
"""Times, values and a colour."""


def win_probability(t: Floats, probability: Floats, colour: str) -> Figure:
    axes = chart(2.0, 3.4)
    axes.axhline(0.5, color=FAINT, linewidth=1)
    axes.plot(t, probability, color=colour, linewidth=2, marker="o" if len(t) == 1 else "")
    axes.fill_between(t, 0.5, probability, color=colour, alpha=0.12, linewidth=0)
    axes.set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1], xlabel="time", ylabel="chance to win")
    axes.locator_params(axis="x", nbins=4)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure_of(axes)


def over_the_game(curves: Sequence[Curve], name: str, limits: tuple[float, float]) -> Figure:
    axes = chart(3.0)
    for share, values, colour in curves:
        axes.plot(share, values, color=colour, linewidth=2)
    axes.set(xlabel="how much of the game has passed", ylabel=name, ylim=limits)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if limits[1] < 2:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure_of(axes)
