"""Bots at play in a world, written down as tracks."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Protocol

import numpy as np
import polars as pl

from playprint.arguments import checked_seed, checked_whole
from playprint.bots.encoding.encoder import INPUT_PREFIX
from playprint.bots.world import Action, State, World, has_ended
from playprint.errors import InputError
from playprint.names import standard_name
from playprint.progress import counted

_MAX_TICKS = 20_000_000  # a run's tracks are held in memory


class Agent(Protocol):
    """What plays a life, such as a `Bot`."""

    @property
    def arrived(self) -> bool: ...

    def act(self, state: State) -> Action: ...


def play_lives(
    world: World,
    spawn: Callable[[int], Agent],
    lives: int,
    seconds: float,
    per_second: float,
    mapped: Mapping[str, str],
    seed: int,
) -> pl.DataFrame:
    """Return episode, t, the world's states, the inputs pressed in each, and `arrived`."""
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
        for _ in range(max(round(seconds / world.tick), 1)):
            # A world's own clock may start anew with each life.
            seen = {name: v for name, v in state.items() if standard_name(str(name)) != clock}
            seen["t"] = ticks * world.tick * per_second
            action = bot.act(seen)
            inputs = {name: action[name] for name in action if name.startswith(INPUT_PREFIX)}
            # No input is played in the state that ends a Gymnasium episode.
            inputs = dict.fromkeys(inputs) if has_ended(world) else inputs
            rows.append({**seen, **inputs, "arrived": bot.arrived})
            ticks += 1
            if (following := world.step(action)) is None:
                break
            state = following
        frame = pl.DataFrame(rows, infer_schema_length=None)
        frames.append(frame.with_columns(episode=pl.lit(str(life))))
    tracks = pl.concat(frames, how="diagonal_relaxed")
    return tracks.select("episode", "t", pl.exclude("episode", "t", "player", "map"))
