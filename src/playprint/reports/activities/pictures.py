"""The pictures of the activity report."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from playprint.kernels import Singles
from playprint.reports.drawing import BLUE, INK, ORANGE, PAPER, figure_of, shades
from playprint.reports.grids import named_rows

Span = tuple[int, float, float, str]
"""The row, the start, the end and the colour."""

_LETTERS = 30  # in a line of a fluent's name


def occupancy(names: Sequence[str], shares: Singles, hidden: int) -> Figure:
    """Fluents from the start of an activity to its end. The last `hidden` rows are hidden ones."""
    axes = named_rows(names, 0.24, letters=_LETTERS)
    cut = len(names) - hidden
    colours = np.concatenate([shades(BLUE)(shares[:cut]), shades(ORANGE)(shares[cut:])])
    if len(names):
        extent = (0, 1, len(names) - 0.5, -0.5)
        axes.imshow(colours, aspect="auto", extent=extent, interpolation="none")
        axes.hlines(np.arange(len(names) + 1) - 0.5, 0, 1, color=PAPER, linewidth=3)
    axes.set_xticks([0, 1], ["start", "end"])
    return figure_of(axes)


def timeline(names: Sequence[str], spans: Sequence[Span], *, paired: bool = False) -> Figure:
    """In seconds. If `paired`, bars in INK take a row's upper half, and others the lower."""
    axes = named_rows(names, 0.3, letters=_LETTERS)
    for row, colour in dict.fromkeys((span[0], span[3]) for span in spans):
        own = [
            (start, end - start) for at, start, end, tint in spans if (at, tint) == (row, colour)
        ]
        low = row - 0.36 if not paired or colour == INK else row + 0.02
        axes.broken_barh(own, (low, 0.34 if paired else 0.72), color=colour, linewidth=0)
    axes.set_xlabel("seconds")
    axes.locator_params(axis="x", nbins=4)
    axes.margins(x=0)
    return figure_of(axes)
