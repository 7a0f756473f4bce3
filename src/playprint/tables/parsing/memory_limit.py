"""The limit on how much is read at once. It is checked first, so that a refusal is quick."""

import math
import os
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import polars as pl

from playprint.errors import InputError

_DEFAULT_GB = 16.0  # what a developer's machine has
# The peak memory of reading and fitting a million rows of matches, rounded up.
BYTES_A_CELL = 32
BYTES_A_CHARACTER = 12
# A cell takes some 30 bytes of a workbook's XML, and is held in several forms while it is read.
_BYTES_AN_XML_CHARACTER = 8


def check(name: str, memory: float) -> None:
    """Refuse a table that would take this many bytes, if that is beyond the limit."""
    if memory > 1e9 * (limit := _limit_in_gb()):
        raise InputError(
            f"{name} would take about {memory / 1e9:,.3g} GB of memory, beyond the limit of "
            f"{limit:g} GB; give less at a time, or raise the limit with PLAYPRINT_MEMORY_GB"
        )


def estimate(path: Path, suffix: str) -> int:
    """Estimate bytes from a text file's size, a workbook's unzipped size or a Parquet footer.

    A file that cannot be read counts as 0, and is refused later by its parser.
    """
    with suppress(pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, BadZipFile):
        if suffix == ".xlsx":
            with ZipFile(path) as book:
                return _BYTES_AN_XML_CHARACTER * sum(part.file_size for part in book.infolist())
        if suffix != ".parquet" or path.suffix.lower() == ".gz":
            return BYTES_A_CHARACTER * path.stat().st_size
        with path.open("rb") as file:
            scan = pl.scan_parquet(file)
            rows: int = scan.select(pl.len()).collect().item()
            return BYTES_A_CELL * rows * len(scan.collect_schema())
    return 0


def _limit_in_gb() -> float:
    setting = os.environ.get("PLAYPRINT_MEMORY_GB")
    try:
        limit = float(setting or _DEFAULT_GB)
    except ValueError:
        limit = math.nan
    if not limit > 0:
        raise InputError(f'PLAYPRINT_MEMORY_GB is "{setting}", not a number above 0')
    return limit
