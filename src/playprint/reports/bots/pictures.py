"""Maps from above: graphs, heat, and a replay that moves."""

import base64
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, PowerNorm

from playprint.bots.interface import Points
from playprint.kernels import Bools, Floats, Ints
from playprint.reports.drawing import BLUE, FAINT, INK, PANEL, canvas, chart, data_url

_MAX_EDGES = 6000  # more only blacken the picture
_MAX_BINS = 120  # along each side of a heat map
_REPLAY_WIDTH = 960
_REPLAY_HEIGHT = 560
_FRAMES_A_SECOND = 10  # the browser interpolates between them
_GROUND_CELLS = 110
_SHOT_LENGTH = 130
SHOT = "#c62828"


def graph(places: Points, source: Ints, target: Ints, weights: Floats, *, nodes: bool) -> str:
    """Heavier edges are wider and darker."""
    axes = canvas(7.5, 6)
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
    return data_url(axes)


def heat_maps(sides: Sequence[tuple[Points, str]], cell: float) -> list[str]:
    """One picture for each side's places, in its colour, all on one frame and one scale."""
    every = np.concatenate([places for places, _ in sides])
    cell = max(cell, np.ptp(every.real) / _MAX_BINS, np.ptp(every.imag) / _MAX_BINS)
    edges = [np.arange(a.min() - cell, a.max() + 2 * cell, cell) for a in (every.real, every.imag)]
    shares = [np.histogram2d(p.real, p.imag, (edges[0], edges[1]))[0].T / len(p) for p, _ in sides]
    norm = PowerNorm(0.6, 0, np.quantile(np.concatenate([s[s > 0] for s in shares]), 0.98))
    extent, pictures = (edges[0][0], edges[0][-1], edges[1][0], edges[1][-1]), []
    for share, (_, colour) in zip(shares, sides, strict=True):
        axes = canvas(4, 4)
        shades = LinearSegmentedColormap.from_list("", [PANEL, colour, INK])
        axes.imshow(share, shades, norm, origin="lower", extent=extent, interpolation="none")
        pictures.append(data_url(axes))
    return pictures


def histograms(sides: Sequence[tuple[Floats, str]], unit: str) -> str:
    """Histograms of one measure, for each side."""
    axes = chart(3.4, 2.4)
    low, high = np.quantile(np.concatenate([values for values, _ in sides]), [0.005, 0.99])
    edges = np.linspace(low, max(high, low + 1e-6), 19)
    for values, colour in sides:
        axes.stairs(np.histogram(values, edges)[0] / len(values), edges, color=colour, linewidth=2)
    axes.set(xlabel=unit, yticks=[])
    return data_url(axes)


class Life(NamedTuple):
    """In a fight, also the heading, whether it fires, and the opponent's place or NaN."""

    places: Points
    colour: str
    fight: tuple[Floats, Bools, Points] | None = None


def replay(ground: Points, lives: Sequence[Life], tick: float) -> str:
    """An SVG in which each life is a dot that runs its course in real time, over and over."""
    # A fight fills the picture, and the ground is cut off round it.
    framed = [life.fight[2] for life in lives if life.fight] or [ground]
    every = np.concatenate([*framed, *(life.places for life in lives)])
    every = every[np.isfinite(every)]
    width, height = np.ptp(every.real) or 1.0, np.ptp(every.imag) or 1.0
    scale = 0.92 * min(_REPLAY_WIDTH / width, _REPLAY_HEIGHT / height)
    middle = complex(every.real.min() + width / 2, every.imag.min() + height / 2)

    def on_page(places: Points) -> Points:
        return ((places - middle) * scale).conj() + complex(_REPLAY_WIDTH, _REPLAY_HEIGHT) / 2

    dot = max(np.ptp(ground.real), np.ptp(ground.imag), width, height) * scale / _GROUND_CELLS
    visited = np.unique(np.round(on_page(ground) / dot)) * dot
    floor = "".join(f"M{p.real:.0f} {p.imag:.0f}h0" for p in visited)
    parts = [
        f'<rect width="100%" height="100%" fill="{PANEL}"/>',
        f'<path d="{floor}" stroke="{FAINT}" opacity=".3"'
        f' stroke-linecap="round" stroke-width="{2 * dot:.1f}"/>',
    ]
    stride = max(round(1 / _FRAMES_A_SECOND / tick), 1)
    for places, colour, fight in lives:
        points, aim = _points(on_page(places[::stride])), ""
        timing = f'dur="{len(points) * stride * tick:.2f}s" repeatCount="indefinite"'
        if fight:
            heading, firing, opponent = fight
            fires = np.maximum.reduceat(firing, np.arange(0, len(firing), stride))
            aim = _aim(heading[::stride], fires, colour, timing)
            parts.append(_opponent(on_page(opponent[::stride]), timing))
        parts.append(
            f'<polyline points="{" ".join(points)}" fill="none" stroke="{colour}" opacity=".45"/>'
            f'<g>{aim}<circle r="7" fill="{colour}" stroke="#fff" stroke-width="2"/>'
            f"{_moving('translate', points, timing)}</g>"
        )
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_REPLAY_WIDTH} {_REPLAY_HEIGHT}"'
    svg = f"<svg {frame}>{''.join(parts)}</svg>"
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _aim(heading: Floats, firing: Bools, colour: str, timing: str) -> str:
    """A short line along the view, and a long one while firing."""
    angles = [f"{angle:.0f}" for angle in -np.degrees(np.unwrap(heading))]
    return (
        f'<g><path d="M0 0h22" stroke="{colour}" stroke-width="4"/>'
        f'<path d="M22 0h{_SHOT_LENGTH}" stroke="{SHOT}" stroke-width="3" stroke-dasharray="9 5">'
        f"{_shown(firing, timing)}</path>{_moving('rotate', angles, timing)}</g>"
    )


def _opponent(places: Points, timing: str) -> str:
    if not (in_view := np.isfinite(places)).any():
        return ""
    frames = np.arange(len(places))
    points = _points(np.interp(frames, frames[in_view], places[in_view]))
    return (
        f'<circle r="7" fill="{INK}" stroke="#fff" stroke-width="2">'
        f"{_shown(in_view, timing)}{_moving('translate', points, timing)}</circle>"
    )


def _points(places: Points) -> list[str]:
    return [f"{p.real:.0f},{p.imag:.0f}" for p in places]


def _moving(kind: str, values: list[str], timing: str) -> str:
    return (
        f'<animateTransform attributeName="transform" type="{kind}"'
        f' values="{";".join(values)}" {timing}/>'
    )


def _shown(flags: Bools, timing: str) -> str:
    values = ";".join(str(int(flag)) for flag in flags)
    return f'<animate attributeName="opacity" calcMode="discrete" values="{values}" {timing}/>'
