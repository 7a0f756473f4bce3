"""What a table holds, and what looks wrong in it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Unpack

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, listing
from playprint.names import standard_name
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.parsing.sources import Source, load_raw_tables
from playprint.tables.roles import ReadRequest, RoleOptions, Roles
from playprint.tables.schemas import DECISIONS, QUERIES, SCHEMAS, SERIES, TRACKS, Schema
from playprint.tables.table import Table, time_steps
from playprint.tables.validation.headers import decision_schema, mapped_columns
from playprint.tables.validation.kinds.decisions import (
    decision_counts,
    decision_problems,
    looks_like_decisions,
)
from playprint.tables.validation.kinds.tracks import track_pieces
from playprint.tables.validation.lossless import join_lossless
from playprint.tables.validation.pipeline import validate
from playprint.tables.validation.units import unit_warnings

_COUNTED = ("player", "episode", "stroke", "game", "label", "fluent")
_ROWS = {
    "strokes": "points of swipes, drags or runs",
    "tracks": "positions over time",
    "objects": "things in view of a stroke",
    "queries": "paths to predict",
    "intervals": "spans in which facts hold",
    "series": "samples of any channels",
    "matches": "states of two sides",
    "decisions": "choices of actions",
}
_TELLING = 2  # of a kind's columns; one alone, such as t, says little of what a table is


@dataclass(frozen=True, kw_only=True)
class ColumnSummary:
    """One column. `type` is number, boolean, text or other; only numbers have a range."""

    name: str
    type: str
    nulls: int
    distinct: int | None
    minimum: float | None = None
    maximum: float | None = None


@dataclass(frozen=True, kw_only=True)
class TableSummary:
    """What `describe` found. `kind` is None if the table cannot be read as any kind."""

    source: str
    kind: str | None
    rows: int
    counts: dict[str, int]
    """The numbers of players, episodes, strokes, games, labels, fluents, decisions and actions,
    where there are any."""
    columns: tuple[ColumnSummary, ...]
    features: tuple[str, ...] = ()
    time_span: float | None = None
    """Seconds from the earliest time to the latest."""
    sample_rate: float | None = None
    """Samples a second, from the median step."""
    problems: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the summary as plain JSON values."""
        values = asdict(self).items()
        return {key: list(each) if isinstance(each, tuple) else each for key, each in values}


def describe(
    source: Source, *, roles: Roles | None = None, **options: Unpack[RoleOptions]
) -> TableSummary:
    """Guess a table's kind and sum it up. Faults in its cells are listed, not raised or warned of.

    >>> summary = describe(pl.DataFrame({"t": [0.0, 0.5], "x": [1, 2], "y": [3, 3]}))
    >>> summary.kind, summary.sample_rate, summary.problems
    ('tracks', 2.0, ('y never changes',))
    """
    request = ReadRequest.of(roles, options)
    if isinstance(source, Table):
        return _of_table(source)
    name, raws = load_raw_tables(source, request.roles)
    columns = _named_columns(raws[0], request)
    schema, missing = _nearest_schema(raws[0], columns, request)
    refusal = None
    if missing:
        advice = "this is no known kind of table; map your names with --column OURS=YOURS"
        problems = [advice, *_plausible_kinds(set(columns))]
    else:
        try:
            table = validate(name, raws, schema, request)
            if schema == SERIES and all(table.frame.schema.get(c) == pl.Float64 for c in "xy"):
                # Labelled positions may be read as tracks too, which have further repairs.
                try:
                    as_tracks = validate(name, raws, TRACKS, request).notes
                except InputError as error:
                    as_tracks = (str(error),)
                more = (f"read as tracks, {note}" for note in as_tracks if note not in table.notes)
                table = replace(table, notes=(*table.notes, *more))
            return _of_table(table)
        except InputError as error:
            problems, refusal = [f"this cannot be read as {schema.kind}: {error}"], error
    try:
        frame, notes = join_lossless(name, raws, request)
    except InputError as error:
        frame = pl.concat([raw.frame for raw in raws], how="diagonal_relaxed")
        # Both ways of reading may stop at the same fault, which is listed once.
        notes = [] if refusal and error.args == refusal.args else [str(error)]
    return replace(_of_frame(name, frame), problems=(*problems, *notes))


def _named_columns(raw: RawTable, request: ReadRequest) -> dict[str, pl.Series]:
    columns = {standard_name(cells.name): cells for cells in raw.frame}
    try:
        columns |= mapped_columns(raw, request, QUERIES)
    except InputError:
        columns |= mapped_columns(raw, request, None)
    return columns


