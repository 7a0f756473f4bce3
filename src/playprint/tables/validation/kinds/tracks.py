"""Steps in a track that nobody could have moved: spikes, which come back, and respawns.

A step is such a jump if it is far longer than the table's fast steps, or clearly longer and
also out of keeping with the steps around it. A real flick builds up and dies down.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playprint.messages import count_of
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.table import Table, repaired
from playprint.tables.validation.collisions import ROW

# These were set on the SapiMouse, Balabit and SkillCorner recordings, where they flag at most
# 3 in 10,000 of the steps of real strokes.
_FAST_QUANTILE = 0.99
_SUDDEN = 8  # times the steps before and after
_TOO_FAST = 4  # times a fast step, if also sudden
_IMPOSSIBLE = 50  # times a fast step, whatever is around it
_RETURN_SHARE = 0.25  # of the way out: how near to where it left a spike must come back
_LONGEST_SPIKE = 3  # samples; a longer stay is a visit, with a jump at either end
# Fewer moves than this have no typical one, and are compared with one unit of the coordinates.
_FEWEST_MOVES = 3

_Floats = NDArray[np.float64]
_Flags = NDArray[np.bool_]


def drop_spikes(table: Table, raws: Sequence[RawTable]) -> Table:
    """Drop the samples at which a track leaps away and straight back."""
    points, speeds, linked = _steps(table)
    excursions = [_excursions(points, speeds, linked, n) for n in range(1, _LONGEST_SPIKE + 1)]
    suspect = np.zeros(len(speeds), dtype=np.bool_)
    for width, (departures, _, sudden) in enumerate(excursions, 1):
        suspect[departures[sudden]] = suspect[departures[sudden] + width] = True
    fast = _fast_speed(np.where(suspect, 0.0, speeds))

    spikes = np.zeros(len(table), dtype=np.bool_)
    for width, (departures, speed, sudden) in enumerate(excursions, 1):
        for departure in departures[_is_jump(speed, sudden, fast)]:
            # The way from one spike back to the track and out to the next is not a third spike.
            if not spikes[departure]:
                spikes[departure + 1 : departure + 1 + width] = True
    if not spikes.any():
        return table
    first = locate_row(raws, table.frame[ROW].to_numpy()[spikes].min().item(), within=table.source)
    rows = count_of(int(spikes.sum()), "row")
    note = f"dropped {rows} where the position leaps away and straight back (first: {first})"
    return repaired(table, table.frame.filter(~spikes), note)


def track_pieces(table: Table) -> NDArray[np.int64]:
    """Return the offsets of the unbroken segments of the tracks, like `Table.offsets`.

    A segment ends with its track, at a respawn, or at a change of map. Each row that is not
    `alive` is a segment of its own, so segments of two or more rows hold normal play only.

    >>> from playprint.tables import read_tracks
    >>> rows = pl.DataFrame({"t": [0, 1, 2, 3], "x": [0, 1, 900, 901], "y": [0, 0, 0, 0]})
    >>> track_pieces(read_tracks(rows)).tolist()
    [0, 2, 4]
    """
    if not len(table):
        return table.offsets()
    _, speeds, linked = _steps(table)
    broken = ~linked | _is_jump(speeds, _is_sudden(speeds), _fast_speed(speeds))
    return np.flatnonzero(np.concatenate([[True], broken, [True]])).astype(np.int64)


def _steps(table: Table) -> tuple[_Floats, _Floats, _Flags]:
    """Return the points, each step's length per usual tick, and which steps are within play."""
    frame = table.frame
    points = frame.select("x", "y").to_numpy()
    linked = np.ones(len(table) - 1, dtype=np.bool_)
    linked[table.offsets()[1:-1] - 1] = False
    if frame.schema.get("alive") == pl.Boolean:
        alive = frame["alive"].to_numpy()
        linked &= alive[1:] & alive[:-1]
    if "map" in frame.columns:
        linked &= frame["map"].eq_missing(frame["map"].shift()).to_numpy()[1:]
    waits = np.diff(frame["t"].to_numpy())
    usual = waits[linked & (waits > 0)]
    # Repeated timestamps count as one tick, so that they give no infinite speed.
    ticks = np.maximum(waits / np.median(usual), 1.0) if len(usual) else 1.0
    lengths = np.hypot(np.diff(points[:, 0]), np.diff(points[:, 1]))
    return points, np.where(linked, lengths / ticks, 0.0), linked


def _is_sudden(speeds: _Floats) -> _Flags:
    around = np.pad(speeds, 1)
    return speeds / _SUDDEN > np.maximum(around[:-2], around[2:])


def _is_jump(speeds: _Floats, sudden: _Flags, fast: float) -> _Flags:
    return (speeds > _IMPOSSIBLE * fast) | (sudden & (speeds > _TOO_FAST * fast))


def _fast_speed(speeds: _Floats) -> float:
    moves, smooth = speeds[speeds > 0], speeds[(speeds > 0) & ~_is_sudden(speeds)]
    fast = float(np.quantile(smooth, _FAST_QUANTILE, method="lower")) if len(smooth) else 0.0
    # On a grid every move is sudden, with rests in between, and is normal all the same.
    if len(moves) >= _FEWEST_MOVES:
        fast = max(fast, float(np.quantile(moves, 0.5, method="lower")))
    return fast or 1.0


def _excursions(
    points: _Floats, speeds: _Floats, linked: _Flags, width: int
) -> tuple[NDArray[np.int64], _Floats, _Flags]:
    """Find where a track stays away for `width` samples.

    Return the steps by which it leaves, the lesser speed of leaving and returning, and whether
    that is sudden beside the steps before and after.
    """
    departures = np.flatnonzero((speeds[:-width] > 0) & (speeds[width:] > 0))

    def distance(first: int, second: int) -> _Floats:
        lengths: _Floats = np.hypot(*(points[departures + first] - points[departures + second]).T)
        return lengths

    away = np.minimum(distance(0, 1), distance(width, width + 1))
    returns = distance(0, width + 1) <= _RETURN_SHARE * away
    for inner in range(1, width):
        returns &= linked[departures + inner] & (distance(inner, inner + 1) <= _RETURN_SHARE * away)
    departures = departures[returns]
    speed = np.minimum(speeds[departures], speeds[departures + width])
    around = np.pad(speeds, 1)
    return (
        departures,
        speed,
        speed / _SUDDEN > np.maximum(around[departures], around[departures + width + 2]),
    )
