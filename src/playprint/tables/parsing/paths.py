"""Which files a path names, and what their names say."""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playprint.errors import InputError, warn
from playprint.files import StrPath
from playprint.messages import count_of

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
WRITTEN_SUFFIXES = (".parquet", ".csv", ".tsv", *JSON_SUFFIXES)
TABLE_SUFFIXES = (*WRITTEN_SUFFIXES, ".xlsx")
_PICTURES = (".png", ".jpg", ".jpeg")
# What lies beside logs in a folder, and is no table whatever format is named.
_NEVER_TABLES = (".playprint", ".md", ".html", ".pdf", *_PICTURES, ".zip", ".meta", ".gst")


def file_stem(path: Path) -> str:
    """Return `runs` for both `runs.csv` and `runs.csv.gz`."""
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).stem


def suffix_of(path: Path, format: str | None = None, known: Sequence[str] = TABLE_SUFFIXES) -> str:
    """Return the extension that tells the format: `.csv` for `runs.CSV.gz`.

    `format` stands in for an extension that is not `known`.
    """
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return f".{format}" if format and suffix not in (*known, *_NEVER_TABLES) else suffix


def list_files(
    paths: StrPath | Sequence[StrPath], suffixes: Sequence[str], format: str | None = None
) -> list[Path]:
    """Return the files named, and those in the folders named whose `suffix_of` is among these."""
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
            found = _files_in(path, suffixes, format) if path.is_dir() else [path]
            if not path.exists():
                raise InputError(f"{path} does not exist")
        if not found or suffix_of(found[0], format, suffixes) not in suffixes:
            cause = "has an unknown extension" if found else "holds no file of a known extension"
            raise InputError(
                f"{path} {cause}; known are {', '.join(suffixes)}. "
                "For a table of another name, give its format, as in --format csv"
            )
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _files_in(folder: Path, suffixes: Sequence[str], format: str | None) -> list[Path]:
    # Dots mark hidden files, "~$" the locks of Excel, and "__MACOSX" the leftovers of a ZIP file.
    files = sorted(
        path
        for path in folder.rglob("*")
        if suffix_of(path, format, suffixes) in suffixes
        and path.is_file()
        and not any(
            part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts
        )
    )
    # A workbook beside logs is most often a copy or a summary of them.
    books = [path for path in files if suffix_of(path) == ".xlsx" and format != "xlsx"]
    if 0 < len(books) < len(files):
        warn(f"passed over {name_of_files(books)}; name a workbook to read it with other files")
        return [path for path in files if suffix_of(path) != ".xlsx"]
    return files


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
