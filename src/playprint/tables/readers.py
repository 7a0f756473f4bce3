"""The readers, one for each kind of table."""

from typing import Unpack

from playprint.errors import InputError, warn
from playprint.names import standard_name
from playprint.tables import schemas
from playprint.tables.checking import check_sheets
from playprint.tables.roles import Request, RoleOptions, Roles
from playprint.tables.sheet import Sheet
from playprint.tables.sources import Source, load_sheets
from playprint.tables.table import Table


def read_strokes(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read strokes: [player], [episode], stroke, t, x, y, and any context.

    `roles` are those that a model remembers; the keywords go on top of them.

    >>> import polars as pl
    >>> rows = pl.DataFrame({"Stroke": [7, 7], "ms": [0, 16], "x": [0, 3], "y": [0, 4]})
    >>> read_strokes(rows, columns={"t": "ms"}, time_unit="ms").frame.rows()
    [('7', 0.0, 0.0, 0.0), ('7', 0.016, 3.0, 4.0)]
    """
    return _read(source, schemas.STROKES, Request.of(roles, options))


def read_tracks(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read tracks: [player], [episode], t, x, y, [map], [alive], and any state. Drops spikes."""
    return _read(source, schemas.TRACKS, Request.of(roles, options))


def read_objects(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read objects: [player], [episode], stroke, kind, x, y. There may be no rows."""
    return _read(source, schemas.OBJECTS, Request.of(roles, options))


def read_queries(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read queries: [player], [episode], stroke, start_x, start_y, goal_x, goal_y, any context."""
    return _read(source, schemas.QUERIES, Request.of(roles, options))


def read_intervals(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read intervals: [player], episode, fluent, start, end, [label], [hidden]. Merges overlaps."""
    return _read(source, schemas.INTERVALS, Request.of(roles, options))


def read_series(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read series: [player], episode, t, [label], and any channels."""
    return _read(source, schemas.SERIES, Request.of(roles, options))


def read_episodes(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read intervals if there is a column `fluent`, and else series."""
    return _read(source, schemas.SERIES, Request.of(roles, options), or_intervals=True)


def read_matches(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read matches: game, player, t, [map], [outcome], [phase], [strategy], and any features."""
    return _read(source, schemas.MATCHES, Request.of(roles, options))


def episode_schema(first: Sheet, request: Request) -> schemas.Schema:
    """Intervals or series, by the columns of a table's first file."""
    names = {*map(standard_name, first.frame.columns), *request.roles.columns}
    intervals = "fluent" in names or ("t" not in names and "start" in names)
    return schemas.INTERVALS if intervals else schemas.SERIES


def _read(
    source: Source,
    schema: schemas.Schema,
    request: Request,
    *,
    or_intervals: bool = False,
) -> Table:
    if isinstance(source, Table):
        if source.kind not in (schema.kind, or_intervals and schemas.INTERVALS.kind):
            needed = "intervals or series" if or_intervals else schema.kind
            raise InputError(f"{source.source} was read as {source.kind}, but {needed} are needed")
        return source
    name, sheets = load_sheets(source, request.roles)
    if or_intervals:
        schema = episode_schema(sheets[0], request)
    table = check_sheets(name, sheets, schema, request)
    for note in table.notes:
        warn(note, stacklevel=4)
    return table
