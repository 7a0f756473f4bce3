"""A surveyed table, divided into pieces. A key belongs to the piece of its first file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.tables.checking import check_sheets
from playprint.tables.collisions import Apart, distinct_names, judge_collisions
from playprint.tables.piece import Piece, runs_of
from playprint.tables.roles import Request
from playprint.tables.schemas import MATCHES
from playprint.tables.sources import load_sheets
from playprint.tables.survey import SCHEMA_OF, Survey
from playprint.tables.table import Table

# Keys are compared in shards of about this many, which bounds the memory for it.
_SHARD = 100_000


class Division:
    """Yields each piece of about `rows` rows, with the piece of `objects` that goes with it."""

    def __init__(self, table: Survey, objects: Survey | None, rows: int, scratch: Path) -> None:
        self._table, self._objects, self._scratch = table, objects, scratch
        self._shards = range(1 + (table.count + (objects.count if objects else 0)) // _SHARD)
        self._names = distinct_names([str(file) for file in table.files])
        self._notes: list[str] = []
        self._key = self._key_from_names(table)
        # Both sides of a game stay together.
        self._keys = (
            ["game"] if table.schema is MATCHES else [*table.keys, *filter(None, [self._key])]
        )
        self._common = [key for key in (objects.keys if objects else ()) if key in self._keys]
        if objects:
            self._key_from_names(objects)  # Objects that would need one are refused.
        sizes, matched = np.zeros(len(table.files), np.int64), 0
        for shard in self._shards:
            spans = self._with_owners(shard)
            np.add.at(sizes, spans["owner"].to_numpy(), spans["rows"].to_numpy())
            spans.sort("owner").write_parquet(scratch / f"owners{shard}", row_group_size=5000)
            matched += spans["objects"].count() if objects else 0
        if objects and objects.count and not matched:
            self._notes.append(f"{objects.files[0]}: no object belongs to any of the strokes")
        self._runs = runs_of(sizes.tolist(), rows)

    def __len__(self) -> int:
        return len(self._runs)

    def __iter__(self) -> Iterator[tuple[Piece, Piece | None]]:
        for note in self._notes:
            warn(note)
        paths = [self._scratch / f"owners{shard}" for shard in self._shards]
        for run in self._runs:
            own = pl.col("owner").is_between(run.start, run.stop, closed="left")
            spans = pl.scan_parquet(paths, glob=False).filter(own).collect()
            # A file without a usable row is read too, so that its faults are reported.
            files = sorted({*run, *spans["file"]})
            piece = Piece(
                self._table.schema.kind,
                tuple(self._table.files[at] for at in files),
                self._table.witnesses,
                spans.select(self._keys).unique(),
                Apart(self._key, tuple(spans["clashing"].drop_nulls().unique())),
                tuple(self._names.gather(files)),
            )
            yield piece, self._objects_of(spans)

    def _objects_of(self, spans: pl.DataFrame) -> Piece | None:
        if not (objects := self._objects):
            return None
        needed = sorted({at for files in spans["objects"].drop_nulls().to_list() for at in files})
        files = tuple(objects.files[at] for at in needed)
        keys = spans.select(self._common).unique()
        return Piece(objects.schema.kind, files, objects.witnesses, keys)

    def _shard(self, survey: Survey, shard: int) -> pl.DataFrame:
        finest = next(key for key in ("stroke", "episode", "game") if key in survey.keys)
        return survey.spans.filter(pl.col(finest).hash() % len(self._shards) == shard).collect()

    def _judged(self, survey: Survey, spans: pl.DataFrame) -> tuple[Apart, list[str]]:
        return judge_collisions(spans, [str(file) for file in survey.files], survey.schema)

    def _key_from_names(self, survey: Survey) -> str | None:
        """One collision anywhere decides this for all rows."""
        notes = []
        for shard in self._shards:
            apart, found = self._judged(survey, self._shard(survey, shard))
            if apart.key:
                self._notes += found
                return apart.key
            notes += found
        self._notes += notes
        return None

    def _with_owners(self, shard: int) -> pl.DataFrame:
        """Spans under their final keys, with each key's first file and the files of its objects."""
        spans, apart = self._shard(self._table, shard), Apart(self._key)
        clashing = pl.lit(None, pl.String)
        if self._table.schema is MATCHES:
            apart, _ = self._judged(self._table, spans)
            clashing = (
                pl.when(pl.col("game").is_in(apart.games)).then("game") if apart else clashing
            )
        spans = apart.applied(
            spans.with_columns(clashing=clashing), self._names.gather(spans["file"])
        )
        owner = pl.col("file").min().over(self._keys)
        if self._objects:
            things = self._shard(self._objects, shard).group_by(self._common)
            spans = spans.join(things.agg(objects=pl.col("file")), on=self._common, how="left")
            # Queries that could claim the same objects must meet, to be refused.
            claimed = pl.col("objects").is_not_null()
            owner = pl.when(claimed).then(pl.col("file").min().over(self._common)).otherwise(owner)
        return spans.with_columns(owner=owner)


def read_piece(piece: Piece, request: Request) -> Table:
    """Read the piece's rows as they would be in the whole table."""
    name, sheets = load_sheets(piece.files, request.roles) if piece.files else ("no file", [])
    table = check_sheets(name, sheets, SCHEMA_OF[piece.kind], request, piece)
    for note in table.notes:
        warn(note)
    return table
