"""Many recordings to one table, a few files at a time."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from playprint.errors import InputError
from playprint.formats.registry import READERS, Reader, read_recordings
from playprint.messages import listing
from playprint.names import standard_name
from playprint.parallel.workers import Runner
from playprint.tables import TABLE_SUFFIXES, Roles
from playprint.tables.cells import LARGEST_EXACT
from playprint.tables.headers import file_stem
from playprint.tables.parts import Destination
from playprint.tables.piece import piece_rows, runs_of
from playprint.tables.sources import list_files, suffix_of

# Rows are not known before reading, so pieces go by the files' sizes: a short line of CSV a row.
_BYTES_A_ROW = 40


def convert_in_pieces(
    paths: Sequence[Path], destination: Destination, tasks: Runner, **options: Any
) -> int:
    """Write what `read_recordings` returns for these options. Return the number of rows."""
    pieces = _pieces(list_files(paths, list(READERS)))
    demos = any(map(_has_demos, pieces))

    def read(**more: Any) -> Iterator[pl.DataFrame]:
        work = partial(_read, options | more, demos)
        return tasks.map("Converting", work, pieces, len(pieces))

    if len(pieces) == 1:
        return destination.write(read(), 1)
    texts: list[str] = []
    categories = Roles().updated(categories=options.get("categories")).categories
    # A column that turns out to be text is read again, since 1.50 must not become 1.5.
    for _ in range(2):
        with destination.spool() as spool:
            columns = _Columns()
            spool.extend(columns.noting(read(categories=[*categories, *texts])))
            if not (texts := columns.in_dispute()):
                return destination.write(map(columns.fitted, spool), len(pieces))
    raise InputError(
        f"the files hold different types in {listing(texts)}; make them agree, or use --ignore"
    )


def _pieces(files: list[Path]) -> list[list[Path]]:
    """Replays that would get the same name stay together, for their reader to tell them apart."""
    by_reader: dict[Reader, dict[object, list[Path]]] = {}
    for path in files:
        suffix, name = suffix_of(path), file_stem(path).partition("#")[0]
        if suffix == ".lisp":
            name = name.partition("-")[2] or name
        namesakes = by_reader.setdefault(READERS[suffix], {})
        namesakes.setdefault(path if suffix in TABLE_SUFFIXES else name, []).append(path)
    groups = [group for namesakes in by_reader.values() for group in namesakes.values()]
    sizes = [sum(path.stat().st_size for path in group) for group in groups]
    places = {path: at for at, path in enumerate(files)}
    return [
        sorted((path for at in run for path in groups[at]), key=places.__getitem__)
        for run in runs_of(sizes, piece_rows() * _BYTES_A_ROW)
    ]


def _has_demos(files: list[Path]) -> bool:
    return any(suffix_of(path) == ".lmp" for path in files)


def _read(options: dict[str, Any], demos: bool, files: list[Path]) -> pl.DataFrame:
    if demos and not _has_demos(files):
        options = options | {"level": None, "iwad": None}
    return read_recordings(files, **options)


class _Columns:
    """The columns of all pieces, each with its first spelling and the one type that holds it."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}
        self._empty: dict[str, pl.DataType] = {}
        self._filled: dict[str, set[pl.DataType]] = {}
        self._largest: dict[str, int] = {}

    def noting(self, frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        for frame in frames:
            for name in frame.columns:
                first = self._spellings.setdefault(standard_name(name), name)
                frame = frame if first in frame else frame.rename({name: first})
            for cells in frame:
                self._empty.setdefault(cells.name, cells.dtype)
                if cells.count():
                    self._filled.setdefault(cells.name, set()).add(cells.dtype)
                if cells.count() and cells.dtype.is_integer():
                    largest = int(cells.cast(pl.Float64).abs().drop_nulls().to_numpy().max())
                    self._largest[cells.name] = max(largest, self._largest.get(cells.name, 0))
            yield frame

    def in_dispute(self) -> list[str]:
        return [name for name in self._empty if self._type(name) is None]

    def fitted(self, frame: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame(
            [
                frame[name].cast(self._type(name) or pl.String)
                if name in frame and frame[name].count()
                else pl.Series(name, dtype=self._type(name)).extend_constant(None, len(frame))
                for name in self._empty
            ]
        )

    def _type(self, name: str) -> pl.DataType | None:
        dtypes, largest = self._filled.get(name, {self._empty[name]}), self._largest.get(name, 0)
        if len(dtypes) == 1:
            return next(iter(dtypes))
        if all(dtype.is_integer() for dtype in dtypes):
            return pl.Int64() if largest < 2**63 else None
        numeric = all(dtype.is_numeric() for dtype in dtypes)
        return pl.Float64() if numeric and largest < LARGEST_EXACT else None
