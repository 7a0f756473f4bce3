"""Requested points in ViZDoom, and the paper's two experiments with simulated players."""

from collections.abc import Iterator

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.deathmatches import MATCHES, METHODS, SEEDS, Deathmatch, on_two_cores
from benchmarks.figures import Figure
from playprint.bots.world import World
from playprint.games.maze_arena import Arena, simulate

POINTS, NEAR, SECONDS = 20, 64, 30
ARENA_LIVES = 40
LEAST_SHARE = 95
SETTINGS = {
    "auto": {},
    "bayesian": {"method": "bayesian"},
    "bayesian, 100 prototypes": {"method": "bayesian", "prototypes": 100},
    "bayesian, 200 prototypes": {"method": "bayesian", "prototypes": 200},
    "bayesian, choice=map": {"method": "bayesian", "choice": "map"},
}
EXPERIMENTS = {"maze": "maze's goal", "extended-maze": "armour, then weapon"}


def figures() -> Iterator[Figure]:
    runs = on_two_cores(_requests, METHODS, MATCHES, SEEDS)
    for method in METHODS:
        own = runs.filter(method=method)
        misses = " ".join(str(own.filter(match=name)["seconds"].null_count()) for name in MATCHES)
        beside = f"{len(own)} runs; median {own['seconds'].median():.1f} s; misses by map {misses}"
        share = 100 * own["seconds"].is_not_null().mean()
        name = f"{method}: a requested point in Doom reached"
        yield Figure(name, share, "%", at_least=LEAST_SHARE, beside=beside)

    lives = on_two_cores(_experiment, EXPERIMENTS, SETTINGS, SEEDS)
    for (level, who, asked), own in lives.group_by("level", "who", "asked", maintain_order=True):
        yield Figure(
            f"{who}: {EXPERIMENTS[level]}, {'asked' if asked else 'not asked'}",
            100 * own["success"].mean(),
            "%",
            at_least=LEAST_SHARE if asked else None,
            beside=f"{len(own)} lives, learned from simulated players",
        )


def _requests(method: str, name: str, seed: int) -> pl.DataFrame:
    match, rng = Deathmatch(name), np.random.default_rng(seed)
    model, visited = pp.BotModel(method=method, seed=seed).fit(match.training), match.visited()
    with match.world() as world:
        seconds = [_seconds_to_a_point(model, world, visited, rng) for _ in range(POINTS)]
    columns = {"method": method, "match": name, "seconds": pl.Series(seconds, dtype=pl.Float64)}
    return pl.DataFrame(columns)


def _seconds_to_a_point(
    model: pp.BotModel, world: World, visited: np.ndarray, rng: np.random.Generator
) -> float | None:
    """None if the time runs out, or the bot dies on the way."""
    state = world.reset(int(rng.integers(2**31)))
    point = rng.choice(visited[np.abs(visited - complex(state["x"], state["y"])) > NEAR])
    bot = model.spawn(goal={"x": point.real, "y": point.imag})
    for tick in range(1, round(SECONDS / world.tick) + 1):
        if (state := world.step(bot.act(state))) is None:
            break
        if abs(complex(state["x"], state["y"]) - point) <= NEAR:
            return tick * world.tick
    return None


def _experiment(level: str, who: str, seed: int) -> pl.DataFrame:
    arena = Arena(level)
    model = pp.BotModel(seed=seed, **SETTINGS[who]).fit(simulate(level, seed=seed))
    if level == "maze":
        goal = arena.goal._asdict()
        gaps = ((pl.col("x") - goal["x"]) ** 2 + (pl.col("y") - goal["y"]) ** 2).sqrt()
        success = gaps.min() <= arena.reach
    else:
        goal = {"armor": 100, "weapon": 1}
        armour, weapon = (pl.col("t").filter(pl.col(item) >= goal[item]).min() for item in goal)
        success = (armour < weapon).fill_null(False)
    return pl.concat(
        model.run(arena, lives=ARENA_LIVES, seconds=SECONDS, goal=wish, seed=seed)
        .group_by("episode")
        .agg(success=success)
        .with_columns(level=pl.lit(level), who=pl.lit(who), asked=wish is not None)
        for wish in (goal, None)
    )
