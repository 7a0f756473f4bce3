"""A scanned table, divided into partitions. A key is owned by the first file that holds it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from playprint.errors import InputError, warn
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.parsing.sources import load_raw_tables
from playprint.tables.partitioning.scan import DatasetScan
from playprint.tables.roles import ReadRequest
from playprint.tables.schemas import MATCHES, Schema
from playprint.tables.table import Table
from playprint.tables.validation.collisions import (
    KeyRenaming,
    distinct_names,
    file_of_rows,
    plan_renaming,
)
from playprint.tables.validation.joining import FileStats
from playprint.tables.validation.pipeline import validate

# Enough that the work takes far longer than scheduling it, and needs only tens of megabytes.
_PARTITION_ROWS = 50_000

# Keys are compared in shards of about this many, which bounds the memory for it.
_KEYS_A_SHARD = 100_000
# Small row groups let a partition read its own keys, and skip most of the others.
_OWNERS_A_GROUP = 5000


@dataclass(frozen=True)
class Partition:
    """All rows of some `keys`. `files` hold them, perhaps among the rows of other partitions."""

    schema: Schema
    files: tuple[Path, ...]
    stats: tuple[FileStats, ...]
    """Of the whole table, so that all partitions get the same columns, types and clock."""
    keys: pl.DataFrame
    renaming: KeyRenaming = field(default_factory=KeyRenaming)
    names: tuple[str, ...] = ()
    """Of each file, for `renaming`."""

    def read(self, request: ReadRequest) -> Table:
        """Read the rows as they would be in the whole table."""
        name, raws = load_raw_tables(self.files, request.roles) if self.files else ("no file", [])
        table = validate(name, raws, self.schema, request, self.stats, self._own_rows)
        for note in table.notes:
            warn(note)
        return table

    def _own_rows(self, frame: pl.DataFrame, raws: Sequence[RawTable]) -> pl.DataFrame:
        """Give the rows the keys that they have in the whole table, and keep this partition's."""
        if self.renaming:
            names = pl.Series(self.names).gather(file_of_rows(frame, raws))
            frame = self.renaming.apply(frame, names)
        on = self.keys.columns
        return frame.join(self.keys, on=on, how="semi", nulls_equal=True, maintain_order="left")


def partition_rows() -> int:
    """How many rows make a partition: `PLAYPRINT_PIECE_ROWS`, if it is set."""
    setting = os.environ.get("PLAYPRINT_PIECE_ROWS") or str(_PARTITION_ROWS)
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f'PLAYPRINT_PIECE_ROWS is "{setting}", not a whole number above 0')
    return int(setting)


def batches_by_size(sizes: Sequence[int], enough: int) -> list[range]:
    """Group consecutive indices into batches whose sizes add up to at least `enough`.

    The last may be smaller, but is of size 0 only if it is the only one.

    >>> batches_by_size([3, 0, 2, 9, 0], 5)
    [range(0, 3), range(3, 5)]
    """
    starts, held = [0], 0
    for at, size in enumerate(sizes):
        if size and held >= enough:
            starts.append(at)
            held = 0
        held += size
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(sizes)], strict=True)]


