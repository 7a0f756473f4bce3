"""Tables written to files, whole or not at all."""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from playprint.errors import InputError
from playprint.files import StrPath, atomic_path
from playprint.messages import listing
from playprint.tables.parsing.formulas import escape_formulas
from playprint.tables.parsing.paths import WRITTEN_SUFFIXES

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def check_table_path(path: StrPath) -> Path:
    """Refuse a path that `write_table` could not write, before any long work is done."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if path.suffix.lower() not in WRITTEN_SUFFIXES:
        raise InputError(
            f"{path} has no extension that can be written; end it in {listing(WRITTEN_SUFFIXES)}"
        )
    return path


def write_table(frame: pl.DataFrame, path: StrPath, *, spreadsheet: bool = False) -> None:
    """Write a frame in the format that the extension names, whole or not at all.

    Args:
        frame: The rows; of a `Table`, give its `frame`.
        path: A file that ends in .parquet, .csv, .tsv, .jsonl, .ndjson or .json. One that exists
            is replaced, and missing folders are made.
        spreadsheet: Give CSV and TSV a byte-order mark, which Excel needs to read UTF-8, and an
            apostrophe before text that would run as a formula. Our readers take both off again.

    Raises:
        InputError: The path is a folder, has another extension or cannot be written, or the format
            cannot hold a column.

    Example:
        >>> write_table(pl.DataFrame({"player": ["ann"], "score": [3]}), "scores.csv")
        >>> Path("scores.csv").read_text().splitlines()
        ['player,score', 'ann,3']
    """
    write_frames([frame], path, spreadsheet=spreadsheet)


def write_frames(frames: Iterable[pl.DataFrame], path: StrPath, *, spreadsheet: bool) -> None:
    """`write_table` for frames of the same columns, one at a time. Parquet takes only one."""
    path = check_table_path(path)
    with atomic_path(path) as scratch, reporting_as(path), scratch.open("wb") as file:
        serialize(frames, file, path.suffix.lower(), spreadsheet=spreadsheet)


@contextmanager
def reporting_as(output: Path) -> Iterator[None]:
    """Raise a failure to write as an `InputError` that names `output`, not a scratch file."""
    try:
        yield
    except (OSError, pl.exceptions.PolarsError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{output} cannot be written: {reason}") from error


def serialize(
    frames: Iterable[pl.DataFrame], file: io.BufferedWriter, suffix: str, *, spreadsheet: bool
) -> None:
    """Write frames to an open file, in the format of `suffix`."""
    if suffix == ".parquet":
        (frame,) = frames
        frame.write_parquet(file)
    elif suffix in _SEPARATORS:
        for at, frame in enumerate(frames):
            cells = _for_text(frame, nested=False)
            cells = escape_formulas(cells) if spreadsheet else cells
            cells.write_csv(
                file,
                separator=_SEPARATORS[suffix],
                include_header=not at,
                include_bom=spreadsheet and not at,
                quote_style="non_numeric" if _has_padding(cells) else "necessary",
            )
    elif suffix == ".json":
        file.write(b"[")
        for at, frame in enumerate(each for each in frames if len(each)):
            _for_text(frame, nested=True).write_json(array := io.BytesIO())
            file.writelines([b"," if at else b"", array.getbuffer()[1:-1]])
        file.write(b"]")
    else:
        for frame in frames:
            _for_text(frame, nested=True).write_ndjson(file)


def _for_text(frame: pl.DataFrame, *, nested: bool) -> pl.DataFrame:
    """Replace the types that a text format cannot hold, or that our readers would not know."""
    columns = []
    for column in frame:
        if column.dtype in (pl.Binary, pl.Object):
            raise InputError(
                f"{column.name} holds neither text nor numbers; leave it out with --ignore"
            )
        if column.dtype == pl.Duration:
            column = column.dt.total_seconds(fractional=True)
        elif column.dtype == pl.Datetime:
            column = column.dt.to_string("iso:strict")
        elif column.dtype in (pl.Categorical, pl.Enum):
            column = column.cast(pl.String)
        elif column.dtype.is_nested() and not nested:
            texts = [
                None if value is None else json.dumps(value, ensure_ascii=False, default=str)
                for value in column.to_list()
            ]
            column = pl.Series(column.name, texts, dtype=pl.String)
        columns.append(column)
    return pl.DataFrame(columns)


def _has_padding(frame: pl.DataFrame) -> bool:
    """Spaces at the ends of a cell survive only within quotes."""
    return any(each.dtype == pl.String and each.str.contains(r"^\s|\s$").any() for each in frame)
