"""Simulated players who go round rocks and through coins, and mazes that they solve."""

from functools import cache

import numpy as np
import polars as pl
from playthings import way

import playprint as pp

SHARE = np.linspace(0, 1, 30)


def stroke(rng, berth=0.0, greedy=False, side=0.0):
    """Points, and a rock near the way and a coin beside it. The rock is passed at `berth`."""
    start, goal = (complex(*end) for end in way(rng))
    length, heading = abs(goal - start), (goal - start) / abs(goal - start)
    rock = complex(rng.uniform(0.25, 0.4) * length, rng.normal(0, 35))
    coin = complex(rng.uniform(0.7, 0.8) * length, rng.normal(0, 35))
    across = rng.normal(0, 8) * np.sin(np.pi * SHARE)
    swerves = [(coin, coin.imag)] * greedy
    if abs(rock.imag) < berth:
        left = rng.normal(side, 10) > rock.imag
        swerves += [(rock, rock.imag + (berth + rng.exponential(6)) * (1 if left else -1))]
    for place, height in swerves:
        at = place.real / length
        bump = np.exp(-(((SHARE - at) / 0.25) ** 2)) * np.sin(np.pi * SHARE) / np.sin(np.pi * at)
        across += (height - np.interp(at, SHARE, across)) * bump
    places = start + heading * (SHARE * length + 1j * across)
    things = {"rock": start + heading * rock, "coin": start + heading * coin}
    points = np.column_stack([SHARE / 2, places.real, places.imag])
    return points, [(kind, place.real, place.imag) for kind, place in things.items()]


def tables(drawn):
    """Strokes and objects, from (player, points, objects, context)."""
    strokes, objects = [], []
    for number, (player, points, things, context) in enumerate(drawn):
        frame = pl.DataFrame(points + np.array([number, 0, 0]), ["t", "x", "y"], orient="row")
        strokes.append(frame.with_columns(player=pl.lit(player), stroke=number, **context))
        objects += [(number, *thing) for thing in things]
    names = ["stroke", "kind", "x", "y", "radius"][: len(objects[0])]
    return {"strokes": pl.concat(strokes), "objects": pl.DataFrame(objects, names, orient="row")}


HABITS = {
    "careful": {"berth": 70},
    "close": {"berth": 35},
    "greedy": {"berth": 50, "greedy": True},
    "reckless": {},
}


def walks(each=120):
    rng = np.random.default_rng(0)
    return tables(
        (name, *stroke(rng, **habits), {}) for name, habits in HABITS.items() for _ in range(each)
    )


@cache
def walkers():
    return pp.TrajectoryModel().fit(**walks())


def maze(rng):
    """A way across 10 by 10 cells, through the gap in each of two walls, and the walls' cells."""
    gaps = rng.integers(0, 9, 2)
    walls = [
        ("wall", float(x), float(y))
        for x, gap in zip((3, 6), gaps, strict=True)
        for y in range(10)
        if y not in (gap, gap + 1)
    ]
    doors = [(x + side, gap + 0.5) for x, gap in zip((3, 6), gaps, strict=True) for side in (-1, 1)]
    corners = np.array([(0, rng.uniform(0, 9)), *doors, (9, rng.uniform(0, 9))])
    corners[1:-1] += rng.normal(0, 0.1, (4, 2))
    along = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    places = [np.interp(SHARE * along[-1], along, column) for column in corners.T]
    return np.column_stack([SHARE * along[-1] / 20, *places]), walls


def mazes(count=200):
    rng = np.random.default_rng(0)
    return tables((f"p{number % 2}", *maze(rng), {}) for number in range(count))


def gap(path, things):
    """The least distance from a path's segments to any of the objects' centres, slowly."""
    dense = np.column_stack(
        [np.interp(np.arange(0, len(path) - 0.999, 0.01), range(len(path)), c) for c in path.T[-2:]]
    )
    return min(np.linalg.norm(dense - thing[1:3], axis=1).min() for thing in things)
