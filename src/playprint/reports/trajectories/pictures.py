"""The pictures of the trajectory report."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from matplotlib.ticker import PercentFormatter

from playprint.kernels import Floats
from playprint.reports.drawing import (
    BLUE,
    CATEGORIES,
    FAINT,
    INK,
    ORANGE,
    PAPER,
    canvas,
    chart,
    figure_of,
)
from playprint.trajectories.interface import Situation

_KIND_COLOURS = (0, 2, 6, 5, 4, 1, 3)  # The oranges come last, as a ghost's paths are orange.
PLACES = ("behind the start", "along the way", "beyond the goal")
SIDES = ("left", "right")


def prediction(situation: Situation, real: Floats, own: Floats, generic: Floats) -> Figure:
    axes = _scene(situation, [real, own, generic])
    axes.plot(*generic[:, 1:].T, color=FAINT, linewidth=1.5, linestyle="--")
    axes.plot(*real[:, 1:].T, color=INK, linewidth=2)
    axes.plot(*own[:, 1:].T, color=BLUE, linewidth=2)
    return figure_of(axes)


def samples(
    situation: Situation, drawn: Sequence[Floats], guess: Floats, *, straight: bool = False
) -> Figure:
    axes = _scene(situation, [*drawn, guess])
    if straight:
        axes.plot(*situation.ends.reshape(2, 2).T, color=FAINT, linewidth=1.5, linestyle="--")
    for points in drawn:
        axes.plot(*points[:, 1:].T, color=ORANGE, linewidth=1, alpha=0.7)
    axes.plot(*guess[:, 1:].T, color=BLUE, linewidth=2)
    return figure_of(axes)


def learning_curve(curve: pl.DataFrame) -> Figure:
    axes = chart(2.8)
    steps = np.log1p(curve["strokes"].to_numpy())
    axes.axhline(curve["full_fit_acd"][0], color=INK, linewidth=1.5, linestyle="--")
    axes.plot(steps, curve["acd"], color=BLUE, linewidth=2, marker="o")
    apart = np.r_[np.diff(steps) > 0.45, True]
    axes.set_xticks(steps[apart], [f"{count:,}" for count in curve["strokes"].filter(apart)])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("strokes learned")
    axes.set_ylabel("how far off its paths are")
    return figure_of(axes)


def zones(insights: pl.DataFrame) -> Figure:
    """The six zones of one kind of object, each with what an object there does to players."""
    axes = canvas(3.6, 2.1)
    for zone, r, clear in insights.select("zone", "r", "clear").rows():
        side, part = divmod(zone - 1, 3)
        left, bottom = part - 1, -0.62 * side
        words, colour, strength = "no clear\neffect", FAINT, 0.05
        if clear:
            words, colour = ("differ\nmore", ORANGE) if r > 0 else ("act more\nalike", BLUE)
            strength = 0.15 + min(abs(r), 0.5)
        cell = Rectangle((left, bottom), 1, 0.62, fc=(colour, strength), edgecolor=FAINT)
        axes.add_patch(cell)
        axes.text(left + 0.5, bottom + 0.33, words, ha="center", va="center", color=INK)
    for part, place in enumerate(PLACES):
        axes.text(part - 0.5, 0.68, place.replace(" the", "\nthe"), ha="center", color=INK)
    for y, side in zip((0.31, -0.31), SIDES, strict=True):
        axes.text(-1.12, y, side, ha="center", va="center", rotation=90, color=INK)
    axes.update_datalim([(-1.2, -0.62), (2, 1.05)])
    axes.margins(0.01)
    axes.plot([0, 1], [0, 0], color=INK, linewidth=2)
    _mark_ends(axes, np.array([0.0, 0.0, 1.0, 0.0]))
    return figure_of(axes)


def kind_colour(kind: int) -> str:
    return CATEGORIES[_KIND_COLOURS[kind % len(_KIND_COLOURS)]]


def _scene(situation: Situation, lines: Sequence[Floats]) -> Axes:
    """A square around the lines, with the objects that reach into it, each at its radius."""
    axes = canvas(2.4, 2.4)
    points = np.concatenate([line[:, 1:] for line in lines])
    centre, reach = (points.min(0) + points.max(0)) / 2, 0.56 * np.ptp(points, axis=0).max()
    axes.update_datalim([centre - reach, centre + reach])
    axes.margins(0)
    objects = situation.objects
    offsets = np.abs(objects[:, 1:3] - centre).max(axis=1)
    for kind, x, y, radius in objects[(objects[:, 3] > 0) & (offsets < reach + objects[:, 3])]:
        # As an artist, a disc does not widen the view.
        axes.add_artist(Circle((x, y), radius, color=kind_colour(int(kind)), alpha=0.35, lw=0))
    near = objects[offsets < reach]
    sizes = np.where(near[:, 3] > 0, 8, 70)  # A disc's centre only needs marking.
    colours = [kind_colour(int(kind)) for kind in near[:, 0]]
    axes.scatter(near[:, 1], near[:, 2], s=sizes, c=colours, linewidths=0, alpha=0.8, clip_on=False)
    _mark_ends(axes, situation.ends)
    return axes


def _mark_ends(axes: Axes, ends: Floats) -> None:
    axes.plot(*ends[:2], marker="o", color=INK, markerfacecolor=PAPER, markersize=7, zorder=5)
    axes.plot(*ends[2:], marker="*", color=INK, markersize=11, zorder=5)
