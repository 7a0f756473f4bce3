"""Which files a path names, and what their names say."""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playprint.errors import InputError
from playprint.files import StrPath
from playprint.messages import count_of, listing

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".parquet", ".csv", ".tsv", *JSON_SUFFIXES)


def file_stem(path: Path) -> str:
    """Return `runs` for both `runs.csv` and `runs.csv.gz`."""
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).stem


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
        with reading(path):
            found = _files_in(path, suffixes) if path.is_dir() else [path]
            if not path.exists():
                raise InputError(f"{path} does not exist")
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


def name_of_files(paths: Sequence[Path]) -> str:
    """Name one or more files in a message."""
    others = f" and {count_of(len(paths) - 1, 'other file')}" if len(paths) > 1 else ""
    return f"{paths[0]}{others}"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Raise a failure to read or unzip the file as an `InputError` that names it."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {reason}") from error
