"""The order of a table's rows: as played, as far as the data can tell."""

import re

import numpy as np
import polars as pl

from playprint.tables.runs import rows_at, run_offsets
from playprint.tables.schemas import Schema

# Digits are padded to this width so that text sorts like numbers. A 128-bit id has 39.
_DIGITS = 40


def _natural(ids: pl.Series) -> pl.Series:
    """Return a sort key that puts ep2 before ep10."""
    if ids.str.contains("^[0-9]+$").all():
        return ids.str.zfill(_DIGITS)
    distinct = ids.unique()
    padded = [re.sub("[0-9]+", lambda digits: digits[0].zfill(_DIGITS), each) for each in distinct]
    return ids.replace_strict(distinct, padded)


def in_order(
    frame: pl.DataFrame, keys: tuple[str, ...], schema: Schema
) -> tuple[pl.DataFrame, int]:
    """Sort the rows. Also count those whose time is before that of their key's previous row."""
    if not schema.row_order or frame.is_empty():
        return frame, 0
    group = _group_ranks(frame, keys, schema.times)
    if np.any(group[1:] < group[:-1]):
        order = np.argsort(group, kind="stable")
        frame, group = frame[order], group[order]
    backwards = 0
    if schema.row_order == ("t",):
        backwards = int(np.sum((np.diff(frame["t"].to_numpy()) < 0) & (group[1:] == group[:-1])))
        if not backwards:
            return frame, 0
    return frame.sort(pl.lit(pl.Series(group)), *schema.row_order, maintain_order=True), backwards


def _group_ranks(frame: pl.DataFrame, keys: tuple[str, ...], times: tuple[str, ...]) -> np.ndarray:
    """Return the place of each row's key among all keys."""
    if not keys:
        return np.zeros(frame.height, dtype=np.uint32)
    # Rows mostly come in long runs of one key, so there are far fewer runs to sort than rows.
    offsets = run_offsets(frame, keys)
    starts = offsets[:-1]
    runs = rows_at(frame, keys, starts).with_columns(first=0.0, last=0.0)
    if times:
        runs = runs.with_columns(
            first=np.minimum.reduceat(frame[times[0]].to_numpy(), starts),
            last=np.maximum.reduceat(frame[times[-1]].to_numpy(), starts),
        )
    groups = runs.group_by(keys).agg(pl.col("first").min(), pl.col("last").max())
    by: list[pl.Expr] = []
    for key in keys:
        if key == "episode":
            groups = _with_episode_time(groups, [each for each in keys if each != "stroke"])
            by.append(pl.col("episode_time"))
        elif key == "stroke":
            by.append(pl.col("first"))
        groups = groups.with_columns(_natural(groups[key]).alias(f"natural_{key}"))
        by += [pl.col(f"natural_{key}"), pl.col(key)]
    ranked = groups.sort(by).select(keys).with_row_index("rank")
    ranks = runs.join(ranked, on=keys, how="left", maintain_order="left")["rank"]
    return np.repeat(ranks.to_numpy(), np.diff(offsets))


def _with_episode_time(groups: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """Add each episode's first time, or 0 for a player whose episodes are not on one clock."""
    first, last = pl.col("first"), pl.col("last")
    episodes = groups.group_by(keys).agg(first.min(), last.max()).sort("first", "last")
    overlap = ((first < last.shift()) | (first == first.shift())).any()
    if "player" in keys:
        overlap = overlap.over("player")
    timed = episodes.select(*keys, episode_time=pl.when(overlap).then(0.0).otherwise(first))
    return groups.join(timed, on=keys)
