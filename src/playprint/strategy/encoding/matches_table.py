"""Tables in the columns of a model: its own case base, and further matches made to fit."""

import json
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.messages import count_of, listing
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.cases import UNKNOWN, Cases
from playprint.tables import Roles, Table

# What keeps equal ids apart: a file's name before one, or a number after it.
_ADDED_TO_IDS = r"^.*/|(#\d+)+$"


def as_matches(bases: Mapping[str, Cases], encoder: Encoder) -> pl.DataFrame:
    """The cases of each map as one table, in seconds from the start of each game."""
    frames = [_of_map(name, cases, encoder) for name, cases in bases.items()]
    return pl.concat(frames, how="diagonal_relaxed")


def with_all_features(table: Table, encoder: Encoder, roles: Roles) -> Table:
    """A count of units that a table lacks is 0, as a replay names only the units in it."""
    lacking = [each.name for each in encoder.features if each.name not in table.frame]
    counts = [name for name in lacking if table.has_role(name, roles.units)]
    table.require(
        *(name for name in lacking if name not in counts), why="the model learned from it"
    )
    if counts:
        warn(f"{table.source} has no {listing(counts)}; took these counts as 0")
    return replace(table, frame=table.frame.with_columns(**dict.fromkeys(counts, 0.0)))


def with_new_games(known: pl.DataFrame, table: Table, encoder: Encoder) -> pl.DataFrame:
    """Add a table's games to those of `as_matches`. Another game under a known id gets a new id."""
    new = _in_known_columns(table, known, encoder)
    theirs, ours = (_fingerprints(each, encoder) for each in (new, known))
    if len(repeated := theirs.join(ours, on="fingerprint", how="semi")["game"]):
        warn(f"{table.source}: passed over {count_of(len(repeated), 'game')} that the model had")
    game, taken = pl.col("game"), known["game"].unique()
    renamed = pl.when(game.is_in(taken.implode())).then(game + f"#{len(taken)}").otherwise(game)
    new = new.filter(~game.is_in(repeated.implode())).with_columns(game=renamed)
    return pl.concat([known, new], how="diagonal_relaxed")


def _of_map(name: str, cases: Cases, encoder: Encoder) -> pl.DataFrame:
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
    if encoder.phases:
        cells["phase"] = pl.Series(encoder.phases).gather(cases.phase[row, side])
    # An unknown strategy, which is -1, picks the last of these.
    values = [*map(json.loads, cases.strategies), [None] * len(encoder.parameters)]
    for parameter, own in zip(encoder.parameters, zip(*values, strict=True), strict=True):
        cells[parameter] = pl.Series(own, strict=False).gather(cases.strategy[row, side])
    frame = pl.DataFrame(cells | encoder.cells(cases.states[row, side]))
    return frame.with_columns(map=pl.lit(name)) if name else frame


def _in_known_columns(table: Table, known: pl.DataFrame, encoder: Encoder) -> pl.DataFrame:
    """The earlier games lack any other column. They can lack a kind of unit, or all strategies."""
    table.require(*(each for each in ("map", "phase") if each in known), why="the model has it")
    frame, roles = table.frame, table.roles

    def fits(name: str) -> bool:
        if name == "strategy" or table.has_role(name, roles.parameters):
            return name in known or not encoder.parameters
        return name in known or table.has_role(name, roles.units)

    filled = [cells.name for cells in frame if cells.count()]
    if others := [
        name for name in filled if not fits(name) and name not in (*table.hidden, "mode")
    ]:
        warn(f"{table.source}: left out {listing(others)}, which the model's games do not have")
    new = frame.select(name for name in filled if fits(name))
    return new.with_columns(pl.col("t") - pl.col("t").min().over("game"))


def _fingerprints(frame: pl.DataFrame, encoder: Encoder) -> pl.DataFrame:
    """For each game, a text of what the case base keeps exactly: its id, and how it ended."""
    numbers = [each.name for each in encoder.features if not each.categories]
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
    return games.select("game", fingerprint=pl.concat_str(first_id, "t", "ends", separator=" "))
