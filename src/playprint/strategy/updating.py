"""A model's case base as a table again, with new games added, so that it can be fitted anew."""

import json
from collections.abc import Mapping

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.messages import count_of, listing
from playprint.strategy.cases import UNKNOWN, Cases
from playprint.strategy.columns import Columns
from playprint.tables import Table

# What keeps equal ids apart: a file's name before one, or a number after it.
_ADDED_TO_IDS = r"^.*/|(#\d+)+$"


def as_matches(bases: Mapping[str, Cases], columns: Columns) -> pl.DataFrame:
    """The cases of each map as one table, in seconds from the start of each game."""
    frames = [_of_map(name, cases, columns) for name, cases in bases.items()]
    return pl.concat(frames, how="diagonal_relaxed")


def with_new_games(known: pl.DataFrame, table: Table, columns: Columns) -> pl.DataFrame:
    """Add a table's games to those of `as_matches`. Another game under a known id gets a new id."""
    new = _in_known_columns(table, known, columns)
    again = _prints(new, columns).join(_prints(known, columns), on="print", how="semi")["game"]
    if len(again):
        warn(f"{table.source}: passed over {count_of(len(again), 'game')} that the model had")
    game, taken = pl.col("game"), known["game"].unique()
    renamed = pl.when(game.is_in(taken.implode())).then(game + f"#{len(taken)}").otherwise(game)
    new = new.filter(~game.is_in(again.implode())).with_columns(game=renamed)
    return pl.concat([known, new], how="diagonal_relaxed")


def _of_map(name: str, cases: Cases, columns: Columns) -> pl.DataFrame:
    row, side = np.nonzero(cases.player[cases.game] != UNKNOWN)
    order = np.lexsort((row, side, cases.game[row]))
    row, side = row[order], side[order]
    game = cases.game[row]
    outcome = cases.outcome[game, side]
    cells = {
        "game": pl.Series(cases.games).gather(game),
        "player": pl.Series(cases.players).gather(cases.player[game, side]),
        "t": pl.Series(cases.t[row]),
        "outcome": pl.Series(np.where(outcome == UNKNOWN, np.nan, outcome), nan_to_null=True),
    }
    if columns.phases:
        cells["phase"] = pl.Series(columns.phases).gather(cases.phase[row, side])
    # An unknown strategy, which is -1, picks the last of these.
    values = [*map(json.loads, cases.strategies), [None] * len(columns.parameters)]
    for parameter, own in zip(columns.parameters, zip(*values, strict=True), strict=True):
        cells[parameter] = pl.Series(own, strict=False).gather(cases.strategy[row, side])
    frame = pl.DataFrame(cells | columns.cells(cases.states[row, side]))
    return frame.with_columns(map=pl.lit(name)) if name else frame


def _in_known_columns(table: Table, known: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """The earlier games lack any other column. They can lack a kind of unit, or all strategies."""
    table.require(*(each for each in ("map", "phase") if each in known), why="the model has it")
    frame, roles = table.frame, table.roles

    def fits(name: str) -> bool:
        if name == "strategy" or table.has_role(name, roles.parameters):
            return name in known or not columns.parameters
        return name in known or table.has_role(name, roles.units)

    filled = [cells.name for cells in frame if cells.count()]
    if others := [
        name for name in filled if not fits(name) and name not in (*table.hidden, "mode")
    ]:
        warn(f"{table.source}: left out {listing(others)}, which the model's games do not have")
    new = frame.select(name for name in filled if fits(name))
    return new.with_columns(pl.col("t") - pl.col("t").min().over("game"))


def _prints(frame: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """For each game, a text of what the case base keeps exactly: its id, and how it ended."""
    numbers = [each.name for each in columns.features if not each.categories]
    lasts = (
        (pl.col(name).drop_nulls().last() if name in frame else pl.lit(None))
        .cast(pl.Float32)
        .fill_null(UNKNOWN if name == "outcome" else 0)
        for name in ("outcome", *numbers)
    )
    sides = frame.group_by("game", "player").agg(
        pl.max("t"), end=pl.concat_str(lasts, separator=" ")
    )
    games = sides.group_by("game").agg(
        pl.max("t").round(5), ends=pl.concat_str("player", "end").sort().str.join(" ")
    )
    first_id = pl.col("game").str.replace_all(_ADDED_TO_IDS, "")
    return games.select("game", print=pl.concat_str(first_id, "t", "ends", separator=" "))
