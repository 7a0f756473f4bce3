"""Many recordings to one table, a few files at a time."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from playprint.errors import InputError
from playprint.formats.registry import READERS, Reader, read_recordings
from playprint.formats.skipping import NothingReadError, without_skipped
from playprint.formats.wubble_world import activity_label
from playprint.messages import listing
from playprint.names import standard_name
from playprint.parallel.workers import Runner
from playprint.tables import TABLE_SUFFIXES, Roles
from playprint.tables.parsing.paths import file_stem, list_files, suffix_of
from playprint.tables.partitioning.destination import Destination
from playprint.tables.partitioning.partitions import batches_by_size, partition_rows
from playprint.tables.validation.lossless import CommonType

# Rows cannot be counted before reading, so a file's size stands in: a short CSV line is a row.
_BYTES_A_ROW = 40


def convert_by_partition(
    paths: Sequence[Path], destination: Destination, tasks: Runner, **options: Any
) -> int:
    """Write what `read_recordings` returns for these options. Return the number of rows."""
    roles = Roles().updated(categories=options.get("categories"), format=options.get("format"))
    partitions = _partitions(list_files(paths, list(READERS), roles.format), roles.format)
    demos = any(map(_has_demos, partitions))

    def read(**more: Any) -> Iterator[pl.DataFrame]:
        work = partial(_read, options | more, demos)
        return without_skipped(tasks.map("Converting", work, partitions, len(partitions)))

    if len(partitions) == 1:
        return destination.write(read(), 1)
    texts: list[str] = []
    # A column that turns out to be text is read again, since 1.50 must not become 1.5.
    for _ in range(2):
        with destination.spool() as spool:
            schema = _MergedSchema()
            spool.extend(map(schema.add, read(categories=[*roles.categories, *texts])))
            if not (texts := schema.conflicts()):
                return destination.write(map(schema.cast, spool), len(partitions))
    raise InputError(
        f"the files hold different types in {listing(texts)}; make them agree, or use --ignore"
    )


def _partitions(files: list[Path], format: str | None) -> list[list[Path]]:
    """Replays that would get the same name stay together, for their reader to tell them apart."""
    by_reader: dict[Reader, dict[object, list[Path]]] = {}
    for path in files:
        suffix, name = suffix_of(path, format, list(READERS)), file_stem(path).partition("#")[0]
        if suffix == ".lisp":
            name = activity_label(name)
        by_name = by_reader.setdefault(READERS[suffix], {})
        by_name.setdefault(path if suffix in TABLE_SUFFIXES else name, []).append(path)
    groups = [group for by_name in by_reader.values() for group in by_name.values()]
    sizes = [sum(path.stat().st_size for path in group) for group in groups]
    order = {path: at for at, path in enumerate(files)}
    return [
        sorted((path for at in run for path in groups[at]), key=order.__getitem__)
        for run in batches_by_size(sizes, partition_rows() * _BYTES_A_ROW)
    ]


def _has_demos(files: list[Path]) -> bool:
    return any(suffix_of(path) == ".lmp" for path in files)


def _read(
    options: dict[str, Any], demos: bool, files: list[Path]
) -> pl.DataFrame | NothingReadError:
    if demos and not _has_demos(files):
        options = options | {"level": None, "iwad": None}
    try:
        return read_recordings(files, **options)
    except NothingReadError as error:
        return error


class _MergedSchema:
    """The columns of all partitions, each with its first spelling and its common type."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}
        self._types: dict[str, CommonType] = {}

    def add(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Take in the frame's columns, and return it with their first spellings."""
        for name in frame.columns:
            first = self._spellings.setdefault(standard_name(name), name)
            frame = frame if first in frame else frame.rename({name: first})
        for cells in frame:
            self._types.setdefault(cells.name, CommonType(cells.dtype)).add(cells)
        return frame

    def conflicts(self) -> list[str]:
        """The columns that have no common type but text."""
        return [name for name, common in self._types.items() if common.dtype is None]

    def cast(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Give the frame every column, in its common type."""
        return pl.DataFrame(
            [
                frame[name].cast(common.dtype or pl.String)
                if name in frame and frame[name].count()
                else pl.Series(name, dtype=common.dtype).extend_constant(None, len(frame))
                for name, common in self._types.items()
            ]
        )
