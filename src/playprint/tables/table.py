"""A table that has been checked, so that nothing after it needs to check again."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playprint.errors import InputError
from playprint.messages import count_of, current_wording, listing, shown
from playprint.names import matches, standard_name
from playprint.tables.clock import Clock
from playprint.tables.roles import Roles
from playprint.tables.runs import rows_at, run_offsets


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Table:
    """Checked rows under our column names, with time in seconds.

    Get one from a reader, such as `read_tracks`; the constructor checks nothing. Whatever takes a
    file takes a `Table` too, and does not check it again.

    Attributes:
        kind: Tracks, strokes, objects, queries, intervals, series or matches, in lower case.
        frame: The rows. Those of one key lie together, in order of time.
        keys: The id columns that the table has, such as player and episode.
        features: The names of the further columns, sorted.
        roles: How the table was read.
        clock: How the input told time, so that answers can be put back on its clock.
        notes: A sentence on each repair, and on whatever looked wrong.
        source: What messages call the table.
        title: What a model remembers of that. Several files are only counted, as their names may
            be players', who can be forgotten.

    Example:
        >>> import playprint as pp
        >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0, "player": ["ann", "bob"]})
        >>> table = pp.read_tracks(rows)
        >>> table.kind, table.keys, len(table)
        ('tracks', ('player',), 2)
    """

    kind: str
    frame: pl.DataFrame
    keys: tuple[str, ...]
    features: tuple[str, ...] = ()
    roles: Roles = field(default_factory=Roles)
    clock: Clock = field(default_factory=Clock)
    notes: tuple[str, ...] = ()
    source: str = "the table"
    title: str = "the table"

    def __len__(self) -> int:
        return self.frame.height

    def __repr__(self) -> str:
        rows = count_of(len(self), "row")
        return f"<Table of {self.kind} from {self.source}: {rows}; {listing(self.frame.columns)}>"

    @property
    def angles(self) -> tuple[str, ...]:
        """The numeric features that are angles, in degrees as they were given.

        Returns:
            The names that the role `angles` picks.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0, "yaw": 90, "hp": 5})
            >>> table = pp.read_tracks(rows)
            >>> table.angles
            ('yaw',)
        """
        numeric = (name for name in self.features if self.frame.schema[name] != pl.String)
        return tuple(name for name in numeric if self.has_role(name, self.roles.angles))

    @property
    def hidden(self) -> tuple[str, ...]:
        """The features known in training only. Intervals have a `hidden` column instead.

        Returns:
            The names that the role `hidden` picks.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0, "goal": "flee"})
            >>> table = pp.read_tracks(rows, hidden="goal")
            >>> table.hidden
            ('goal',)
        """
        return tuple(name for name in self.features if self.has_role(name, self.roles.hidden))

    @property
    def lasting_roles(self) -> Roles:
        """The roles for a model to remember, so that a text feature stays text in later files.

        Otherwise a file that happens to hold only `007` or `no` would read as another type.

        Returns:
            `roles`, with every text feature added to `categories`.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0, "weapon": "axe"})
            >>> table = pp.read_tracks(rows)
            >>> table.lasting_roles.categories
            ('weapon',)
        """
        texts = (name for name in self.features if self.frame.schema[name] == pl.String)
        return self.roles.updated(categories=tuple(dict.fromkeys([*self.roles.categories, *texts])))

    def has_role(self, name: str, patterns: tuple[str, ...]) -> bool:
        """Say whether a pattern picks a column, by our name for it or by the user's.

        Args:
            name: A column of `frame`.
            patterns: Names, in which `*` and `?` are wildcards.

        Returns:
            True if any of the patterns matches.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0, "n_tanks": 3})
            >>> table = pp.read_tracks(rows)
            >>> table.has_role("n_tanks", table.roles.units)
            True
        """
        return matches(name, patterns) or matches(self.roles.columns.get(name, name), patterns)

    def filter(self, predicate: pl.Expr | pl.Series | NDArray[np.bool_]) -> Self:
        """Keep some of the rows.

        Args:
            predicate: A Polars expression, or a mask with a value for each row.

        Returns:
            A new table of the rows for which it is true.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0, "player": ["ann", "bob"]})
            >>> table = pp.read_tracks(rows)
            >>> len(table.filter(pl.col("player") == "bob"))
            1
        """
        return replace(self, frame=self.frame.filter(predicate))

    def with_cells(self, cells: pl.Series) -> Self:
        """Replace one column, without the copy of the others that `with_columns` would make.

        Args:
            cells: The new values, under the name of a column of `frame`. They are not checked.

        Returns:
            A new table.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0})
            >>> table = pp.read_tracks(rows)
            >>> table.with_cells(table.frame["x"] + 5).frame["x"].to_list()
            [5.0, 5.0]
        """
        columns = [cells if each.name == cells.name else each for each in self.frame]
        return replace(self, frame=pl.DataFrame(columns))

    def offsets(self) -> NDArray[np.int64]:
        """Find the rows of each key.

        Returns:
            The row at which each key starts, and then the number of rows.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0, "player": ["ann", "bob"]})
            >>> table = pp.read_tracks(rows)
            >>> table.offsets().tolist()
            [0, 1, 2]
        """
        return run_offsets(self.frame, self.keys)

    def firsts(self) -> pl.DataFrame:
        """Pick the first row of each key.

        Returns:
            A frame with all columns, in the table's order.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0, "player": "ann"})
            >>> table = pp.read_tracks(rows)
            >>> table.firsts().rows()
            [('ann', 0.0, 0.0, 0.0)]
        """
        return rows_at(self.frame, self.frame.columns, self.offsets()[:-1])

    def require(self, *columns: str, why: str | None = None) -> None:
        """Refuse the table unless it has these columns.

        Args:
            *columns: Our names for them.
            why: What they are needed for, to be said in the message.

        Raises:
            InputError: A column is missing. The message says how to map one of the table's to it.

        Example:
            >>> import playprint as pp
            >>> rows = pl.DataFrame({"t": [0, 1], "x": 0, "y": 0})
            >>> table = pp.read_tracks(rows)
            >>> table.require("z", why="jumps need it")
            Traceback (most recent call last):
            playprint.errors.InputError: the data frame has no column z (jumps need it); ...
        """
        if missing := [name for name in columns if standard_name(name) not in self.frame.columns]:
            raise InputError(missing_message(self.source, missing, self.frame.columns, why))


def missing_message(
    source: str, missing: list[str], found: list[str], why: str | None, flag: str = "--column"
) -> str:
    """Say which columns are missing, which are there, and how to map one to the other."""
    first = missing[0]
    reason = f" ({why})" if why else ""
    cause = f"{source} has no column {listing(missing)}{reason}; its columns are {listing(found)}"
    advice = f"If one of them is {first}, say so with {flag} {first}=NAME"
    if first in ("player", "episode"):
        advice += f"; {flag} {first}=@file takes it from the file's name"
    return f"{cause}. {advice}" if current_wording().suggests_mapping else cause


def first_key(frame: pl.DataFrame, keys: Iterable[str]) -> str:
    """Name the key of a frame's first row in a message, as in `player "ann", stroke "7"`."""
    return ", ".join(f"{key} {shown(frame[key][0])}" for key in keys)


def repaired(table: Table, frame: pl.DataFrame, note: str) -> Table:
    """Return the table with other rows, and a note that says what was done to them."""
    return replace(table, frame=frame, notes=(*table.notes, f"{table.source}: {note}"))


def time_steps(table: Table) -> NDArray[np.float64]:
    """Return the seconds between consecutive rows of one key."""
    return np.delete(np.diff(table.frame["t"].to_numpy()), table.offsets()[1:-1] - 1)
