"""Pictures with a row for each of some names."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from playprint.kernels import Floats
from playprint.reports.drawing import BLUE, INK, LONGEST_LABEL, PANEL, chart, data_url, label

BLUES = LinearSegmentedColormap.from_list("blues", [PANEL, BLUE])
MOST_NUMBERED = 14  # In a larger matrix, figures no longer fit into the cells.


def matrix(
    rows: Sequence[str],
    columns: Sequence[str],
    shares: Floats,
    titles: tuple[str, str],
    *,
    zeros: bool = False,
    wide: bool = False,
) -> str:
    """Shares from 0 to 1, with the `titles` of the rows and of the columns. NaN stays blank.

    A `wide` one takes a whole row of the page, and has room for long names.
    """
    axes = named_rows(
        rows,
        11 if wide else min(5 + 0.2 * len(columns), 10),
        0.42 if len(rows) <= MOST_NUMBERED else 0.24,
    )
    if wide:
        axes.set_yticks(range(len(rows)), [label(name, 2 * LONGEST_LABEL) for name in rows])
    axes.imshow(shares, cmap=BLUES, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    turned = 30 if len(columns) <= MOST_NUMBERED else 90
    axes.set_xticks(
        range(len(columns)),
        map(label, columns),
        rotation=turned,
        ha="right" if turned < 90 else "center",
    )
    numbered = shares >= 0 if zeros else shares > 0
    for row, column in np.argwhere(numbered) if len(rows) <= MOST_NUMBERED else ():
        share = shares[row, column]
        axes.text(
            column,
            row,
            f"{share:.0%}",
            ha="center",
            va="center",
            color="white" if share > 0.55 else INK,
        )
    axes.set_ylabel(titles[0])
    axes.set_xlabel(titles[1])
    return data_url(axes)


def named_rows(names: Sequence[str], width: float, row_height: float) -> Axes:
    axes = chart(width, 1.0 + row_height * len(names))
    axes.set_yticks(range(len(names)), map(label, names))
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    axes.grid(visible=False)
    return axes
