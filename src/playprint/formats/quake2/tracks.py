"""Quake II demos as tracks."""

from pathlib import Path
from typing import NoReturn, Unpack

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.formats.quake2.demo import parse_demo
from playprint.formats.quake2.player_state import PlayerState
from playprint.formats.replays import life_numbers, read_replay_bytes, read_replay_tracks
from playprint.tables import RoleOptions

_FRAMES_A_SECOND = 10
_UNITS_A_STEP = 1 / 8
_DEGREES_A_STEP = 360 / 2**16
# The other ways of moving are those of a spectator, a corpse and its pieces.
_NORMAL, _FROZEN = 0, 4
# In units: the game's greatest speed, 2,000 a second, over one frame.
_LONGEST_STEP = 200


def read_quake2(paths: list[Path], /, **options: Unpack[RoleOptions]) -> pl.DataFrame:
    """Read a row for every frame of the player who recorded each demo."""
    return read_replay_tracks(paths, _read_tracks, options)


def refuse_multiview(paths: list[Path], /, **options: Unpack[RoleOptions]) -> pl.DataFrame:
    """Name each `.mvd2` file as not read, so that none in a folder is passed over in silence."""

    def refuse(path: Path, notes: list[str]) -> NoReturn:
        raise InputError(
            f"{path} is a multi-view demo of a whole server, a format that is not read; "
            "give a .dm2 that a player recorded"
        )

    return read_replay_tracks(paths, refuse, options)


def _read_tracks(path: Path, notes: list[str]) -> pl.DataFrame:
    demo = parse_demo(read_replay_bytes(path), path, notes)
    levels, ticks, maps, weapons, states = zip(*demo.frames, strict=True)
    frames = pl.DataFrame(np.array(states, dtype=np.int64), PlayerState._fields, orient="row")
    alive = pl.col("movement") == _NORMAL
    gone = ~alive & ~_is_paused(alive)
    return frames.with_columns(level=pl.Series(levels)).select(
        pl.lit(demo.player).alias("player"),
        life_numbers(alive=alive, gone=gone, level=pl.col("level")).alias("episode"),
        pl.Series("t", np.array(ticks) / _FRAMES_A_SECOND),
        pl.Series("map", maps),
        pl.col("x", "y", "z") * _UNITS_A_STEP,
        pl.col("yaw", "pitch") * _DEGREES_A_STEP,
        alive.alias("alive"),
        pl.col("armor", "health"),
        pl.Series("weapon", weapons),
    )


def _is_paused(alive: pl.Expr) -> pl.Expr:
    """A view is also frozen for the scores and to follow others, but then it is somewhere else."""
    gaps = []
    for axis in map(pl.col, "xyz"):
        played = pl.when(alive).then(axis)
        gaps += [(axis - played.forward_fill()).abs(), (axis - played.backward_fill()).abs()]
    stays = pl.max_horizontal(gaps) * _UNITS_A_STEP <= _LONGEST_STEP
    return (pl.col("movement") == _FROZEN) & stays.fill_null(False)
