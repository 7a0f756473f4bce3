"""Three laps in SuperTuxKart by the bot's own inputs, beside the recorded race and pure pursuit."""

import cmath
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl

import playprint as pp
from benchmarks import real_data
from benchmarks.figures import Figure
from benchmarks.supertuxkart import LAPS, Race
from playprint.bots.world import Action, State

DEVELOPMENT = ("cocoa_temple", "hacienda", "lighthouse", "sandtrack", "scotland", "xr591")
SEEDS = (0, 1, 2)
SKILLS = (0.0, 0.25, 0.5, 0.75, 1.0)
PATIENCE = 2.5  # a race is given up after this many times the recorded one
STUCK_SECONDS, STUCK_METRES = 40, 10  # or when the kart stays so long within this distance
LEAST_FINISHED = 80
PURSUIT_SECONDS, PURSUIT_METRES, PURSUIT_GAIN = 0.5, 6.0, 2.5
PURSUIT_WINDOW = 40  # rows ahead in which the nearest point of the line is sought

Driver = Callable[[State], Action]


def figures() -> Iterator[Figure]:
    races = pl.DataFrame([row for each in recordings().values() for row in _races(each)])
    races = races.with_columns(ratio=pl.col("seconds") / pl.col("recorded"))
    for (name,), own in races.group_by("track", maintain_order=True):
        bot, pursuit = (own.filter(who=who)["seconds"] for who in ("bot", "pursuit"))
        beside = f"races {' '.join(f'{each:.0f}' for each in bot)}; pure pursuit {pursuit[0]:.0f}"
        beside += f"; recorded {own['recorded'][0]:.0f}"
        yield Figure(f"{name}: three laps", float(np.median(bot)), "s", beside=beside)
    tuned = pl.col("track").is_in(DEVELOPMENT)
    for name, chosen in (("development", tuned), ("other", ~tuned), ("all", pl.lit(True))):
        bot, pursuit = (races.filter(chosen, who=who)["ratio"] for who in ("bot", "pursuit"))
        yield Figure(
            f"{name} tracks: races finished",
            100 * bot.is_finite().mean(),
            "%",
            at_least=LEAST_FINISHED,
            beside=f"{len(bot)} races; pure pursuit {pursuit.is_finite().mean():.0%}",
        )
        # A race that was not finished counts as the slowest.
        yield Figure(
            f"{name} tracks: median time over the recorded one",
            float(np.median(bot)),
            "x",
            at_most=round(float(np.median(pursuit)), 3),
            beside="the bound is pure pursuit's; the aim is 1.1",
        )
    for skill in SKILLS:
        own = [row for name in DEVELOPMENT for row in _bot_races(recordings()[name], (0,), skill)]
        ratios = [row["seconds"] / row["recorded"] for row in own]
        beside = f"{np.isfinite(ratios).sum()} of {len(ratios)} finished"
        name = f"development tracks, skill {skill}: median time over the recorded"
        yield Figure(name, float(np.median(ratios)), "x", beside=beside)


def _races(recorded: pl.DataFrame) -> list[dict[str, Any]]:
    rows = _bot_races(recorded, SEEDS, None)
    limit = PATIENCE * rows[0]["recorded"]
    seconds = race(recorded, rows[0]["tick"], pure_pursuit(recorded), limit, SEEDS[0])
    return [*rows, rows[0] | {"who": "pursuit", "seconds": seconds}]


def _bot_races(
    recorded: pl.DataFrame, seeds: tuple[int, ...], skill: float | None
) -> list[dict[str, Any]]:
    """A recorded race of another number of laps is scaled to three."""
    model = pp.BotModel().fit(recorded)
    laps = pp.evaluate_bots(recorded, recorded).laps["laps"][0]
    theirs, tick = recorded["t"].max() * LAPS / laps, model.summary()["tick"]
    row = {"track": recorded["map"][0], "who": "bot", "recorded": theirs, "tick": tick}
    bots = {seed: model.spawn(seed=seed, skill=skill) for seed in seeds}
    return [
        row | {"seconds": race(recorded, tick, bot.act, PATIENCE * theirs, seed)}
        for seed, bot in bots.items()
    ]


def recordings() -> dict[str, pl.DataFrame]:
    """One race for each forward track: where there are several, the last by name."""
    karts = pl.read_parquet(real_data.folder("racing") / "karts.parquet")
    karts = karts.filter(~pl.col("map").str.ends_with("_rev"))
    karts = karts.filter(pl.col("episode") == pl.col("episode").max().over("map"))
    return {name: race for (name,), race in sorted(karts.partition_by("map", as_dict=True).items())}


def race(recorded: pl.DataFrame, tick: float, driver: Driver, limit: float, seed: int) -> float:
    """The seconds that three laps take, or infinity."""
    with Race(recorded["map"][0], recorded["player"][0], tick) as game:
        state = game.reset(seed)
        anchor, anchored_at = 0j, 0.0
        while state and state["t"] < min(limit, anchored_at + STUCK_SECONDS):
            if abs((place := complex(state["x"], state["y"])) - anchor) > STUCK_METRES:
                anchor, anchored_at = place, state["t"]
            state = game.step(driver(state))
        return game.seconds or math.inf


def pure_pursuit(recorded: pl.DataFrame) -> Driver:
    """Steers at a point ahead on the recorded line, and neither drifts nor boosts."""
    line = np.tile(recorded["x"].to_numpy() + 1j * recorded["y"].to_numpy(), 2)
    distance = np.r_[0, np.cumsum(np.abs(np.diff(line)))]
    row, last = 0, line[0]

    def act(state: State) -> Action:
        nonlocal row, last
        place = complex(state["x"], state["y"])
        # After a fall, the game puts the kart back some way behind.
        first = max(row - 3 * PURSUIT_WINDOW * (abs(place - last) > PURSUIT_METRES), 0)
        row, last = first + int(np.abs(line[first : row + PURSUIT_WINDOW] - place).argmin()), place
        reach = max(PURSUIT_METRES, PURSUIT_SECONDS * state["speed"])
        aim = line[min(np.searchsorted(distance, distance[row] + reach), len(line) - 1)]
        angle = cmath.phase((aim - place) / cmath.rect(1, math.radians(90 - state["yaw"])))
        return {"action_steer": min(max(-PURSUIT_GAIN * angle, -1), 1)}

    return act
