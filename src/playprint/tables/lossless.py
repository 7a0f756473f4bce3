"""Any table, without a schema and with nothing lost, for conversion to another format."""

from typing import Unpack

import polars as pl

from playprint.errors import InputError, warn
from playprint.messages import shown
from playprint.names import matches, standard_name
from playprint.tables.cells import LARGEST_EXACT, as_text
from playprint.tables.headers import check_patterns, is_wanted, mapped_columns
from playprint.tables.numbers import as_numbers, looks_numeric, plain_numbers, tidied
from playprint.tables.roles import Request, RoleOptions, Roles
from playprint.tables.schemas import KNOWN_COLUMNS, TEXT_COLUMNS, TIME_COLUMNS
from playprint.tables.seconds import to_seconds
from playprint.tables.sheet import Sheet
from playprint.tables.sources import Source, load_sheets
from playprint.tables.table import Table, missing_message
from playprint.tables.timestamps import as_times

# A leading zero or plus belongs to a code, and a float holds at most 17 digits.
_NOT_A_QUANTITY = r"^\+|^-?0[0-9]|[1-9]([.,]?[0-9]){17}"


def read_frame(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> pl.DataFrame:
    """Read every row, in the order given. Text becomes numbers only where that loses nothing.

    With `time_unit`, times are converted to seconds.

    >>> read_frame(pl.DataFrame({"Player": ["007"], "zip": ["01234"], "hp": ["5"]})).to_dicts()
    [{'player': '007', 'zip': '01234', 'hp': 5}]
    """
    request = Request.of(roles, options)
    if isinstance(source, Table):
        return source.frame
    frame, notes = join_sheets(*load_sheets(source, request.roles), request)
    for note in notes:
        warn(note)
    return frame


def join_sheets(name: str, sheets: list[Sheet], request: Request) -> tuple[pl.DataFrame, list[str]]:
    """Put the sheets one below the other. Return the frame, and notes that are not yet issued."""
    notes = check_patterns(sheets, request, name, "features", "ignore")
    spellings: dict[str, str] = {}
    chosen = [_named(sheet, request, spellings) for sheet in sheets]
    columns, times = {}, {}
    for column in dict.fromkeys(column for found in chosen for column in found):
        parts = [
            found.get(column, pl.repeat(None, sheet.frame.height, eager=True))
            for sheet, found in zip(sheets, chosen, strict=True)
        ]
        if column in TIME_COLUMNS and request.roles.time_unit is not None:
            pairs = zip(parts, sheets, strict=True)
            times[column] = [
                as_times(cells, sheet, request).alias(column) for cells, sheet in pairs
            ]
        columns[column] = _joined(column, parts, sheets, request)
    if times:
        seconds, clock, time_notes = to_seconds(times, sheets, request, name)
        notes += time_notes
        if clock.unit != "timestamp":
            columns |= {each.name: each + clock.origin / clock.per_second for each in seconds}
    elif "time_unit" in request.given:
        raise InputError(missing_message(name, ["t"], list(columns), "a time unit was given"))
    notes = [*(note for sheet in sheets for note in sheet.notes), *notes]
    return pl.DataFrame(columns), list(dict.fromkeys(notes))


def _named(sheet: Sheet, request: Request, spellings: dict[str, str]) -> dict[str, pl.Series]:
    """Give our columns our names. Others are spelled as in the first sheet that has them."""
    mapped = mapped_columns(sheet, request, None)
    named = {ours: cells for ours, cells in mapped.items() if cells.name not in sheet.frame.columns}
    for cells in sheet.frame:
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
                    f"{sheet.name}: the columns {shown(named[name].name)} and {shown(cells.name)} "
                    f"would both be called {name}; rename one"
                )
            named[name] = cells
    ignored = set(map(standard_name, request.roles.ignore))
    return {
        name: cells
        for name, cells in named.items()
        if (name not in ignored if name in KNOWN_COLUMNS else is_wanted(name, cells.name, request))
    }


def _joined(
    column: str, parts: list[pl.Series], sheets: list[Sheet], request: Request
) -> pl.Series:
    pairs = list(zip(parts, sheets, strict=True))
    if column in TEXT_COLUMNS and not any(cells.name in sheet.unusable for cells, sheet in pairs):
        return pl.concat([as_text(cells, sheet) for cells, sheet in pairs])
    if matches(column, request.roles.categories):
        return _as_written(column, parts, sheets)
    typed = [_typed(cells, sheet, request) for cells, sheet in pairs]
    filled = [part for part in typed if part.count()] or typed[:1]
    dtypes = {part.dtype for part in filled}
    if len(dtypes) == 1:
        return pl.concat([part.cast(filled[0].dtype) for part in typed])
    if all(dtype.is_numeric() for dtype in dtypes):
        wanted = pl.Int64 if all(dtype.is_integer() for dtype in dtypes) else pl.Float64
        limit = 2**63 if wanted == pl.Int64 else LARGEST_EXACT
        integers = [part.cast(pl.Float64) for part in filled if part.dtype.is_integer()]
        if not any((part.abs() >= limit).any() for part in integers):
            return pl.concat([part.cast(wanted) for part in typed])
    return _as_written(column, parts, sheets)


def _as_written(column: str, parts: list[pl.Series], sheets: list[Sheet]) -> pl.Series:
    try:
        return pl.concat([part.cast(pl.String) for part in parts])
    except pl.exceptions.PolarsError:
        raise InputError(
            f"{sheets[0].name} and the other files hold different types in {column}; "
            "make them agree, or leave the column out with --ignore"
        ) from None


def _typed(cells: pl.Series, sheet: Sheet, request: Request) -> pl.Series:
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
        text = tidied(cells)
        if not text.count() or not looks_numeric(text).all():
            return cells
        numbers = as_numbers(cells, sheet, request)
    large = cells.filter(numbers.abs() >= LARGEST_EXACT)
    return cells if large.str.contains("^-?[0-9]+$").any() else numbers
