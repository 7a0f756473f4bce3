"""Records that were each fine alone, made into a table that is fine as a whole."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import polars as pl

from playprint import tables
from playprint.errors import InputError, collected_warnings, warn
from playprint.messages import count_of, listing, shown
from playprint.names import matches, standard_name
from playprint.server.store.layouts import Layout
from playprint.server.time_units import per_second
from playprint.single_calls import as_seconds
from playprint.tables import Roles, Table
from playprint.tables.schemas import KNOWN_COLUMNS, TIME_COLUMNS

# Columns that say which record a row is of, and how many of its units of time make a second.
# No caller's can have these names, as a name has at most 200 characters.
RECORD, UNIT = "r" * 256, "u" * 256

_EPOCH_SECONDS = 1e8  # From three years on, a clock counts from 1970, and not from a game's start.
_EPOCH_MILLISECONDS = 1e11  # As seconds, this would be in the year 5138.
_MOST_SET_ASIDE = 20  # More than so many records that fail show that the fault is not theirs.
_READERS: dict[str, Callable[..., Table]] = {
    "strokes": tables.read_strokes,
    "decisions": tables.read_decisions,
    "episodes": tables.read_episodes,
    "tracks": tables.read_tracks,
    "matches": tables.read_matches,
}


def repaired(
    frame: pl.DataFrame, place: tuple[str, str], layout: Layout | None, names: Sequence[str]
) -> pl.DataFrame:
    """`names` has each record's. A model that was not served since schema 1 has no `layout`."""
    (_, table), source = place, "/".join(place)
    if table == "objects":
        return frame.drop(RECORD, UNIT)
    roles = _roles_for(table, layout or Layout())
    ours = {standard_name(theirs): name for name, theirs in roles.columns.items()}
    for name in frame.columns[:]:
        role = ours.get(standard_name(name), standard_name(name))
        if role not in KNOWN_COLUMNS and not matches(role, (*roles.categories, *roles.parameters)):
            frame = frame.with_columns(_of_one_type(frame[name], source))
    times = [n for n in frame.columns if ours.get(n.lower(), standard_name(n)) in TIME_COLUMNS]
    if times and table != "decisions":
        frame = _on_one_clock(frame, times, per_second((layout or Layout()).unit))
    if layout:
        unfit = dict(islice(_unfit(frame, _READERS[table], roles), _MOST_SET_ASIDE + 1))
        if len(unfit) > _MOST_SET_ASIDE:
            warn(f"{source} cannot be read with the model's options: {next(iter(unfit.values()))}")
            unfit = {}
        for number, reason in unfit.items():
            warn(f"{source}: left out the record {names[number]}: {reason}")
        frame = frame.filter(~pl.col(RECORD).is_in(list(unfit)))
    return frame.drop(RECORD, UNIT)


def _roles_for(table: str, layout: Layout) -> Roles:
    roles = layout.roles
    if table == "strokes":
        return Roles(time_unit=roles.time_unit, categories=roles.categories)
    deltas = False if table == "decisions" else roles.time_deltas
    return replace(roles, columns=layout.their_names, time_deltas=deltas)


def _of_one_type(cells: pl.Series, source: str) -> pl.Series:
    """Where most cells are numbers, or true and false, the others are emptied."""
    if cells.dtype != pl.String:
        return cells
    text = cells.str.strip_chars().str.to_lowercase()
    flags = text.replace_strict({"true": True, "false": False}, default=None)
    for usual, what in ((text.cast(pl.Float64, strict=False), "numbers"), (flags, "true or false")):
        if 2 * usual.count() > text.count() > usual.count():
            odd = cells.filter(usual.is_null()).drop_nulls()
            found = listing(map(shown, odd.unique(maintain_order=True)))
            emptied = f"emptied {count_of(len(odd), 'cell')} of {cells.name}"
            warn(f"{source}: {emptied}, as the rest are {what}: {found}")
            return usual.alias(cells.name)
    return cells


def _on_one_clock(frame: pl.DataFrame, times: list[str], rate: float) -> pl.DataFrame:
    """In the model's unit. If only some records count from 1970, they count from their first."""
    seconds = pl.DataFrame([_seconds(frame[name], frame[UNIT]) for name in times])
    first = seconds.select(pl.min_horizontal(times).min().over(frame[RECORD])).to_series()
    in_milliseconds, far = first >= _EPOCH_MILLISECONDS, first >= _EPOCH_SECONDS
    numbers = frame[times[0]].cast(pl.Float64, strict=False).is_not_null()
    if all(each.n_unique() == 1 for each in (in_milliseconds, far, numbers)) and (
        (frame[UNIT] == rate).all() or not numbers.any()
    ):
        return frame
    scale = pl.select(pl.when(in_milliseconds).then(1000).otherwise(1)).to_series()
    origin = 0 if far.all() else (first / scale).filter(far).min() or 0
    return frame.with_columns(
        ((seconds[name] / scale - far * origin) * rate).round(6).alias(name) for name in times
    )


def _seconds(cells: pl.Series, rates: pl.Series) -> pl.Series:
    if cells.dtype.is_numeric():
        return cells / rates
    return pl.Series(cells.name, map(as_seconds, cells, rates), pl.Float64).fill_nan(None)


def _unfit(
    frame: pl.DataFrame, read: Callable[..., Table], roles: Roles
) -> Iterator[tuple[int, str]]:
    """The records that `fit` would refuse, with the reason. Of two that clash, the later one."""

    def fault_up_to(last: int) -> str:
        try:
            with collected_warnings():
                read(frame.filter(pl.col(RECORD) <= last).drop(RECORD, UNIT), roles=roles)
        except InputError as error:
            return str(error)
        return ""

    numbers = frame[RECORD].unique().sort().to_list()
    while numbers and fault_up_to(numbers[-1]):
        first = bisect_left(numbers, True, key=lambda last: bool(fault_up_to(last)))
        yield numbers[first], fault_up_to(numbers[first])
        frame, numbers = frame.filter(pl.col(RECORD) != numbers[first]), numbers[first + 1 :]
