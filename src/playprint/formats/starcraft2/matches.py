"""From StarCraft II replays to a matches table."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import polars as pl

from playprint.errors import InputError
from playprint.formats.replays import read_replays
from playprint.formats.starcraft2.archive import Archive
from playprint.formats.starcraft2.tracker import (
    COUNT_COLUMNS,
    STATE_COLUMNS,
    Event,
    Side,
    first_births,
    follow_sides,
    has_first_record,
    parse_events,
)
from playprint.formats.starcraft2.units import BASES, RACE_OF_WORKER
from playprint.messages import count_of
from playprint.tables import RoleOptions

_LOOPS_A_SECOND = 22.4  # at the speed Faster, at which the ladder and tournaments play
_RECORD_INTERVAL = 160  # loops between statistics records; the first comes at loop 1
_SUPPLY_SCALE = 4096  # supply is recorded in fixed point
_TRACKER_EVENTS = "replay.tracker.events"
_FIRST_WITH_TRACKER_EVENTS = (2, 0, 8)
_FIRST_UNITS = (*BASES, *RACE_OF_WORKER)
_WIN, _LOSS, _TIE = 1, 2, 3
_OUTCOMES: dict[tuple[int, int], list[float]] = {
    (_WIN, _LOSS): [1, 0],
    (_LOSS, _WIN): [0, 1],
    (_TIE, _TIE): [0.5, 0.5],
}


@dataclass(frozen=True)
class _Player:
    name: str
    team: int
    result: int


def read_starcraft2(paths: list[Path], /, **options: Unpack[RoleOptions]) -> pl.DataFrame:
    """Read replays of one against one: a row for each side at each regular statistics record."""
    return read_replays(paths, _read_game, options)


def _read_game(path: Path, game: str, notes: list[str]) -> pl.DataFrame:
    archive = Archive(path)
    with archive.reading("details"):
        title, players = _details(archive)
    _check_tracker_events(path, archive)
    with archive.reading("tracker events"):
        events = parse_events(archive.values(_TRACKER_EVENTS))
        players, sides, start = _contest(path, players, events, notes)
        loops = _regular_loops(sides)
        states = [_states(side, loops, start) for side in sides]
        has_beginning = any(loop <= start for loop in first_births(events, _FIRST_UNITS).values())
    if len(sides) != 2 or not loops:
        raise InputError(f"{path} holds no moment with statistics of just its two players")
    if not has_beginning and not has_first_record(events):
        notes.append(
            f"{path}: its records begin at {states[0]['t'][0]} s, as in a resumed game, and say "
            "nothing of what was there before; upgrades, workers_killed and the n_ counts are empty"
        )
        unknown = [pl.lit(None, pl.Int32).alias(name) for name in COUNT_COLUMNS]
        states = [each.with_columns(unknown) for each in states]
    outcomes = _OUTCOMES.get((players[0].result, players[1].result))
    if outcomes is None:
        notes.append(f"{path} does not say who won; its outcome is empty")
    outcome = pl.Series(outcomes or [None, None], dtype=pl.Float64)
    if not (outcome == 0.5).any():
        outcome = outcome.cast(pl.Int8)
    return pl.concat(
        states[seat].select(
            pl.lit(game).alias("game"),
            pl.lit(title).alias("map"),
            pl.lit(name).alias("player"),
            pl.lit(sides[seat].race, pl.String).alias("race"),
            "t",
            pl.lit(outcome[seat], outcome.dtype).alias("outcome"),
            *STATE_COLUMNS,
        )
        for seat, name in enumerate(_distinct_names(players))
    )


def _details(archive: Archive) -> tuple[str, list[_Player]]:
    """Return the map's title, and those who play rather than watch."""
    # Anonymised replays keep only the backup.
    name = "replay.details" if archive.holds("replay.details") else "replay.details.backup"
    details = next(archive.values(name))
    players = [
        # A clan tag comes first, as in "&lt;TAG&gt;<sp/>name".
        _Player(each[0].decode().rpartition("<sp/>")[2], team=int(each[5]), result=int(each[8]))
        for each in details[0]
        if not each[7]
    ]
    return details[1].decode(), players


def _check_tracker_events(path: Path, archive: Archive) -> None:
    if archive.holds(_TRACKER_EVENTS):
        return
    version = archive.version()
    cause = (
        f"it is of version {'.'.join(map(str, version))}, and only 2.0.8 and later write them"
        if version < _FIRST_WITH_TRACKER_EVENTS
        else "it is damaged, or they were taken out"
    )
    raise InputError(f"{path} has no tracker events, which hold the economy and the units: {cause}")


def _contest(
    path: Path, players: list[_Player], events: list[Event], notes: list[str]
) -> tuple[list[_Player], list[Side], int]:
    """Return the two who play, their sides, and the loop at which their game starts.

    A tournament mod such as GameHeart seats observers as players, and has a lobby within the game.
    Only the two who play then get a base, when that lobby closes.
    """
    owners = sorted(first_births(events, _FIRST_UNITS))
    bases = first_births(events, BASES)
    # A resumed game can get its bases late too, but has no statistics before them.
    has_lobby = len(bases) == 2 and (len(players) > 2 or has_first_record(events))
    start = max(bases.values()) if has_lobby else 0
    sides = follow_sides(events, start)
    seats = dict(enumerate(players, 1))
    if len(owners) == 2 and set(owners) <= set(seats):
        two = [seats.pop(number) for number in owners]
        # Without a lobby, a team mate who has no units shares those of another, as in Archon mode.
        teams = {each.team for each in two}
        if start or (len(teams) == 2 and teams.isdisjoint(each.team for each in seats.values())):
            if seats:
                notes.append(f"{path}: left out {count_of(len(seats), 'observer')} in player slots")
            if start:
                seconds = start / _LOOPS_A_SECOND
                notes.append(f"{path}: t starts after {seconds:.1f} s in the game's own lobby")
            return two, [sides[number] for number in owners if number in sides], start
    _check_one_against_one(path, players)
    return players, list(sides.values()), start


def _check_one_against_one(path: Path, players: list[_Player]) -> None:
    teams = {player.team for player in players}
    if len(players) != 2 or len(teams) != 2:
        raise InputError(
            f"{path} is not a game of one against one: it has {count_of(len(players), 'player')} "
            f"in {count_of(len(teams), 'team')}"
        )


def _distinct_names(players: list[_Player]) -> tuple[str, str]:
    first, second = (each.name or f"player {seat}" for seat, each in enumerate(players, 1))
    return first, f"{second}#2" if second == first else second


def _regular_loops(sides: list[Side]) -> set[int]:
    """The loops at which each side has its regular record, and no other.

    A player who leaves gets further records, which give the loser away. They can fall on the loop
    of a regular one, from which they cannot be told.
    """
    counts = [Counter(record.loop for record in side.records) for side in sides]
    return {
        loop
        for loop in set().union(*counts)
        if (loop == 1 or loop % _RECORD_INTERVAL == 0) and all(each[loop] == 1 for each in counts)
    }


def _states(side: Side, loops: set[int], start: int) -> pl.DataFrame:
    rows = [
        [round((record.loop - start) / _LOOPS_A_SECOND, 1), *record.state()]
        for record in side.records
        if record.loop in loops
    ]
    schema = {"t": pl.Float64, **dict.fromkeys(STATE_COLUMNS, pl.Int32)}
    supply = pl.col("supply_used", "supply_cap") / _SUPPLY_SCALE
    return pl.DataFrame(rows, schema, orient="row").with_columns(supply.cast(pl.Float32))
