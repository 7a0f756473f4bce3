"""A table that has been checked, so that nothing after it needs to check again."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playprint.errors import InputError
from playprint.messages import count_of, listing
from playprint.names import matches, standard_name
from playprint.tables.clock import Clock
from playprint.tables.roles import Roles
from playprint.tables.runs import rows_at, run_offsets

MAPPING_ADVICE = ". If one of them is"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Table:
    """Checked rows under our column names, with time in seconds. The readers make these.

    The rows of one key lie together, in order of time.
    """

    kind: str
    frame: pl.DataFrame
    keys: tuple[str, ...]
    features: tuple[str, ...] = ()
    roles: Roles = field(default_factory=Roles)
    clock: Clock = field(default_factory=Clock)
    notes: tuple[str, ...] = ()
    source: str = "the table"

    def __len__(self) -> int:
        return self.frame.height

    def __repr__(self) -> str:
        rows = count_of(len(self), "row")
        return f"<Table of {self.kind} from {self.source}: {rows}; {listing(self.frame.columns)}>"

    @property
    def angles(self) -> tuple[str, ...]:
        """The numeric features that are angles, in degrees as they were given."""
        numeric = (name for name in self.features if self.frame.schema[name] != pl.String)
        return tuple(name for name in numeric if self.has_role(name, self.roles.angles))

    @property
    def hidden(self) -> tuple[str, ...]:
        """The features known in training only. Intervals have a `hidden` column instead."""
        return tuple(name for name in self.features if self.has_role(name, self.roles.hidden))

    @property
    def lasting_roles(self) -> Roles:
        """The roles for a model to remember: a feature that is text here is text ever after.

        Otherwise a later file that happens to hold only `007` or `no` would read as another type.
        """
        texts = (name for name in self.features if self.frame.schema[name] == pl.String)
        return self.roles.updated(categories=tuple(dict.fromkeys([*self.roles.categories, *texts])))

    def has_role(self, name: str, patterns: tuple[str, ...]) -> bool:
        """Say whether a pattern picks a column, by our name for it or by the user's."""
        return matches(name, patterns) or matches(self.roles.columns.get(name, name), patterns)

    def filter(self, predicate: pl.Expr | pl.Series | NDArray[np.bool_]) -> Self:
        """Keep the rows for which an expression or a mask is true."""
        return replace(self, frame=self.frame.filter(predicate))

    def with_cells(self, cells: pl.Series) -> Self:
        """Replace one column. `with_columns` would first copy all the others into one piece."""
        columns = [cells if each.name == cells.name else each for each in self.frame]
        return replace(self, frame=pl.DataFrame(columns))

    def offsets(self) -> NDArray[np.int64]:
        """Return where each key's rows start, and lastly the number of rows."""
        return run_offsets(self.frame, self.keys)

    def firsts(self) -> pl.DataFrame:
        """Return the first row of each key."""
        return rows_at(self.frame, self.frame.columns, self.offsets()[:-1])

    def require(self, *columns: str, why: str | None = None) -> None:
        """Refuse the table unless it has these columns. `why` says what they are needed for."""
        if missing := [name for name in columns if standard_name(name) not in self.frame.columns]:
            raise InputError(missing_message(self.source, missing, self.frame.columns, why))


def missing_message(source: str, missing: list[str], found: list[str], why: str | None) -> str:
    """Say which columns are missing, which are there, and how to map one to the other."""
    first = missing[0]
    advice = f"{MAPPING_ADVICE} {first}, say so with --column {first}=NAME"
    if first in ("player", "episode"):
        advice += f"; --column {first}=@file takes it from the file's name"
    return (
        f"{source} has no column {listing(missing)}{f' ({why})' if why else ''}; "
        f"its columns are {listing(found)}{advice}"
    )


def time_steps(table: Table) -> NDArray[np.float64]:
    """Return the seconds between consecutive rows of one key."""
    return np.delete(np.diff(table.frame["t"].to_numpy()), table.offsets()[1:-1] - 1)
