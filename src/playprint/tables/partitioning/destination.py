"""A table that comes in parts, written as a folder of them or as one file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from playprint.errors import InputError
from playprint.files import atomic_folder, atomic_path, scratch_folder
from playprint.tables.parsing.paths import WRITTEN_SUFFIXES
from playprint.tables.writing import reporting_as, serialize, write_frames

# Parquet's writer holds a few groups of this many rows at a time.
_ROW_GROUP = 50_000


@dataclass(frozen=True)
class Destination:
    """Where a table goes. It appears whole or not at all."""

    path: Path
    folder: bool = False
    spreadsheet: bool = False

    @classmethod
    def named(cls, name: str, *, spreadsheet: bool = False) -> Self:
        """A name without an extension, or with a slash at its end, is a folder's."""
        if not name:
            raise InputError("the output's name is empty; name a file or a folder")
        path = Path(name)
        plain = not path.suffix or (path.is_dir() and path.suffix.lower() not in WRITTEN_SUFFIXES)
        return cls(path, plain or name.endswith(("/", os.sep)), spreadsheet)

    def write(self, frames: Iterable[pl.DataFrame], count: int) -> int:
        """Write `count` frames of the same columns, one at a time. Return the number of rows."""
        sizes = []

        def counting() -> Iterator[pl.DataFrame]:
            for frame in frames:
                sizes.append(len(frame))
                yield frame

        if self.folder:
            self._write_folder(counting(), count)
        elif self.path.suffix.lower() == ".parquet" and count > 1:
            with self.spool() as spool:
                spool.extend(counting())
                spool.join(self.path)
        else:
            write_frames(counting(), self.path, spreadsheet=self.spreadsheet)
        return sum(sizes)

    @contextmanager
    def spool(self) -> Iterator["Spool"]:
        """Spool frames on the destination's disk, since the temporary folder may be in memory."""
        with scratch_folder(self.path.resolve()) as scratch:
            try:
                yield Spool(scratch)
            except pl.exceptions.ComputeError as error:  # How Polars reports a full disk.
                raise InputError(f"{self.path} cannot be written: {error}") from error

    def _write_folder(self, frames: Iterable[pl.DataFrame], count: int) -> None:
        suffix, digits = self.path.suffix.lower(), max(5, len(str(count)))
        if suffix not in WRITTEN_SUFFIXES:
            suffix = ".csv" if self.spreadsheet else ".parquet"
        with atomic_folder(self.path) as folder:
            for at, frame in enumerate(_without_empty(frames)):
                part = folder / f"part-{at:0{digits}}{suffix}"
                with reporting_as(self.path), part.open("wb") as file:
                    serialize([frame], file, suffix, spreadsheet=self.spreadsheet)
                    file.flush()
                    os.fsync(file.fileno())


class Spool:
    """Frames that wait on disk."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._paths: list[Path] = []

    def extend(self, frames: Iterable[pl.DataFrame]) -> None:
        for frame in frames:
            self._paths.append(self.folder / f"{len(self._paths)}.parquet")
            frame.write_parquet(self._paths[-1], compression="lz4")

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return (pl.read_parquet(path.read_bytes()) for path in self._paths)

    def join(self, path: Path) -> None:
        """Write them as one Parquet file."""
        with atomic_path(path) as scratch:
            frames = pl.scan_parquet(self._paths, glob=False)
            frames.sink_parquet(scratch, row_group_size=_ROW_GROUP)


def _without_empty(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """An empty frame is kept only if there is no other, to show the columns."""
    empty, any_rows = [], False
    for frame in frames:
        if len(frame):
            any_rows = True
            yield frame
        else:
            empty = [frame]
    if not any_rows:
        yield from empty
