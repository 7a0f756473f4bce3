"""What only matches need: outcomes, and two sides to a game."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from playprint.errors import InputError
from playprint.tables.collisions import ROW
from playprint.tables.names import count_of, listing
from playprint.tables.numbers import as_numbers
from playprint.tables.roles import Request
from playprint.tables.sheet import Sheet, shown
from playprint.tables.table import Table

_WORDS = {
    **dict.fromkeys(("win", "won", "victory", "true", "yes"), "1"),
    **dict.fromkeys(("loss", "lose", "lost", "defeat", "false", "no"), "0"),
    **dict.fromkeys(("draw", "tie"), "0.5"),
}


def as_outcomes(cells: pl.Series, sheet: Sheet, request: Request) -> pl.Series:
    """1, 0 or 0.5, also from words such as win, loss and draw."""
    if cells.dtype == pl.Boolean:
        return cells.cast(pl.Float64)
    if not cells.dtype.is_numeric():
        text = cells.cast(pl.String)
        known = text.str.strip_chars().str.to_lowercase().replace_strict(_WORDS, default=None)
        cells = known.cast(pl.String).fill_null(text).alias(cells.name)
    outcomes = as_numbers(cells, sheet, request)
    if (wrong := ~outcomes.is_in([0.0, 0.5, 1.0]).fill_null(True)).any():
        sheet.refuse(cells, wrong, "not 1 for a win, 0 for a loss or 0.5 for a draw")
    return outcomes


def check_sides(table: Table, place: Callable[[int], str]) -> Table:
    """Refuse a third side. Give every row its side's outcome, which is the last one logged."""
    frame = table.frame
    outcome = (
        pl.col("outcome").drop_nulls().last() if "outcome" in frame else pl.lit(None, pl.Float64)
    )
    sides = frame.group_by("game", "player", maintain_order=True).agg(
        pl.first(ROW), outcome=outcome
    )
    if len(third := sides.filter(pl.int_range(pl.len()).over("game") == 2)):
        game, players = third["game"][0], sides.filter(game=third["game"][0])["player"]
        raise InputError(
            f"{place(third[ROW][0])}: game {shown(game)} has the players {listing(players)}, but a "
            "match has two sides; give each game its own id, and a team one name"
        )
    if "outcome" not in frame:
        return table
    own = pl.col("outcome")
    total, known = own.sum().over("game"), own.count().over("game")
    sides = sides.with_columns(clash=(known == 2) & (total != 1)).with_columns(
        outcome=pl.when((known > 0) & ~pl.col("clash")).then(own.fill_null(1 - total))
    )
    notes = table.notes
    if len(clashes := sides.filter("clash")):
        notes += (
            f"{table.source}: left out the outcomes of {count_of(len(clashes) // 2, 'game')} in "
            f"which they do not add up to 1 (first: {shown(clashes['game'][0])})",
        )
    offsets = table.offsets()
    outcomes = sides["outcome"].to_numpy().repeat(offsets[1:] - offsets[:-1])
    filled = frame.with_columns(outcome=pl.Series(outcomes, nan_to_null=True))
    return replace(table, frame=filled, notes=notes)
