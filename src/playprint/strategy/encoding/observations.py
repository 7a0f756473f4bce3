"""From a table of matches to cases."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.kernels import Bools, Floats, Indices, Ints, Singles
from playprint.messages import count_of
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.cases import UNKNOWN, Cases, mostly_one_sided
from playprint.strategy.live.timing import Timing
from playprint.tables import Table, rows_at, run_offsets


@dataclass(frozen=True)
class Observations:
    """Each time of each game, with the table's row for either side: its last one, or `UNKNOWN`.

    `firsts` has each game's first row of either side. `of_row` is the observation of each of the
    table's rows, `side` its side, and `strategy` its place among the `strategies`.
    """

    table: Table
    game: Ints
    t: Floats
    rows: Ints
    firsts: Ints
    of_row: Ints
    side: Ints
    strategies: tuple[str, ...]
    strategy: Indices

    @classmethod
    def of(cls, table: Table, parameters: tuple[str, ...] = ()) -> Self:
        games, sides = run_offsets(table.frame, ("game",)), table.offsets()
        game = np.repeat(np.arange(len(games) - 1), np.diff(games))
        side = np.repeat(~np.isin(sides[:-1], games), np.diff(sides)).astype(np.int64)
        firsts = np.full((len(games) - 1, 2), UNKNOWN)
        firsts[game[sides[:-1]], side[sides[:-1]]] = sides[:-1]

        t = table.frame["t"].to_numpy()
        t = t - np.minimum.reduceat(t, games[:-1])[game]
        order = np.lexsort((t, game))
        new = np.r_[True, (np.diff(t[order]) > 0) | (np.diff(game[order]) > 0)]
        of_row = np.empty(len(t), dtype=np.int64)
        of_row[order] = np.cumsum(new) - 1
        game, t = game[order][new], t[order][new]

        # A side's row holds until its next one, but not into the next game.
        rows = np.full((len(t), 2), UNKNOWN)
        np.maximum.at(rows, (of_row, side), np.arange(len(side)))
        rows = np.maximum.accumulate(rows)
        rows[rows < games[game][:, None]] = UNKNOWN
        return cls(table, game, t, rows, firsts, of_row, side, *_strategies(table, parameters))

    @property
    def one_sided(self) -> bool:
        return mostly_one_sided(self.firsts)

    def warn_of_lone_sides(self) -> None:
        if lone := int(np.sum(self.firsts[:, 1] == UNKNOWN)):
            games = count_of(lone, "game")
            warn(f"{self.table.source}: only one side is logged in {games}; took the sides as even")

    def by_map(
        self, encoder: Encoder, timing: Timing, *, thin: bool, one_sided: bool
    ) -> Iterator[tuple[str, Cases, Ints]]:
        """Each map's cases, and which observations they hold: all of them, unless `thin`."""
        frame = self.table.frame
        rows = np.where(self.rows == UNKNOWN, self.firsts[self.game], self.rows)
        strategy = np.append(self.strategy, np.int32(UNKNOWN))[rows]
        phase = self._phases(encoder, timing, rows)
        kept = self._kept_when_thinned(timing, phase, strategy) | (not thin)
        maps = np.full(len(self.firsts), "")
        if "map" in frame:
            maps = frame["map"].gather(self.firsts[:, 0]).fill_null("").to_numpy()
        for name in sorted(set(maps)):
            firsts = self.firsts[maps == name]
            chosen = np.flatnonzero(kept & (maps == name)[self.game])
            players, player = self._players(firsts)
            used, codes = np.unique(np.append(strategy[chosen], UNKNOWN), return_inverse=True)
            cases = Cases(
                games=tuple(frame["game"].gather(firsts[:, 0])),
                players=players,
                strategies=tuple(self.strategies[at] for at in used[1:]),
                offsets=np.append(np.flatnonzero(self.t[chosen] == 0), len(chosen)),
                player=player,
                outcome=self._outcomes(firsts),
                t=self.t[chosen],
                states=self._states(encoder, chosen, one_sided),
                phase=phase[chosen],
                strategy=(codes[:-1] - 1).reshape(-1, 2).astype(np.int32),
            )
            yield str(name), cases, chosen

    def _kept_when_thinned(self, timing: Timing, phase: Indices, strategy: Indices) -> Bools:
        """One observation a step, a game's last, and those where a phase or a strategy changed."""
        first = self.t == 0
        kept: Bools = first | np.r_[first[1:], True]
        kept[1:] |= np.diff(timing.steps(self.t)) > 0
        kept[1:] |= (np.diff(phase, axis=0) | np.diff(strategy, axis=0)).any(axis=1)
        return kept

    def _players(self, firsts: Ints) -> tuple[tuple[str, ...], Indices]:
        logged = firsts != UNKNOWN
        names = self.table.frame["player"].gather(firsts[logged]).to_numpy()
        player = np.full(firsts.shape, UNKNOWN, dtype=np.int32)
        players, player[logged] = np.unique(names, return_inverse=True)
        return tuple(players), player

    def _outcomes(self, firsts: Ints) -> Floats:
        if "outcome" not in self.table.frame:
            return np.full(firsts.shape, float(UNKNOWN))
        first = self.table.frame["outcome"].gather(firsts[:, 0]).to_numpy()
        both = np.column_stack([first, 1 - first])
        return np.where(np.isnan(both), UNKNOWN, both)

    def _states(self, encoder: Encoder, chosen: Ints, one_sided: bool) -> Singles:
        """A side that is not logged yet stands as the other does; 0 would make it look beaten.

        Where games are `one_sided` it is 0 all the same, so that the logged side's state tells.
        """
        rows = self.rows[chosen]
        filled = np.where(rows == UNKNOWN, rows[:, ::-1], rows)
        states = encoder.states(self.table, filled.ravel()).reshape(len(rows), 2, -1)
        if one_sided:
            states[rows == UNKNOWN] = 0
        return states

    def _phases(self, encoder: Encoder, timing: Timing, rows: Ints) -> Indices:
        frame = self.table.frame
        if not encoder.phases:
            return timing.phases_of_both(self.t)
        if "phase" not in frame:
            return np.zeros(rows.shape, dtype=np.int32)
        codes = pl.col("phase").cast(pl.Enum(encoder.phases), strict=False).to_physical()
        filled = frame.select(codes.forward_fill().over(self.table.keys).fill_null(0))
        return np.append(filled.to_series().to_numpy(), 0).astype(np.int32)[rows]


def _strategies(table: Table, parameters: tuple[str, ...]) -> tuple[tuple[str, ...], Indices]:
    """The distinct strategies, and that of each row. One holds until the next is logged."""
    if not parameters:
        return (), np.full(len(table), UNKNOWN, dtype=np.int32)
    frame = table.frame
    if any(frame[name].has_nulls() for name in parameters):
        frame = frame.select(pl.col(parameters).forward_fill().backward_fill().over(table.keys))
    runs = run_offsets(frame, parameters)
    rows = rows_at(frame, parameters, runs[:-1]).rows()
    texts = ["" if set(row) == {None} else json.dumps(list(map(_plain, row))) for row in rows]
    names, codes = np.unique(["", *texts], return_inverse=True)
    return tuple(names[1:].tolist()), np.repeat(codes[1:] - 1, np.diff(runs)).astype(np.int32)


def _plain(value: object) -> object:
    """A whole number stays one, whatever else its column holds."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return int(value) if isinstance(value, bool) else value