class Partitioner:
    """Yields partitions of about `rows` rows, each with the partition of its `objects`."""

    def __init__(
        self, table: DatasetScan, objects: DatasetScan | None, rows: int, scratch: Path
    ) -> None:
        self._table, self._objects, self._scratch = table, objects, scratch
        self._shards = range(1 + (table.count + (objects.count if objects else 0)) // _KEYS_A_SHARD)
        self._names = distinct_names([str(file) for file in table.files])
        self._notes: list[str] = []
        self._key = self._key_from_names(table)
        # Both sides of a game stay together.
        keys = [*table.keys, self._key] if self._key else table.keys
        self._keys = ["game"] if table.schema == MATCHES else keys
        self._common = [key for key in (objects.keys if objects else ()) if key in self._keys]
        if objects:
            self._key_from_names(objects)  # Objects that would need one are refused.
        sizes, matched = np.zeros(len(table.files), np.int64), 0
        for shard in self._shards:
            spans = self._with_owners(shard)
            np.add.at(sizes, spans["owner"].to_numpy(), spans["rows"].to_numpy())
            spans.sort("owner").write_parquet(
                scratch / f"owners{shard}", row_group_size=_OWNERS_A_GROUP
            )
            matched += spans["objects"].count() if objects else 0
        if objects and objects.count and not matched:
            self._notes.append(f"{objects.files[0]}: no object belongs to any of the strokes")
        self._batches = batches_by_size(sizes.tolist(), rows)

    def __len__(self) -> int:
        return len(self._batches)

    def __iter__(self) -> Iterator[tuple[Partition, Partition | None]]:
        for note in self._notes:
            warn(note)
        paths = [self._scratch / f"owners{shard}" for shard in self._shards]
        for batch in self._batches:
            own = pl.col("owner").is_between(batch.start, batch.stop, closed="left")
            spans = pl.scan_parquet(paths, glob=False).filter(own).collect()
            # A file without a usable row is read too, so that its faults are reported.
            files = sorted({*batch, *spans["file"]})
            partition = Partition(
                self._table.schema,
                tuple(self._table.files[at] for at in files),
                self._table.stats,
                spans.select(self._keys).unique(),
                KeyRenaming(self._key, tuple(spans["clashing"].drop_nulls().unique())),
                tuple(self._names.gather(files)),
            )
            yield partition, self._objects_of(spans)

    def _objects_of(self, spans: pl.DataFrame) -> Partition | None:
        if not (objects := self._objects):
            return None
        needed = sorted({at for files in spans["objects"].drop_nulls().to_list() for at in files})
        files = tuple(objects.files[at] for at in needed)
        keys = spans.select(self._common).unique()
        return Partition(objects.schema, files, objects.stats, keys)

    def _shard(self, scan: DatasetScan, shard: int) -> pl.DataFrame:
        finest = next(key for key in ("stroke", "episode", "game") if key in scan.keys)
        return scan.spans.filter(pl.col(finest).hash() % len(self._shards) == shard).collect()

    def _collisions(self, scan: DatasetScan, spans: pl.DataFrame) -> tuple[KeyRenaming, list[str]]:
        return plan_renaming(spans, [str(file) for file in scan.files], scan.schema)

    def _key_from_names(self, scan: DatasetScan) -> str | None:
        """The key to take from the files' names, if any. One collision decides for all rows."""
        notes = []
        for shard in self._shards:
            renaming, found = self._collisions(scan, self._shard(scan, shard))
            if renaming.key:
                self._notes += found
                return renaming.key
            notes += found
        self._notes += notes
        return None

    def _with_owners(self, shard: int) -> pl.DataFrame:
        """Spans under their final keys, with each key's first file and the files of its objects."""
        spans, renaming = self._shard(self._table, shard), KeyRenaming(self._key)
        if self._table.schema == MATCHES:
            renaming, _ = self._collisions(self._table, spans)
        clashing = pl.lit(None, pl.String)
        if renaming.games:
            clashing = pl.when(pl.col("game").is_in(renaming.games)).then("game").otherwise(None)
        names = self._names.gather(spans["file"])
        spans = renaming.apply(spans.with_columns(clashing=clashing), names)
        owner = pl.col("file").min().over(self._keys)
        if self._objects:
            objects = self._shard(self._objects, shard).group_by(self._common)
            spans = spans.join(objects.agg(objects=pl.col("file")), on=self._common, how="left")
            # Queries that match the same objects share a partition, so that the join refuses them.
            claimed = pl.col("objects").is_not_null()
            owner = pl.when(claimed).then(pl.col("file").min().over(self._common)).otherwise(owner)
        return spans.with_columns(owner=owner)
