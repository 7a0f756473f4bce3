"""The same key in several files: one recording in parts, or different recordings?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, shown
from playprint.tables.parsing.paths import file_stem
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.schemas import MATCHES, OBJECTS, Schema
from playprint.tables.table import first_key

ROW = " row"
"""A working column that counts rows through all files. No standard name starts with a space."""
# A log that rolls over to a new file goes on after one step, or after a few dropped ones.
_ROLLOVER_STEPS = 3


@dataclass(frozen=True)
class KeyRenaming:
    """How the files' names tell colliding keys apart: as a new column `key`, or as a prefix to
    the ids in `games`. It is false if nothing collides.
    """

    key: str | None = None
    games: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.key or self.games)

    def apply(self, frame: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
        """`names` has the name of each row's file."""
        if self.games:
            prefixed = pl.when(pl.col("game").is_in(self.games)).then(names + "/" + frame["game"])
            return frame.with_columns(game=prefixed.otherwise("game"))
        return frame.with_columns(names.alias(self.key)) if self.key else frame


def resolve_collisions(
    frame: pl.DataFrame, raws: Sequence[RawTable], schema: Schema
) -> tuple[pl.DataFrame, list[str]]:
    """Add an id from the files' names where their keys collide. Return the frame and notes."""
    if len(raws) == 1 or frame.is_empty():
        return frame, []
    file, files = file_of_rows(frame, raws), [raw.name for raw in raws]
    renaming, notes = plan_renaming(key_spans(frame, file, schema), files, schema)
    if renaming:
        frame = renaming.apply(frame, distinct_names(files).gather(file))
    return frame, notes


def file_of_rows(frame: pl.DataFrame, raws: Sequence[RawTable]) -> pl.Series:
    """The position of the file that each row came from."""
    ends = np.cumsum([raw.frame.height for raw in raws])
    return pl.Series("file", np.searchsorted(ends, frame[ROW].to_numpy(), side="right"))


def key_spans(frame: pl.DataFrame, file: pl.Series, schema: Schema) -> pl.DataFrame:
    """A row for each key in each file: its first and last time, its rows, and a game's map."""
    keys, times = [key for key in schema.keys if key in frame.columns], schema.times
    maps = ["map"] if schema == MATCHES and "map" in frame else []
    rows = frame.select(*keys, *times, *maps, file)
    return rows.group_by(*keys, "file").agg(
        first=pl.col(times[0]).min() if times else pl.lit(0.0),
        last=pl.col(times[-1]).max() if times else pl.lit(0.0),
        rows=pl.len(),
        map=pl.col("map").drop_nulls().first() if maps else pl.lit(None, pl.String),
    )


def plan_renaming(
    spans: pl.DataFrame, files: Sequence[str], schema: Schema
) -> tuple[KeyRenaming, list[str]]:
    """Say from `key_spans` how the files are to be kept apart, if at all, with notes."""
    keys = [key for key in schema.keys if key in spans.columns]
    shared = _shared_keys(spans, keys, schema.times)
    if schema == MATCHES:
        return _game_collisions(spans, shared)
    lacking = [key for key in ("episode", "player") if key not in keys]
    if shared.is_empty():
        return KeyRenaming(), []

    def example(rows: pl.DataFrame) -> str:
        row = rows.row(0, named=True)
        what = first_key(rows, keys) or "rows without an id"
        return f"{files[row['previous']]} and {files[row['file']]} both hold {what}"

    if not lacking:
        if (overlapping := shared.filter("overlaps")).is_empty():
            return KeyRenaming(), []
        return KeyRenaming(), [
            f"{example(overlapping)}, at overlapping times; merged the rows in "
            f"{count_of(overlapping.height, 'such case')}. If these are different recordings, "
            "give --column episode=@file"
        ]
    if shared["continues"].all():
        return KeyRenaming(), [
            f"{example(shared)}; joined them, since one goes on where the other stops"
        ]
    if schema == OBJECTS:
        raise InputError(
            f"{example(shared)}; add a column {lacking[0]} that tells them apart, as in the strokes"
        )
    note = f"{example(shared)}; kept the files apart by taking {lacking[0]} from their names"
    return KeyRenaming(key=lacking[0]), [note]


def _game_collisions(spans: pl.DataFrame, shared: pl.DataFrame) -> tuple[KeyRenaming, list[str]]:
    """One game may have a file for each side, or roll over. Any other id in common is a clash."""
    games = spans.select("game", "player", "map", "file").group_by("game")
    counts = games.agg(pl.all().drop_nulls().n_unique()).filter(pl.col("file") > 1)
    too_many = counts.filter((pl.col("player") > 2) | (pl.col("map") > 1))["game"]
    clashing = pl.concat([too_many, shared.filter(~pl.col("continues"))["game"]]).unique().sort()
    if clashing.is_empty():
        return KeyRenaming(), []
    note = (
        f"several files hold a game {shown(clashing[0])}; kept "
        f"{count_of(len(clashing), 'such id')} apart by putting the file's name before it"
    )
    return KeyRenaming(games=tuple(clashing)), [note]


def _shared_keys(spans: pl.DataFrame, keys: list[str], times: tuple[str, ...]) -> pl.DataFrame:
    """Return a row for each file that holds a key which an earlier file holds too."""
    first, last = pl.col("first"), pl.col("last")
    step = (last - first) / (pl.col("rows") - 1).clip(1)
    gap = first - last.shift()
    pairs = {
        "previous": pl.col("file").shift(),
        "overlaps": (gap < 0) & (times == ("t",)) | (first == first.shift()) & bool(times),
        "continues": (gap > 0)
        & (gap <= _ROLLOVER_STEPS * pl.max_horizontal(step, step.shift()))
        & (times == ("t",)),
    }
    return (
        spans.sort(*keys, "first", "file")
        .with_columns(**{name: each.over(keys) if keys else each for name, each in pairs.items()})
        .drop_nulls("previous")
    )


def distinct_names(files: Sequence[str]) -> pl.Series:
    """The files' stems, or as much of their paths as tells them apart."""
    paths = [Path(file) for file in files]
    stems = [file_stem(path) for path in paths]
    if len(set(stems)) == len(stems):
        return pl.Series(stems)
    paths = [path.resolve() for path in paths]
    shared = (up for up in paths[0].parents if all(path.is_relative_to(up) for path in paths))
    root = next(shared, None)  # Files on different drives have none.
    return pl.Series([(path.relative_to(root) if root else path).as_posix() for path in paths])
