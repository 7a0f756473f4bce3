"""From a table of matches to cases, and back."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.kernels import Floats, Indices, Ints
from playprint.strategy.cases import UNKNOWN, Cases
from playprint.strategy.columns import Columns
from playprint.strategy.timing import Timing
from playprint.tables import Table
from playprint.tables.names import count_of
from playprint.tables.schemas import MATCHES
from playprint.tables.table import run_offsets


@dataclass(frozen=True)
class Observations:
    """Each time of each game, with the table's row for either side: its last one, or `UNKNOWN`.

    `of_row` is the observation of each of the table's rows, and `side` its side.
    """

    table: Table
    game: Ints
    t: Floats
    rows: Ints
    of_row: Ints
    side: Ints
    strategies: tuple[str, ...]
    strategy: Indices

    @classmethod
    def of(cls, table: Table, parameters: tuple[str, ...]) -> Self:
        games, sides = run_offsets(table.frame, ("game",)), table.offsets()
        game = np.repeat(np.arange(len(games) - 1), np.diff(games))
        side = np.repeat(~np.isin(sides[:-1], games), np.diff(sides)).astype(np.int64)
        t = table.frame["t"].to_numpy()
        t = t - np.minimum.reduceat(t, games[:-1])[game]
        order = np.lexsort((t, game))
        new = np.r_[True, (np.diff(t[order]) > 0) | (np.diff(game[order]) > 0)]
        of_row = np.empty(len(t), dtype=np.int64)
        of_row[order] = np.cumsum(new) - 1
        rows = np.full((int(new.sum()), 2), UNKNOWN)
        np.maximum.at(rows, (of_row, side), np.arange(len(t)))
        rows, own_game = np.maximum.accumulate(rows), game[order][new]
        rows[rows < games[own_game][:, None]] = UNKNOWN
        return cls(
            table, own_game, t[order][new], rows, of_row, side, *_strategies(table, parameters)
        )

    def timing(self, logged: bool, classify_at: float | None) -> Timing:
        t, offsets = self.table.frame["t"].to_numpy(), self.table.offsets()
        steps = np.delete(np.diff(t), offsets[1:-1] - 1)
        usual = float(f"{np.median(steps[steps > 0]):.9g}") if steps.any() else 1.0
        changed = np.r_[False, np.diff(self.strategy) != 0]
        changed[offsets[:-1]] = False
        lengths = self.t[np.r_[np.diff(self.game) > 0, True]]
        return Timing.fit(lengths, usual, self.t[self.of_row[changed]], logged, classify_at)

    def by_map(
        self, columns: Columns, timing: Timing, *, thin: bool
    ) -> Iterator[tuple[str, Cases, Ints]]:
        """Each map's cases, and which observations they hold.

        With `thin`, these are one a step, the last, and those where a phase or a strategy changed.
        """
        frame, starts = self.table.frame, np.r_[True, np.diff(self.game) > 0]
        sides = self._first_rows()
        rows = np.where(self.rows == UNKNOWN, sides[self.game], self.rows)
        strategy = np.append(self.strategy, np.int32(UNKNOWN))[rows]
        phase = self._phases(columns, timing, rows)
        kept = starts | np.r_[starts[1:], True] | (not thin)
        kept[1:] |= np.diff(timing.steps(self.t)) > 0
        kept[1:] |= (np.diff(phase, axis=0) | np.diff(strategy, axis=0)).any(axis=1)

        names = frame["player"].gather(np.maximum(sides, 0).ravel())
        outcome = np.full(sides.shape, float(UNKNOWN))
        if "outcome" in frame:
            first = frame["outcome"].gather(sides[:, 0]).to_numpy()
            outcome = np.nan_to_num(np.c_[first, 1 - first], nan=UNKNOWN)
        maps = np.full(len(sides), "", dtype=object)
        if "map" in frame:
            own = frame.group_by("game", maintain_order=True).agg(
                pl.col("map").drop_nulls().first()
            )
            maps = own["map"].fill_null("").to_numpy()
        for name in sorted(set(maps)):
            here = maps == name
            chosen = np.flatnonzero(kept & here[self.game])
            players, player = np.unique(names.to_numpy().reshape(-1, 2)[here], return_inverse=True)
            used, codes = np.unique(np.append(strategy[chosen], UNKNOWN), return_inverse=True)
            states = columns.states(self.table, np.maximum(self.rows[chosen], 0).ravel())
            states[self.rows[chosen].ravel() == UNKNOWN] = 0
            cases = Cases(
                games=tuple(frame["game"].gather(sides[here, 0])),
                players=tuple(players),
                strategies=tuple(self.strategies[at] for at in used[1:]),
                offsets=np.append(np.flatnonzero(starts[chosen]), len(chosen)),
                player=np.where(sides[here] == UNKNOWN, UNKNOWN, player).astype(np.int32),
                outcome=outcome[here],
                t=self.t[chosen],
                states=states.reshape(len(chosen), 2, -1),
                phase=phase[chosen],
                strategy=(codes[:-1] - 1).reshape(-1, 2).astype(np.int32),
            )
            yield name, cases, chosen

    def _first_rows(self) -> Ints:
        firsts, found = self.table.offsets()[:-1], np.full((self.game[-1] + 1, 2), UNKNOWN)
        found[self.game[self.of_row[firsts]], self.side[firsts]] = firsts
        return found

    def _phases(self, columns: Columns, timing: Timing, rows: Ints) -> Indices:
        frame = self.table.frame
        if not columns.phases:
            return np.repeat(timing.phases(self.t)[:, None], 2, axis=1).astype(np.int32)
        if "phase" not in frame:
            return np.zeros(rows.shape, dtype=np.int32)
        codes = pl.col("phase").cast(pl.Enum(columns.phases), strict=False).to_physical()
        filled = frame.select(codes.forward_fill().over(self.table.keys).fill_null(0))
        return np.append(filled.to_series().to_numpy(), 0).astype(np.int32)[rows]


def _strategies(table: Table, parameters: tuple[str, ...]) -> tuple[tuple[str, ...], Indices]:
    """The distinct strategies, and that of each row. One holds until the next is logged."""
    if not parameters:
        return (), np.full(len(table), UNKNOWN, dtype=np.int32)
    frame = table.frame.select(*table.keys, *parameters)
    if any(frame[name].has_nulls() for name in parameters):
        frame = frame.with_columns(
            pl.col(parameters).forward_fill().backward_fill().over(table.keys)
        )
    runs = run_offsets(frame, parameters)
    rows = frame.select(parameters)[runs[:-1]].rows()
    texts = ["" if set(row) == {None} else json.dumps(list(map(_plain, row))) for row in rows]
    names, codes = np.unique(["", *texts], return_inverse=True)
    return tuple(names[1:].tolist()), np.repeat(codes[1:] - 1, np.diff(runs)).astype(np.int32)


def _plain(value: object) -> object:
    """A whole number stays one, whatever else its column holds."""
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return value


def as_matches(name: str, cases: Cases, columns: Columns) -> pl.DataFrame:
    """The cases of one map as a table, in seconds from the start of each game."""
    row, side = np.nonzero(cases.player[cases.game] != UNKNOWN)
    order = np.lexsort((row, side, cases.game[row]))
    row, side = row[order], side[order]
    game, outcome = cases.game[row], cases.outcome[cases.game[row], side]
    cells = {
        "game": pl.Series(cases.games).gather(game),
        "map": pl.repeat(name or None, len(row), dtype=pl.String, eager=True),
        "player": pl.Series(cases.players).gather(cases.player[game, side]),
        "t": pl.Series(cases.t[row]),
        "outcome": pl.Series(np.where(outcome == UNKNOWN, np.nan, outcome), nan_to_null=True),
    }
    if columns.phases:
        cells["phase"] = pl.Series(columns.phases).gather(cases.phase[row, side])
    values = [*map(json.loads, cases.strategies), [None] * len(columns.parameters)]
    for parameter, own in zip(columns.parameters, zip(*values, strict=True), strict=True):
        cells[parameter] = pl.Series(own, strict=False).gather(
            cases.strategy[row, side] % len(values)
        )
    frame = pl.DataFrame(cells | columns.cells(cases.states[row, side]))
    return frame if name else frame.drop("map")


def with_new_games(known: pl.DataFrame, table: Table, columns: Columns) -> pl.DataFrame:
    """Add a table's games to those of `as_matches`. Another game under a known id gets a new id."""
    new = table.frame.with_columns(pl.col("t") - pl.col("t").min().over("game"))
    own = (*MATCHES.columns, *known.columns)
    new = new.drop(
        n for n in new.columns if n not in own and not table.has_role(n, table.roles.units)
    )
    new = new.drop(name for name in new.columns if new[name].null_count() == len(new))
    numbers = [pl.col(each.name).cast(pl.Float32) for each in columns.features if not each.names]
    marks = (pl.col("t").max().round(6), *(each.last().fill_null(0) for each in numbers))
    prints = [f.group_by("game", "player").agg(marks) for f in (known, new)]
    again = prints[1].join(prints[0], on=prints[0].columns, how="semi")["game"]
    again = again.filter(
        ~again.is_in(prints[1].join(prints[0], on=prints[0].columns, how="anti")["game"].implode())
    )
    if len(again):
        warn(f"{table.source}: passed over {count_of(again.n_unique(), 'game')} that the model had")
    game, taken = pl.col("game"), known["game"].unique().implode()
    renamed = pl.when(game.is_in(taken)).then(game + f"#{known['game'].n_unique()}").otherwise(game)
    new = new.filter(~game.is_in(again.implode())).with_columns(game=renamed)
    whole = pl.concat([known, new], how="diagonal_relaxed")
    return whole.with_columns(
        pl.col(n).fill_null(0)
        for n in whole.columns
        if n not in known and table.has_role(n, table.roles.units)
    )
