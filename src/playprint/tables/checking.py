"""From unchecked sheets to a checked table, as its schema says."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, listing, shown
from playprint.names import matches, matches_fluent
from playprint.tables.cells import as_flags, as_ids, lookalikes
from playprint.tables.clock import Clock
from playprint.tables.collisions import ROW, keep_files_apart
from playprint.tables.features import as_feature, join_feature
from playprint.tables.headers import check_patterns, choose_columns
from playprint.tables.intervals import merge_intervals
from playprint.tables.matches import as_outcomes, check_sides
from playprint.tables.numbers import as_numbers
from playprint.tables.order import in_order
from playprint.tables.piece import Piece, Witness
from playprint.tables.queries import one_row_a_query
from playprint.tables.roles import Request
from playprint.tables.schemas import FLAG_DEFAULTS, TEXT_COLUMNS, Schema
from playprint.tables.seconds import to_seconds
from playprint.tables.sheet import Sheet, place_among
from playprint.tables.table import Table
from playprint.tables.timestamps import as_times
from playprint.tables.tracks import drop_spikes

# What only one kind needs. Each takes the sorted table, and a function that names a row by ROW.
_LAST_STEPS: dict[str, Callable[[Table, Callable[[int], str]], Table]] = {
    "tracks": drop_spikes,
    "intervals": merge_intervals,
    "matches": check_sides,
    "queries": one_row_a_query,
}
_TOTALS = ("total", "totals", "grand total", "sum")


def check_sheets(
    name: str, sheets: list[Sheet], schema: Schema, request: Request, piece: Piece | None = None
) -> Table:
    """Choose, convert, join and sort the columns. The table's notes are not yet issued.

    The sheets of a `piece` are read as they would be among all the files of its table.
    """
    witnesses = piece.witnesses if piece else ()
    sheets = [_without_totals(_with_header(sheet, schema)) for sheet in sheets]
    chosen = [choose_columns(sheet, request, schema) for sheet in sheets]
    # In intervals, the other patterns pick fluents too.
    by_fluent = "fluent" in schema.columns
    roles = ["angles", "categories", "units", "safety", "parameters"]
    roles += [] if by_fluent else ["features", "ignore", "hidden"]
    notes = check_patterns([*witnesses, *sheets], request, name, *roles)
    if not schema.may_be_empty and not any(sheet.frame.height for sheet in sheets):
        raise InputError(f"{name} has a header but no rows")

    frame, clock = _joined(name, sheets, chosen, schema, request, notes, witnesses)
    frame = _complete_rows(name, frame.with_row_index(ROW), sheets, schema, notes, witnesses)
    if piece:
        frame = piece.own_rows(frame, sheets)
    else:
        frame, collisions = keep_files_apart(frame, sheets, schema)
        notes += collisions
    notes += _doubts(name, frame, (sheets or witnesses)[0].frame.columns, schema, request)
    keys = tuple(key for key in schema.keys if key in frame.columns)
    frame, backwards = in_order(frame, keys, schema)
    if backwards:
        notes.append(f"{name}: sorted {count_of(backwards, 'row')} that went back in time")

    features = tuple(sorted(set(frame.columns) - {ROW, *schema.columns}))
    table = Table(
        kind=schema.kind,
        frame=frame,
        keys=keys,
        features=features,
        roles=request.roles,
        clock=clock,
        notes=(*(note for sheet in sheets for note in sheet.notes), *notes),
        source=name,
    )
    if last_step := _LAST_STEPS.get(schema.kind):
        table = last_step(table, lambda row: place_among(sheets, row))
    declared = [column for column in schema.columns if column in table.frame.columns]
    columns = [table.frame.get_column(column) for column in (*declared, *features)]
    return replace(table, frame=pl.DataFrame(columns))


def converted_cells(sheet: Sheet, schema: Schema, request: Request) -> tuple[Sheet, pl.DataFrame]:
    """What can be done with one file alone. Times are not yet on a clock."""
    sheet = _without_totals(_with_header(sheet, schema))
    chosen = choose_columns(sheet, request, schema).items()
    cells = {name: _converted(name, each, sheet, schema, request) for name, each in chosen}
    return sheet, pl.DataFrame(cells)


def shared_clock(
    name: str, witnesses: Sequence[Witness], schema: Schema, request: Request
) -> Clock:
    """The clock of the witnesses' files. Refuses files that do not make one table."""
    return _joined(name, [], [], schema, request, [], witnesses)[1]


def _doubts(
    name: str, frame: pl.DataFrame, columns: list[str], schema: Schema, request: Request
) -> Iterator[str]:
    """Point out text that is taken as typed, but may not be what was meant."""
    for cells in frame:
        # Generated ids, such as those in base 64, may well differ in case only.
        typed = cells.dtype == pl.String and cells.name not in ("episode", "stroke", "game")
        if typed and (alike := lookalikes(cells)):
            yield f"{name}: {cells.name} has {listing(map(shown, alike))}; kept them as different"
    for role in ("features", "ignore", "hidden") if "fluent" in schema.columns else ():
        for pattern in getattr(request.roles, role) if role in request.given else ():
            fluents = frame["fluent"].unique().sort()
            if not any(matches_fluent(each, [pattern]) for each in (*fluents, *columns)):
                yield f"{name}: no fluent matches --{role} {shown(pattern)} in {listing(fluents)}"


