"""Pictures with a row for each of some names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from playprint.kernels import Floats
from playprint.reports.drawing import BLUE, INK, LABEL_WIDTH, chart, figure_of, label, shades

MOST_COLUMNS = 12  # In a wider matrix, figures no longer fit into the cells.
_MOST_SIGNED = 6  # columns whose cells also have room for a per cent sign
_COLUMN_LABEL = 18  # characters
_LEVEL_LETTERS = 30  # So many fit under the columns without turning.
_LINE_HEIGHT = 0.18  # inches


class Bar(NamedTuple):
    """`low` and `high` are the ends of its interval, if it has one."""

    name: str
    value: float
    colour: str = BLUE
    low: float | None = None
    high: float | None = None


def matrix(
    rows: Sequence[str],
    columns: Sequence[str],
    shares: Floats,
    titles: tuple[str, str],
    *,
    zeros: bool = False,
) -> Figure:
    """Shares from 0 to 1, with the `titles` of the rows and of the columns. NaN stays blank."""
    names, signed = [label(each, _COLUMN_LABEL) for each in columns], len(columns) <= _MOST_SIGNED
    longest = max(map(len, names))
    turned = longest * len(names) > _LEVEL_LETTERS
    axes = named_rows(
        rows, 0.3, below=0.07 * longest * turned, letters=LABEL_WIDTH if signed else 12
    )
    axes.imshow(shares, shades(BLUE, 0.75), vmin=0, vmax=1, aspect="auto", interpolation="none")
    axes.set_xticks(range(len(names)), names)
    for tick in axes.get_xticklabels() if turned else ():
        tick.set(rotation=60, ha="right", rotation_mode="anchor")
    for row, column in np.argwhere(shares >= 0 if zeros else shares > 0):
        text = f"{100 * shares[row, column]:.0f}{'%' * signed}"
        axes.text(column, row, text, ha="center", va="center", color=INK)
    axes.set(ylabel=titles[0], xlabel=titles[1] + ("" if signed else " (%)"))
    return figure_of(axes)


def bars(shown: Sequence[Bar], unit: str, *, shares: bool = True) -> Figure:
    axes = named_rows([each.name for each in shown], 0.3)
    colours = [each.colour for each in shown]
    axes.barh(range(len(shown)), [each.value for each in shown], 0.65, color=colours)
    for row, each in enumerate(shown):
        if each.low is not None and each.high is not None:
            axes.plot([each.low, each.high], [row, row], color=INK, linewidth=1.2)
    axes.grid(axis="x", visible=True)
    axes.locator_params(axis="x", nbins=4)
    if shares:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(unit, loc="right")
    return figure_of(axes)


def named_rows(
    names: Sequence[str], row_height: float, *, below: float = 0, letters: int = LABEL_WIDTH
) -> Axes:
    """Rows grow to hold names of up to three lines. `below` is further room under the axes."""
    labels = [label(name, letters, lines=3) for name in names]
    lines = max((each.count("\n") + 1 for each in labels), default=1)
    axes = chart(0.9 + below + max(row_height, _LINE_HEIGHT * lines) * max(len(names), 2))
    axes.set_yticks(range(len(names)), labels, linespacing=1)
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    axes.grid(visible=False)
    return axes
