"""From whatever the user hands over to unchecked sheets."""

import gzip
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import polars as pl

from playprint.errors import InputError
from playprint.files import StrPath
from playprint.messages import count_of, listing
from playprint.names import standard_name
from playprint.progress import counted
from playprint.tables.delimited import read_delimited
from playprint.tables.json_lines import read_json
from playprint.tables.pandas_frames import from_pandas, is_pandas
from playprint.tables.roles import Roles
from playprint.tables.schemas import KNOWN_COLUMNS
from playprint.tables.sheet import Sheet
from playprint.tables.size import BYTES_A_CELL, BYTES_A_CHARACTER, memory_for, refuse_beyond_limit
from playprint.tables.table import Table


class PandasFrame(Protocol):
    """Stands for `pandas.DataFrame`, which is not a dependency."""

    @property
    def iloc(self) -> Any: ...


Source: TypeAlias = StrPath | Sequence[StrPath] | pl.DataFrame | pl.LazyFrame | PandasFrame | Table

_JSON = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".parquet", ".csv", ".tsv", *_JSON)
FRAME_NAME = "the data frame"
_BLOCK = 2**24


def suffix_of(path: Path) -> str:
    """Return the extension that tells the format: `.csv` for `runs.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def list_files(paths: StrPath | Sequence[StrPath], suffixes: Sequence[str]) -> list[Path]:
    """Return the files named, and those in the folders named that have one of the suffixes."""
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    if not isinstance(paths, Sequence) or not all(isinstance(p, str | os.PathLike) for p in paths):
        raise InputError(
            f"cannot read a table from this {type(paths).__name__}; "
            "give a path, a list of paths, or a Polars or pandas frame"
        )
    if not paths or "" in paths:
        raise InputError("no file was named; give at least one")
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        try:
            found = _files_in(path, suffixes) if path.is_dir() else [path]
            if not path.exists():
                raise InputError(f"{path} does not exist")
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror or error}") from error
        if not found:
            raise InputError(f"{path} holds no file that ends in {listing(suffixes)}")
        if suffix_of(found[0]) not in suffixes:
            raise InputError(f"{path} has an unknown extension; known are {listing(suffixes)}")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _files_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    # Dots mark hidden files, "~$" the locks of Excel, and "__MACOSX" the leftovers of a ZIP file.
    return sorted(
        path
        for path in folder.rglob("*")
        if suffix_of(path) in suffixes
        and path.is_file()
        and not any(
            part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts
        )
    )


def load_sheets(source: Source, roles: Roles) -> tuple[str, list[Sheet]]:
    """Return the name of the source for messages, and a sheet for each of its files."""
    if isinstance(source, Table):
        return source.source, [Sheet(source.source, source.frame)]
    if isinstance(source, pl.DataFrame | pl.LazyFrame) or is_pandas(source):
        polars = isinstance(source, pl.DataFrame | pl.LazyFrame)
        frame = source.lazy().collect() if polars else from_pandas(source)  # type: ignore[union-attr]
        refuse_beyond_limit(FRAME_NAME, BYTES_A_CELL * frame.height * frame.width)
        return FRAME_NAME, [_typed_sheet(FRAME_NAME, frame)]
    files = list_files(source, TABLE_SUFFIXES)  # type: ignore[arg-type]
    others = f" and {count_of(len(files) - 1, 'other file')}" if len(files) > 1 else ""
    name = str(source) if isinstance(source, str | os.PathLike) else f"{files[0]}{others}"
    refuse_beyond_limit(name, sum(map(memory_for, files)))
    known = KNOWN_COLUMNS.union(map(standard_name, roles.columns.values()))
    return name, [_load_file(path, known) for path in counted("Reading", files)]


def read_bytes(path: Path) -> bytes:
    """The contents of a file, unzipped if its name ends in `.gz`."""
    try:
        return _unzipped(path) if path.suffix.lower() == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {reason}") from error


def _unzipped(path: Path) -> bytes:
    """Only unzipping shows the size, so it stops as soon as that is too much."""
    blocks: list[bytes] = []
    with gzip.open(path) as file:
        while block := file.read(_BLOCK):
            refuse_beyond_limit(f"the start of {path}", BYTES_A_CHARACTER * file.tell())
            blocks.append(block)
    return b"".join(blocks)


def _load_file(path: Path, known: frozenset[str]) -> Sheet:
    data = read_bytes(path)
    if not data:
        raise InputError(f"{path} is empty")
    if suffix_of(path) == ".parquet":
        sheet = _read_parquet(data, str(path))
    elif suffix_of(path) in _JSON:
        sheet = read_json(data, str(path))
    else:
        sheet = read_delimited(data, str(path), known)
    sheet.path = path
    return sheet


def _read_parquet(data: bytes, name: str) -> Sheet:
    try:
        return _typed_sheet(name, pl.read_parquet(data))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(
            f"{name} is cut short, damaged or not a Parquet file; copy or export it again"
        ) from error


def _typed_sheet(name: str, frame: pl.DataFrame) -> Sheet:
    while structs := [column.name for column in frame if column.dtype == pl.Struct]:
        frame = frame.unnest(structs, separator=".")
    unusable = {
        column.name: "holds lists" if column.dtype.is_nested() else "holds neither text nor numbers"
        for column in frame
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object)
    }
    return Sheet(name, frame, unusable=unusable)
