"""A share of a table of many files, with what it must know of the rest to be read alike."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from playprint.errors import InputError
from playprint.tables.collisions import Apart, file_of_rows
from playprint.tables.sheet import Sheet

# Enough that a piece takes far longer than handing it out, and needs only tens of megabytes.
_PIECE_ROWS = 50_000


@dataclass
class Witness(Sheet):
    """The few rows of a file that show its columns' types, and its earliest and latest time."""

    cells: dict[str, pl.Series] = field(default_factory=dict)
    """Converted, and under our names. `frame` keeps only the file's own header."""
    places: tuple[str, ...] = ()

    def place(self, row: int) -> str:
        return self.places[row]

    def fills(self, column: str) -> bool:
        return column in self.cells and self.cells[column].count() > 0


@dataclass(frozen=True)
class Piece:
    """All rows of some keys. `files` hold them, perhaps among the rows of other pieces."""

    kind: str
    files: tuple[Path, ...]
    witnesses: tuple[Witness, ...]
    keys: pl.DataFrame
    apart: Apart = field(default_factory=Apart)
    names: tuple[str, ...] = ()
    """Of each file, for `apart`."""

    def own_rows(self, frame: pl.DataFrame, sheets: Sequence[Sheet]) -> pl.DataFrame:
        """Give the rows the keys that they have in the whole table, and keep this piece's."""
        if self.apart:
            names = pl.Series(self.names).gather(file_of_rows(frame, sheets))
            frame = self.apart.applied(frame, names)
        on = self.keys.columns
        return frame.join(self.keys, on=on, how="semi", nulls_equal=True, maintain_order="left")


def piece_rows() -> int:
    """How many rows make a piece: `PLAYPRINT_PIECE_ROWS`, if it is set."""
    setting = os.environ.get("PLAYPRINT_PIECE_ROWS") or str(_PIECE_ROWS)
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f'PLAYPRINT_PIECE_ROWS is "{setting}", not a whole number above 0')
    return int(setting)


def runs_of(sizes: Sequence[int], enough: int) -> list[range]:
    """Cut positions into runs whose sizes add up to `enough`. Only a lone run may add up to 0.

    >>> runs_of([3, 0, 2, 9, 0], 5)
    [range(0, 3), range(3, 5)]
    """
    starts, held = [0], 0
    for at, size in enumerate(sizes):
        if size and held >= enough:
            starts.append(at)
            held = 0
        held += size
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(sizes)], strict=True)]