def _plausible_kinds(names: set[str]) -> list[str]:
    """What each kind lacks, of those that the names point to, or else of all."""
    needs = {schema.kind: schema.required for schema in SCHEMAS} | {DECISIONS.kind: ("action",)}
    telling = names - {"player", "episode"}
    kinds = [kind for kind in needs if len(telling.intersection(needs[kind])) >= _TELLING]
    lacks = {kind: [each for each in needs[kind] if each not in names] for kind in kinds or needs}
    return [
        f"for {kind} ({_ROWS[kind]}) it lacks {listing(missing)}"
        for kind, missing in lacks.items()
        if missing
    ]


def _nearest_schema(
    raw: RawTable, columns: dict[str, pl.Series], request: ReadRequest
) -> tuple[Schema, list[str]]:
    names = set(columns)

    def fit(schema: Schema) -> tuple[bool, int]:
        have = len(names.intersection(schema.required))
        lack = len(schema.required) - have
        # Labelled positions are more likely activities to recognise than tracks.
        labelled = 2 * ("label" in names and "label" in schema.columns)
        return not lack, have - lack + labelled

    schema = max(SCHEMAS, key=fit)
    missing = [name for name in schema.required if name not in names]
    if looks_like_decisions(columns, request.roles, fits=not missing):
        return decision_schema(raw, request), []
    return schema, missing


def _of_frame(name: str, frame: pl.DataFrame) -> TableSummary:
    counts = {}
    for column in _COUNTED:
        if frame.schema.get(column) == pl.String:
            owners = _COUNTED[: _COUNTED.index(column)] if column in ("episode", "stroke") else ()
            key = [each for each in (*owners, column) if each in frame.columns]
            counts[f"{column}s"] = frame.select(key).drop_nulls(column).n_unique()
    columns = tuple(map(_of_column, frame))
    return TableSummary(source=name, kind=None, rows=frame.height, counts=counts, columns=columns)


def _of_column(cells: pl.Series) -> ColumnSummary:
    summary = ColumnSummary(name=cells.name, type="other", nulls=cells.null_count(), distinct=None)
    if cells.dtype != pl.Object:
        summary = replace(summary, distinct=cells.drop_nulls().n_unique())
    if cells.dtype in (pl.String, pl.Boolean):
        return replace(summary, type="text" if cells.dtype == pl.String else "boolean")
    if not cells.dtype.is_numeric():
        return summary
    values = cells.cast(pl.Float64).to_numpy()
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (None, None)
    return replace(summary, type="number", minimum=low, maximum=high)


def _of_table(table: Table) -> TableSummary:
    summary = _of_frame(table.source, table.frame)
    problems = list(table.notes)
    varying = [each for each in summary.columns if each.name in ("t", "x", "y", *table.features)]
    for distinct, one, many in ((0, "is empty", "are empty"), (1, "never changes", "never change")):
        names = [each.name for each in varying if each.distinct == distinct]
        if names and len(table) > 1:
            problems.append(f"{listing(names)} {one if len(names) == 1 else many}")
    span = rate = None
    times = [name for name in ("t", "start", "end") if name in table.frame.columns]
    if (times := [name for name in times if name not in table.features]) and len(table):
        span = float(np.ptp(table.frame.select(times).to_numpy()))
    if table.kind == "decisions":
        # Decisions are not sampled at a rate, and the options of one share their time.
        summary = replace(summary, counts=summary.counts | decision_counts(table))
        problems += decision_problems(table)
    elif "t" in times and len(table):
        steps = time_steps(table)
        rate = float(1 / np.median(steps[steps > 0])) if steps.any() else None
        problems += _time_problems(table, steps)
        problems += _path_problems(table)
    return replace(
        summary,
        kind=table.kind,
        features=table.features,
        time_span=span,
        sample_rate=rate,
        problems=tuple(problems),
    )


def _time_problems(table: Table, steps: np.ndarray) -> Iterator[str]:
    if repeats := int(np.sum(steps == 0)):
        yield f"t is the same as in the row before in {count_of(repeats, 'row')}"
    yield from unit_warnings(table)


def _path_problems(table: Table) -> Iterator[str]:
    offsets = table.offsets()
    if table.kind == "strokes":
        points, single = table.frame.select("x", "y").to_numpy(), np.diff(offsets) == 1
        closed = (points[offsets[:-1]] == points[offsets[1:] - 1]).all(axis=1) & ~single
        for strokes, what in ((single, "of one point"), (closed, "ending where it began")):
            if strokes.any():
                yield f"learning skips each stroke {what}: {count_of(int(strokes.sum()), 'stroke')}"
    elif table.kind == "tracks":
        breaks = np.setdiff1d(track_pieces(table), offsets)
        if "alive" in table.frame.columns:
            alive = table.frame["alive"].to_numpy()
            breaks = breaks[alive[breaks] & alive[breaks - 1]]
        if len(breaks):
            yield f"tracks are split at {count_of(len(breaks), 'jump')}, such as respawns"
