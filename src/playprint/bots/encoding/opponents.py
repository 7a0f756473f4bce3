"""Where each player's opponents were: the other players of their game, less their own team."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import count
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from playprint.angles import wrap_radians
from playprint.bots.encoding.encoder import TEAM
from playprint.bots.encoding.resampling import LONGEST_GAP, Resampler, usual_tick
from playprint.bots.live.clips import Points
from playprint.errors import InputError
from playprint.kernels import Bools, Floats, Ints
from playprint.tables import Table, run_offsets, track_pieces

NPC = "npc"
_MAX_PAIRS = 5_000_000  # of a tick and an opponent; more would cost memory and teach little


@dataclass(frozen=True)
class Sightings:
    """A row for each tick and each living opponent, by opponent and then by tick.

    Attributes:
        tick: The resampler's tick.
        who: A number for the pair of players.
        offset: From the player to the opponent, in the plane. `rise` is the same in height.
        angle: The radians from the player's heading to the opponent.
        clear: Whether there was a line of sight. It is true too where that was not `logged`.
    """

    tick: Ints
    who: Ints
    offset: Points
    rise: Floats
    angle: Floats
    clear: Bools
    logged: Bools

    def __len__(self) -> int:
        return len(self.tick)

    def __getitem__(self, chosen: Bools | Ints) -> Self:
        return type(self)(*(getattr(self, each.name)[chosen] for each in fields(self)))

    @property
    def begins(self) -> Bools:
        """Which rows do not go on from the one before."""
        begins: Bools = (np.diff(self.tick, prepend=-2) != 1) | (np.diff(self.who, prepend=-1) != 0)
        return begins

    def best(self, costs: Floats) -> Ints:
        """For each tick that has any, in order, its row with the least cost."""
        order = np.lexsort((costs, self.tick))
        return order[np.diff(self.tick[order], prepend=-1) > 0]


class _Track(NamedTuple):
    """All rows of one player in one game, in order of time. `linked` rows lead on to the next."""

    seconds: Floats
    position: Floats
    linked: Bools
    team: Ints

    def at(self, seconds: Floats) -> tuple[Bools, Floats, Ints]:
        """Whether the player was in play at each of the times, where, and in which team."""
        rows = np.searchsorted(self.seconds, seconds + 1e-6, side="right") - 1
        later = np.minimum(rows + 1, len(self.seconds) - 1)
        span = np.maximum(self.seconds[later] - self.seconds[rows], 1e-9)
        shares = np.clip((seconds - self.seconds[rows]) / span, 0, 1)[:, None]
        position = (1 - shares) * self.position[rows] + shares * self.position[later]
        return (rows >= 0) & self.linked[rows], position, self.team[rows]


def without_npcs(table: Table) -> Table:
    """Rows that are flagged `npc` are only there to be fought."""
    if NPC not in table.frame or table.frame.schema[NPC] != pl.Boolean:
        return table
    if (flags := table.frame[NPC].fill_null(False)).all():
        raise InputError(f"{table.source} has no player: {NPC} is true in every row")
    return table.filter(~flags)


def find_sightings(resampler: Resampler, heading: Floats, tables: Sequence[Table]) -> Sightings:
    """The opponents of a resampled table's players, among the rows of `tables`, its own first."""
    nothing, no = np.zeros(0), np.zeros(0, dtype=np.bool_)
    whole, plane = nothing.astype(np.int64), nothing.astype(np.complex128)
    parts = [Sightings(whole, whole, plane, nothing, nothing, no, no)]
    if "game" in resampler.table.frame and "player" in resampler.table.frame:
        parts += _sightings(resampler, heading, _tracks(tables))
    return Sightings(
        *(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(parts[0]))
    )


