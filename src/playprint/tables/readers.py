"""The readers, one for each kind of table."""

from dataclasses import replace
from typing import Unpack

import polars as pl

from playprint.errors import InputError, warn
from playprint.messages import count_of
from playprint.tables import schemas
from playprint.tables.parsing.sources import Source, load_raw_tables
from playprint.tables.roles import ReadRequest, RoleOptions, Roles
from playprint.tables.table import Table
from playprint.tables.validation.headers import decision_schema, episode_schema
from playprint.tables.validation.lossless import join_and_warn
from playprint.tables.validation.pipeline import validate


def read_strokes(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read strokes: [player], [episode], stroke, t, x, y, and any context.

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        The points, with each stroke's together and in order of time. Each repair is in its `notes`,
        and is issued as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read or lacks a column, or a cell or an option is wrong.

    Example:
        >>> rows = pl.DataFrame({"Stroke": [7, 7], "ms": [0, 16], "x": [0, 3], "y": [0, 4]})
        >>> read_strokes(rows, columns={"t": "ms"}, time_unit="ms").frame.rows()
        [('7', 0.0, 0.0, 0.0), ('7', 0.016, 3.0, 4.0)]
    """
    return _read(source, schemas.STROKES, ReadRequest.of(roles, options))


def read_tracks(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read tracks: [player], [episode], t, x, y, [map], [alive], and any state.

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        The samples in order of time, without those where the position leaps away and straight back.
        Each repair is in its `notes`, and is issued as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read or lacks a column, or a cell or an option is wrong.

    Example:
        >>> rows = pl.DataFrame({"t": [0.0, 0.5], "x": [0, 1], "y": [2, 2], "HP": [90, 80]})
        >>> read_tracks(rows).features
        ('hp',)
    """
    return _read(source, schemas.TRACKS, ReadRequest.of(roles, options))


def read_objects(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read objects: [player], [episode], stroke, kind, x, y, [radius].

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        The objects of each stroke, sorted by kind and position. There may be no rows. Each repair
        is in its `notes`, and is issued as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read or lacks a column, or a cell or an option is wrong.

    Example:
        >>> rows = pl.DataFrame({"stroke": [7], "kind": ["coin"], "x": [3], "y": [4]})
        >>> read_objects(rows).frame.rows()
        [('7', 'coin', 3.0, 4.0)]
    """
    return _read(source, schemas.OBJECTS, ReadRequest.of_objects(roles, options))


def read_queries(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read queries: [player], [episode], stroke, start_x, start_y, goal_x, goal_y, any context.

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        The queries in the order given, without exact repeats. Each repair is in its `notes`, and is
        issued as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read or lacks a column, or a cell or an option is wrong.
            Also if two different queries have one key.

    Example:
        >>> query = {"stroke": "a", "start_x": 0, "start_y": 0, "goal_x": 3, "goal_y": 4}
        >>> read_queries(pl.DataFrame([query])).frame.rows()
        [('a', 0.0, 0.0, 3.0, 4.0)]
    """
    return _read(source, schemas.QUERIES, ReadRequest.of(roles, options))


def read_intervals(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read intervals: [player], episode, fluent, start, end, [label], [hidden].

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        The intervals by start, with the overlapping ones of a fluent merged. Each repair is in its
        `notes`, and is issued as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read or lacks a column, or a cell or an option is wrong.
            Also if an interval ends before it starts.

    Example:
        >>> rows = pl.DataFrame([{"episode": "e", "fluent": "jump", "start": 0, "end": 500}])
        >>> read_intervals(rows, time_unit="ms").frame.rows()
        [('e', 'jump', 0.0, 0.5)]
    """
    return _read(source, schemas.INTERVALS, ReadRequest.of(roles, options))


def read_series(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read series: [player], episode, t, [label], and any channels.

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        The samples in order of time, with the channels as `features`. Each repair is in its
        `notes`, and is issued as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read or lacks a column, or a cell or an option is wrong.

    Example:
        >>> rows = pl.DataFrame({"episode": "e", "t": [0, 1], "crouched": ["no", "yes"]})
        >>> read_series(rows).frame["crouched"].to_list()
        [False, True]
    """
    return _read(source, schemas.SERIES, ReadRequest.of(roles, options))


def read_episodes(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read intervals if there is a column `fluent`, or `start` without `t`, and else series.

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        What `read_intervals` or `read_series` returns. Each repair is in its `notes`, and is issued
        as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read or lacks a column, or a cell or an option is wrong.

    Example:
        >>> read_episodes(pl.DataFrame({"episode": "e", "t": [0, 1], "speed": [2, 3]})).kind
        'series'
    """
    return _read(source, schemas.SERIES, ReadRequest.of(roles, options), or_intervals=True)


def read_matches(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read matches: game, player, t, [map], [outcome], [phase], [strategy], [mode], any features.

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        Each side's states in order of time, with its map and its outcome (1, 0 or 0.5) in every
        row. Each repair is in its `notes`, and is issued as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read or lacks a column, or a cell or an option is wrong.
            Also if a game has a third side or a second map.

    Example:
        >>> sides = {"game": "g", "player": ["ann", "bob"], "t": 0, "outcome": ["win", None]}
        >>> read_matches(pl.DataFrame(sides)).frame["outcome"].to_list()
        [1.0, 0.0]
    """
    return _read(source, schemas.MATCHES, ReadRequest.of(roles, options))


def read_decisions(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> Table:
    """Read decisions: player, [episode], [t], action, and [legal] or [chosen], and any features.

    A row is a decision among named actions, of which `legal` may list those allowed, parted by
    bars. With `chosen`, a row is one option of a decision, and rows of one `t` belong together.

    Args:
        source: A file, a folder, a list of either, a Polars or pandas frame, or a `Table` of this
            kind, which is returned as it is.
        roles: Roles to start from, such as `Table.roles` of an earlier read.
        **options: Roles on top of those, such as `columns` and `time_unit`.
            `playprint.tables.RoleOptions` explains each.

    Returns:
        Each episode's rows in order of time, or without `t` all rows in the file's order. Each
        repair is in its `notes`, and is issued as a `PlayprintWarning`.

    Raises:
        InputError: The source cannot be read, or a cell or an option is wrong.

    Example:
        >>> rows = pl.DataFrame({"player": "ann", "t": [1, 2], "action": ["call", "fold"]})
        >>> read_decisions(rows).frame["action"].to_list()
        ['call', 'fold']
    """
    return _read(source, schemas.DECISIONS, ReadRequest.of(roles, options))


def read_frame(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> pl.DataFrame:
    """Read every row, in the order given. Text becomes numbers only where that loses nothing.

    With `time_unit`, times are converted to seconds.

    >>> read_frame(pl.DataFrame({"Player": ["007"], "zip": ["01234"], "hp": ["5"]})).to_dicts()
    [{'player': '007', 'zip': '01234', 'hp': 5}]
    """
    request = ReadRequest.of(roles, options)
    if isinstance(source, Table):
        return source.frame
    return join_and_warn(*load_raw_tables(source, request.roles), request)


def _read(
    source: Source, schema: schemas.Schema, request: ReadRequest, *, or_intervals: bool = False
) -> Table:
    if isinstance(source, Table):
        if source.kind not in (schema.kind, or_intervals and schemas.INTERVALS.kind):
            needed = "intervals or series" if or_intervals else schema.kind
            raise InputError(f"{source.source} was read as {source.kind}, but {needed} are needed")
        return source
    name, raws = load_raw_tables(source, request.roles)
    if or_intervals:
        schema = episode_schema(raws[0], request)
    elif schema == schemas.DECISIONS:
        schema = decision_schema(raws[0], request)
    table = validate(name, raws, schema, request)
    for note in table.notes:
        warn(note, stacklevel=4)
    if path := raws[0].path:
        names_a_player = any(theirs.startswith("@") for theirs in request.roles.columns.values())
        name = count_of(len(raws), "file") if len(raws) > 1 or names_a_player else path.name
    return replace(table, title=name)
