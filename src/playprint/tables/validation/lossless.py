"""Any table, without a schema and with nothing lost, for conversion to another format."""

import polars as pl

from playprint.errors import InputError, warn
from playprint.messages import shown
from playprint.names import matches, standard_name
from playprint.tables.parsing.frames import LARGEST_EXACT
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.roles import ReadRequest
from playprint.tables.schemas import KNOWN_COLUMNS, TEXT_COLUMNS, TIME_COLUMNS
from playprint.tables.table import missing_message
from playprint.tables.validation.cells import (
    as_numbers,
    as_text,
    looks_numeric,
    normalized,
    plain_numbers,
)
from playprint.tables.validation.headers import check_patterns, is_wanted, mapped_columns
from playprint.tables.validation.joining import aligned_columns
from playprint.tables.validation.times import as_times, to_seconds

# A leading zero or plus belongs to a code, and a float holds at most 17 digits.
_NOT_A_QUANTITY = r"^\+|^-?0[0-9]|[1-9]([.,]?[0-9]){17}"


class CommonType:
    """Finds the one type that holds all parts of a column exactly, seeing one part at a time."""

    def __init__(self, first: pl.DataType) -> None:
        self._first = first
        self._filled: set[pl.DataType] = set()
        self._largest_integer = 0

    def add(self, cells: pl.Series) -> None:
        if cells.count():
            self._filled.add(cells.dtype)
            if cells.dtype.is_integer():
                largest = int(cells.cast(pl.Float64).abs().drop_nulls().to_numpy().max())
                self._largest_integer = max(self._largest_integer, largest)

    @property
    def dtype(self) -> pl.DataType | None:
        """None if only text can hold them all. Parts without a value do not count."""
        if len(self._filled) <= 1:
            return next(iter(self._filled), self._first)
        if all(dtype.is_integer() for dtype in self._filled):
            return pl.Int64() if self._largest_integer < 2**63 else None
        numeric = all(dtype.is_numeric() for dtype in self._filled)
        return pl.Float64() if numeric and self._largest_integer < LARGEST_EXACT else None


def join_and_warn(name: str, raws: list[RawTable], request: ReadRequest) -> pl.DataFrame:
    """`join_lossless`, with its notes issued as warnings to the caller of the reader."""
    frame, notes = join_lossless(name, raws, request)
    for note in notes:
        warn(note, stacklevel=4)
    return frame


def join_lossless(
    name: str, raws: list[RawTable], request: ReadRequest
) -> tuple[pl.DataFrame, list[str]]:
    """Put the files one below the other. Return the frame, and notes that are not yet issued."""
    notes = check_patterns(raws, request, name, "features", "ignore")
    spellings: dict[str, str] = {}
    chosen = [_renamed_columns(raw, request, spellings) for raw in raws]
    if "time_deltas" in request.given and request.roles.time_deltas:
        notes.append(
            f"{name}: kept the deltas as they are; give --time-deltas when reading the result"
        )
    columns, times = {}, {}
    for column, pairs in aligned_columns(raws, chosen):
        if column in TIME_COLUMNS and request.roles.time_unit is not None:
            times[column] = [as_times(cells, raw, request).alias(column) for cells, raw in pairs]
        columns[column] = _join_column(column, pairs, request)
    if times:
        seconds, clock, time_notes = to_seconds(times, raws, request, name)
        notes += time_notes
        if clock.unit != "timestamp":
            columns |= {each.name: each + clock.origin / clock.per_second for each in seconds}
    elif "time_unit" in request.given:
        raise InputError(missing_message(name, ["t"], list(columns), "a time unit was given"))
    notes = [*(note for raw in raws for note in raw.notes), *notes]
    return pl.DataFrame(columns), list(dict.fromkeys(notes))


def _renamed_columns(
    raw: RawTable, request: ReadRequest, spellings: dict[str, str]
) -> dict[str, pl.Series]:
    """Give our columns our names. Others are spelled as in the first file that has them."""
    mapped = mapped_columns(raw, request, None)
    named = {ours: cells for ours, cells in mapped.items() if cells.name not in raw.frame.columns}
    for cells in raw.frame:
        names = [ours for ours, source in mapped.items() if source.name == cells.name]
        if not names:
            standard = standard_name(cells.name)
            name = standard if standard in KNOWN_COLUMNS else cells.name.strip()
            name = (
                f"original_{name}" if standard in mapped else spellings.setdefault(standard, name)
            )
            names = [cells.name if name in named and name not in KNOWN_COLUMNS else name]
        for name in names:
            if name in named:
                raise InputError(
                    f"{raw.name}: the columns {shown(named[name].name)} and {shown(cells.name)} "
                    f"would both be called {name}; rename one"
                )
            named[name] = cells
    ignored = set(map(standard_name, request.roles.ignore))
    return {
        name: cells
        for name, cells in named.items()
        if (name not in ignored if name in KNOWN_COLUMNS else is_wanted(name, cells.name, request))
    }


def _join_column(
    column: str, pairs: list[tuple[pl.Series, RawTable]], request: ReadRequest
) -> pl.Series:
    if column in TEXT_COLUMNS and not any(cells.name in raw.unusable for cells, raw in pairs):
        return pl.concat([as_text(cells, raw) for cells, raw in pairs])
    if not matches(column, request.roles.categories):
        typed = [_infer_type(cells, raw, request) for cells, raw in pairs]
        common = CommonType(typed[0].dtype)
        for part in typed:
            common.add(part)
        if (dtype := common.dtype) is not None:
            return pl.concat([part.cast(dtype) for part in typed])
    try:
        return pl.concat([cells.cast(pl.String) for cells, _ in pairs])
    except pl.exceptions.PolarsError:
        raise InputError(
            f"{pairs[0][1].name} and the other files hold different types in {column}; "
            "make them agree, or leave the column out with --ignore"
        ) from None


def _infer_type(cells: pl.Series, raw: RawTable, request: ReadRequest) -> pl.Series:
    if cells.dtype != pl.String or not cells.count():
        return cells
    integers = cells.cast(pl.Int64, strict=False)
    if integers.cast(pl.String).eq_missing(cells).all():
        return integers
    if cells.is_in(["true", "false", "True", "False", "TRUE", "FALSE"]).all():
        return cells.str.to_lowercase() == "true"
    if cells.str.contains(_NOT_A_QUANTITY).any():
        return cells
    numbers = plain_numbers(cells)
    if numbers is None:
        # Decimal commas must be read now: in another format, nothing would show what they were.
        text = normalized(cells)
        if not text.count() or not looks_numeric(text).all():
            return cells
        numbers = as_numbers(cells, raw, request)
    large = cells.filter(numbers.abs() >= LARGEST_EXACT)
    return cells if large.str.contains("^-?[0-9]+$").any() else numbers
