"""The same key in several files: one recording in parts, or different recordings?"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.tables.headers import file_stem
from playprint.tables.names import count_of
from playprint.tables.schemas import MATCHES, OBJECTS, Schema
from playprint.tables.sheet import Sheet, shown

ROW = " row"
"""A working column that counts rows through all sheets. No standard name starts with a space."""
# A log that rolls over to a new file goes on after one step, or after a few dropped ones.
_ROLLOVER_STEPS = 3


def keep_files_apart(
    frame: pl.DataFrame, sheets: Sequence[Sheet], schema: Schema
) -> tuple[pl.DataFrame, list[str]]:
    """Add an id from the files' names where their keys collide. Return the frame and notes."""
    if len(sheets) == 1 or frame.is_empty():
        return frame, []
    keys = [key for key in schema.keys if key in frame.columns]
    ends = np.cumsum([sheet.frame.height for sheet in sheets])
    file = pl.Series("file", np.searchsorted(ends, frame[ROW].to_numpy(), side="right"))
    shared = _shared_keys(frame.select(*keys, *schema.times, file), keys, schema.times)
    if schema is MATCHES:
        return _games_apart(frame, file, shared, sheets)
    lacking = [key for key in ("episode", "player") if key not in keys]
    if shared.is_empty():
        return frame, []

    def example(rows: pl.DataFrame) -> str:
        row = rows.row(0, named=True)
        what = ", ".join(f"{key} {shown(row[key])}" for key in keys) or "rows without an id"
        return f"{sheets[row['previous']].name} and {sheets[row['file']].name} both hold {what}"

    if not lacking:
        if (overlapping := shared.filter("overlaps")).is_empty():
            return frame, []
        return frame, [
            f"{example(overlapping)}, at overlapping times; merged the rows in "
            f"{count_of(overlapping.height, 'such case')}. If these are different recordings, "
            "give --column episode=@file"
        ]
    if shared["continues"].all():
        return frame, [f"{example(shared)}; joined them, since one goes on where the other stops"]
    if schema is OBJECTS:
        raise InputError(
            f"{example(shared)}; add a column {lacking[0]} that tells them apart, as in the strokes"
        )
    names = pl.Series(lacking[0], _distinct_names([Path(sheet.name) for sheet in sheets]))
    note = f"{example(shared)}; kept the files apart by taking {lacking[0]} from their names"
    return frame.with_columns(names.gather(file)), [note]


def _games_apart(
    frame: pl.DataFrame, file: pl.Series, shared: pl.DataFrame, sheets: Sequence[Sheet]
) -> tuple[pl.DataFrame, list[str]]:
    """One game may have a file for each side, or roll over. Any other id in common is a clash."""
    maps = pl.col("map") if "map" in frame else pl.lit(None, pl.String).alias("map")
    games = frame.select("game", "player", maps, file).group_by("game")
    counts = games.agg(pl.all().drop_nulls().n_unique()).filter(pl.col("file") > 1)
    crowded = counts.filter((pl.col("player") > 2) | (pl.col("map") > 1))["game"]
    clashing = pl.concat([crowded, shared.filter(~pl.col("continues"))["game"]]).unique().sort()
    if clashing.is_empty():
        return frame, []
    names = pl.Series(_distinct_names([Path(sheet.name) for sheet in sheets])).gather(file)
    apart = pl.when(pl.col("game").is_in(clashing.implode())).then(names + "/" + frame["game"])
    note = (
        f"several files hold a game {shown(clashing[0])}; kept "
        f"{count_of(len(clashing), 'such id')} apart by putting the file's name before it"
    )
    return frame.with_columns(game=apart.otherwise("game")), [note]


def _shared_keys(frame: pl.DataFrame, keys: list[str], times: tuple[str, ...]) -> pl.DataFrame:
    """Return a row for each file that holds a key which an earlier file holds too."""
    first, last = pl.col("first"), pl.col("last")
    parts = frame.group_by(*keys, "file").agg(
        first=pl.col(times[0]).min() if times else pl.lit(0.0),
        last=pl.col(times[-1]).max() if times else pl.lit(0.0),
        rows=pl.len(),
    )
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
        parts.sort(*keys, "first", "file")
        .with_columns(**{name: each.over(keys) if keys else each for name, each in pairs.items()})
        .drop_nulls("previous")
    )


def _distinct_names(paths: list[Path]) -> list[str]:
    stems = [file_stem(path) for path in paths]
    if len(set(stems)) == len(stems):
        return stems
    paths = [path.resolve() for path in paths]
    shared = (up for up in paths[0].parents if all(path.is_relative_to(up) for path in paths))
    root = next(shared, None)  # Files on different drives have none.
    return [(path.relative_to(root) if root else path).as_posix() for path in paths]
