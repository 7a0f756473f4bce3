"""Which of a file's columns is which of ours, and which are features."""

from difflib import get_close_matches

import polars as pl

from playprint.errors import InputError
from playprint.messages import listing, shown
from playprint.names import matches, standard_name
from playprint.tables.parsing.raw_table import UNNAMED, RawTable
from playprint.tables.roles import ReadRequest
from playprint.tables.schemas import (
    DECISIONS,
    INTERVALS,
    KNOWN_COLUMNS,
    OBJECTS,
    QUERIES,
    SERIES,
    STROKES,
    UNTIMED_DECISIONS,
    Schema,
)
from playprint.tables.table import missing_message
from playprint.tables.validation.file_clock import with_running_clock
from playprint.tables.validation.path_ids import FROM_PATH, path_id

# How alike two names must be to count as a typo: "palyer" and "player" score 0.83.
_TYPO_SIMILARITY = 0.8
_OBJECT_COLUMNS = (*OBJECTS.columns, "radius")


def mapped_columns(
    raw: RawTable, request: ReadRequest, schema: Schema | None
) -> dict[str, pl.Series]:
    """Return, by our name, the columns that the user's mapping gives. They keep their own names."""
    found: dict[str, pl.Series] = {}
    if schema == OBJECTS:
        _check_object_columns(request)
    for ours, theirs in request.roles.columns.items():
        given = ours in request.given_columns
        if given:
            _check_spelling(ours)
        if (cells := _lookup(raw, theirs)) is not None:
            found[ours] = cells
        elif FROM_PATH.fullmatch(theirs):
            # A file of objects is not named like the files of the strokes that it belongs to.
            borrowed = schema == OBJECTS and ours not in request.roles.object_columns
            fits = _lookup(raw, ours) is None and not (borrowed and theirs == "@file")
            if raw.path and (given or fits):
                value = path_id(raw.path, theirs)
                found[ours] = pl.repeat(value, raw.frame.height, eager=True).alias(theirs)
            elif given:
                raise InputError(f"{raw.name} is not a file, so {ours} cannot come from {theirs}")
        elif schema == QUERIES and ours in ("x", "y") and (ends := _ends(raw, ours, theirs)):
            found = ends | found
        elif given and not (schema == QUERIES and ours in ("t", "x", "y")):
            of_objects = schema in (STROKES, QUERIES) and ours in ("kind", "x", "y", "radius")
            advice = f". If it is the objects', give --object-column {ours}={theirs}"
            raise InputError(
                f"{raw.name} has no column {shown(theirs)} to use as {ours}; "
                f"its columns are {listing(raw.frame.columns)}{advice if of_objects else ''}"
            )
    return found


def choose_columns(raw: RawTable, request: ReadRequest, schema: Schema) -> dict[str, pl.Series]:
    """Return, by our name, the schema's columns that the file has, and the features in use.

    Times are converted here, while the ids and the order of the file's rows are at hand.
    """
    found = mapped_columns(raw, request, schema)
    mapped, taken = set(found), {cells.name for cells in found.values()}
    for cells in raw.frame:
        name = standard_name(cells.name)
        if cells.name in taken:
            continue
        if name in mapped:
            raw.note(f"left out the column {cells.name}, since {name} is {found[name].name}")
        elif name in found and (name in schema.columns or is_wanted(name, cells.name, request)):
            raise InputError(
                f"{raw.name}: the columns {shown(found[name].name)} and {shown(cells.name)} "
                "differ only in case or spaces; rename one"
            )
        else:
            found[name] = cells
    if missing := [name for name in schema.required if name not in found]:
        why = f"{schema.kind} need {listing(schema.required)}"
        flag = "--object-column" if schema == OBJECTS else "--column"
        raise InputError(missing_message(raw.name, missing, raw.frame.columns, why, flag))

    chosen = {}
    ignored = set(map(standard_name, request.roles.ignore))
    for name, cells in found.items():
        declared, reason = name in schema.columns, raw.unusable.get(cells.name)
        # A pattern such as "*" is about features; only its very name drops an optional column.
        if declared and name not in schema.required and name in ignored:
            continue
        if not declared and not is_wanted(name, cells.name, request):
            continue
        if reason and declared and reason != UNNAMED:
            raise InputError(f"{raw.name}: {cells.name} {reason}; give it one value a row")
        if not declared and (not name or name.startswith("unnamed:")):
            reason = UNNAMED  # How pandas passes on an index that was written to CSV.
        if reason and not declared:
            raw.note(f"left out the column {shown(cells.name)}, which {reason}")
        else:
            chosen[name] = cells
    return with_running_clock(chosen, raw, request, schema)


