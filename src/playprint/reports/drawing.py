"""Matplotlib figures in the reports' look, as data URLs. No global setting is left changed."""

import base64
import io
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, FAINT, GRID, PANEL = "#1d2433", "#98a1b3", "#e9ebf0", "#f7f8fa"
BLUE, ORANGE = "#1f62d0", "#e07b1a"
# After Okabe and Ito's palette, which stays distinct in the common kinds of colour blindness.
CATEGORIES = ("#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#8c6d31", "#6a51a3")
LONGEST_LABEL = 36


def chart(width: float, height: float) -> Axes:
    """Axes with light rules, for figures on a scale."""
    axes = Figure(figsize=(width, height), layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(FAINT)
    axes.tick_params(colors=INK, length=0, pad=6)
    axes.grid(color=GRID)
    axes.set_axisbelow(True)
    return axes


def canvas(width: float, height: float) -> Axes:
    """Bare axes on a tinted ground, for things in space."""
    axes = Figure(figsize=(width, height), facecolor=PANEL).add_axes((0.04, 0.04, 0.92, 0.92))
    axes.set_axis_off()
    axes.set_aspect("equal", adjustable="datalim")
    return axes


def label(name: str, longest: int = LONGEST_LABEL) -> str:
    """A user's name for use inside a picture: short, printable, and never read as mathematics."""
    short = name if len(name) <= longest else name[: longest - 1] + "\N{HORIZONTAL ELLIPSIS}"
    return "".join(c if c.isprintable() else "?" for c in short).replace("$", r"\$")


def data_url(axes: Axes) -> str:
    figure, buffer = axes.get_figure(root=True), io.BytesIO()
    assert figure is not None
    # A fixed salt makes the same figure the same bytes. Text stays text, for the browser to set.
    settings = matplotlib.rc_context({"svg.hashsalt": "playprint", "svg.fonttype": "none"})
    with settings, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()
