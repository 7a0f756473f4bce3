"""Small made-up inputs whose right answers are known."""

import numpy as np
import polars as pl

BOWS = {"left": 0.2, "right": -0.2, "straight": 0.0}


def arc(bow, start, goal, rng=None, points=20, seconds=0.5):
    """Rows of (t, x, y) that bow to the left by a share of their length."""
    share = np.linspace(0, 1, points)
    height = bow + (rng.normal(0, 0.02) if rng else 0)
    places = complex(*start) + (complex(*goal) - complex(*start)) * (
        share + 1j * height * np.sin(np.pi * share)
    )
    return np.column_stack([share * seconds, places.real, places.imag])


def way(rng):
    start, angle = rng.uniform(0, 1000, 2), rng.uniform(0, 2 * np.pi)
    return start, start + rng.uniform(200, 600) * np.array([np.cos(angle), np.sin(angle)])


def arcs(bows=BOWS, each=60, seed=0, wind=0.0):
    """Strokes of players who bow by so much, and with `wind`, a column that bends them too."""
    rng, frames = np.random.default_rng(seed), []
    for player, bow in bows.items():
        for index in range(each):
            gust = rng.normal()
            rows = arc(bow + wind * gust, *way(rng), rng)
            rows[:, 0] += index
            frame = pl.DataFrame(rows, schema=["t", "x", "y"], orient="row").with_columns(
                player=pl.lit(player),
                episode=pl.lit(f"game{index // 15}"),
                stroke=pl.lit(str(len(frames))),
            )
            frames.append(frame.with_columns(wind=gust) if wind else frame)
    return pl.concat(frames)


def queries_of(strokes):
    return strokes.group_by("player", "episode", "stroke", maintain_order=True).agg(
        pl.exclude("t", "x", "y").first(),
        start_x=pl.first("x"),
        start_y=pl.first("y"),
        goal_x=pl.last("x"),
        goal_y=pl.last("y"),
    )


def objects_of(strokes, seed=0):
    """Zero to three rocks and coins for each stroke, which nobody heeds."""
    rng = np.random.default_rng(seed)
    rows = [
        (stroke, str(rng.choice(["rock", "coin"])), *rng.uniform(0, 1000, 2))
        for stroke in strokes["stroke"].unique(maintain_order=True)
        for _ in range(rng.integers(4))
    ]
    return pl.DataFrame(rows, schema=["stroke", "kind", "x", "y"], orient="row")


def bow_of(model, player, **keywords):
    """How far to the left the middle of a predicted path lies, as a share of its length."""
    path = model.predict_one(player=player, start=(300, 500), goal=(700, 500), **keywords)
    return (path[24:26, 2].mean() - 500) / 400
