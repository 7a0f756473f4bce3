"""Tracks cut into strokes, at presses or at pauses."""

import math
import re
from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple, Unpack

import numpy as np
import polars as pl

from playprint.arguments import checked_choice
from playprint.errors import InputError, warn
from playprint.kernels import Bools, Floats, Ints
from playprint.messages import count_of, listing
from playprint.names import matches, standard_name
from playprint.tables import (
    RoleOptions,
    Roles,
    Source,
    Table,
    height_warnings,
    read_tracks,
    track_pieces,
)

CUTTING_RULES = ("auto", "presses", "pauses")
# By default a pause is slower than this share of the speed at which most distance is covered.
PAUSE_SHARE = 0.1
VELOCITY_STEPS = 3  # One step is noisy, and many are stale.
# What input libraries call a press, as the value of an event column or the name of a flag.
_PRESS = re.compile(
    r"(is_?)?(mouse|pointer|button|left)?[ _]?(pressed|press|clicked|click)|"
    r"(mouse|pointer|button|touch)[ _]?down|touchstart",
    re.IGNORECASE,
)
_MOST_EVENTS = 20  # A column with more values than this does not name events.


def cut_strokes(
    tracks: Source,
    *,
    by: str = "auto",
    press: Mapping[str, object] | None = None,
    move: Mapping[str, object] | None = None,
    min_speed: float | None = None,
    min_pause: float = 0.2,
    max_gap: float = 1.0,
    min_points: int = 5,
    min_length: float = 0.0,
    min_duration: float = 0.0,
    velocity: bool = False,
    **roles: Unpack[RoleOptions],
) -> pl.DataFrame:
    """Cut tracks into strokes.

    Args:
        tracks: Files or a frame, with a row for each sample: [player], [episode], t, x and y.
        by: "presses": a stroke is an unbroken run of moves that ends in a press. "pauses": it is
            the movement between two pauses. "auto" goes by presses if there are any.
        press: The values that mark a press, such as `{"button": "Left", "state": "Pressed"}`.
        move: The values that mark a move. Any other row breaks a stroke.
        min_speed: A pause is slower than this, in units a second. By default, a tenth of the
            typical speed.
        min_pause: A pause lasts at least so many seconds.
        max_gap: More seconds than this between two rows break a stroke.
        min_points: Strokes of fewer points are left out, and counted.
        min_length: So are those whose ends are nearer than this.
        min_duration: So are those that take fewer seconds.
        velocity: Add vx and vy, the velocity just before each stroke, as context.
        **roles: How to read the table. Further columns are kept only if `features` names them.

    Returns:
        A row for each point: [player], [episode], stroke, t, x and y.

    Raises:
        InputError: The table cannot be read, a limit is negative, no press is found where one is
            needed, or no stroke is large enough.

    Example:
        >>> x = [0, 1, 2, 3, 4, 4, 4, 3, 2, 1, 0]
        >>> tracks = pl.DataFrame({"t": [i / 5 for i in range(11)], "x": x, "y": 0})
        >>> cut_strokes(tracks).group_by("stroke", maintain_order=True).agg("x").rows()
        [('0', [0.0, 1.0, 2.0, 3.0, 4.0]), ('1', [4.0, 3.0, 2.0, 1.0, 0.0])]
    """
    checked_choice("by", by, CUTTING_RULES)
    limits = {"min_speed": min_speed or 0, "min_pause": min_pause, "max_gap": max_gap}
    limits |= {"min_points": min_points, "min_length": min_length, "min_duration": min_duration}
    for name, value in limits.items():
        if not isinstance(value, Real) or not value >= 0:
            raise InputError(f"{name} is {value!r}, not a number of at least 0")
    if press and by == "pauses":
        raise InputError("press has no use when cutting by pauses")
    # All columns are read, since the presses may be in one that is not kept.
    kept = Roles().updated(features=roles.pop("features", None)).features or ()
    table = read_tracks(tracks, **roles)
    # The strokes leave z behind, so a later fit could not tell.
    for warning in height_warnings(table):
        warn(f"{table.source}: {warning}")
    points = table.frame.select("t", "x", "y").to_numpy()
    linked = np.diff(points[:, 0]) <= max_gap
    linked[track_pieces(table)[1:-1] - 1] = False

    events = None if by == "pauses" else _find_presses(table, press, required=by == "presses")
    if events:
        moves = _rows_where(table, move) & ~events.presses if move else events.moves
        first, last = _runs(linked & moves[:-1] & (moves[1:] | events.presses[1:]))
        first, last = first[events.presses[last]], last[events.presses[last]]
    else:
        moves = _rows_where(table, move or {})
        steps = linked & moves[:-1] & moves[1:]
        first, last = _runs(_between_pauses(points, steps, min_speed, min_pause))

    change = points[last] - points[first]
    length = np.hypot(change[:, 1], change[:, 2])
    large = (last - first + 1 >= min_points) & (length >= min_length) & (length > 0)
    large &= change[:, 0] >= min_duration - 1e-9
    way = f"at presses ({events.rule})" if events else "at pauses"
    if not large.any():
        raise InputError(
            f"{table.source}: cutting {way} gave {count_of(len(first), 'stroke')}, and none is "
            "large enough. Check --time-unit, and the limits such as --min-points and --max-gap"
        )
    if small := int((~large).sum()):
        warn(f"{table.source}: cut {way}; left out {count_of(small, 'stroke')} below the limits")
    strokes = _gather(table, first[large], last[large], kept)
    if velocity:
        arriving = np.repeat(_velocities(points, linked, first), (last - first + 1) * large, axis=0)
        strokes = strokes.with_columns(
            pl.Series(name, column, nan_to_null=True)
            for name, column in zip(("vx", "vy"), arriving.T, strict=True)
        )
    return strokes