def _sightings(
    resampler: Resampler, heading: Floats, games: dict[str, dict[str, _Track]]
) -> Iterator[Sightings]:
    frame, seconds = resampler.table.frame, resampler.interpolated("t")
    ticks = frame.select("game", "player", pl.selectors.by_name("sees", require_all=False))
    ticks = ticks[resampler.rows].with_row_index("tick").drop_nulls("game")
    sides = ticks.partition_by("game", "player", as_dict=True)
    pairs = sum(len(own) * (len(games[game]) - 1) for (game, _), own in sides.items())
    logs_sight, numbers = _games_that_log_sight(ticks, games), count()
    for (game, player), own in list(sides.items())[:: pairs // _MAX_PAIRS + 1]:
        tick = own["tick"].to_numpy().astype(np.int64)
        _, here, team = games[game][player].at(seconds[tick])
        seen = _names(own["sees"]) if game in logs_sight else None
        for name, track in games[game].items():
            present, there, their_team = track.at(seconds[tick])
            present &= (name != player) & ((team != their_team) | (team < 0))
            way = there - here
            offset = way[:, 0] + 1j * way[:, 1]
            angle = wrap_radians(np.angle(offset) - heading[tick])
            clear = present if seen is None else seen.list.contains(name).to_numpy()
            who, logged = np.full(len(tick), next(numbers)), np.full(len(tick), seen is not None)
            found = Sightings(tick, who, offset, way[:, 2], angle, clear, logged)
            yield found[present & (offset != 0)]


def _games_that_log_sight(ticks: pl.DataFrame, games: dict[str, dict[str, _Track]]) -> set[str]:
    """Those in which `sees` names a player at least once."""
    if "sees" not in ticks:
        return set()
    named = ticks.select("game", "sees").unique()
    pairs = zip(named["game"], _names(named["sees"]).to_list(), strict=True)
    return {game for game, names in pairs if games[game].keys() & set(names)}


def _names(sees: pl.Series) -> pl.Series:
    return sees.fill_null("").str.split("|").list.eval(pl.element().str.strip_chars())


def _tracks(tables: Sequence[Table]) -> dict[str, dict[str, _Track]]:
    """By game and player. One who is in several tables is taken from the first."""
    frames = [_rows(table) for table in tables if {"game", "player"} <= set(table.frame.columns)]
    teams = pl.concat(frame[TEAM] for frame in frames).drop_nulls().unique().sort()
    games: dict[str, dict[str, _Track]] = {}
    for frame in frames:
        team = frame[TEAM].cast(pl.Enum(teams)).to_physical().cast(pl.Int64).fill_null(-1)
        columns = frame["t"], frame.select("x", "y", "z"), frame["linked"], team
        arrays, bounds = [c.to_numpy() for c in columns], run_offsets(frame, ("game", "player"))
        for first, end in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True):
            track = _Track(*(each[first:end] for each in arrays))
            games.setdefault(frame["game"][first], {}).setdefault(frame["player"][first], track)
    return games


def _rows(table: Table) -> pl.DataFrame:
    frame = table.frame
    linked = np.diff(frame["t"].to_numpy(), append=np.inf) <= LONGEST_GAP * usual_tick(table)
    linked[track_pieces(table)[1:] - 1] = False
    has_z = "z" in frame and frame.schema["z"] != pl.String
    height = pl.col("z").cast(pl.Float64).forward_fill().backward_fill() if has_z else pl.lit(0.0)
    team = pl.col(TEAM) if TEAM in frame else pl.lit(None)
    # Teams 0 and 1 are read as flags, but are numbers in a table that has a third.
    team = team.cast(pl.Float64) if frame.schema.get(TEAM) == pl.Boolean else team
    columns: dict[str, pl.Expr | pl.Series] = {
        "z": height.fill_null(0.0),
        TEAM: team.cast(pl.String),
        "linked": pl.Series(linked),
    }
    rows = frame.select("game", "player", "t", "x", "y", **columns).drop_nulls("game")
    return rows.sort("game", "player", "t", maintain_order=True)
