"""The cells of one file or frame before they are checked, and where each row came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from playprint.errors import InputError
from playprint.messages import shown

UNNAMED = "has no name"
"""The one reason in `RawTable.unusable` that still lets a column be mapped to one of ours."""


@dataclass
class RawTable:
    """Unchecked cells. Whatever repairs them adds a sentence to `notes`."""

    name: str
    frame: pl.DataFrame
    lines: pl.Series | None = None
    """The line of the file on which each row starts, if it is a text file."""
    path: Path | None = None
    separator: str | None = None
    unusable: dict[str, str] = field(default_factory=dict)
    """Columns that cannot be features, with the reason."""
    notes: list[str] = field(default_factory=list)

    def position(self, row: int) -> str:
        """Name a row within the file, as its author would look for it."""
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"

    def locate(self, row: int) -> str:
        """Name the file and the row."""
        return f"{self.name}, {self.position(row)}"

    def note(self, sentence: str) -> None:
        self.notes.append(f"{self.name}: {sentence}")

    def refuse(self, cells: pl.Series, wrong: pl.Series, why: str) -> None:
        """Raise an error about the first of the cells that is wrong, if any is."""
        if wrong.any():
            row = wrong.arg_true()[0]
            raise InputError(f"{self.locate(row)}: {cells.name} is {shown(cells[row])}, {why}")


def locate_row(raws: Sequence[RawTable], row: int, *, within: str | None = None) -> str:
    """Name a row that is counted through all the files.

    `within` is the source that the message has named already, and that is not repeated.
    """
    at = 0
    while at < len(raws) - 1 and row >= raws[at].frame.height:
        row -= raws[at].frame.height
        at += 1
    return raws[at].position(row) if raws[at].name == within else raws[at].locate(row)
