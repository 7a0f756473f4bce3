"""From a path, several paths or a data frame to a `RawTable` for each file."""

import gzip
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import polars as pl

from playprint.errors import InputError
from playprint.files import StrPath
from playprint.messages import current_wording
from playprint.names import standard_name
from playprint.progress import counted
from playprint.tables.parsing import memory_limit, paths
from playprint.tables.parsing.delimited import read_delimited
from playprint.tables.parsing.frames import PandasFrame, from_pandas, from_polars, is_pandas
from playprint.tables.parsing.json_lines import read_json
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.parsing.vectors import split_vectors
from playprint.tables.parsing.workbooks import read_workbook
from playprint.tables.roles import Roles
from playprint.tables.schemas import KNOWN_COLUMNS
from playprint.tables.table import Table

Source: TypeAlias = StrPath | Sequence[StrPath] | pl.DataFrame | pl.LazyFrame | PandasFrame | Table

_BLOCK = 2**24  # bytes unzipped between two checks of the memory limit


def load_raw_tables(source: Source, roles: Roles) -> tuple[str, list[RawTable]]:
    """Return the name of the source for messages, and a raw table for each of its files."""
    known = KNOWN_COLUMNS.union(map(standard_name, roles.columns.values()))
    if isinstance(source, pl.DataFrame | pl.LazyFrame) or is_pandas(source):
        polars = isinstance(source, pl.DataFrame | pl.LazyFrame)
        frame = source.lazy().collect() if polars else from_pandas(source)  # type: ignore[union-attr]
        name = current_wording().frame_name
        memory_limit.check(name, memory_limit.BYTES_A_CELL * frame.height * frame.width)
        return name, [split_vectors(from_polars(name, frame), roles, known)]
    files = paths.list_files(source, paths.TABLE_SUFFIXES, roles.format)  # type: ignore[arg-type]
    name = str(source) if isinstance(source, str | os.PathLike) else paths.name_of_files(files)
    suffixes = [paths.suffix_of(path, roles.format) for path in files]
    memory_limit.check(name, sum(map(memory_limit.estimate, files, suffixes)))
    return name, [_load_file(path, roles, known) for path in counted("Reading", files)]


def read_bytes(path: Path) -> bytes:
    """The contents of a file, unzipped if its name ends in `.gz`."""
    with paths.reading(path):
        return _unzipped(path) if path.suffix.lower() == ".gz" else path.read_bytes()


def _unzipped(path: Path) -> bytes:
    """The unzipped size is not known beforehand, so the limit is checked block by block."""
    blocks: list[bytes] = []
    with gzip.open(path) as file:
        while block := file.read(_BLOCK):
            memory_limit.check(f"the start of {path}", memory_limit.BYTES_A_CHARACTER * file.tell())
            blocks.append(block)
    return b"".join(blocks)


def _load_file(path: Path, roles: Roles, known: frozenset[str]) -> RawTable:
    data, suffix = read_bytes(path), paths.suffix_of(path, roles.format)
    if not data:
        raise InputError(f"{path} is empty")
    if suffix == ".parquet":
        raw = _read_parquet(data, str(path))
    elif suffix in paths.JSON_SUFFIXES:
        raw = read_json(data, str(path))
    elif suffix == ".xlsx":
        raw = read_workbook(data, str(path), known)
    else:
        raw = read_delimited(data, str(path), known)
    raw.path = path
    return split_vectors(raw, roles, known)


def _read_parquet(data: bytes, name: str) -> RawTable:
    try:
        return from_polars(name, pl.read_parquet(data))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(
            f"{name} is cut short, damaged or not a Parquet file; copy or export it again"
        ) from error
