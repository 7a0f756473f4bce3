"""The pictures of a decision evaluation."""

import numpy as np
import polars as pl
from matplotlib.ticker import PercentFormatter

from playprint.reports.decisions.figures import WHOSE
from playprint.reports.drawing import BLUE, CATEGORIES, FAINT, INK, ORANGE, chart, data_url

MODEL_COLOURS = {"own": BLUE, "frozen": CATEGORIES[4], "generic": FAINT, "wrong": ORANGE}
_MEASURES = {"accuracy": "decisions predicted rightly", "log_loss": "log loss (less is better)"}


def scores(table: pl.DataFrame, measure: str) -> str:
    axes = chart(5.6, 0.8 + 0.34 * len(table))
    for position, score in enumerate(table.iter_rows(named=True)):
        axes.barh(position, score[measure], color=MODEL_COLOURS[score["model_of"]], height=0.65)
        if (low := score[f"{measure}_low"]) is not None:
            axes.plot([low, score[f"{measure}_high"]], [position] * 2, color=INK, linewidth=1.2)
    rows = zip(table["method"], table["model_of"], table["method"].is_unique(), strict=True)
    names = [method if alone else f"{method}, {WHOSE[of]}" for method, of, alone in rows]
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    if measure == "accuracy":
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_xlabel(_MEASURES[measure])
    return data_url(axes)


def learning_curve(curve: pl.DataFrame) -> str:
    """Gains, since the stages differ in how hard their decisions are."""
    axes, steps, generic = chart(10, 3.2), range(len(curve)), curve["generic_log_loss"]
    axes.axhline(0, color=FAINT, linewidth=1.5)
    axes.plot(steps, generic - curve["own_log_loss"], color=INK, linewidth=1.5, linestyle="--")
    axes.plot(steps, generic - curve["log_loss"], color=BLUE, linewidth=2, marker="o")
    stages = curve.select("learned_from", "learned_to").rows()
    axes.set_xticks(steps, [f"{first:,}\N{EN DASH}{last:,}" for first, last in stages])
    axes.set_xlabel("decisions learned")
    axes.set_ylabel("gain in log loss")
    return data_url(axes)


def calibration(bands: pl.DataFrame) -> str:
    axes, counts = chart(10, 3.6), bands["options"].to_numpy()
    axes.plot([0, 1], [0, 1], color=FAINT, linewidth=1.5, linestyle="--")
    sizes = 12 + 160 * np.sqrt(counts / counts.max())
    axes.scatter(bands["predicted"], bands["observed"], s=sizes, color=BLUE, zorder=3)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("probability that the model gave an option")
    axes.set_ylabel("how often it was taken")
    return data_url(axes)
