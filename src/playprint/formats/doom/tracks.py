"""Doom demos as tracks, with each input beside the state that it led to."""

from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playprint.errors import InputError
from playprint.files import StrPath
from playprint.formats.doom.demo import Demo, parse_demo
from playprint.formats.doom.engine import PROGRAM, export_ghost
from playprint.formats.doom.ghost import (
    ATTACK,
    USE,
    input_numbers,
    is_dead,
    is_paused,
    is_pressed,
    level_numbers,
    parse_ghost,
)
from playprint.formats.doom.level import lines_in
from playprint.formats.doom.wad import Wad, map_name, read_wad
from playprint.formats.replays import life_numbers, read_replay_bytes, read_replay_tracks
from playprint.tables import RoleOptions
from playprint.tables.parsing.paths import file_stem

_TICS_A_SECOND = 35
_UNITS_A_STEP = 1 / 2**16
_DEGREES_A_STEP = 360 / 2**32
_MAPS_AN_EPISODE = 9
_GHOST_SUFFIXES = (".gst", ".GST", ".gst.gz")


def read_doom(
    paths: list[Path],
    /,
    *,
    level: StrPath | None = None,
    iwad: StrPath | None = None,
    **options: Unpack[RoleOptions],
) -> pl.DataFrame:
    """Read a row for every player and tic.

    Positions come from playing the demo in `level`; without that, from the ghost file beside it;
    and without that, from playing it in the maps of `iwad`. With either WAD, `sees` says who had a
    line of sight to whom.
    """
    level_wad, game = (None if path is None else read_wad(Path(path)) for path in (level, iwad))
    return read_replay_tracks(paths, partial(_read_tracks, level=level_wad, iwad=game), options)


def _read_tracks(
    path: Path, notes: list[str], *, level: Wad | None, iwad: Wad | None
) -> pl.DataFrame:
    demo = parse_demo(read_replay_bytes(path), path)
    if not level and (beside := _ghost_beside(path)):
        ghost = parse_ghost(read_replay_bytes(beside), str(beside), demo, notes)
    elif level or iwad:
        exported = export_ghost(demo, notes, level=level, iwad=iwad)
        ghost = parse_ghost(exported, f"the export of {PROGRAM}", demo, notes, is_whole=True)
    else:
        raise InputError(
            f"{path} holds inputs only, and there is no {file_stem(path)}.gst beside it; "
            "give the demo's level with --level, or its game with --iwad"
        )
    maps = _map_names(ghost, iwad or level)
    tracks = _tracks(demo, ghost, maps)
    if not level and not iwad:
        return tracks
    return tracks.with_columns(sees=_sees(ghost, maps, [level, iwad], notes))


def _sees(
    ghost: NDArray[Any], maps: pl.Series, wads: list[Wad | None], notes: list[str]
) -> pl.Series:
    """For one player after another, those to whom they had a clear line at each tic."""
    from playprint.formats.doom.sight import lines_of_sight

    position = np.stack([ghost[axis] * _UNITS_A_STEP for axis in "xyz"], axis=-1)
    tics, players = ghost.shape
    clear = np.zeros((tics, players, players), dtype=np.bool_)
    for name in maps.unique(maintain_order=True):
        wad = next((each for each in wads if each and name in each.maps), None)
        if wad and (lines := lines_in(wad.path, name)):
            here = (maps == name).to_numpy()
            clear[here] = lines_of_sight(lines, position[here], ~is_dead(ghost)[here])
        else:
            notes.append(f"the walls of {name} cannot be read, so `sees` is empty there")
    seen = clear.swapaxes(0, 1).reshape(-1, players)
    names = (pl.when(pl.Series(each)).then(pl.lit(str(at))) for at, each in enumerate(seen.T))
    joined = pl.concat_str(names, separator="|", ignore_nulls=True)
    return pl.select(joined.replace("", None)).to_series()


def _ghost_beside(path: Path) -> Path | None:
    files = (path.with_name(file_stem(path) + suffix) for suffix in _GHOST_SUFFIXES)
    return next(filter(Path.is_file, files), None)


def _map_names(ghost: NDArray[Any], wad: Wad | None) -> pl.Series:
    """Name each frame's map. Only a WAD can tell E1M1 from MAP01."""
    maps, of_frame = np.unique(ghost[["episode", "map"]][:, 0], return_inverse=True)
    guess = maps["episode"].max() > 1 and maps["map"].max() <= _MAPS_AN_EPISODE
    has_episodes = wad.has_episodes if wad else guess
    names = [map_name(*numbers, has_episodes=has_episodes) for numbers in maps.tolist()]
    return pl.Series(names).gather(of_frame)


def _tracks(demo: Demo, ghost: NDArray[Any], maps: pl.Series) -> pl.DataFrame:
    tics = input_numbers(ghost)
    dead, paused, levels = is_dead(ghost), is_paused(ghost, demo), level_numbers(ghost)
    life = life_numbers(alive=pl.col("alive"), gone=pl.col("dead"), level=pl.col("level"))
    tracks = []
    for player in range(ghost.shape[1]):
        states, inputs = ghost[:, player], demo.inputs[tics, player]
        columns = {
            "t": tics / _TICS_A_SECOND,
            "map": maps,
            **{axis: states[axis] * _UNITS_A_STEP for axis in "xyz"},
            "yaw": states["angle"] * _DEGREES_A_STEP,
            "alive": ~paused & ~dead[:, player],
            "action_forward": inputs["forward"].astype(np.int64),
            "action_side": inputs["side"].astype(np.int64),
            "action_turn": demo.turns[tics, player] * _DEGREES_A_STEP,
            "action_attack": is_pressed(inputs["buttons"], ATTACK).astype(np.int64),
            "action_use": is_pressed(inputs["buttons"], USE).astype(np.int64),
        }
        frames = pl.DataFrame({**columns, "dead": dead[:, player], "level": levels})
        episode = pl.lit(f"{player}/") + life
        tracks.append(
            frames.select(pl.lit(str(player)).alias("player"), episode.alias("episode"), *columns)
        )
    return pl.concat(tracks)
