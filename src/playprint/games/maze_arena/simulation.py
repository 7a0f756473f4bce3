"""Lives of simulated players in the arena, written out as a tracks table."""

import math
from collections.abc import Iterator
from numbers import Real
from random import Random

import polars as pl

from playprint.arguments import checked_seed, checked_whole
from playprint.errors import InputError
from playprint.games.maze_arena.arena import INPUTS, Arena
from playprint.games.maze_arena.body import TICK_RATE
from playprint.games.maze_arena.habits import Habits, draw_habits
from playprint.games.maze_arena.levels import LAYOUTS
from playprint.games.maze_arena.player import Player

_STATE = ("x", "y", "yaw", "armor", "weapon")
_SCHEMA = {
    "player": pl.String,
    "episode": pl.String,
    "t": pl.Float64,
    "map": pl.String,
    **dict.fromkeys((*_STATE, *INPUTS), pl.Float64),
}


def simulate(
    level: str = "maze", *, players: int = 4, lives: int = 10, seconds: float = 30.0, seed: int = 0
) -> pl.DataFrame:
    """Record simulated players in the arena.

    Args:
        level: "maze", "extended-maze" or "courtyard".
        players: How many players.
        lives: How many lives of each.
        seconds: A life ends at the goal, or after this long.
        seed: Also draws the players' habits, so for more lives of the same players keep it and
            raise `lives`: earlier ones stay as they were.

    Returns:
        Tracks. A row holds a state and the inputs pressed in it.

    Raises:
        InputError: There is no such level, or a number is out of range.

    Example:
        >>> tracks = simulate("extended-maze", players=1, lives=1)
        >>> tracks.select("armor", "weapon").unique(maintain_order=True).rows()
        [(0.0, 0.0), (100.0, 0.0), (100.0, 1.0)]
    """
    arena = Arena(level)
    players = checked_whole("players", players, least=1)
    lives = checked_whole("lives", lives, least=1)
    seed = checked_seed(seed)
    ticks, frames = checked_ticks(seconds), []
    for number in range(1, players + 1):
        player, habits = f"p{number:02}", draw_habits(LAYOUTS[level], number, seed)
        for life in range(1, lives + 1):
            random = Random(f"life {life} of {number} {seed}")
            episode = f"{player}-{level}-{life:03}"
            rows = [
                (player, episode, t, level, *rest)
                for t, *rest in _live(arena, habits, ticks, random)
            ]
            frames.append(pl.DataFrame(rows, schema=_SCHEMA, orient="row"))
    return pl.concat(frames, rechunk=True)


def checked_ticks(seconds: float) -> int:
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 < seconds < math.inf:
        raise InputError(f"seconds is {seconds!r}, not a number above 0")
    return max(1, round(seconds * TICK_RATE))


def _live(arena: Arena, habits: Habits, ticks: int, random: Random) -> Iterator[tuple[float, ...]]:
    player = Player(LAYOUTS[arena.level], habits, random)
    state = arena.reset(random.getrandbits(32))
    for _ in range(ticks):
        inputs = player.act(state)
        yield state["t"], *(state[name] for name in _STATE), *inputs
        following = arena.step(dict(zip(INPUTS, inputs, strict=True)))
        if following is None:
            return
        state = following
