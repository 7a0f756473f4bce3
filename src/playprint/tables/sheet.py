"""The cells of one file or frame before they are checked, and where each row came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from playprint.errors import InputError
from playprint.messages import shown

# A longer cell is cut short in messages, so that they stay on a line or two.


@dataclass
class Sheet:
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

    def place(self, row: int) -> str:
        """Name a row as its author would look for it."""
        if self.lines is None:
            return f"{self.name}, row {row + 1}"
        return f"{self.name}, line {self.lines[row]}"

    def note(self, sentence: str) -> None:
        self.notes.append(f"{self.name}: {sentence}")

    def refuse(self, cells: pl.Series, wrong: pl.Series, why: str) -> None:
        """Raise an error about the first of the cells that is wrong, if any is."""
        if wrong.any():
            row = wrong.arg_true()[0]
            raise InputError(f"{self.place(row)}: {cells.name} is {shown(cells[row])}, {why}")


def place_among(sheets: Sequence[Sheet], row: int) -> str:
    """Name a row that is counted through all the sheets."""
    for sheet in sheets[:-1]:
        if row < sheet.frame.height:
            return sheet.place(row)
        row -= sheet.frame.height
    return sheets[-1].place(row)
