"""The pictures of a decision evaluation."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from playprint.reports.drawing import BLUE, FAINT, INK, chart, figure_of


def learning_curve(curve: pl.DataFrame) -> Figure:
    """Gains, since the stages differ in how hard their decisions are.

    A gain in log loss is the logarithm of how much likelier the choices were held to be.
    """
    axes, steps, generic = chart(2.8), range(len(curve)), curve["generic_log_loss"]
    new, known = (np.expm1(generic - curve[name]) for name in ("log_loss", "own_log_loss"))
    axes.axhline(0, color=FAINT, linewidth=1.5)
    axes.plot(steps, known, color=INK, linewidth=1.5, linestyle="--")
    axes.plot(steps, new, color=BLUE, linewidth=2, marker="o")
    axes.set_xticks(steps, [f"{first:,}+" for first in curve["learned_from"]])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="decisions learned", ylabel="more expected")
    return figure_of(axes)
