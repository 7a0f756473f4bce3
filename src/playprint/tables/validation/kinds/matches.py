"""What only matches need: outcomes, and two sides to a game."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playprint.errors import InputError
from playprint.messages import count_of, listing, shown
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.roles import ReadRequest
from playprint.tables.runs import rows_at, run_offsets
from playprint.tables.table import Table, repaired
from playprint.tables.validation.cells import as_numbers
from playprint.tables.validation.collisions import ROW

_WORDS = {
    **dict.fromkeys(("win", "won", "victory", "true", "yes"), "1"),
    **dict.fromkeys(("loss", "lose", "lost", "defeat", "false", "no"), "0"),
    **dict.fromkeys(("draw", "tie"), "0.5"),
}


def as_outcomes(cells: pl.Series, raw: RawTable, request: ReadRequest) -> pl.Series:
    """1, 0 or 0.5, also from words such as win, loss and draw."""
    if cells.dtype == pl.Boolean:
        return cells.cast(pl.Float64)
    if not cells.dtype.is_numeric():
        text = cells.cast(pl.String)
        known = text.str.strip_chars().str.to_lowercase().replace_strict(_WORDS, default=None)
        cells = known.cast(pl.String).fill_null(text).alias(cells.name)
    outcomes = as_numbers(cells, raw, request)
    if (wrong := ~outcomes.is_in([0.0, 0.5, 1.0]).fill_null(True)).any():
        raw.refuse(cells, wrong, "not 1 for a win, 0 for a loss or 0.5 for a draw")
    return outcomes


def check_sides(table: Table, raws: Sequence[RawTable]) -> Table:
    """Refuse a third side or a second map. Give every row its game's map and its side's outcome."""
    _refuse_a_third_side(table, raws)
    if "phase" in table.frame:
        # pandas writes the phase 2 as 2.0 if any cell is empty, but a game goes on calling it 2.
        table = table.with_cells(table.frame["phase"].str.replace(r"^(\d+)[.,]0+$", "$1"))
    if "map" in table.frame:
        table = _with_one_map_a_game(table, raws)
    return _with_outcomes(table) if "outcome" in table.frame else table


def _refuse_a_third_side(table: Table, raws: Sequence[RawTable]) -> None:
    sides = rows_at(table.frame, ("game", "player", ROW), table.offsets()[:-1])
    if len(third := sides.filter(pl.int_range(pl.len()).over("game") == 2)):
        game = third["game"][0]
        raise InputError(
            f"{locate_row(raws, third[ROW][0])}: game {shown(game)} has the players "
            f"{listing(sides.filter(game=game)['player'])}, but a match has two sides; give each "
            "game its own id, and a team one name"
        )


def _changes(table: Table, *columns: str) -> tuple[pl.DataFrame, NDArray[np.int64]]:
    """The few rows in which these columns change, and for how many rows each holds."""
    offsets = run_offsets(table.frame, columns)
    return rows_at(table.frame, (*columns, ROW), offsets[:-1]), np.diff(offsets)


def _with_one_map_a_game(table: Table, raws: Sequence[RawTable]) -> Table:
    frame, runs = _changes(table, "game", "map")
    frame = frame.with_columns(first=pl.col("map").drop_nulls().first().over("game"))
    if len(moved := frame.filter(pl.col("map") != pl.col("first"))):
        game, other, row, first = moved.row(0)
        raise InputError(
            f"{locate_row(raws, row)}: game {shown(game)} is on the map {shown(other)}, "
            f"but also on {shown(first)}; give each game its own id"
        )
    return table.with_cells(frame["first"].gather(np.arange(len(frame)).repeat(runs)).alias("map"))


def _with_outcomes(table: Table) -> Table:
    """A side's outcome is the last one logged, or else follows from the other side's."""
    own = pl.col("outcome")
    logged, _ = _changes(table, "game", "player", "outcome")
    sides = logged.group_by("game", "player", maintain_order=True).agg(own.drop_nulls().last())
    total, known = own.sum().over("game"), own.count().over("game")
    clash = (known == 2) & (total != 1)
    if len(clashes := sides.filter(clash)):
        games, first = count_of(len(clashes) // 2, "game"), shown(clashes["game"][0])
        note = f"left out the outcomes of {games} in which they do not add up to 1 (first: {first})"
        table = repaired(table, table.frame, note)
    settled = sides.select(pl.when((known > 0) & ~clash).then(own.fill_null(1 - total)))
    outcomes = settled.to_series().to_numpy().repeat(np.diff(table.offsets()))
    return table.with_cells(pl.Series("outcome", outcomes, nan_to_null=True))