def _with_header(sheet: Sheet, schema: Schema) -> Sheet:
    """JSON without records has no columns either, which is no fault if there may be no rows."""
    if sheet.frame.width or not schema.may_be_empty:
        return replace(sheet, notes=list(sheet.notes))
    return replace(sheet, frame=pl.DataFrame(schema=list(schema.required)))


def _without_totals(sheet: Sheet) -> Sheet:
    if sheet.separator and sheet.frame.height > 1:
        last, labels = sheet.frame.row(-1), sheet.frame.to_series()
        if (last[0] or "").lower() in _TOTALS and (labels == last[0]).sum() == 1 and None in last:
            sheet.notes.append(f"{sheet.place(sheet.frame.height - 1)}: dropped a row of totals")
            return replace(sheet, frame=sheet.frame.head(-1))
    return sheet


def _joined(
    name: str,
    sheets: list[Sheet],
    chosen: list[dict[str, pl.Series]],
    schema: Schema,
    request: Request,
    notes: list[str],
    witnesses: Sequence[Witness],
) -> tuple[pl.DataFrame, Clock]:
    """Convert each sheet's cells, and put the sheets one below the other.

    Witnesses have a say in the columns, their types and the clock, but leave no rows.
    """
    sheets, chosen = [*witnesses, *sheets], [*(each.cells for each in witnesses), *chosen]
    columns, times = [], {}
    for column in dict.fromkeys(column for found in chosen for column in found):
        parts, lacking = [], list[str]()
        for sheet, found in zip(sheets, chosen, strict=True):
            if (
                column not in found
                and sheet.frame.height
                and sheet.name not in lacking[: len(witnesses)]
            ):
                lacking.append(sheet.name)
            cells = found.get(column, pl.Series(column, dtype=pl.String))
            cells = cells.extend_constant(None, sheet.frame.height - len(cells))
            if not (isinstance(sheet, Witness) and column in found):
                cells = _converted(column, cells, sheet, schema, request)
            parts.append(cells.alias(column))
        if lacking and column in schema.keys:
            raise InputError(
                f"{lacking[0]} has no column {column}, which other files have; add it, "
                "or read the files separately"
            )
        if lacking:
            notes.append(f"{listing(lacking)}: no column {column}, so it is empty in those rows")
        if column in schema.times:
            times[column] = parts
        elif column in schema.columns or column in TEXT_COLUMNS:
            columns.append(pl.concat(parts))
        else:
            columns.append(join_feature(parts, sheets))
    clock = Clock()
    if times:
        seconds, clock, time_notes = to_seconds(times, sheets, request, name)
        columns += seconds
        notes += time_notes
    return pl.DataFrame(columns).slice(sum(each.frame.height for each in witnesses)), clock


def _converted(
    column: str, cells: pl.Series, sheet: Sheet, schema: Schema, request: Request
) -> pl.Series:
    if column in TEXT_COLUMNS or column in schema.texts:
        return as_ids(cells, sheet)
    if column not in schema.columns:
        if matches(column, request.roles.categories):
            return as_ids(cells, sheet)
        return as_feature(cells, sheet, request)
    if column in schema.times:
        return as_times(cells, sheet, request)
    if column in FLAG_DEFAULTS:
        flags, default = as_flags(cells, sheet), FLAG_DEFAULTS[column]
        if flags.has_nulls():
            empty = count_of(flags.null_count(), "empty cell")
            sheet.note(f"took {empty} of {cells.name} as {str(default).lower()}")
        return flags.fill_null(default)
    if column == "outcome":
        return as_outcomes(cells, sheet, request)
    numbers = as_numbers(cells, sheet, request)
    infinite = numbers.is_infinite().fill_null(False)
    return numbers.set(infinite, None) if infinite.any() else numbers


def _complete_rows(
    name: str,
    frame: pl.DataFrame,
    sheets: list[Sheet],
    schema: Schema,
    notes: list[str],
    witnesses: Sequence[Witness],
) -> pl.DataFrame:
    """Drop the rows that lack a key, a time or a coordinate."""
    for column in dict.fromkeys(schema.keys + schema.required):
        if column not in frame.columns or not frame[column].has_nulls():
            continue
        empty = frame[column].is_null()
        elsewhere = any(each.fills(column) for each in witnesses)
        if empty.all() and column not in schema.required and not elsewhere:
            notes.append(f"{name}: left out the column {column}, which is empty")
            frame = frame.drop(column)
            continue
        what = "empty" if column in TEXT_COLUMNS else "empty, NaN or infinite"
        if column in schema.may_be_null:
            continue
        if empty.all() and not schema.may_be_empty:
            raise InputError(f"{name} has no usable row: {column} is {what} in all that remain")
        first = place_among(sheets, frame[ROW].filter(empty)[0]).removeprefix(f"{name}, ")
        rows = count_of(int(empty.sum()), "row")
        notes.append(f"{name}: dropped {rows} whose {column} is {what} (first: {first})")
        frame = frame.filter(~empty)
    return frame
