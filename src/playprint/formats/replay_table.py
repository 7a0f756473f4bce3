"""Several replays of one game as one table, each under a name of its own."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from playprint.errors import warn
from playprint.messages import count_of
from playprint.progress import counted
from playprint.tables import RoleOptions
from playprint.tables.headers import file_stem
from playprint.tables.lossless import join_sheets
from playprint.tables.roles import Request
from playprint.tables.sheet import Sheet

NamedReader = Callable[[Path, str, list[str]], pl.DataFrame]
"""Reads one replay, given its name in the table, and adds notes to the list."""


def read_replays(paths: list[Path], read: NamedReader, options: RoleOptions) -> pl.DataFrame:
    """Read each replay under its file's stem. The second of two with one stem is `stem#2`."""
    request = Request.of(None, {**options, "time_unit": None})
    names: set[str] = set()
    sheets = []
    for path in counted("Reading", paths):
        notes: list[str] = []
        if options.get("time_unit") is not None:
            notes.append("a replay has its own clock, in seconds; --time-unit is not applied to it")
        frame = read(path, _unused_name(path, names), notes)
        sheets.append(Sheet(str(path), frame, path=path, notes=notes))
    others = f" and {count_of(len(paths) - 1, 'other file')}" if len(paths) > 1 else ""
    frame, notes = join_sheets(f"{paths[0]}{others}", sheets, request)
    for note in notes:
        warn(note)
    return frame


def _unused_name(path: Path, names: set[str]) -> str:
    # A file's name may hold bytes that are not text, which a table cannot store.
    name = stem = file_stem(path).encode(errors="replace").decode()
    uses = 1
    while name in names:
        uses += 1
        name = f"{stem}#{uses}"
    names.add(name)
    return name
