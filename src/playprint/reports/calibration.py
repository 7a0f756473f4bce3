"""The section on whether a model's stated chances come true."""

import numpy as np
import polars as pl
from matplotlib.ticker import PercentFormatter

from playprint.reports.drawing import BLUE, FAINT, chart, figure_of
from playprint.reports.parts import Key, Picture, Section, Statistics


def section(bands: pl.DataFrame, example: str, outcome: str) -> Section:
    """`bands` has the stated chance, the share that came true, and the number of cases."""
    stated, observed, cases = bands.to_numpy().astype(np.float64).T
    axes = chart(3.0)
    axes.plot([0, 1], [0, 1], color=FAINT, linewidth=1.5, linestyle="--")
    axes.scatter(stated, observed, s=12 + 160 * np.sqrt(cases / cases.max()), color=BLUE, zorder=3)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="the chance that the model gave", ylabel=outcome)
    gap = 100 * np.average(abs(stated - observed), weights=cases)
    rows = [[f"{given:.1%}", f"{true:.1%}", f"{count:,}"] for given, true, count in bands.rows()]
    return Section(
        "Whether its chances can be trusted",
        f"{example} That puts a dot on the dashed line. Larger dots stand for more cases. On "
        f"average they lie {gap:.1f} percentage points off.",
        [Picture(figure_of(axes), "What was promised, and what happened")],
        legend=[Key("what happened", BLUE, "dot"), Key("as promised", FAINT, "dashes")],
        statistics=[Statistics(rows=[["chance given", outcome, "cases"], *rows])],
    )
