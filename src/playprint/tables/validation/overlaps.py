"""One key that covers the same time twice: a clock that restarts, or two bodies with one id."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playprint.messages import count_of
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.runs import run_offsets
from playprint.tables.schemas import Schema
from playprint.tables.table import Table, first_key
from playprint.tables.validation.collisions import ROW, file_of_rows

_SHUFFLED_SHARE = 0.25  # of steps that go back; shuffled rows have a half, and laps very few
_SWAP_STEPS = 1.5  # Two rows that changed places go back one usual step, and a restart further.
_FEWEST_SHARED = 3  # rows of each lap in the time that both cover
# A system clock that is set right slips back a few rows, 3 or 4 in the SapiMouse logs. A restart
# goes back more rows than this, or most of the way.
_LONGEST_SLIP = 20
_RATE_RATIO = 4  # Two laps are sampled alike, unlike events and the samples between them.
_ON_PATH = 0.25  # of a usual move: how near to the path the rows that came late lie
_APART = 4  # times a body's own move: how far off a second body is
_FEWEST_FRAMES = 3  # in two places; a pointer with a coarse clock doubles back now and then

_Floats = NDArray[np.float64]


def split_restarts(
    name: str, frame: pl.DataFrame, raws: Sequence[RawTable], schema: Schema, notes: list[str]
) -> pl.DataFrame:
    """Begin a new stroke, episode or game wherever the clock of one starts again in a file."""
    if schema.times != ("t",) or frame["t"].is_sorted() or _lists_options(schema.kind, frame):
        return frame
    keys = [key for key in schema.keys if key in frame.columns]
    file = file_of_rows(frame, raws).alias(" file")
    back = (pl.col("t").diff() < 0).over(*keys, file.name)
    suspects = frame.with_columns(file).filter(back.any().over(*keys, file.name))
    measured = [each for each in frame.select(pl.col(pl.Float64)).columns if each != "t"]
    measured = ["x", "y"] if {"x", "y"} <= set(measured) else measured
    rows: list[int] = []
    for group in suspects.partition_by(*keys, file.name):
        values = np.nan_to_num(group.select("t", *measured).to_numpy())
        rows += group[ROW].gather(list(_restarts(values))).to_list()
    if not rows:
        return frame
    key = next(each for each in ("stroke", "game", "episode") if each in schema.keys)
    lap = pl.col(ROW).is_in(rows).cum_sum().over(keys or pl.lit(0)) + 1
    ids = lap.cast(pl.String)
    if key in keys:
        ids = pl.when(lap > 1).then(pl.col(key) + "#" + ids).otherwise(key)
    notes.append(
        f"{name}: the clock starts again {count_of(len(rows), 'time')} (first: "
        f"{locate_row(raws, min(rows), within=name)}); began a new {key} at each. If a column "
        f"tells these apart, give --column {key}=NAME or --column player=NAME"
    )
    return frame.with_columns(ids.alias(key))


def _restarts(rows: _Floats) -> Iterator[int]:
    """`rows` are one key's, in the file's order: the time, and then what was measured."""
    steps = np.diff(rows[:, 0])
    if np.mean(steps < 0) > _SHUFFLED_SHARE or not np.any(steps > 0):
        return
    drops = np.flatnonzero(steps < -_SWAP_STEPS * np.median(steps[steps > 0])) + 1
    runs = np.split(rows, drops)
    for drop, before, after in zip(drops, runs[:-1], runs[1:], strict=True):
        if _is_another_lap(before[np.argsort(before[:, 0], kind="stable")], after):
            yield int(drop)


def _is_another_lap(before: _Floats, after: _Floats) -> bool:
    """Rows that are only out of order fill a gap in the time, or lie on the same path."""
    again = after[(after[:, 0] >= before[0, 0]) & (after[:, 0] <= before[-1, 0])]
    undone = np.sum(before[:, 0] >= after[0, 0])
    if len(again) < _FEWEST_SHARED or undone < min(_LONGEST_SLIP, len(before) / 2):
        return False
    shared = np.sum((before[:, 0] >= again[:, 0].min()) & (before[:, 0] <= again[:, 0].max()))
    if shared < _FEWEST_SHARED - 1 or not 1 / _RATE_RATIO <= shared / len(again) <= _RATE_RATIO:
        return False
    path = np.column_stack([np.interp(again[:, 0], before[:, 0], each) for each in before.T])
    off = np.median(np.linalg.norm((again - path)[:, 1:], axis=1))
    move = np.linalg.norm(np.diff(before[:, 1:], axis=0), axis=1).mean()
    from_the_start = after[0, 0] == before[0, 0] and (move > 0 or before.shape[1] == 1)
    return bool(from_the_start or off > _ON_PATH * move)


def _lists_options(kind: str, frame: pl.DataFrame) -> bool:
    """The options of one decision share their time, and may come in any order."""
    return kind == "decisions" and "chosen" in frame


def two_bodies(table: Table) -> Iterator[str]:
    """Point out a key whose rows go to and fro between two places, frame after frame."""
    frame = table.frame
    timed = "t" in frame and "t" not in table.features and not _lists_options(table.kind, frame)
    if not timed or not frame.schema.get("x") == frame.schema.get("y") == pl.Float64:
        return
    offsets = run_offsets(frame, (*table.keys, "t"))
    if len(offsets) > len(frame):
        return
    places = frame["x"].to_numpy() + 1j * frame["y"].to_numpy()
    first, last = places[offsets[:-1]], places[offsets[1:] - 1]
    spread = np.abs(last - first)
    # A pointer with a coarse clock goes on from a frame's last row, and not from its first.
    move = np.minimum(np.abs(first[1:] - first[:-1]), np.abs(last[1:] - first[:-1]))
    starts = np.searchsorted(offsets, table.offsets()[:-1])
    returns = np.add.reduceat(np.r_[_APART * move < spread[:-1], False], starts)
    doubled = np.add.reduceat(spread > 0, starts)
    found = np.flatnonzero(returns >= np.minimum(_FEWEST_FRAMES, doubled - 1).clip(2))
    if len(found := found[2 * returns[found] > doubled[found]]):
        who = first_key(table.firsts()[found[:1]], table.keys) or "the track"
        others = f", as with {count_of(len(found) - 1, 'other id')}" if len(found) > 1 else ""
        yield (
            f"{table.source}: {who} is in two places in {count_of(doubled[found[0]], 'frame')}"
            f"{others}; if these are several bodies, give each its own id (--column player=NAME)"
        )