def is_wanted(ours: str, theirs: str, request: ReadRequest) -> bool:
    """Say whether `features` and `ignore` leave a further column in, under either of its names."""
    features, ignore = request.roles.features, request.roles.ignore
    picked = features is None or matches(ours, features) or matches(theirs, features)
    return picked and not matches(ours, ignore) and not matches(theirs, ignore)


def check_patterns(raws: list[RawTable], request: ReadRequest, name: str, *roles: str) -> list[str]:
    """Refuse a feature that is not there, and return notes on other patterns that pick nothing."""
    columns = list(dict.fromkeys(column for raw in raws for column in raw.frame.columns))
    names, notes = [*columns, *request.roles.columns], []
    for role in (role for role in roles if role in request.given):
        for pattern in getattr(request.roles, role):
            if not any(matches(each, [pattern]) for each in names):
                notes.append(
                    f"{name}: no column matches --{role} {shown(pattern)}; "
                    f"its columns are {listing(columns)}"
                )
                if role == "features":
                    raise InputError(notes[-1])
    return notes


def _lookup(raw: RawTable, name: str) -> pl.Series | None:
    if name in raw.frame.columns:
        return raw.frame.get_column(name)
    alike = [cells for cells in raw.frame if standard_name(cells.name) == standard_name(name)]
    if len(alike) > 1:
        names = listing(shown(cells.name) for cells in alike)
        raise InputError(f"{raw.name}: {shown(name)} could be any of {names}; spell it exactly")
    return alike[0] if alike else None


def _ends(raw: RawTable, ours: str, theirs: str) -> dict[str, pl.Series]:
    ends = {f"{end}_{ours}": _lookup(raw, f"{end}_{theirs}") for end in ("start", "goal")}
    return {name: cells for name, cells in ends.items() if cells is not None}


def _check_spelling(ours: str) -> None:
    """Any name may be given to a feature, but one very like a key's is a typo."""
    if ours not in KNOWN_COLUMNS:
        keys = [key for key in OBJECTS.keys if not ours.startswith(key) or ours == f"{key}s"]
        if meant := get_close_matches(ours, keys, n=1, cutoff=_TYPO_SIMILARITY):
            raise InputError(f"there is no column {shown(ours)} to map; did you mean {meant[0]}?")


def _check_object_columns(request: ReadRequest) -> None:
    """Objects have no features, so any other name is a slip, which could lose their radius."""
    if unknown := [name for name in request.roles.object_columns if name not in _OBJECT_COLUMNS]:
        raise InputError(
            f"objects have no column {listing(unknown)} to map; "
            f"they have {listing(_OBJECT_COLUMNS)}"
        )


def decision_schema(first: RawTable, request: ReadRequest) -> Schema:
    """With or without times, by the columns of a table's first file."""
    names = {*map(standard_name, first.frame.columns), *mapped_columns(first, request, None)}
    return DECISIONS if "t" in names else UNTIMED_DECISIONS


def episode_schema(first: RawTable, request: ReadRequest) -> Schema:
    """Intervals or series, by the columns of a table's first file."""
    names = {*map(standard_name, first.frame.columns), *request.roles.columns}
    intervals = "fluent" in names or ("t" not in names and "start" in names)
    return INTERVALS if intervals else SERIES