def _runs(steps: Bools) -> tuple[Ints, Ints]:
    """The first and the last row of each unbroken run of steps."""
    edges = np.diff(np.r_[False, steps, False].astype(np.int8))
    return np.flatnonzero(edges > 0), np.flatnonzero(edges < 0)


def _between_pauses(
    points: Floats, steps: Bools, min_speed: float | None, min_pause: float
) -> Bools:
    times, distances = points[:, 0], np.hypot(*np.diff(points[:, 1:], axis=0).T)
    intervals = np.diff(times)
    timed = steps & (intervals > 0) & (distances > 0)
    speeds = np.divide(distances, intervals, out=np.zeros(len(steps)), where=timed)
    if not timed.any():
        return np.asarray(steps & (distances > 0))
    if min_speed is None:
        weights = distances[timed]
        typical = np.quantile(speeds[timed], 0.5, weights=weights, method="inverted_cdf")
        min_speed = PAUSE_SHARE * float(typical)
    # A step without a time of its own is as fast as the one before it.
    latest = np.maximum.accumulate(np.where(intervals != 0, np.arange(len(steps)), 0))
    fast = steps & (speeds[latest] >= min_speed)
    first, last = _runs(steps & ~fast)
    padded = np.r_[False, fast, False]
    brief = (times[last] - times[first] < min_pause - 1e-9) & padded[first] & padded[last + 1]
    for start, end in zip(first[brief], last[brief], strict=True):
        fast[start:end] = True
    return fast


def _velocities(points: Floats, linked: Bools, rows: Ints) -> Floats:
    """Over the steps that lead up to each row, so that nothing of the stroke is given away."""
    piece_start = np.maximum.accumulate(np.where(np.r_[True, ~linked], np.arange(len(points)), 0))
    change = points[rows] - points[np.maximum(rows - VELOCITY_STEPS, piece_start[rows])]
    return change[:, 1:] / np.where(change[:, :1] > 0, change[:, :1], math.nan)


def _gather(table: Table, first: Ints, last: Ints, kept: tuple[str, ...]) -> pl.DataFrame:
    further = [name for name in table.frame.columns if matches(name, kept)]
    if kept and not further:
        raise InputError(f"{table.source} has no column {listing(kept)}")
    sizes = last - first + 1
    rows: pl.DataFrame = table.frame[
        np.repeat(first - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    ]
    return rows.select(
        *table.keys,
        pl.Series("stroke", np.repeat(np.arange(len(sizes)), sizes)).cast(pl.String),
        table.clock.restore(rows["t"]).alias("t"),
        "x",
        "y",
        *(name for name in further if name not in (*table.keys, "stroke", "t", "x", "y")),
    )


class _Events(NamedTuple):
    """Which rows of a pointer's log are presses and moves, and by which rule."""

    presses: Bools
    moves: Bools
    rule: str


def _find_presses(
    table: Table, press: Mapping[str, object] | None, *, required: bool
) -> _Events | None:
    """Presses are as `press` says, or as the log seems to. Moves are what mostly precedes one."""
    press = press or _guess_press(table)
    if not press:
        if required:
            raise InputError(
                f"{table.source}: no column seems to mark presses; say which does, as in "
                f"--press state=Pressed. Its further columns are {listing(table.features)}"
            )
        return None
    pressed = _rows_where(table, press)
    onsets = pressed & np.r_[True, ~pressed[:-1]]
    moves = ~pressed
    for name in press:
        cells = table.frame[standard_name(name)]
        commonest = cells.filter(np.r_[onsets[1:], False]).mode().sort().head(1)
        if len(commonest):
            moves &= cells.eq_missing(commonest[0]).to_numpy()
    return _Events(onsets, moves, ", ".join(f"{name}={value}" for name, value in press.items()))


def _rows_where(table: Table, values: Mapping[str, object]) -> Bools:
    """The rows that hold all these values. Text is compared in any case."""
    table.require(*values)
    found = np.ones(len(table), dtype=bool)
    for name, value in values.items():
        cells, text = table.frame[standard_name(name)], str(value).strip().lower()
        if cells.dtype == pl.String:
            equal = cells.str.to_lowercase() == text
        else:
            text = {"true": "1", "yes": "1", "false": "0", "no": "0"}.get(text, text)
            equal = cells.cast(pl.Float64) == pl.Series([text]).cast(pl.Float64, strict=False)
        if not equal.any():
            seen = listing(map(str, cells.drop_nulls().unique().sort()))
            raise InputError(f'{table.source}: {name} is never "{value}"; it holds {seen}')
        found &= equal.fill_null(False).to_numpy()
    return found


def _guess_press(table: Table) -> dict[str, object]:
    for name in table.features:
        values = table.frame[name].drop_nulls().unique().sort()
        if values.dtype != pl.String:
            if _PRESS.fullmatch(name) and values.cast(pl.Float64).to_list() == [0, 1]:
                return {name: 1}
        elif len(values) <= _MOST_EVENTS and (found := list(filter(_PRESS.fullmatch, values))):
            return {name: found[0]}
    return {}
