"""A replay from above, as an SVG that moves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import escape

from playprint.bots.interface import Points
from playprint.kernels import Bools, Floats
from playprint.reports.drawing import FAINT, label
from playprint.reports.parts import Key, Replay

SHOT = "#e5484d"
_WIDTH, _HEIGHT = 960, 720
_LETTER_HEIGHT = 28  # of those units, which is over 9 pixels on a phone
_LONGEST_NAME = 12  # characters beside a dot; the legend has the whole name
# Lives often begin in one place, so each name has its own side of its dot.
_NAME_PLACES = ((0, -18, "middle"), (0, 38, "middle"), (-16, 10, "end"), (16, 10, "start"))
_FRAMES_A_SECOND = 10  # the browser interpolates between them
_GROUND_CELLS = 110
_SHOT_LENGTH = 130
_RING = 'r="10" stroke-width="3" style="stroke: var(--panel)"'


class Life(NamedTuple):
    """In a fight, also the heading, whether it fires, and the opponent's place or NaN."""

    name: str
    places: Points
    colour: str
    fight: tuple[Floats, Bools, Points] | None = None


def replay(title: str, ground: Points, lives: Sequence[Life], tick: float) -> Replay:
    """Each life is a named dot that runs its course in real time, and waits for the others."""
    # A fight fills the picture, and the ground is cut off round it.
    framed = [life.fight[2] for life in lives if life.fight] or [ground]
    every = np.concatenate([*framed, *(life.places for life in lives)])
    every = every[np.isfinite(every)]
    width, height = np.ptp(every.real) or 1.0, np.ptp(every.imag) or 1.0
    scale = 0.86 * min(_WIDTH / width, _HEIGHT / height)
    middle = complex(every.real.min() + width / 2, every.imag.min() + height / 2)

    def on_page(places: Points) -> Points:
        return ((places - middle) * scale).conj() + complex(_WIDTH, _HEIGHT) / 2

    dot = max(np.ptp(ground.real), np.ptp(ground.imag), width, height) * scale / _GROUND_CELLS
    visited = np.unique(np.round(on_page(ground) / dot)) * dot
    floor = "".join(f"M{p.real:.0f} {p.imag:.0f}h0" for p in visited)
    trails = [
        '<rect width="100%" height="100%" style="fill: var(--panel)"/>',
        f'<path d="{floor}" stroke="{FAINT}" opacity=".25"'
        f' stroke-linecap="round" stroke-width="{2 * dot:.1f}"/>',
    ]
    stride = max(round(1 / _FRAMES_A_SECOND / tick), 1)
    frames = np.arange(0, max(len(life.places) for life in lives), stride)
    seconds, dots = len(frames) * stride * tick, []
    timing = f'dur="{seconds:.2f}s" repeatCount="indefinite"'
    for at, (name, places, colour, fight) in enumerate(lives):
        rows, aim = np.minimum(frames, len(places) - 1), ""
        points = _points(on_page(places[rows]))
        if fight:
            heading, firing, opponent = fight
            aim = _aim(heading[rows], np.maximum.reduceat(firing, rows), colour, timing)
            dots.append(_opponent(on_page(opponent[rows]), timing))
        trails.append(
            f'<polyline points="{" ".join(points)}" fill="none" stroke="{colour}"'
            ' stroke-width="2" opacity=".6"/>'
        )
        dots.append(
            f'<g>{aim}<circle fill="{colour}" {_RING}/>{_name(name, at)}'
            f"{_moving('translate', points, timing)}</g>"
        )
    legend = [Key(life.name, life.colour, "dot") for life in lives]
    frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="An animated replay"'
    return Replay(f"<svg {frame}>{''.join([*trails, *dots])}</svg>", seconds, title, legend)


def _name(name: str, number: int) -> str:
    x, y, anchor = _NAME_PLACES[number % len(_NAME_PLACES)]
    text = escape(label(name, _LONGEST_NAME).replace(r"\$", "$"))
    return (
        f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="{_LETTER_HEIGHT}"'
        f' stroke-width="6" style="stroke: var(--panel); paint-order: stroke">{text}</text>'
    )


def _aim(heading: Floats, firing: Bools, colour: str, timing: str) -> str:
    """A short line along the view, and a long one while firing."""
    angles = [f"{angle:.0f}" for angle in -np.degrees(np.unwrap(heading))]
    return (
        f'<g><path d="M0 0h30" stroke="{colour}" stroke-width="5"/>'
        f'<path d="M30 0h{_SHOT_LENGTH}" stroke="{SHOT}" stroke-width="4" stroke-dasharray="9 5">'
        f"{_shown(firing, timing)}</path>{_moving('rotate', angles, timing)}</g>"
    )


def _opponent(places: Points, timing: str) -> str:
    if not (in_view := np.isfinite(places)).any():
        return ""
    frames = np.arange(len(places))
    points = _points(np.interp(frames, frames[in_view], places[in_view]))
    moves = _shown(in_view, timing) + _moving("translate", points, timing)
    return f"<circle {_RING}>{moves}</circle>"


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
