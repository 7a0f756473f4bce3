"""One `act` of both methods side by side, and fits of up to a million simulated samples."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.deathmatches import METHODS, Deathmatch
from benchmarks.figures import Figure
from benchmarks.measuring import alone
from playprint.bots.world import World
from playprint.games.doom import DoomWorld
from playprint.games.maze_arena import Arena, simulate

LONGEST_MATCH, LEVEL = "dm21", "courtyard"
FEW, MANY = 100_000, 1_000_000
# Linear growth is tenfold, and times vary by a third between runs.
MOST_GROWTH = 13
LIVES, TICKS, FRAMES_A_SECOND = 8, 700, 60


def figures() -> Iterator[Figure]:
    match = Deathmatch(LONGEST_MATCH)
    with DoomWorld(match.level) as world:
        for method in METHODS:
            model = pp.BotModel(method=method).fit(match.training)
            yield from _acts(model, world, match.visited(), "Doom")

    # In order of life, so that both sizes have all the players.
    tracks = simulate(LEVEL, players=20, lives=84)
    tracks = tracks.sort(pl.col("episode").str.tail(3), maintain_order=True)
    assert len(tracks) >= MANY
    visited = tracks["x"].to_numpy() + 1j * tracks["y"].to_numpy()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for size in (FEW, MANY):
            tracks.head(size).write_parquet(folder / f"{size}.parquet")
        for method in METHODS:
            yield from _fits(folder, method)
            model = pp.load(folder / f"{MANY}.playprint")
            yield from _acts(model, Arena(LEVEL), visited, f"{MANY:,} samples")


def _fits(folder: Path, method: str) -> Iterator[Figure]:
    seconds = {}
    for size in (FEW, MANY):
        seconds[size], _, peak = alone(_fit, folder / f"{size}.parquet", method)
        name = f"{method}: peak memory of a fit on {size:,} samples"
        yield Figure(name, peak, "MB", at_most=1000, beside=f"{seconds[size]:.2f} s")
    name = f"{method}: time of a fit on ten times the samples"
    yield Figure(name, seconds[MANY] / seconds[FEW], "x", at_most=MOST_GROWTH)


def _fit(path: Path, method: str) -> float:
    """The seconds from the start of a fit to a bot's first action."""
    first = pl.read_parquet(path, n_rows=2000)
    state = first.row(0, named=True)
    # Imports and loading of kernels take a fixed time, which would hide how the rest grows.
    pp.BotModel(method=method).fit(first).spawn().act(state)
    start = time.perf_counter()
    model = pp.BotModel(method=method).fit(path)
    model.spawn().act(state)
    seconds = time.perf_counter() - start
    model.save(path.with_suffix(".playprint"))
    return seconds


def _acts(model: pp.BotModel, world: World, visited: np.ndarray, where: str) -> Iterator[Figure]:
    for manner, points in (("free", None), ("with a goal", visited)):
        _, *lives = (_life(model, world, points, seed) for seed in range(LIVES + 1))  # One warms.
        seconds = np.concatenate(lives)
        mean, (median, slow) = seconds.mean(), np.percentile(seconds, [50, 99])
        beside = (
            f"median {median * 1e6:.0f}; 99th percentile {slow * 1e6:.0f}; "
            f"{int(1 / (FRAMES_A_SECOND * mean))} bots a core at {FRAMES_A_SECOND} Hz"
        )
        yield Figure(f"{model.method}: act, {where}, {manner}", mean * 1e6, "us", beside=beside)


def _life(model: pp.BotModel, world: World, points: np.ndarray | None, seed: int) -> list[float]:
    """The time of each tick. Given points, the bot is sent from one to the next, which counts."""
    bot, state, rng = model.spawn(seed=seed), world.reset(seed), np.random.default_rng(seed)
    seconds: list[float] = []
    while state is not None and len(seconds) < TICKS:
        point = rng.choice(points) if points is not None and (bot.arrived or not seconds) else None
        start = time.perf_counter()
        if point is not None:
            bot.go_to({"x": point.real, "y": point.imag})
        action = bot.act(state)
        seconds.append(time.perf_counter() - start)
        state = world.step(action)
    return seconds
