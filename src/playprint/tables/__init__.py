"""The one way in and out for tables. Input is checked here, once."""

from playprint.tables.angles import turns, unwrap
from playprint.tables.clock import Clock
from playprint.tables.lossless import read_frame
from playprint.tables.objects import join_objects
from playprint.tables.readers import (
    read_episodes,
    read_intervals,
    read_matches,
    read_objects,
    read_queries,
    read_series,
    read_strokes,
    read_tracks,
)
from playprint.tables.roles import RoleOptions, Roles
from playprint.tables.sources import TABLE_SUFFIXES, Source
from playprint.tables.summary import ColumnSummary, TableSummary, describe
from playprint.tables.table import Table
from playprint.tables.tracks import track_pieces
from playprint.tables.writing import check_table_path, write_table

__all__ = [
    "TABLE_SUFFIXES",
    "Clock",
    "ColumnSummary",
    "RoleOptions",
    "Roles",
    "Source",
    "Table",
    "TableSummary",
    "check_table_path",
    "describe",
    "join_objects",
    "read_episodes",
    "read_frame",
    "read_intervals",
    "read_matches",
    "read_objects",
    "read_queries",
    "read_series",
    "read_strokes",
    "read_tracks",
    "track_pieces",
    "turns",
    "unwrap",
    "write_table",
]
