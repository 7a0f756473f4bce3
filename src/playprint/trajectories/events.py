"""Which rows of a pointer's log are presses, and which are moves."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.kernels import Bools
from playprint.messages import listing
from playprint.names import standard_name
from playprint.tables import Table

# What input libraries call a press, as the value of an event column or the name of a flag.
_PRESS = re.compile(
    r"(is_?)?(mouse|pointer|button|left)?[ _]?(pressed|press|clicked|click)|"
    r"(mouse|pointer|button|touch)[ _]?down|touchstart",
    re.IGNORECASE,
)
_MOST_EVENTS = 20  # A column with more values than this does not name events.


class Events(NamedTuple):
    presses: Bools
    moves: Bools
    rule: str


def find_presses(
    table: Table, press: Mapping[str, object] | None, *, required: bool
) -> Events | None:
    """Presses are as `press` says, or as the log seems to. Moves are what mostly precedes one."""
    press = press or _guess(table)
    if not press:
        if required:
            raise InputError(
                f"{table.source}: no column seems to mark presses; say which does, as in "
                f"--press state=Pressed. Its further columns are {listing(table.features)}"
            )
        return None
    pressed = rows_where(table, press)
    onsets = pressed & np.r_[True, ~pressed[:-1]]
    moves = ~pressed
    for name in press:
        cells = table.frame[standard_name(name)]
        commonest = cells.filter(np.r_[onsets[1:], False]).mode().sort().head(1)
        if len(commonest):
            moves &= cells.eq_missing(commonest[0]).to_numpy()
    return Events(onsets, moves, ", ".join(f"{name}={value}" for name, value in press.items()))


def rows_where(table: Table, values: Mapping[str, object]) -> Bools:
    """The rows that hold all these values. Text is compared in any case."""
    table.require(*values)
    found = np.ones(len(table), dtype=bool)
    for name, value in values.items():
        cells, text = table.frame[standard_name(name)], str(value).strip().lower()
        if cells.dtype == pl.String:
            equal = cells.str.to_lowercase() == text
        else:
            text = {"true": "1", "yes": "1", "false": "0", "no": "0"}.get(text, text)
            equal = cells.cast(pl.Float64) == pl.Series([text]).cast(pl.Float64, strict=False)
        if not equal.any():
            seen = listing(map(str, cells.drop_nulls().unique().sort()))
            raise InputError(f'{table.source}: {name} is never "{value}"; it holds {seen}')
        found &= equal.fill_null(False).to_numpy()
    return found


def _guess(table: Table) -> dict[str, object]:
    for name in table.features:
        values = table.frame[name].drop_nulls().unique().sort()
        if values.dtype != pl.String:
            if _PRESS.fullmatch(name) and values.cast(pl.Float64).to_list() == [0, 1]:
                return {name: 1}
        elif len(values) <= _MOST_EVENTS and (found := list(filter(_PRESS.fullmatch, values))):
            return {name: found[0]}
    return {}
