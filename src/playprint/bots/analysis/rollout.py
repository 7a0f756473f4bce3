"""Bots at play in a world, written down as tracks."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, Protocol

import numpy as np
import polars as pl

from playprint.arguments import checked_seed, checked_whole
from playprint.bots.encoding.encoder import INPUT_PREFIX
from playprint.bots.encoding.opponents import NPC
from playprint.bots.world import Action, State, World, has_ended, opponents_in
from playprint.errors import InputError
from playprint.names import standard_name
from playprint.progress import counted

_MAX_TICKS = 20_000_000  # a run's tracks are held in memory


class Agent(Protocol):
    """What plays a life, such as a `Bot`."""

    @property
    def arrived(self) -> bool: ...

    def act(self, state: State, others: Sequence[State] | None = None) -> Action: ...


def play_lives(
    world: World,
    spawn: Callable[[int], Agent],
    lives: int,
    seconds: float,
    per_second: float,
    mapped: Mapping[str, str],
    seed: int,
) -> pl.DataFrame:
    """Return episode, t, the world's states, the inputs pressed in each, and `arrived`.

    The rows of a world's opponents have their `player`, and the bot's say whom it `sees`.
    """
    lives = checked_whole("lives", lives, least=1)
    if not all(hasattr(world, name) for name in ("tick", "reset", "step")):
        raise InputError(
            f"{world!r} is not a world, with tick, reset and step; "
            "wrap a Gymnasium environment in playprint.games.gym.GymWorld"
        )
    if not isinstance(world.tick, Real) or not 0 < world.tick < math.inf:
        raise InputError(f"the world's tick is {world.tick!r}, not a number of seconds above 0")
    if not isinstance(seconds, Real) or not seconds > 0:
        raise InputError(f"seconds is {seconds!r}, not a number above 0")
    if lives * max(seconds / world.tick, 1) > _MAX_TICKS:
        raise InputError(f"that is over {_MAX_TICKS:,} ticks, the most in one run; play fewer")
    frames, ticks, clock = [], 0, standard_name(mapped.get("t", "t"))
    seeds = np.random.default_rng(checked_seed(seed)).integers(2**31, size=lives).tolist()
    for life, own_seed in enumerate(counted("Playing", seeds)):
        bot, state = spawn(own_seed), world.reset(own_seed)
        rows: list[dict[str, Any]] = []
        opponents: list[dict[str, Any]] = []
        for _ in range(max(round(seconds / world.tick), 1)):
            # A world's own clock may start anew with each life.
            seen = {name: v for name, v in state.items() if standard_name(str(name)) != clock}
            seen["t"] = ticks * world.tick * per_second
            seen.pop("player", None)
            if (present := opponents_in(world)) is None:
                action = bot.act(seen)
            else:
                in_sight = [each for each in present if each.get("in_sight", True)]
                action = bot.act(seen, in_sight)
                seen["sees"] = "|".join(str(each["id"]) for each in in_sight) or None
                opponents += [_row_of(each, seen["t"]) for each in present]
            inputs = {name: action[name] for name in action if name.startswith(INPUT_PREFIX)}
            # No input is played in the state that ends a Gymnasium episode.
            inputs = dict.fromkeys(inputs) if has_ended(world) else inputs
            rows.append({**seen, **inputs, "arrived": bot.arrived})
            ticks += 1
            if (following := world.step(action)) is None:
                break
            state = following
        for frame in (pl.DataFrame(each, infer_schema_length=None) for each in (rows, opponents)):
            frames += [frame.with_columns(episode=pl.lit(str(life)))] if len(frame) else []
    tracks = pl.concat(frames, how="diagonal_relaxed")
    return tracks.select("episode", "t", pl.exclude("episode", "t", "map"))


def named_tracks(tracks: pl.DataFrame, bot: str, map: str, seed: int) -> pl.DataFrame:
    """Name the player, the map and the episodes, so that several runs can be read as one table."""
    run = f"{map}/{seed}" if map else f"{seed}"
    player, episode = pl.lit(bot), f"{run}/" + pl.col("episode")
    more = {"map": pl.lit(map)} if map else {}
    if "player" in tracks:
        tracks = tracks.sort("player", maintain_order=True)
        player = pl.col("player").fill_null(bot)
        more |= {"game": pl.lit(f"{bot}/{run}"), NPC: pl.col("player").is_not_null()}
    rest = tracks.drop("player", "episode", "t", *more, strict=False)
    return tracks.select(player.alias("player"), episode.alias("episode"), "t", **more).hstack(rest)


def _row_of(opponent: State, t: float) -> dict[str, Any]:
    row = {name: value for name, value in opponent.items() if name not in ("id", "in_sight")}
    return {**row, "player": str(opponent["id"]), "t": t}
