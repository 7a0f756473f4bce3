"""The pictures of the activity report."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from playprint.kernels import Singles
from playprint.reports.drawing import INK, ORANGE, PANEL, data_url
from playprint.reports.grids import BLUES, named_rows

Bar = tuple[int, float, float, str]
"""The row, the start, the end and the colour."""

_ORANGES = LinearSegmentedColormap.from_list("oranges", [PANEL, ORANGE])


def occupancy(names: Sequence[str], shares: Singles, hidden: int) -> str:
    """Fluents from the start of an activity to its end. The last `hidden` rows are hidden ones."""
    axes = named_rows(names, 5.0, 0.24)
    cut = len(names) - hidden
    colours = np.concatenate([BLUES(shares[:cut]), _ORANGES(shares[cut:])])
    if len(names):
        extent = (0, 1, len(names) - 0.5, -0.5)
        axes.imshow(colours, aspect="auto", extent=extent, interpolation="nearest")
        axes.hlines(np.arange(len(names) + 1) - 0.5, 0, 1, color="white", linewidth=3)
    axes.set_xticks([0, 1], ["start", "end"])
    return data_url(axes)


def bars(names: Sequence[str], spans: Sequence[Bar], width: float, *, paired: bool = False) -> str:
    """A timeline in seconds. If `paired`, bars in INK take a row's upper half, others the lower."""
    axes = named_rows(names, width, 0.3)
    for row, colour in dict.fromkeys((span[0], span[3]) for span in spans):
        own = [
            (start, end - start) for at, start, end, tint in spans if (at, tint) == (row, colour)
        ]
        low = row - 0.36 if not paired or colour == INK else row + 0.02
        axes.broken_barh(own, (low, 0.34 if paired else 0.72), color=colour, linewidth=0)
    axes.set_xlabel("seconds")
    axes.margins(x=0)
    return data_url(axes)
