"""From the frames of replays, whatever the game, to one tracks table of lives."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from playprint.errors import warn
from playprint.progress import counted
from playprint.tables import RoleOptions
from playprint.tables.headers import file_stem
from playprint.tables.lossless import join_sheets
from playprint.tables.names import count_of
from playprint.tables.roles import Request
from playprint.tables.sheet import Sheet

FrameReader = Callable[[Path, list[str]], pl.DataFrame]
"""Reads one replay as tracks whose episodes are named within it, and adds notes to the list."""


def join_replays(paths: list[Path], read: FrameReader, options: RoleOptions) -> pl.DataFrame:
    """Read each replay, and put its file's name before its episodes to keep them apart."""
    request = Request.of(None, {**options, "time_unit": None})
    names: set[str] = set()
    sheets = []
    for path in counted("Reading", paths):
        notes: list[str] = []
        if options.get("time_unit") is not None:
            notes.append("a replay has its own clock, in seconds; --time-unit is not applied to it")
        prefix = pl.lit(f"{_unused_name(path, names)}/")
        frame = read(path, notes).with_columns(episode=prefix + pl.col("episode"))
        sheets.append(Sheet(str(path), frame, path=path, notes=notes))
    others = f" and {count_of(len(paths) - 1, 'other file')}" if len(paths) > 1 else ""
    frame, notes = join_sheets(f"{paths[0]}{others}", sheets, request)
    for note in notes:
        warn(note)
    return frame


def life_numbers(*, alive: pl.Expr, gone: pl.Expr, level: pl.Expr) -> pl.Expr:
    """Number one player's lives from 0, as text.

    A life begins with each level, and where a player who has played and is `gone` (dead, or
    watching) is `alive` again. A frame that is neither, as in a pause, ends nothing.

    >>> frames = pl.DataFrame({"state": list("gaapaggaga"), "level": [0] * 9 + [1]})
    >>> state = pl.col("state")
    >>> lives = life_numbers(alive=state == "a", gone=state == "g", level=pl.col("level"))
    >>> "".join(frames.select(lives).to_series())
    '0000000112'
    """
    was_gone = pl.when(alive | gone).then(gone).forward_fill().shift()
    respawns = (alive & was_gone & (alive.cum_sum() > 1)).over(level)
    begins = respawns.fill_null(False) | (level != level.shift()).fill_null(False)
    return begins.cum_sum().cast(pl.String)


def _unused_name(path: Path, names: set[str]) -> str:
    # A file's name may hold bytes that are not text, which a table cannot store.
    name = stem = file_stem(path).encode(errors="replace").decode()
    uses = 1
    while name in names:
        uses += 1
        name = f"{stem}#{uses}"
    names.add(name)
    return name
