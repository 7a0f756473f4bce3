"""The pictures of the trajectory report."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle
from matplotlib.ticker import PercentFormatter

from playprint.kernels import Floats
from playprint.reports.drawing import (
    BLUE,
    CATEGORIES,
    FAINT,
    INK,
    ORANGE,
    canvas,
    chart,
    data_url,
)
from playprint.reports.trajectories.figures import WHOSE
from playprint.trajectories.interface import Situation

MODEL_COLOURS = {"own": BLUE, "generic": FAINT, "wrong": ORANGE}
SIGNIFICANT = 0.05
_ERROR_LABEL = "distance from the real path, as a share of its length"


def prediction(situation: Situation, real: Floats, own: Floats, generic: Floats) -> str:
    axes = _scene(situation, [real, own, generic])
    axes.plot(*generic[:, 1:].T, color=FAINT, linewidth=1.5, linestyle="--")
    axes.plot(*real[:, 1:].T, color=INK, linewidth=2)
    axes.plot(*own[:, 1:].T, color=BLUE, linewidth=2)
    return data_url(axes)


def samples(
    situation: Situation, drawn: Sequence[Floats], guess: Floats, *, straight: bool = False
) -> str:
    axes = _scene(situation, [*drawn, guess])
    if straight:
        axes.plot(*situation.ends.reshape(2, 2).T, color=FAINT, linewidth=1.5, linestyle="--")
    for points in drawn:
        axes.plot(*points[:, 1:].T, color=ORANGE, linewidth=1, alpha=0.7)
    axes.plot(*guess[:, 1:].T, color=BLUE, linewidth=2)
    return data_url(axes)


def outward_paths(own: Floats, generic: Floats) -> str:
    """Paths in eight directions. The dots are evenly spaced in the recording, so they show pace."""
    axes = canvas(2.4, 2.4)
    axes.update_datalim([(-1.05, -1.05), (1.05, 1.05)])
    for line in generic:
        axes.plot(*line.T, color=FAINT, linewidth=1, linestyle="--")
    for line in own:
        axes.plot(*line.T, color=BLUE, linewidth=1.5, marker="o", markersize=3, markevery=7)
    return data_url(axes)


def errors(scores: pl.DataFrame) -> str:
    axes = chart(10, 0.6 + 0.28 * len(scores))
    for position, score in enumerate(scores.iter_rows(named=True)):
        axes.barh(position, score["acd"], color=MODEL_COLOURS[score["model_of"]], height=0.65)
        if score["acd_low"] is not None:
            axes.plot(
                [score["acd_low"], score["acd_high"]], [position] * 2, color=INK, linewidth=1.2
            )
    lone = scores["method"].is_unique()
    rows = zip(scores["method"], scores["model_of"], lone, strict=True)
    names = [method if alone else f"{method}, {WHOSE[of]}" for method, of, alone in rows]
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(_ERROR_LABEL)
    return data_url(axes)


def learning_curve(curve: pl.DataFrame) -> str:
    axes = chart(10, 3.2)
    steps = np.log1p(curve["strokes"].to_numpy())
    axes.axhline(curve["full_fit_acd"][0], color=INK, linewidth=1.5, linestyle="--")
    axes.plot(steps, curve["acd"], color=BLUE, linewidth=2, marker="o")
    apart = np.r_[np.diff(steps) > 0.25, True]
    axes.set_xticks(steps[apart], [f"{count:,}" for count in curve["strokes"].filter(apart)])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("strokes learned")
    axes.set_ylabel("distance from the real path")
    return data_url(axes)


def zones(insights: pl.DataFrame) -> str:
    """The six zones of one kind of object, each coloured by its correlation."""
    axes = canvas(3.2, 1.9)
    edges = (-0.55, 0, 1, 1.55)
    for zone, r, p in insights.select("zone", "r", "p").rows():
        side, part = divmod(zone - 1, 3)
        left, width, bottom = edges[part], edges[part + 1] - edges[part], -0.6 * side
        colour = colormaps["RdBu_r"](0.5 + 0.5 * float(np.clip(r or 0, -0.6, 0.6)))
        axes.add_patch(Rectangle((left, bottom), width, 0.6, facecolor=colour, edgecolor=FAINT))
        clear = p is not None and p < SIGNIFICANT
        label = "-" if r is None else f"{r:+.2f}" if clear else f"({r:+.2f})"
        weight = "bold" if clear else "normal"
        axes.text(left + width / 2, bottom + 0.3, label, ha="center", va="center", weight=weight)
    axes.plot([0, 1], [0, 0], color=INK, linewidth=2)
    _mark_ends(axes, np.array([0.0, 0.0, 1.0, 0.0]))
    return data_url(axes)


def kind_colour(kind: int) -> str:
    return CATEGORIES[kind % len(CATEGORIES)]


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
    axes.plot(*ends[:2], marker="o", color=INK, markerfacecolor="white", markersize=7, zorder=5)
    axes.plot(*ends[2:], marker="*", color=INK, markersize=11, zorder=5)
