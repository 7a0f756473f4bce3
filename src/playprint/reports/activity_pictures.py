"""The pictures of the activity report."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from playprint.kernels import Floats, Singles
from playprint.reports.drawing import BLUE, INK, ORANGE, PANEL, chart, data_url, label

Bar = tuple[int, float, float, str]
"""The row, the start, the end and the colour."""

_BLUES = LinearSegmentedColormap.from_list("blues", [PANEL, BLUE])
_ORANGES = LinearSegmentedColormap.from_list("oranges", [PANEL, ORANGE])
MOST_NUMBERED = 14  # In a larger matrix, figures no longer fit into the cells.


def course(names: Sequence[str], shares: Singles, hidden: int) -> str:
    """Fluents from the start of an activity to its end. The last `hidden` rows are hidden ones."""
    axes = _rows(names, 5.0, 0.24)
    cut = len(names) - hidden
    colours = np.concatenate([_BLUES(shares[:cut]), _ORANGES(shares[cut:])])
    if len(names):
        extent = (0, 1, len(names) - 0.5, -0.5)
        axes.imshow(colours, aspect="auto", extent=extent, interpolation="nearest")
        axes.hlines(np.arange(len(names) + 1) - 0.5, 0, 1, color="white", linewidth=3)
    axes.set_xticks([0, 1], ["start", "end"])
    return data_url(axes)


def bars(names: Sequence[str], spans: Sequence[Bar], width: float, *, paired: bool = False) -> str:
    """A timeline in seconds. If `paired`, bars in INK take a row's upper half, others the lower."""
    axes = _rows(names, width, 0.3)
    for row, colour in dict.fromkeys((span[0], span[3]) for span in spans):
        own = [
            (start, end - start) for at, start, end, tint in spans if (at, tint) == (row, colour)
        ]
        low = row - 0.36 if not paired or colour == INK else row + 0.02
        axes.broken_barh(own, (low, 0.34 if paired else 0.72), color=colour, linewidth=0)
    axes.set_xlabel("seconds")
    axes.margins(x=0)
    return data_url(axes)


def matrix(
    rows: Sequence[str], columns: Sequence[str], shares: Floats, titles: tuple[str, str]
) -> str:
    """Shares from 0 to 1, with the `titles` of the rows and of the columns."""
    axes = _rows(
        rows, min(5 + 0.2 * len(columns), 10), 0.42 if len(rows) <= MOST_NUMBERED else 0.24
    )
    axes.imshow(
        np.nan_to_num(shares), cmap=_BLUES, vmin=0, vmax=1, aspect="auto", interpolation="nearest"
    )
    turned = 30 if len(columns) <= MOST_NUMBERED else 90
    axes.set_xticks(
        range(len(columns)),
        map(label, columns),
        rotation=turned,
        ha="right" if turned < 90 else "center",
    )
    for row, column in np.argwhere(shares > 0) if len(rows) <= MOST_NUMBERED else ():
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


def _rows(names: Sequence[str], width: float, row_height: float) -> Axes:
    axes = chart(width, 1.0 + row_height * len(names))
    axes.set_yticks(range(len(names)), map(label, names))
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    axes.grid(visible=False)
    return axes
