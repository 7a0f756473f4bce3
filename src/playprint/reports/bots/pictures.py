"""Maps from above: graphs and heat; and histograms."""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from playprint.bots.interface import Points
from playprint.kernels import Floats, Ints
from playprint.reports.drawing import BLUE, INK, canvas, chart, figure_of, shades

_MAX_EDGES = 6000  # more only blacken the picture
_MAX_BINS = 120  # along each side of a heat map


def graph(places: Points, source: Ints, target: Ints, weights: Floats, *, nodes: bool) -> Figure:
    """Heavier edges are wider and darker."""
    axes = canvas(4.8, 3.8)
    shown = np.argsort(weights, kind="stable")[-_MAX_EDGES:]
    ends = np.stack([places[source[shown]], places[target[shown]]], axis=1)
    strength = (
        np.minimum(np.log1p(weights[shown]) / np.log1p(np.quantile(weights, 0.98)), 1)
        if len(shown)
        else 1.0
    )
    lines = LineCollection(list(np.stack([ends.real, ends.imag], axis=-1)), color=BLUE)
    lines.set(linewidth=0.3 + 1.7 * strength, alpha=0.2 + 0.7 * strength, capstyle="round")
    axes.add_collection(lines)
    if nodes:
        axes.scatter(places.real, places.imag, s=7, color=INK, zorder=3)
    axes.autoscale_view()
    return figure_of(axes)


def heat_maps(sides: Sequence[tuple[Points, str]], cell: float) -> list[Figure]:
    """One picture for each side's places, in its colour, all on one frame and one scale."""
    every = np.concatenate([places for places, _ in sides])
    cell = max(cell, np.ptp(every.real) / _MAX_BINS, np.ptp(every.imag) / _MAX_BINS)
    edges = [np.arange(a.min() - cell, a.max() + 2 * cell, cell) for a in (every.real, every.imag)]
    shares = [np.histogram2d(p.real, p.imag, (edges[0], edges[1]))[0].T / len(p) for p, _ in sides]
    norm = PowerNorm(0.6, 0, np.quantile(np.concatenate([s[s > 0] for s in shares]), 0.98))
    extent, pictures = (edges[0][0], edges[0][-1], edges[1][0], edges[1][-1]), []
    for share, (_, colour) in zip(shares, sides, strict=True):
        axes = canvas(3.4, 3.4)
        axes.imshow(
            share, shades(colour), norm, origin="lower", extent=extent, interpolation="none"
        )
        pictures.append(figure_of(axes))
    return pictures


def histograms(sides: Sequence[tuple[Floats, str]], unit: str) -> Figure:
    """Histograms of one measure, for each side."""
    axes = chart(2.4, 3.4)
    low, high = np.quantile(np.concatenate([values for values, _ in sides]), [0.005, 0.99])
    edges = np.linspace(low, max(high, low + 1e-6), 19)
    for values, colour in sides:
        axes.stairs(np.histogram(values, edges)[0] / len(values), edges, color=colour, linewidth=2)
    axes.locator_params(axis="x", nbins=5)
    axes.set(xlabel=unit, ylabel="how often", yticks=[])
    return figure_of(axes)
