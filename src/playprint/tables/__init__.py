"""The one way in and out for tables. Input is checked here, once."""

from playprint.tables.clock import Clock
from playprint.tables.coding import coded_cells, coded_column
from playprint.tables.parsing.frames import LARGEST_EXACT
from playprint.tables.parsing.paths import TABLE_SUFFIXES
from playprint.tables.parsing.sources import Source
from playprint.tables.readers import (
    read_decisions,
    read_episodes,
    read_frame,
    read_intervals,
    read_matches,
    read_objects,
    read_queries,
    read_series,
    read_strokes,
    read_tracks,
)
from playprint.tables.roles import RoleOptions, Roles
from playprint.tables.runs import rows_at, run_offsets
from playprint.tables.schemas import MATCHES, QUERIES
from playprint.tables.summary import ColumnSummary, TableSummary, describe
from playprint.tables.table import Table, time_steps
from playprint.tables.validation.cells import FLAG_WORDS
from playprint.tables.validation.kinds.decisions import (
    action_name,
    illegal_actions,
    legal_actions,
)
from playprint.tables.validation.kinds.strokes import join_objects
from playprint.tables.validation.kinds.tracks import track_pieces
from playprint.tables.validation.units import height_warnings, warn_of_units
from playprint.tables.writing import check_table_path, write_table

__all__ = [
    "FLAG_WORDS",
    "LARGEST_EXACT",
    "MATCHES",
    "QUERIES",
    "TABLE_SUFFIXES",
    "Clock",
    "ColumnSummary",
    "RoleOptions",
    "Roles",
    "Source",
    "Table",
    "TableSummary",
    "action_name",
    "check_table_path",
    "coded_cells",
    "coded_column",
    "describe",
    "height_warnings",
    "illegal_actions",
    "join_objects",
    "legal_actions",
    "read_decisions",
    "read_episodes",
    "read_frame",
    "read_intervals",
    "read_matches",
    "read_objects",
    "read_queries",
    "read_series",
    "read_strokes",
    "read_tracks",
    "rows_at",
    "run_offsets",
    "time_steps",
    "track_pieces",
    "warn_of_units",
    "write_table",
]
