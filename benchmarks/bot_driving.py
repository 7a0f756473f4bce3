"""Three laps in SuperTuxKart by the bot's own inputs, beside the recorded race and pure pursuit."""

import cmath
import math
from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

import playprint as pp
from benchmarks import real_data
from benchmarks.figures import Figure
from benchmarks.supertuxkart import LAPS, Race
from playprint.bots.evaluation.laps import lap_times
from playprint.bots.world import Action, State

DEVELOPMENT = (
    "abyss",
    "black_forest",
    "cocoa_temple",
    "hacienda",
    "lighthouse",
    "sandtrack",
    "scotland",
    "xr591",
)
SKILL_TRACKS = ("hacienda", "lighthouse", "scotland")
SEED = 0
SKILLS = (0.0, 0.5, 1.0)
PATIENCE = 2.5  # a race is given up after this many times the recorded one
STUCK_SECONDS, STUCK_METRES = 30, 10  # or when the kart stays so long within this distance
LEAST_FINISHED = 80
PURSUIT_SECONDS, PURSUIT_METRES, PURSUIT_GAIN = 0.5, 6.0, 2.5
PURSUIT_WINDOW = 40  # rows ahead in which the nearest point of the line is sought

Driver = Callable[[State], Action]


def figures() -> Iterator[Figure]:
    rows = []
    for name, recorded in recordings().items():
        model, theirs = pp.BotModel().fit(recorded), recorded_seconds(recorded)
        drivers = (model.spawn(seed=SEED).act, pure_pursuit(recorded))
        bot, pursuit = (race(recorded, model, driver) for driver in drivers)
        rows.append({"track": name, "bot": bot / theirs, "pursuit": pursuit / theirs})
        beside = f"pure pursuit {pursuit:.0f}; recorded {theirs:.0f}"
        yield Figure(f"{name}: three laps", bot, "s", beside=beside)

    tuned = pl.col("track").is_in(DEVELOPMENT)
    for name, chosen in (("development", tuned), ("other", ~tuned), ("all", pl.lit(True))):
        _, bot, pursuit = pl.DataFrame(rows).filter(chosen)
        yield Figure(
            f"{name} tracks: finished",
            100 * bot.is_finite().mean(),
            "%",
            at_least=LEAST_FINISHED,
            beside=f"of {len(bot)}; pure pursuit {pursuit.is_finite().mean():.0%}",
        )
        # A race that was not finished counts as the slowest.
        yield Figure(
            f"{name} tracks: median time over the recorded one",
            float(np.median(bot)),
            "x",
            at_most=round(float(np.median(pursuit)), 3),
            beside="the bound is pure pursuit's; the aim is 1.1",
        )

    for name in SKILL_TRACKS:
        model = pp.BotModel().fit(recorded := recordings()[name])
        for skill in SKILLS:
            seconds = race(recorded, model, model.spawn(seed=SEED, skill=skill).act)
            yield Figure(f"{name}: three laps at skill {skill}", seconds, "s")


def recorded_seconds(recorded: pl.DataFrame) -> float:
    """A race of another number of laps is scaled to three."""
    table = pp.read_tracks(recorded)
    return recorded["t"].max() * LAPS / lap_times(table, [table], [""])["laps"][0]


def recordings() -> dict[str, pl.DataFrame]:
    """One race for each forward track: where there are several, the last by name."""
    karts = pl.read_parquet(real_data.folder("racing") / "karts.parquet")
    karts = karts.filter(~pl.col("map").str.ends_with("_rev"))
    karts = karts.filter(pl.col("episode") == pl.col("episode").max().over("map"))
    return {name: race for (name,), race in sorted(karts.partition_by("map", as_dict=True).items())}


def race(recorded: pl.DataFrame, model: pp.BotModel, driver: Driver) -> float:
    """The seconds that three laps take, or infinity. The game steps at the model's tick."""
    tick, limit = model.summary()["tick"], PATIENCE * recorded_seconds(recorded)
    with Race(recorded["map"][0], recorded["player"][0], tick) as game:
        state = game.reset(SEED)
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
