"""Which reader takes which file. A new format is one reader, and one line in `READERS`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, Unpack

import polars as pl

from playprint.files import StrPath
from playprint.formats.wubble_world import read_wubble_world
from playprint.tables import TABLE_SUFFIXES, RoleOptions, read_frame
from playprint.tables.sources import list_files, suffix_of


class Reader(Protocol):
    """Turns the files of one format into one frame."""

    def __call__(self, paths: list[Path], /, **options: Unpack[RoleOptions]) -> pl.DataFrame: ...


READERS: dict[str, Reader] = {
    **dict.fromkeys(TABLE_SUFFIXES, read_frame),
    ".lisp": read_wubble_world,
}
"""By extension, in lower case."""


def read_recordings(
    paths: StrPath | Sequence[StrPath], **options: Unpack[RoleOptions]
) -> pl.DataFrame:
    """Read files, or the known files in folders, into one frame with nothing left out."""
    batches: dict[Reader, list[Path]] = {}
    for path in list_files(paths, list(READERS)):
        batches.setdefault(READERS[suffix_of(path)], []).append(path)
    frames = [read(files, **options) for read, files in batches.items()]
    return pl.concat(frames, how="diagonal_relaxed")
