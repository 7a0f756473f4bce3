"""Matplotlib figures in the reports' look. No global setting is changed."""

import io
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, ListedColormap, to_rgb
from matplotlib.figure import Figure
from rich.cells import cell_len

# A page swaps these for dark ones. The other colours are legible on both.
INK, GRID, PANEL, PAPER = "#1d2433", "#e9ebf0", "#f7f8fa", "#ffffff"
FAINT, BLUE, ORANGE = "#8d96a8", "#3377e0", "#e07b1a"
# After Okabe and Ito's palette, which stays distinct in the common kinds of colour blindness.
CATEGORIES = ("#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#a07d38", "#8a6fd0")
WIDEST = 4.8  # inches; on a phone, the text of a wider chart would be under 9 pixels
LABEL_WIDTH = 24  # characters, which take about half of the widest chart


class Plot(Figure):
    """A figure that a notebook shows even before pyplot has been set up."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def chart(height: float, width: float = WIDEST) -> Axes:
    """Axes with light rules, for figures on a scale."""
    axes = Plot(figsize=(width, height), layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(FAINT)
    axes.tick_params(colors=INK, length=0, pad=6)
    axes.grid(color=GRID)
    axes.set_axisbelow(True)
    return axes


def canvas(width: float, height: float) -> Axes:
    """Bare axes on a tinted ground, for things in space."""
    figure = Plot(figsize=(width, height), facecolor=PANEL)
    axes = figure.add_subplot()
    figure.subplots_adjust(0.04, 0.04, 0.96, 0.96)
    axes.set_axis_off()
    axes.set_aspect("equal", adjustable="datalim")
    return axes


def figure_of(axes: Axes) -> Figure:
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure


def as_seen(figure: Figure, y_down: bool) -> Figure:
    """A picture of the game's space, the way up that its players saw it."""
    figure.axes[0].yaxis.set_inverted(y_down)
    return figure


def shades(colour: str, strongest: float = 1.0) -> Colormap:
    """From clear to a colour, so that a light or a dark page shows through."""
    return ListedColormap([(*to_rgb(colour), alpha) for alpha in np.linspace(0, strongest, 64)])


def label(name: str, width: int = LABEL_WIDTH, lines: int = 1) -> str:
    """A user's name for use inside a picture: short, printable, and never read as mathematics."""
    printable = "".join(c if c.isprintable() else "?" for c in name)
    width = width * len(printable) // max(cell_len(printable), 1) or width  # Some scripts are wide.
    kept = textwrap.wrap(printable, width) if lines > 1 else [printable]
    kept[lines - 1 :] = [" ".join(kept[lines - 1 :])] if len(kept) >= lines else []
    short = (
        each if len(each) <= width else each[: width - 1] + "\N{HORIZONTAL ELLIPSIS}"
        for each in kept
    )
    return "\n".join(short).replace("$", r"\$")
