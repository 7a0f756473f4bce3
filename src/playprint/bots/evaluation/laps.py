"""Laps and lap times, on maps where people's tracks show a circuit."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.bots.live.clips import Points
from playprint.kernels import Floats
from playprint.tables import Table

_COLUMNS = {
    "map": pl.String,
    "who": pl.String,
    "laps": pl.Int64,
    "best_seconds": pl.Float64,
    "median_seconds": pl.Float64,
}
# Lengths are shares of the map's extent, so that none depends on a game's units.
_SPACING = 0.01  # between the points of a track that are used
_ROAD = 0.08  # a point within this distance of a loop, and going its way, is on it
_MIN_LOOP = 1.5  # a loop that spans the map is at least twice as long as the map is wide
_ON_LOOP = 0.75  # the share of people's way that must be on one loop; the rest may be side roads
_TIE = 0.05  # of that share; the shortest of loops that are this close is the lap
_TRIED_TRACKS = 6  # the longest tracks are searched for loops
_TRIED_STARTS = 4  # each from so many points
_MAX_POINTS = 5000  # by which a loop is judged
_LONGEST_JUMP = 0.25  # of a lap; a longer one between two points is a respawn, or a mismatch
_NEARLY = 0.02  # of a lap; a log may end a tick before the line, or begin just after it


class _Track(NamedTuple):
    seconds: Floats
    places: Points


def lap_times(bots: Table, people: Sequence[Table], maps: Sequence[str]) -> pl.DataFrame:
    """Rows for `who` = bot and people, on each of the `maps` that is a circuit.

    A lap is timed from where its track began, so the first includes a standing start.
    """
    rows = []
    for name in maps:
        theirs = [track for table in people for track in _tracks(table, name)]
        places = np.concatenate([np.zeros(0), *(track.places for track in theirs)])
        extent = max(np.ptp(places.real), np.ptp(places.imag)) if len(places) else 0.0
        loop = _find_loop(list(_thinned(theirs, extent))) if extent else None
        if loop is None:
            continue
        for who, tracks in (("bot", _tracks(bots, name)), ("people", theirs)):
            times = [lap for each in _thinned(tracks, extent) for lap in _laps(each, loop)]
            figures = (min(times), float(np.median(times))) if times else (None, None)
            rows.append((name, who, len(times), *figures))
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def _tracks(table: Table, map: str) -> list[_Track]:
    """Rows that name no map are taken to be on this one."""
    frame, kept = table.frame, np.ones(len(table), dtype=np.bool_)
    if "map" in frame.columns and map:
        kept &= (frame["map"] == map).fill_null(True).to_numpy()
    if frame.schema.get("alive") == pl.Boolean:
        kept &= frame["alive"].fill_null(True).to_numpy()
    seconds, places = frame["t"].to_numpy(), frame["x"].to_numpy() + 1j * frame["y"].to_numpy()
    spans = (first + np.flatnonzero(kept[first:end]) for first, end in pairwise(table.offsets()))
    return [_Track(seconds[rows], places[rows]) for rows in spans if len(rows) > 1]


def _thinned(tracks: list[_Track], extent: float) -> Iterator[_Track]:
    """In units of the extent, and evenly spaced along the way, so that standing weighs nothing."""
    for seconds, places in tracks:
        distance = np.r_[0.0, np.cumsum(np.abs(np.diff(places)))] / extent
        rows = np.unique(distance // _SPACING, return_index=True)[1]
        if len(rows) > 2:
            rows[-1] = len(places) - 1
            yield _Track(seconds[rows], places[rows] / extent)


def _poses(places: Points) -> Floats:
    """Place and direction as one point, so that a road is not taken for one that crosses it."""
    ways = _ROAD * np.exp(1j * np.angle(np.gradient(places)))
    return np.column_stack([places.real, places.imag, ways.real, ways.imag])


def _find_loop(tracks: list[_Track]) -> Points | None:
    """One lap by one of the people, if nearly all of their driving keeps to it."""
    from scipy.spatial import KDTree

    longest = sorted(tracks, key=lambda track: -len(track.places))[:_TRIED_TRACKS]
    if not (loops := [loop for track in longest for loop in _loops(track.places)]):
        return None
    poses = np.concatenate([_poses(track.places) for track in tracks])
    poses = poses[:: len(poses) // _MAX_POINTS + 1]
    shares = [np.mean(KDTree(_poses(loop)).query(poses)[0] < _ROAD) for loop in loops]
    enough = max(max(shares) - _TIE, _ON_LOOP)
    fitting = (loop for loop, share in zip(loops, shares, strict=True) if share >= enough)
    loop = min(fitting, key=len, default=None)
    # A path that wanders all over the map also passes near to everything, but not just once.
    return loop if loop is not None and _passes_once(loop) else None


def _passes_once(loop: Points) -> bool:
    from scipy.spatial import KDTree

    pairs = KDTree(_poses(loop)).query_pairs(_ROAD / 2, output_type="ndarray")
    apart = np.abs(loop[1:] - loop[:-1]).mean() * (pairs[:, 1] - pairs[:, 0])
    length = np.abs(np.diff(loop)).sum()
    again = pairs[np.minimum(apart, length - apart) > 2 * _ROAD]
    return len(np.unique(again)) < (1 - _ON_LOOP) * len(loop)


def _loops(places: Points) -> Iterator[Points]:
    """From each of a few points, the way until the track first comes by there again."""
    poses, distance = _poses(places), np.r_[0.0, np.cumsum(np.abs(np.diff(places)))]
    for start in np.linspace(0, len(places) / 2, _TRIED_STARTS).astype(np.int64):
        gaps = np.linalg.norm(poses - poses[start], axis=1)
        back = np.flatnonzero((gaps < _ROAD) & (distance > distance[start] + _MIN_LOOP))
        if len(back):
            passing = back[distance[back] < distance[back[0]] + 2 * _ROAD]
            yield places[start : passing[np.abs(places[passing] - places[start]).argmin()]]


def _laps(track: _Track, loop: Points) -> list[float]:
    """The time of each whole lap, by how far round the loop the track has come."""
    from scipy.spatial import KDTree

    steps = np.roll(loop, -1) - loop
    nearest = KDTree(_poses(loop)).query(_poses(track.places))[1]
    beyond = ((track.places - loop[nearest]) * np.exp(-1j * np.angle(steps[nearest]))).real
    lengths = np.abs(steps)
    around = ((np.cumsum(lengths) - lengths)[nearest] + beyond) / lengths.sum()
    gains = (np.diff(around) + 0.5) % 1 - 0.5
    progress = np.r_[0.0, np.cumsum(np.where(np.abs(gains) < _LONGEST_JUMP, gains, 0.0))]
    progress = np.maximum.accumulate(progress)
    lines = np.arange(1, int(progress[-1] + _NEARLY) + 1)
    crossed = np.interp(lines, progress, track.seconds)
    if len(lines) and (short := lines[-1] - progress[-1]) > 0:
        crossed[-1] += short * np.ptp(track.seconds) / progress[-1]
    times: list[float] = np.diff(crossed, prepend=track.seconds[0]).tolist()
    return times
