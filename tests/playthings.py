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


# Each activity is an order of the same three fluents, so only time tells them apart.
ROUTINES = {"greet": "abc", "leave": "cba", "feint": "bac"}


def routines(labels=None, each=8, seed=0):
    """Intervals in which a hidden goal starts with the second of three moves."""
    rng, rows = np.random.default_rng(seed), []
    for label in labels or ROUTINES:
        for index in range(each):
            bounds = np.r_[0, rng.integers(8, 14, 3).cumsum()].tolist()
            spans = [*zip(ROUTINES[label], bounds, bounds[1:], strict=False)]
            spans += [("wind", start := int(rng.integers(20)), start + 4)]
            rows += [(f"{label}{index}", label, *span, False) for span in spans]
            rows += [(f"{label}{index}", label, "idle", 0, bounds[1], True)]
            rows += [(f"{label}{index}", label, f"wants to {label}", *bounds[1::2], True)]
    return pl.DataFrame(
        rows, ["episode", "label", "fluent", "start", "end", "hidden"], orient="row"
    )


def end_to_end(episodes, seed=0):
    """Episodes of intervals as one recording, in a random order."""
    parts, offset = episodes.partition_by("episode", maintain_order=True), 0
    joined = []
    for at in np.random.default_rng(seed).permutation(len(parts)):
        joined.append(
            parts[at].with_columns(pl.col("start", "end") + offset, episode=pl.lit("long"))
        )
        offset = joined[-1]["end"].max()
    return pl.concat(joined)


def pursuits(each=8, seed=0, rate=10):
    """Series in which one body nears, leaves or circles another, anywhere and in any direction."""
    rng, frames = np.random.default_rng(seed), []
    for label, (closing, circling) in {"near": (-1, 0), "leave": (1, 0), "circle": (0, 1)}.items():
        for index in range(each):
            t = np.arange(round(rng.uniform(3, 4) * rate) + 1) / rate
            other, angle = complex(*rng.uniform(-100, 100, 2)), rng.uniform(0, 7) + circling * t
            place = other + (10 + 2 * closing * t) * np.exp(1j * angle)
            columns = {"t": t, "x": place.real, "y": place.imag, "yaw": np.degrees(angle) % 360}
            columns |= {"other_x": other.real, "other_y": other.imag, "armed": t > 1}
            mood = pl.when(pl.col("t") < 1).then(pl.lit("calm")).otherwise(pl.lit(f"to {label}"))
            names = {"episode": pl.lit(f"{label}{index}"), "label": pl.lit(label)}
            frames.append(pl.DataFrame(columns).with_columns(**names, mood=mood))
    return pl.concat(frames)
